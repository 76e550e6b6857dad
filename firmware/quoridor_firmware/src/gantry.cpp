#include "gantry.h"

namespace quoridor {
namespace {

// Another interrupt can delay one step and so shorten the gap to the next. This much slack
// keeps even that gap within the speed limit.
const uint16_t kJitterCounts = 26;
const uint16_t kUrgentBrakingMs = 60;

uint16_t distance(int16_t a, int16_t b) { return static_cast<uint16_t>(a > b ? a - b : b - a); }

// Bresenham: true `steps` times in `length` calls, evenly spread.
bool due(uint16_t& error, uint16_t steps, uint16_t length) {
  error += steps;
  if (error < length) return false;
  error -= length;
  return true;
}

}  // namespace

void Gantry::moveTo(Point target, int16_t top_steps_s) {
  halt();
  x_sign_ = target.x > x_ ? 1 : -1;
  y_sign_ = target.y > y_ ? 1 : -1;
  x_steps_ = distance(target.x, x_);
  y_steps_ = distance(target.y, y_);
  length_ = x_steps_ > y_steps_ ? x_steps_ : y_steps_;
  if (length_ == 0) return;
  x_error_ = y_error_ = length_ / 2;
  top_speed_ = top_steps_s < settings_.speed_steps_s ? top_steps_s : settings_.speed_steps_s;
  start_speed_ = settings_.start_steps_s;
  if (start_speed_ > top_speed_) start_speed_ = top_speed_;
  speed_ = start_speed_;
  hardware_.setDirections((x_sign_ > 0) != (settings_.x_reversed != 0),
                          (y_sign_ > 0) != (settings_.y_reversed != 0));
  const uint16_t interval = intervalNow();
  hardware_.lock();
  interval_ = interval;
  remaining_ = length_;
  moving_ = true;
  standing_ = held_;
  hardware_.startStepTimer(interval);
  hardware_.unlock();
}

void Gantry::halt() { moving_ = false; }

void Gantry::resume() {
  held_ = urgent_ = false;
  if (!standing_) return;
  hardware_.lock();
  standing_ = false;
  if (moving_) hardware_.startStepTimer(interval_);
  hardware_.unlock();
}

Point Gantry::position() const {
  hardware_.lock();
  const Point position = {x_, y_};
  hardware_.unlock();
  return position;
}

void Gantry::setPosition(Point position) {
  halt();
  x_ = position.x;
  y_ = position.y;
}

void Gantry::power(bool on) {
  powered_ = on;
  hardware_.powerMotors(on);
}

void Gantry::tick() {
  if (held_ && speed_ == start_speed_) standing_ = true;
  if (!stepping()) return;
  hardware_.lock();
  const uint32_t remaining = remaining_;
  hardware_.unlock();
  // Brake once v^2 - v0^2 reaches 2 a s.
  uint16_t gain = settings_.accel_steps_s2 / 1000;
  if (urgent_) {
    const uint16_t needed = (top_speed_ - start_speed_) / kUrgentBrakingMs + 1;
    if (needed > gain) gain = needed;
  }
  const uint32_t excess = static_cast<uint32_t>(speed_ - start_speed_) * (speed_ + start_speed_);
  const uint16_t before = speed_;
  if (held_ || excess >= 2000UL * gain * remaining) {
    speed_ = speed_ > start_speed_ + gain ? speed_ - gain : start_speed_;
  } else {
    speed_ = speed_ + gain < top_speed_ ? speed_ + gain : top_speed_;
  }
  if (speed_ == before) return;
  const uint16_t interval = intervalNow();
  hardware_.lock();
  interval_ = interval;
  hardware_.unlock();
}

uint16_t Gantry::onStepTimer() {
  if (!stepping()) return 0;
  const bool x = due(x_error_, x_steps_, length_);
  const bool y = due(y_error_, y_steps_, length_);
  hardware_.step(x, y);
  if (x) x_ = x_ + x_sign_;
  if (y) y_ = y_ + y_sign_;
  remaining_ = remaining_ - 1;
  if (remaining_ == 0) moving_ = false;
  return moving_ ? interval_ : 0;
}

uint16_t Gantry::intervalNow() const {
  return static_cast<uint16_t>(kCountsPerSecond / speed_ + kJitterCounts);
}

}  // namespace quoridor
