#include "programs.h"

namespace quoridor {

// As on the original, it travels and turns only with the lift up, and is more than half open
// only at mid height or lower. Turning while travelling is the one overlap that those rules allow.
const Step kMoveProgram[] = {
    {Stage::ToPick, Action::HalfOpen},  {Stage::Homing, Action::HomeX},
    {Stage::Homing, Action::HomeY},     {Stage::ToPick, Action::GoToPick},
    {Stage::Picking, Action::LiftMid},  {Stage::Picking, Action::Open},
    {Stage::Picking, Action::LiftDown}, {Stage::Picking, Action::Grip},
    {Stage::Picking, Action::LiftUp},   {Stage::ToPlace, Action::GoToPlace},
    {Stage::Placing, Action::LiftDown}, {Stage::Placing, Action::Open},
    {Stage::Placing, Action::LiftMid},  {Stage::Placing, Action::HalfOpen},
    {Stage::Placing, Action::LiftUp},   {Stage::ToRest, Action::GoToRest},
    {Stage::Idle, Action::End},
};

// At mid height an empty gripper clears every piece, so it travels there while it opens, and while
// it rises again. It still turns only with the lift up, and carries only there. Touching the
// switches first undoes any steps that were lost, or a slip of a belt, since the last move.
const Step kQuickMoveProgram[] = {
    {Stage::ToPick, Action::HalfOpenIfTurning},
    {Stage::ToPick, Action::LiftUpIfTurning},
    {Stage::ToPick, Action::TouchX},
    {Stage::ToPick, Action::TouchY},
    {Stage::Homing, Action::HomeX},
    {Stage::Homing, Action::HomeY},
    {Stage::ToPick, Action::SetOffToPick},
    {Stage::ToPick, Action::LiftMid},
    {Stage::ToPick, Action::Open},
    {Stage::ToPick, Action::Arrive},
    {Stage::Picking, Action::LiftDown},
    {Stage::Picking, Action::Grip},
    {Stage::Picking, Action::LiftUp},
    {Stage::ToPlace, Action::GoToPlace},
    {Stage::Placing, Action::LiftDown},
    {Stage::Placing, Action::Release},
    {Stage::Placing, Action::LiftMid},
    {Stage::Placing, Action::EndIfStaying},
    {Stage::ToRest, Action::SetOffToRest},
    {Stage::ToRest, Action::HalfOpen},
    {Stage::ToRest, Action::LiftUp},
    {Stage::ToRest, Action::Straighten},
    {Stage::ToRest, Action::Arrive},
    {Stage::Homing, Action::HomeX},
    {Stage::Homing, Action::HomeY},
    {Stage::Idle, Action::End},
};

// Safe from any point of a move at which it may have been stopped or reset.
const Step kHomeProgram[] = {
    {Stage::Raising, Action::LiftMidIfOpen}, {Stage::Raising, Action::HalfOpenIfLow},
    {Stage::Raising, Action::LiftUp},        {Stage::Holding, Action::AwaitTaken},
    {Stage::Homing, Action::HalfOpen},       {Stage::Homing, Action::PauseIfTaken},
    {Stage::Homing, Action::Straighten},     {Stage::Homing, Action::HomeX},
    {Stage::Homing, Action::HomeY},          {Stage::Idle, Action::End},
};

const Step kJogProgram[] = {
    {Stage::Homing, Action::HomeX},
    {Stage::Homing, Action::HomeY},
    {Stage::Jogging, Action::GoToJog},
    {Stage::Idle, Action::End},
};

const Step kServoProgram[] = {
    {Stage::Servo, Action::MoveOneServo},
    {Stage::Idle, Action::End},
};

const char* nameOf(Stage stage) {
  static const char* const kNames[] = {"idle",    "raising", "holding",  "homing",
                                       "to_pick", "picking", "to_place", "placing",
                                       "to_rest", "jogging", "servo"};
  return kNames[static_cast<uint8_t>(stage)];
}

}  // namespace quoridor
