// The half of Machine that steps through a program.
#include "machine.h"

namespace quoridor {
namespace {

// For the hand that took a piece to get clear before the gantry moves.
const uint16_t kHandClearMs = 1500;

}  // namespace

void Machine::start(const Step* program) {
  program_ = step_ = program;
  motion_ms_ = stayed_ ? motion_ms_ : 0;  // A press during the next piece is no double press.
  under_way_ = stayed_ = false;
  advance();
}

// Begins the first action from step_ on that has anything to do, or ends the job.
void Machine::advance() {
  pause_ms_ = 0;
  while (step_->action != Action::End && (stayed_ || !perform(step_->action))) ++step_;
  stage_ = step_->stage;
  if (step_->action != Action::End) return;
  if (program_ == kHomeProgram) homed_ = true;
  step_ = nullptr;
  job_finished_ = true;
}

bool Machine::axisIsHomed() {
  const bool on_x = step_->action == Action::HomeX || step_->action == Action::TouchX;
  const Error alarm = homing_.tick(pressed(on_x ? Input::XSwitch : Input::YSwitch));
  if (alarm != Error::None) raise(alarm);
  if (alarm != Error::None || homing_.active()) return false;
  located_ = !on_x;
  return true;
}

bool Machine::actionIsOver() {
  if (homing_.active() && !axisIsHomed()) return false;
  if (step_->action == Action::TouchX || step_->action == Action::TouchY) return true;
  if (awaiting_taken_) return false;
  for (const Servo& servo : servos_) {
    if (servo.moving()) return false;
  }
  if (pause_ms_ > 0) {
    --pause_ms_;
    return false;
  }
  if (gantry_.moving() && !under_way_) return false;
  const Action done = step_->action;
  if (done == Action::Open || done == Action::HalfOpen || done == Action::Release) gripping_ = false;
  return true;
}

// Returns whether there is anything to wait for.
bool Machine::perform(Action action) {
  const Settings& s = settings_;
  switch (action) {
    case Action::GoToPick:
      return travel(move_.pick);
    case Action::GoToPlace:
      return travel(move_.place);
    case Action::GoToRest:
      return travel({rest(), false});
    case Action::GoToJog:
      gantry_.moveTo(jog_, s.speed_steps_s);
      return true;
    case Action::SetOffToPick:
      under_way_ = true;
      return travel(move_.pick);
    case Action::SetOffToRest:
      under_way_ = true;
      gantry_.moveTo(rest(), s.speed_steps_s);
      return false;
    case Action::Arrive:
      under_way_ = false;
      return true;
    case Action::HalfOpenIfTurning:
      return mustTurnToPick() && perform(Action::HalfOpen);
    case Action::LiftUpIfTurning:
      return mustTurnToPick() && perform(Action::LiftUp);
    case Action::EndIfStaying:
      stayed_ = move_.manner == Manner::QuickAndStay;
      return false;
    case Action::LiftUp:
      return turn(ServoId::Lift, s.lift_up, s.settle_ms);
    case Action::LiftMid:
      return turn(ServoId::Lift, s.lift_mid, s.settle_ms);
    case Action::LiftDown:
      return turn(ServoId::Lift, s.lift_down, s.lower_pause_ms);
    case Action::Open:
      return turn(ServoId::Gripper, s.gripper_open, s.settle_ms);
    case Action::HalfOpen:
      return turn(ServoId::Gripper, s.gripper_half, s.settle_ms) || gripping_;
    case Action::Grip:
      gripping_ = true;
      return turn(ServoId::Gripper, move_.wall ? s.gripper_wall : s.gripper_pawn,
                  move_.wall ? s.wall_pause_ms : s.pawn_pause_ms);
    case Action::Release:  // A wall is thin, and a pawn may stand close by.
      return perform(move_.wall ? Action::HalfOpen : Action::Open);
    case Action::Straighten:
      return turn(ServoId::Rotation, s.rotation_horizontal, s.settle_ms);
    case Action::MoveOneServo:
      turn(one_servo_, one_servo_units_, s.settle_ms);
      return true;
    case Action::LiftMidIfOpen: {
      const bool may_be_open = widerThanHalf() || !servo(ServoId::Gripper).known();
      return !gripping_ && lowered() && may_be_open && turn(ServoId::Lift, s.lift_mid, s.settle_ms);
    }
    case Action::HalfOpenIfLow:
      return !gripping_ && lowered() && turn(ServoId::Gripper, s.gripper_half, s.settle_ms);
    case Action::AwaitTaken:
      awaiting_taken_ = gripping_;
      return awaiting_taken_;
    case Action::PauseIfTaken:
      pause_ms_ = taken_ ? kHandClearMs : 0;
      return taken_;
    case Action::TouchX:
      touching_ = located_ && position().x == rest().x && position().y == rest().y;
      if (!touching_) return false;
      if (!mustTurnToPick()) perform(Action::LiftMid);
      homing_.touch(Axis::X, pressed(Input::XSwitch));
      return true;
    case Action::TouchY:
      if (touching_) homing_.touch(Axis::Y, pressed(Input::YSwitch));
      return touching_;
    case Action::HomeX:
      if (located_) return false;
      gantry_.power(true);
      homing_.start(Axis::X, pressed(Input::XSwitch));
      return true;
    case Action::HomeY:
      if (located_) return false;
      homing_.start(Axis::Y, pressed(Input::YSwitch));
      return true;
    case Action::End:
      break;
  }
  return false;
}

bool Machine::travel(Pose pose) {
  gantry_.moveTo(pose.point, settings_.speed_steps_s);
  turn(ServoId::Rotation, rotationFor(pose), settings_.settle_ms);
  return true;
}

int16_t Machine::rotationFor(Pose pose) const {
  return pose.vertical ? settings_.rotation_vertical : settings_.rotation_horizontal;
}

bool Machine::mustTurnToPick() const {
  return !servo(ServoId::Rotation).at(rotationFor(move_.pick));
}

bool Machine::turn(ServoId id, int16_t units, int16_t pause_ms) {
  drive(id).moveTo(units);
  if (!servo(id).moving()) return false;
  // The pause counts from the last pulse, which goes out half a frame after it is set.
  pause_ms_ = pause_ms + kServoFrameMs / 2;
  return true;
}

void Machine::resumeHoming() {
  awaiting_taken_ = false;
  taken_ = true;
  motion_ms_ = 0;
}

}  // namespace quoridor
