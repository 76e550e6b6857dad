#include "text_command.h"

#include <string.h>

namespace quoridor {
namespace {

const uint8_t kRackColumn = 8;
const int32_t kBoardMm = 264, kPitchMm = 30, kSquareMm = 12, kWallMm = 27;
const int32_t kRackXMm = -33, kRackYMm = -3;

class Cursor {
 public:
  Cursor(const char* text, uint8_t size) : next_(text), end_(text + size) {}

  bool atEnd() const { return next_ == end_; }

  bool take(const char* literal) {
    const size_t size = strlen(literal);
    if (static_cast<size_t>(end_ - next_) < size || memcmp(next_, literal, size) != 0) return false;
    next_ += size;
    return true;
  }

  bool position(uint8_t& value) {
    if (!take("<") || !atDigit()) return false;
    value = *next_++ - '0';
    if (value != 0 && atDigit()) value = 10 * value + (*next_++ - '0');
    return take(">");
  }

  bool orientation(bool& vertical) {
    vertical = take("<VERTICAL>");
    return vertical || take("<HORIZONTAL>");
  }

 private:
  bool atDigit() const { return !atEnd() && *next_ >= '0' && *next_ <= '9'; }

  const char* next_;
  const char* const end_;
};

bool exists(uint8_t position, bool wall, bool vertical) {
  const uint8_t row = position / 10, column = position % 10;
  if (!wall) return row < 9 && column < 9;
  return column == kRackColumn ? !vertical : row < 8 && column < 8;
}

int16_t clamped(int32_t steps) {
  return static_cast<int16_t>(steps < -32767 ? -32767 : steps > 32767 ? 32767 : steps);
}

Pose poseOf(uint8_t position, bool wall, bool vertical, const Settings& s) {
  const uint8_t row = position / 10, column = position % 10;
  const bool rack = wall && column == kRackColumn;
  const int32_t first_mm = wall ? kWallMm : kSquareMm;
  const int32_t x_mm = rack ? kRackXMm : kPitchMm * column + first_mm;
  const int32_t y_mm = kPitchMm * row + (rack ? kRackYMm : first_mm);
  return {{clamped(s.x_offset - (s.x_span * x_mm + s.x_skew * y_mm) / kBoardMm),
           clamped(s.y_offset + (s.y_span * y_mm + s.y_skew * x_mm) / kBoardMm)},
          vertical};
}

}  // namespace

bool TextCommand::parse(const char* text, uint8_t size) {
  Cursor cursor(text, size);
  if (!cursor.position(from) || !cursor.position(to)) return false;
  from_vertical = to_vertical = false;
  wall = cursor.take("<WALL>");
  const bool whole = wall ? cursor.orientation(from_vertical) && cursor.orientation(to_vertical)
                          : cursor.take("<PLAYER>");
  cursor.take("\r");
  cursor.take("\n");
  return whole && cursor.atEnd() && exists(from, wall, from_vertical) &&
         exists(to, wall, to_vertical);
}

Move TextCommand::inSteps(const Settings& settings) const {
  return {wall, poseOf(from, wall, from_vertical, settings),
          poseOf(to, wall, to_vertical, settings), Manner::Plain};
}

Line TextCommand::echo() const {
  Line line;
  line.text("<").number(from).text("><").number(to).text(wall ? "><WALL>" : "><PLAYER>");
  line.text(from_vertical ? "<VERTICAL>" : "<HORIZONTAL>");
  return line.text(to_vertical ? "<VERTICAL>" : "<HORIZONTAL>").text(" \n");
}

}  // namespace quoridor
