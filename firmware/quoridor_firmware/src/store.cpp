#include "store.h"

#include "crc.h"

namespace quoridor {
namespace {

const uint16_t kSessionAt = 0;
// The posture changes four times a move. To spread that wear it is the XOR of many cells, of
// which each change rewrites the next. Erased cells give 0, which is Raised.
const uint16_t kPostureAt = 2;
const uint8_t kPostureCells = 128;
const uint16_t kRecordAt = kPostureAt + kPostureCells;
const uint16_t kStopAt = 255;

}  // namespace

bool Store::load(Settings& settings) {
  session_ = static_cast<uint16_t>(hardware_.eepromRead(kSessionAt) |
                                   hardware_.eepromRead(kSessionAt + 1) * 256U);
  for (uint8_t i = 0; i < kPostureCells; ++i) {
    posture_written_ ^= hardware_.eepromRead(kPostureAt + i) & 3;
  }
  posture_ = posture_written_ == 3 ? Posture::Holding : static_cast<Posture>(posture_written_);
  posture_cell_ = session_ % kPostureCells;
  const Error stop = static_cast<Error>(hardware_.eepromRead(kStopAt));
  if (stop == Error::StopPin || stop == Error::StopButton) stop_ = stop_written_ = stop;

  uint8_t* bytes = reinterpret_cast<uint8_t*>(&record_);
  for (uint8_t i = 0; i < sizeof record_; ++i) bytes[i] = hardware_.eepromRead(kRecordAt + i);
  bool intact = record_.layout == kLayout && record_.crc == crc16(bytes, sizeof record_ - 2);
  if (record_.layout == 1) {  // It had no curtain, and its CRC stood in that place.
    intact = static_cast<uint16_t>(record_.settings.curtain) == crc16(bytes, sizeof record_ - 4);
    record_.settings.curtain = 0;
  }
  if (!intact || !record_.settings.valid()) return false;
  settings = record_.settings;
  return true;
}

void Store::save(const Settings& settings) {
  static_assert(kRecordAt + sizeof(Record) <= kStopAt, "the settings would overwrite the stop");
  record_.layout = kLayout;
  record_.settings = settings;
  record_.crc = crc16(&record_, sizeof record_ - 2);
  written_ = 0;
}

uint16_t Store::nextSession() {
  if (++session_ == 0) session_ = 1;
  session_written_ = false;
  return session_;
}

void Store::tick() {
  if (!hardware_.eepromReady()) return;
  const uint8_t change = static_cast<uint8_t>(posture_) ^ posture_written_;
  if (stop_ != stop_written_) {
    hardware_.eepromWrite(kStopAt, static_cast<uint8_t>(stop_));
    stop_written_ = stop_;
  } else if (change) {
    const uint16_t address = kPostureAt + posture_cell_;
    hardware_.eepromWrite(address, hardware_.eepromRead(address) ^ change);
    posture_written_ ^= change;
    posture_cell_ = (posture_cell_ + 1) % kPostureCells;
  } else if (!session_written_) {
    session_written_ = settle(kSessionAt + 1, session_ >> 8) && settle(kSessionAt, session_ & 255);
  } else {
    const uint8_t* bytes = reinterpret_cast<const uint8_t*>(&record_);
    while (saving() && settle(kRecordAt + written_, bytes[written_])) ++written_;
  }
}

bool Store::settle(uint16_t address, uint8_t value) {
  if (hardware_.eepromRead(address) == value) return true;
  hardware_.eepromWrite(address, value);
  return false;
}

}  // namespace quoridor
