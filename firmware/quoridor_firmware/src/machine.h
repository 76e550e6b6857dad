// The machine itself: which commands are safe now, and carrying them out. It knows no protocol.
#pragma once
#include "contact.h"
#include "homing.h"
#include "programs.h"
#include "servo.h"
#include "store.h"

namespace quoridor {

enum class State : uint8_t { Unconfigured, Unhomed, Homing, Holding, Ready, Moving, Alarm };
enum class ServoId : uint8_t { Lift, Gripper, Rotation };

struct Pose {
  Point point;
  bool vertical;
};

enum class Manner : uint8_t { Plain, Quick, QuickAndStay };

struct Move {
  bool wall;
  Pose pick, place;
  Manner manner;
};

const char* nameOf(State state);

class Machine {
 public:
  Machine(Hardware& hardware, Store& store);

  void begin();
  void tick();
  uint16_t onStepTimer() { return gantry_.onStepTimer(); }

  // Each of these starts a job, or says why not and changes nothing.
  Error home();
  Error move(const Move& move);
  Error jog(Point target);
  Error moveServo(ServoId id, int16_t units);
  Error configure(const Settings& settings);
  // Halts everything and latches until home().
  void raise(Error alarm);
  // Suspends the job that is under way, if any, keeping the piece and the place.
  void hold();
  Error resume();
  bool held() const { return gantry_.held(); }

  State state() const;
  Stage stage() const { return stage_; }
  bool busy() const { return step_ != nullptr; }
  Error alarm() const { return alarm_; }
  const Settings& settings() const { return settings_; }
  Point position() const { return gantry_.position(); }
  const Servo& servo(ServoId id) const { return servos_[static_cast<uint8_t>(id)]; }
  bool pressed(Input input) const { return contact(input).pressed(); }
  // Its contact is normally closed, so a cut wire counts as open.
  bool curtainOpen() const { return settings_.curtain && !pressed(Input::Curtain); }
  bool powered() const { return gantry_.powered(); }
  bool mayHoldPiece() const { return gripping_ && !widerThanHalf(); }

  // True for one tick. A press during a job does not end a turn.
  bool jobJustFinished() const { return job_finished_; }
  bool pieceJustTaken() const { return awaiting_taken_ && contact(Input::Button).justPressed(); }
  bool turnJustEnded() const { return turn_press_ && contact(Input::Button).justPressed(); }
  bool turnButtonJustReleased() const {
    return turn_press_ && contact(Input::Button).justReleased();
  }

 private:
  const Contact& contact(Input input) const { return contacts_[static_cast<uint8_t>(input)]; }
  Servo& drive(ServoId id) { return servos_[static_cast<uint8_t>(id)]; }
  Point rest() const;
  bool reachable(Point point) const;
  bool widerThanHalf() const;
  bool lowered() const;
  Error mayStart() const;
  Error mayTravel() const;

  void sampleInputs();
  void onButton();
  void onSwitchHit(Error alarm, int16_t steps_from_it);
  void releaseWhenIdle();
  void release();

  // sequence.cpp
  void start(const Step* program);
  void advance();
  bool actionIsOver();
  bool axisIsHomed();
  bool perform(Action action);
  bool travel(Pose pose);
  int16_t rotationFor(Pose pose) const;
  bool mustTurnToPick() const;
  bool turn(ServoId id, int16_t units, int16_t pause_ms);
  void resumeHoming();

  Hardware& hardware_;
  Store& store_;
  Settings settings_;
  Gantry gantry_;
  Homing homing_;
  Servo servos_[3];
  Contact contacts_[5];

  bool configured_ = false;
  bool homed_ = false;    // home() has run to its end, and nothing has gone wrong since
  bool located_ = false;  // and the motors have held their place since they found the switches
  bool gripping_ = false;
  bool homing_is_due_ = false;  // For the original host program, once the curtain is closed.
  Error alarm_ = Error::None;

  const Step* program_ = nullptr;
  const Step* step_ = nullptr;
  Stage stage_ = Stage::Idle;
  Move move_{};
  Point jog_{};
  ServoId one_servo_ = ServoId::Lift;
  int16_t one_servo_units_ = 0;
  uint16_t pause_ms_ = 0;
  bool awaiting_taken_ = false, taken_ = false;
  bool under_way_ = false;  // It has set off, and no action waits for the travel until Arrive.
  bool touching_ = false;   // This move began at rest, and so checks the switches.
  bool stayed_ = false;     // The last move ended over its piece, at mid height.

  uint8_t frame_ms_ = 0;
  uint16_t motion_ms_ = 0;
  uint32_t idle_ms_ = 0;
  bool job_finished_ = false, turn_press_ = false;
};

}  // namespace quoridor
