// The machine around the Arduino, as its pins see it: carriage, switches, buttons, servo leads
// and serial line. host_rig.cpp puts the portable logic in it, and simavr_rig.cpp the real image.
#pragma once
#include <array>
#include <cstdint>
#include <deque>
#include <string>

// These three structures are mirrored in quoridor_sim/machines/rig.py.
struct Wiring {
  int32_t x_reversed, y_reversed, switches_low;
  int32_t x_length;  // steps from the switch to the frame
};

enum Contact : int32_t { kWorking, kDead, kStuck };

struct Inputs {
  int32_t button, stop_button;
  Contact x_switch, y_switch;
  int32_t curtain_closed;  // 0 as well where none is wired
};

struct Readings {
  int64_t time_ns;
  int64_t last_step_ns, last_motion_ns;  // the latter counts a change of servo pulse too
  int64_t x, y, second_y;                // steps from the switches
  int64_t steps, stalled_steps;          // the latter met an end stop or a released motor
  int64_t powered;
  int64_t pulse_ns[3];  // on pins 11, 6 and 5; 0 while there is none
  int64_t shortest_step_gap_ns, largest_pulse_change_ns, shortest_pulse_period_ns;
  int64_t eeprom_writes, watchdog_resets, crashed;
};

class Rig {
 public:
  static constexpr int64_t kMs = 1000000;
  static constexpr int64_t kByteNs = 1041667;  // 9600 baud, 8N1

  explicit Rig(const Wiring& wiring);
  virtual ~Rig() = default;

  // The chip is held for `boot_ns`, as by a bootloader. EEPROM and the carriage stay as they are.
  void reset(int64_t boot_ns);
  // Returns early, though not before `stride_ns`, once anything has moved.
  void advance(int64_t duration_ns, int64_t stride_ns);
  void setInputs(const Inputs& inputs);
  void push(int64_t x, int64_t y);
  void write(const std::string& bytes) {
    to_chip_.insert(to_chip_.end(), bytes.begin(), bytes.end());
  }
  // Sends the main loop into an endless loop. False where that cannot be done.
  virtual bool hang() { return false; }

  Readings readings{};
  std::string from_chip;
  std::array<uint8_t, 4096> eeprom;

 protected:
  virtual void boot() = 0;
  virtual void runUntil(int64_t time_ns) = 0;
  virtual void receive(uint8_t byte) = 0;
  virtual void onInputsChanged() {}

  bool switchHigh(int axis) const;
  void onStep(int axis, bool direction_high, int64_t time_ns);
  void onPulse(int servo, int64_t width_ns, int64_t time_ns);

  Inputs inputs_{};

 private:
  Wiring wiring_;
  std::deque<uint8_t> to_chip_;
  int64_t next_byte_ns_ = -1, boot_at_ns_ = 0;
  bool running_ = false;
  int64_t step_ns_[2] = {}, pulse_at_ns_[3] = {};
};

// Each of the two libraries defines this. Null if the image cannot be loaded.
Rig* makeRig(const Wiring& wiring, const char* image);
