// The portable logic compiled for this computer, with the timing of the Mega's peripherals.
#include <optional>

#include "firmware.h"
#include "rig.h"

namespace {

constexpr int64_t kCountNs = 1000000000 / quoridor::kCountsPerSecond;
constexpr int64_t kEepromWriteNs = 3300000;
constexpr size_t kSerialBuffer = 63;

class HostRig final : public Rig, quoridor::Hardware {
 public:
  using Rig::Rig;

 private:
  void boot() override {
    now_ = sent_at_ = readings.time_ns;
    tick_at_ = now_ + kMs;
    ticks_ = step_at_ = 0;
    pulse_counts_ = {};
    received_.clear();
    sending_.clear();
    firmware_.emplace(static_cast<quoridor::Hardware&>(*this));
    firmware_->begin();
  }

  void runUntil(int64_t time_ns) override {
    for (;;) {
      const bool step_first = step_at_ != 0 && step_at_ < tick_at_;
      now_ = step_first ? step_at_ : tick_at_;
      if (now_ > time_ns) return;
      if (step_first) {
        startStepTimer(firmware_->onStepTimer());
      } else {
        tick();
      }
    }
  }

  void tick() {
    tick_at_ += kMs;
    if (++ticks_ % quoridor::kServoFrameMs == 0) {
      for (int servo = 0; servo < 3; ++servo) {
        if (pulse_counts_[servo]) onPulse(servo, pulse_counts_[servo] * kCountNs, now_);
      }
    }
    if (sending_.empty()) sent_at_ = now_;
    if (now_ >= sent_at_ + kByteNs) {
      sent_at_ += kByteNs;
      from_chip += static_cast<char>(sending_.front());
      sending_.pop_front();
    }
    firmware_->tick();
  }

  void receive(uint8_t byte) override {
    if (received_.size() < kSerialBuffer) received_.push_back(byte);
  }

  int readByte() override {
    if (received_.empty()) return -1;
    const uint8_t byte = received_.front();
    received_.pop_front();
    return byte;
  }

  bool writeByte(uint8_t byte) override {
    if (sending_.size() >= kSerialBuffer) return false;
    sending_.push_back(byte);
    return true;
  }

  bool isHigh(quoridor::Input input) override {
    switch (input) {
      case quoridor::Input::XSwitch:
        return switchHigh(0);
      case quoridor::Input::YSwitch:
        return switchHigh(1);
      case quoridor::Input::Button:
        return !inputs_.button;
      case quoridor::Input::Curtain:
        return !inputs_.curtain_closed;
      default:
        return !inputs_.stop_button;
    }
  }

  void configure(bool, bool second_y_motor) override { second_y_ = second_y_motor; }
  void powerMotors(bool on) override { readings.powered = on; }
  void setDirections(bool x_high, bool y_high) override {
    x_high_ = x_high;
    y_high_ = y_high;
  }

  void step(bool x, bool y) override {
    if (x) onStep(0, x_high_, now_);
    if (y) onStep(1, y_high_, now_);
    if (y && second_y_) readings.second_y += y_high_ ? 1 : -1;
  }

  void startStepTimer(uint16_t counts) override {
    step_at_ = counts ? now_ + counts * kCountNs : 0;
  }
  void lock() override {}
  void unlock() override {}

  void setServoPulse(uint8_t pin, uint16_t counts) override {
    pulse_counts_[pin == 11 ? 0 : pin == 6 ? 1 : 2] = counts;
  }

  bool eepromReady() override { return now_ >= eeprom_ready_at_; }
  uint8_t eepromRead(uint16_t address) override { return eeprom.at(address); }
  void eepromWrite(uint16_t address, uint8_t value) override {
    eeprom.at(address) = value;
    eeprom_ready_at_ = now_ + kEepromWriteNs;
    ++readings.eeprom_writes;
  }

  std::optional<quoridor::Firmware> firmware_;
  std::deque<uint8_t> received_, sending_;
  std::array<uint16_t, 3> pulse_counts_{};
  int64_t now_ = 0, tick_at_ = 0, ticks_ = 0, step_at_ = 0, sent_at_ = 0, eeprom_ready_at_ = 0;
  bool x_high_ = false, y_high_ = false, second_y_ = false;
};

}  // namespace

Rig* makeRig(const Wiring& wiring, const char*) { return new HostRig(wiring); }
