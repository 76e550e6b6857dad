// The numbered errors of docs/protocol.md. A number keeps its meaning for ever.
#pragma once
#include <stdint.h>

// Below 20 a command is refused and nothing changes. From 20 on it is an alarm, which latches.
#define QUORIDOR_ERRORS(X)                \
  X(None, 0, "none")                      \
  X(BadFrame, 1, "bad_frame")             \
  X(WrongSession, 2, "wrong_session")     \
  X(OldSequence, 3, "old_sequence")       \
  X(UnknownCommand, 4, "unknown_command") \
  X(BadArgument, 5, "bad_argument")       \
  X(BadSetting, 6, "bad_setting")         \
  X(Unconfigured, 7, "unconfigured")      \
  X(Unhomed, 8, "unhomed")                \
  X(Busy, 9, "busy")                      \
  X(OutOfRange, 10, "out_of_range")       \
  X(LiftDown, 11, "lift_down")            \
  X(Latched, 12, "latched")               \
  X(StopHeld, 13, "stop_held")            \
  X(CurtainOpen, 14, "curtain_open")      \
  X(StopCommand, 20, "stop_command")      \
  X(StopPin, 21, "stop_pin")              \
  X(StopButton, 22, "stop_button")        \
  X(XSwitchDead, 23, "x_switch_dead")     \
  X(YSwitchDead, 24, "y_switch_dead")     \
  X(XSwitchStuck, 25, "x_switch_stuck")   \
  X(YSwitchStuck, 26, "y_switch_stuck")   \
  X(XSwitchHit, 27, "x_switch_hit")       \
  X(YSwitchHit, 28, "y_switch_hit")       \
  X(LinkSilent, 29, "link_silent")

namespace quoridor {

enum class Error : uint8_t {
#define X(id, number, name) id = number,
  QUORIDOR_ERRORS(X)
#undef X
};

inline const char* nameOf(Error error) {
  switch (error) {
#define X(id, number, name) \
  case Error::id:           \
    return name;
    QUORIDOR_ERRORS(X)
#undef X
  }
  return "";
}

}  // namespace quoridor
