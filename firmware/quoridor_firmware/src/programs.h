// The machine's jobs, each a list of actions that Machine carries out one after another.
#pragma once
#include <stdint.h>

namespace quoridor {

enum class Stage : uint8_t {
  Idle,
  Raising,
  Holding,
  Homing,
  ToPick,
  Picking,
  ToPlace,
  Placing,
  ToRest,
  Jogging,
  Servo
};

enum class Action : uint8_t {
  // Travel, turning the gripper on the way.
  GoToPick,
  GoToPlace,
  GoToRest,
  GoToJog,
  // The same, but the servos go on with the next actions meanwhile, until Arrive.
  SetOffToPick,
  SetOffToRest,
  Arrive,
  LiftUp,
  LiftMid,
  LiftDown,
  Open,
  HalfOpen,
  Grip,
  Release,
  Straighten,
  MoveOneServo,
  // Each of these does nothing where there is no need.
  HalfOpenIfTurning,
  LiftUpIfTurning,
  EndIfStaying,
  LiftMidIfOpen,
  HalfOpenIfLow,
  AwaitTaken,
  PauseIfTaken,
  TouchX,
  TouchY,
  HomeX,
  HomeY,
  End
};

struct Step {
  Stage stage;
  Action action;
};

extern const Step kMoveProgram[], kQuickMoveProgram[], kHomeProgram[], kJogProgram[], kServoProgram[];

const char* nameOf(Stage stage);

}  // namespace quoridor
