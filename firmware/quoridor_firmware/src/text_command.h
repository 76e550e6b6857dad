// The original's commands: <4><14><PLAYER> and <8><34><WALL><HORIZONTAL><VERTICAL>.
#pragma once
#include "machine.h"
#include "output.h"

namespace quoridor {

struct TextCommand {
  // A position is 10 * row + column. For a wall, column 8 is the rack.
  uint8_t from, to;
  bool wall, from_vertical, to_vertical;

  // True only for exactly one command, in range, with at most one line end after it.
  bool parse(const char* text, uint8_t size);
  Move inSteps(const Settings& settings) const;
  Line echo() const;
};

}  // namespace quoridor
