// What outlives a reset. EEPROM takes 3.3 ms a byte, so tick() writes it behind the scenes,
// and only the bytes that changed.
#pragma once
#include "errors.h"
#include "hardware.h"
#include "settings.h"

namespace quoridor {

// Servos cannot be read back, so this is all that homing knows of them after a reset.
enum class Posture : uint8_t { Raised, Lowered, Holding };

class Store {
 public:
  explicit Store(Hardware& hardware) : hardware_(hardware) {}

  // Returns false, leaving `settings` alone, unless intact settings were saved.
  bool load(Settings& settings);
  void save(const Settings& settings);
  bool saving() const { return written_ < sizeof record_; }

  Posture posture() const { return posture_; }
  void setPosture(Posture posture) { posture_ = posture; }

  // A button's stop of which no host has heard yet, or Error::None.
  Error stop() const { return stop_; }
  void setStop(Error stop) { stop_ = stop; }

  // Never 0, and not the same as before a reset.
  uint16_t nextSession();

  void tick();

 private:
  static const uint16_t kLayout = 2;

  struct Record {
    uint16_t layout;
    Settings settings;
    uint16_t crc;
  };

  // True if the byte was as wanted already.
  bool settle(uint16_t address, uint8_t value);

  Hardware& hardware_;
  Record record_{};
  uint8_t written_ = sizeof record_;
  Posture posture_ = Posture::Raised;
  uint8_t posture_written_ = 0;
  uint8_t posture_cell_ = 0;
  Error stop_ = Error::None, stop_written_ = Error::None;
  uint16_t session_ = 0;
  bool session_written_ = true;
};

}  // namespace quoridor
