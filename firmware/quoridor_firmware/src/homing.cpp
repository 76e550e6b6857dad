#include "homing.h"

namespace quoridor {
namespace {

// Slow enough that debouncing the switch takes less than a step.
const int16_t kCreepStepsPerS = 200;

}  // namespace

void Homing::start(Axis axis, bool pressed) {
  axis_ = axis;
  touching_ = false;
  enter(pressed ? Phase::Leave : Phase::Seek);
}

void Homing::touch(Axis axis, bool pressed) {
  axis_ = axis;
  touching_ = true;
  enter(pressed ? Phase::Leave : Phase::Seek);
}

Error Homing::tick(bool pressed) {
  if (phase_ == Phase::Seek || phase_ == Phase::Creep) {
    if (!pressed) {
      return gantry_.moving() ? Error::None : fail(Error::XSwitchDead, Error::YSwitchDead);
    }
  } else if (gantry_.moving()) {
    return Error::None;
  } else if (pressed) {
    return fail(Error::XSwitchStuck, Error::YSwitchStuck);
  }
  const Phase next = static_cast<Phase>(static_cast<uint8_t>(phase_) + 1);
  enter(touching_ && next == Phase::BackOff ? Phase::Park : next);
  return Error::None;
}

void Homing::enter(Phase phase) {
  phase_ = phase;
  const int16_t rest = settings_.rest_steps;
  const int16_t speed = settings_.homing_steps_s;
  const int16_t creep = speed < kCreepStepsPerS ? speed : kCreepStepsPerS;
  const int16_t length = axis_ == Axis::X ? settings_.x_travel_steps : settings_.y_travel_steps;
  switch (phase) {
    case Phase::Leave:  // Twice as far, as a hand may have pushed it hard against the switch.
      return go(2 * rest, speed);
    case Phase::Seek:
      return go(-(length + length / 10), touching_ ? creep : speed);
    case Phase::BackOff:
    case Phase::Park:
      return go(rest, speed);
    case Phase::Creep:
      return go(-2 * rest, creep);
    case Phase::Done:
      return;
  }
}

void Homing::go(int16_t steps, int16_t speed_steps_s) {
  gantry_.halt();
  Point point = gantry_.position();
  int16_t& along = axis_ == Axis::X ? point.x : point.y;
  if (!(touching_ && phase_ == Phase::Seek)) along = 0;  // A touch still knows about where it is.
  gantry_.setPosition(point);
  along = axis_ == Axis::X ? -steps : steps;
  gantry_.moveTo(point, speed_steps_s);
}

Error Homing::fail(Error on_x, Error on_y) {
  phase_ = Phase::Done;
  return axis_ == Axis::X ? on_x : on_y;
}

}  // namespace quoridor
