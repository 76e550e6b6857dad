#include "rig.h"

#include <algorithm>
#include <cstdlib>
#include <limits>

namespace {

// The frame, in steps from the switches: how far a switch can be pushed in, and the far end of Y.
constexpr int64_t kOvertravel = 20, kYLength = 3300;
constexpr int64_t kPulseLostNs = 45 * Rig::kMs;

}  // namespace

Rig::Rig(const Wiring& wiring) : wiring_(wiring) {
  eeprom.fill(0xFF);
  readings.x = -30;
  readings.y = 30;
  readings.last_step_ns = readings.last_motion_ns = -1000000 * kMs;
  readings.shortest_step_gap_ns = std::numeric_limits<int64_t>::max();
  readings.shortest_pulse_period_ns = std::numeric_limits<int64_t>::max();
  step_ns_[0] = step_ns_[1] = readings.last_step_ns;
}

void Rig::reset(int64_t boot_ns) {
  running_ = false;
  boot_at_ns_ = readings.time_ns + boot_ns;
  readings.powered = 0;
  std::fill_n(readings.pulse_ns, 3, 0);
  to_chip_.clear();
  from_chip.clear();
  next_byte_ns_ = -1;
}

void Rig::advance(int64_t duration_ns, int64_t stride_ns) {
  int64_t& now = readings.time_ns;
  const int64_t start = now, end = start + duration_ns;
  while (now < end && (readings.last_motion_ns <= start || now - start < stride_ns)) {
    if (!running_ && now >= boot_at_ns_) {
      boot();
      running_ = true;
    }
    if (next_byte_ns_ < 0 && !to_chip_.empty()) next_byte_ns_ = now + kByteNs;
    int64_t until = std::min(end, now + 5 * kMs);
    if (next_byte_ns_ >= 0) until = std::min(until, next_byte_ns_);
    if (!running_) until = std::min(until, boot_at_ns_);
    if (running_) runUntil(until);
    now = until;
    if (now == next_byte_ns_) {
      if (running_) receive(to_chip_.front());
      to_chip_.pop_front();
      next_byte_ns_ = -1;
    }
    for (int servo = 0; servo < 3; ++servo) {
      if (now - pulse_at_ns_[servo] > kPulseLostNs) readings.pulse_ns[servo] = 0;
    }
  }
}

void Rig::setInputs(const Inputs& inputs) {
  inputs_ = inputs;
  onInputsChanged();
}

void Rig::push(int64_t x, int64_t y) {
  // Nothing can push the carriage through the frame behind its switches.
  readings.x = std::min<int64_t>(x, kOvertravel);
  readings.y = std::max<int64_t>(y, -kOvertravel);
  onInputsChanged();
}

bool Rig::switchHigh(int axis) const {
  const Contact contact = axis == 0 ? inputs_.x_switch : inputs_.y_switch;
  const bool touched = axis == 0 ? readings.x >= 0 : readings.y <= 0;
  const bool pressed = contact == kStuck || (contact == kWorking && touched);
  return pressed != (wiring_.switches_low != 0);
}

void Rig::onStep(int axis, bool direction_high, int64_t time_ns) {
  ++readings.steps;
  readings.shortest_step_gap_ns = std::min(readings.shortest_step_gap_ns, time_ns - step_ns_[axis]);
  readings.last_step_ns = readings.last_motion_ns = step_ns_[axis] = time_ns;

  const bool reversed = axis == 0 ? wiring_.x_reversed : wiring_.y_reversed;
  int64_t& position = axis == 0 ? readings.x : readings.y;
  const int64_t next = position + (direction_high != reversed ? 1 : -1);
  const int64_t from_switch = axis == 0 ? -next : next;
  const int64_t length = axis == 0 ? wiring_.x_length : kYLength;
  if (!readings.powered || from_switch < -kOvertravel || from_switch > length) {
    ++readings.stalled_steps;
    return;
  }
  position = next;
  if (std::abs(from_switch) <= 1) onInputsChanged();
}

void Rig::onPulse(int servo, int64_t width_ns, int64_t time_ns) {
  const int64_t before = readings.pulse_ns[servo];
  const int64_t change = std::abs(width_ns - before);
  if (before != 0) {
    readings.largest_pulse_change_ns = std::max(readings.largest_pulse_change_ns, change);
    readings.shortest_pulse_period_ns =
        std::min(readings.shortest_pulse_period_ns, time_ns - pulse_at_ns_[servo]);
  }
  if (change != 0) readings.last_motion_ns = time_ns + width_ns;
  readings.pulse_ns[servo] = width_ns;
  pulse_at_ns_[servo] = time_ns;
}
