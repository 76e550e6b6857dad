#include "machine.h"

#include <string.h>

namespace quoridor {
namespace {

const uint16_t kDoublePressMs = 1000;
const int16_t kMostSlipSteps = 100;

bool isStop(Error alarm) {
  return alarm == Error::StopCommand || alarm == Error::StopPin || alarm == Error::StopButton;
}

}  // namespace

const char* nameOf(State state) {
  static const char* const kNames[] = {"unconfigured", "unhomed", "homing", "holding",
                                       "ready",        "moving",  "alarm"};
  return kNames[static_cast<uint8_t>(state)];
}

Machine::Machine(Hardware& hardware, Store& store)
    : hardware_(hardware),
      store_(store),
      gantry_(hardware, settings_),
      homing_(gantry_, settings_),
      servos_{{hardware, settings_, &Settings::lift_pin},
              {hardware, settings_, &Settings::gripper_pin},
              {hardware, settings_, &Settings::rotation_pin}},
      contacts_{{3, 3}, {3, 3}, {8, 30}, {3, 30}, {200, 3}} {}

void Machine::begin() {
  configured_ = store_.load(settings_);
  gripping_ = store_.posture() == Posture::Holding;
  hardware_.configure(settings_.switch_pullups, settings_.second_y_motor);
  alarm_ = store_.stop();
  if (settings_.legacy_host) homing_is_due_ = home() == Error::CurtainOpen;
}

void Machine::tick() {
  job_finished_ = false;
  sampleInputs();
  if (pressed(Input::StopButton)) raise(Error::StopPin);
  if (contact(Input::Button).justPressed()) onButton();
  if (curtainOpen() && busy() && !awaiting_taken_) gantry_.holdAtOnce();
  if (homing_is_due_ && !curtainOpen()) home();
  if (gantry_.moving() && !homing_.active()) {
    if (pressed(Input::XSwitch)) onSwitchHit(Error::XSwitchHit, -position().x);
    if (pressed(Input::YSwitch)) onSwitchHit(Error::YSwitchHit, position().y);
  }
  if (motion_ms_ < kDoublePressMs) ++motion_ms_;

  gantry_.tick();
  // Half way between two pulses, so that every pulse differs from the last by one stride.
  if (++frame_ms_ == kServoFrameMs) frame_ms_ = 0;
  if (frame_ms_ == kServoFrameMs / 2) {
    if (!held()) {
      for (Servo& servo : servos_) servo.onFrame();
    }
    store_.setPosture(mayHoldPiece() ? Posture::Holding
                      : lowered()    ? Posture::Lowered
                                     : Posture::Raised);
  }
  if (held()) {
    // It may meet the switch while it brakes. Once it stands, only a hand can press that.
    if (homing_.active() && gantry_.stepping()) axisIsHomed();
  } else if (busy() && actionIsOver()) {
    ++step_;
    advance();
  }
  releaseWhenIdle();
}

Error Machine::home() {
  if (curtainOpen()) return Error::CurtainOpen;
  homing_is_due_ = false;
  if (awaiting_taken_) {
    resumeHoming();
    return Error::None;
  }
  if (!configured_) return Error::Unconfigured;
  if (busy()) return Error::Busy;
  if (pressed(Input::StopButton)) return Error::StopHeld;
  alarm_ = Error::None;
  store_.setStop(Error::None);
  homed_ = located_ = taken_ = false;
  gripping_ = mayHoldPiece();
  start(kHomeProgram);
  return Error::None;
}

Error Machine::move(const Move& move) {
  const bool quick = move.manner != Manner::Plain;
  const Error refusal = mayTravel();
  const bool stayed = refusal == Error::LiftDown && servo(ServoId::Lift).at(settings_.lift_mid);
  if (refusal != Error::None && !(quick && stayed && !gripping_)) return refusal;
  if (!reachable(move.pick.point) || !reachable(move.place.point)) return Error::OutOfRange;
  move_ = move;
  start(quick ? kQuickMoveProgram : kMoveProgram);
  return Error::None;
}

Error Machine::jog(Point target) {
  const Error refusal = mayTravel();
  if (refusal != Error::None) return refusal;
  if (!reachable(target)) return Error::OutOfRange;
  jog_ = target;
  start(kJogProgram);
  return Error::None;
}

Error Machine::moveServo(ServoId id, int16_t units) {
  const Error refusal = mayStart();
  if (refusal != Error::None) return refusal;
  if (units < 0 || units > 180) return Error::OutOfRange;
  if (id == ServoId::Rotation && lowered()) return Error::LiftDown;
  one_servo_ = id;
  one_servo_units_ = units;
  start(kServoProgram);
  return Error::None;
}

Error Machine::configure(const Settings& settings) {
  if (!settings.valid()) return Error::BadSetting;
  if (configured_ && memcmp(&settings, &settings_, sizeof settings) == 0) return Error::None;
  if (busy()) return Error::Busy;
  if (settings.needsHomingAfter(settings_)) {
    release();
    homed_ = false;
  }
  if (settings.lift_pin != settings_.lift_pin || settings.gripper_pin != settings_.gripper_pin) {
    for (Servo& servo : servos_) servo.detach();
  }
  settings_ = settings;
  configured_ = true;
  hardware_.configure(settings_.switch_pullups, settings_.second_y_motor);
  store_.save(settings_);
  return Error::None;
}

// The motors let go, so that a trapped hand can push the gantry away. The servos keep their
// pulses, so that nothing falls.
void Machine::raise(Error alarm) {
  // A stop replaces a fault, which a host may clear by itself. Otherwise the first alarm stands.
  if (alarm_ != Error::None && (isStop(alarm_) || !isStop(alarm))) return;
  alarm_ = alarm;
  // Opening the port resets the Arduino, and a host that was dead must still learn of this.
  if (alarm == Error::StopPin || alarm == Error::StopButton) store_.setStop(alarm);
  release();
  gantry_.resume();  // The job is gone, and so is its hold.
  homing_.cancel();
  for (Servo& servo : servos_) servo.halt();
  homed_ = awaiting_taken_ = stayed_ = homing_is_due_ = false;
  step_ = nullptr;
  stage_ = Stage::Idle;
}

void Machine::hold() {
  if (busy() && !awaiting_taken_) gantry_.hold();
}

Error Machine::resume() {
  if (curtainOpen()) return Error::CurtainOpen;
  gantry_.resume();
  return Error::None;
}

State Machine::state() const {
  if (!configured_) return State::Unconfigured;
  if (alarm_ != Error::None) return State::Alarm;
  if (awaiting_taken_) return State::Holding;
  if (busy()) return program_ == kHomeProgram ? State::Homing : State::Moving;
  return homed_ ? State::Ready : State::Unhomed;
}

Point Machine::rest() const {
  return {static_cast<int16_t>(-settings_.rest_steps), settings_.rest_steps};
}

bool Machine::reachable(Point point) const {
  return point.x <= rest().x && point.x >= -settings_.x_travel_steps && point.y >= rest().y &&
         point.y <= settings_.y_travel_steps;
}

bool Machine::widerThanHalf() const {
  const Servo& gripper = servo(ServoId::Gripper);
  if (!gripper.known()) return false;
  const int16_t half = settings_.gripper_half;
  return settings_.gripper_open < half ? gripper.units() < half : gripper.units() > half;
}

bool Machine::lowered() const {
  const Servo& lift = servo(ServoId::Lift);
  return lift.known() ? !lift.at(settings_.lift_up) : store_.posture() != Posture::Raised;
}

Error Machine::mayStart() const {
  if (!configured_) return Error::Unconfigured;
  if (alarm_ != Error::None) return Error::Latched;
  if (busy()) return Error::Busy;
  return curtainOpen() ? Error::CurtainOpen : Error::None;
}

Error Machine::mayTravel() const {
  const Error refusal = mayStart();
  if (refusal != Error::None) return refusal;
  if (!homed_) return Error::Unhomed;
  return lowered() ? Error::LiftDown : Error::None;
}

void Machine::sampleInputs() {
  contacts_[0].sample(hardware_.isHigh(Input::XSwitch) != (settings_.x_switch_low != 0));
  contacts_[1].sample(hardware_.isHigh(Input::YSwitch) != (settings_.y_switch_low != 0));
  contacts_[2].sample(!hardware_.isHigh(Input::Button));
  contacts_[3].sample(!hardware_.isHigh(Input::StopButton));
  contacts_[4].sample(!hardware_.isHigh(Input::Curtain));
}

void Machine::onButton() {
  const bool at_work = busy() || stayed_;  // Between two pieces, the next may start at any moment.
  turn_press_ = !at_work;
  if (at_work && !awaiting_taken_ && motion_ms_ >= kDoublePressMs) raise(Error::StopButton);
}

// After a slip, the way back to rest can end on a switch. The move then homes, and ends well.
void Machine::onSwitchHit(Error alarm, int16_t steps_from_it) {
  const bool returning = program_ == kQuickMoveProgram && stage_ == Stage::ToRest;
  if (!returning || steps_from_it > kMostSlipSteps) return raise(alarm);
  gantry_.halt();
  located_ = false;
}

void Machine::releaseWhenIdle() {
  idle_ms_ = busy() || !powered() ? 0 : idle_ms_ + 1;
  if (idle_ms_ == 0 || settings_.release_after_s == 0) return;
  if (idle_ms_ >= settings_.release_after_s * 1000UL) release();
}

void Machine::release() {
  gantry_.halt();
  gantry_.power(false);
  located_ = false;
}

}  // namespace quoridor
