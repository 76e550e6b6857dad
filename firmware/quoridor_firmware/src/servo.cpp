#include "servo.h"

namespace quoridor {
namespace {

// 544 us at 0 units to 2400 us at 180.
const uint16_t kLeastCounts = 2 * 544;
const uint32_t kRangeCounts = 2 * (2400 - 544);
const uint32_t kRangeUnits = 180;
// Long enough for a servo to cross its whole range at its own pace.
const uint8_t kFirstMoveFrames = 700 / kServoFrameMs;

}  // namespace

uint16_t Servo::pulseFor(int16_t units) {
  return static_cast<uint16_t>(kLeastCounts + units * kRangeCounts / kRangeUnits);
}

int16_t Servo::units() const {
  if (!known()) return -1;
  return static_cast<int16_t>(((pulse_ - kLeastCounts) * kRangeUnits + kRangeCounts / 2) /
                              kRangeCounts);
}

void Servo::moveTo(int16_t units) { target_ = pulseFor(units); }

void Servo::detach() {
  if (known()) hardware_.setServoPulse(settings_.*pin_, 0);
  pulse_ = target_ = wait_frames_ = 0;
}

void Servo::onFrame() {
  if (wait_frames_ > 0) --wait_frames_;
  if (pulse_ == target_) return;
  const uint16_t stride = static_cast<uint16_t>(settings_.servo_units_s * kRangeCounts *
                                                kServoFrameMs / (kRangeUnits * 1000));
  if (!known()) {
    pulse_ = target_;
    wait_frames_ = kFirstMoveFrames;
  } else if (target_ > pulse_) {
    pulse_ = target_ - pulse_ > stride ? pulse_ + stride : target_;
  } else {
    pulse_ = pulse_ - target_ > stride ? pulse_ - stride : target_;
  }
  hardware_.setServoPulse(settings_.*pin_, pulse_);
}

}  // namespace quoridor
