// One hobby servo, ramped at a limited speed. It gets no pulse until it is first told to move.
#pragma once
#include "hardware.h"
#include "settings.h"

namespace quoridor {

class Servo {
 public:
  Servo(Hardware& hardware, const Settings& settings, int16_t Settings::*pin)
      : hardware_(hardware), settings_(settings), pin_(pin) {}

  // Units run from 0 to 180. The first move cannot be ramped, as nobody knows where it starts.
  void moveTo(int16_t units);
  void halt() { target_ = pulse_; }
  void detach();

  bool moving() const { return pulse_ != target_ || wait_frames_ > 0; }
  bool known() const { return pulse_ != 0; }
  bool at(int16_t units) const { return pulse_ == pulseFor(units); }
  int16_t units() const;  // -1 until it is known

  void onFrame();

 private:
  static uint16_t pulseFor(int16_t units);

  Hardware& hardware_;
  const Settings& settings_;
  int16_t Settings::*const pin_;
  uint16_t pulse_ = 0, target_ = 0;
  uint8_t wait_frames_ = 0;
};

}  // namespace quoridor
