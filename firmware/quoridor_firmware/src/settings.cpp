#include "settings.h"

#include <string.h>

namespace quoridor {
namespace {

struct Field {
  const char* name;
  int16_t Settings::*member;
  int16_t least, most;
  bool rehome;
};

const Field kFields[] = {
#define X(name, initial, least, most, rehome) {#name, &Settings::name, least, most, rehome},
    QUORIDOR_SETTINGS(X)
#undef X
};

const Field* find(const char* name) {
  for (const Field& field : kFields) {
    if (strcmp(field.name, name) == 0) return &field;
  }
  return nullptr;
}

// The RAMPS servo headers that have a 16-bit timer behind them.
bool isServoPin(int16_t pin) { return pin == 5 || pin == 6 || pin == 11; }

// In either direction, because a servo may be mounted either way round.
bool inOrder(int16_t a, int16_t b, int16_t c) { return (a < b && b < c) || (a > b && b > c); }

}  // namespace

bool Settings::set(const char* name, int32_t value) {
  const Field* field = find(name);
  if (!field || value < field->least || value > field->most) return false;
  this->*field->member = static_cast<int16_t>(value);
  return true;
}

bool Settings::get(const char* name, int16_t& value) const {
  const Field* field = find(name);
  if (field) value = this->*field->member;
  return field != nullptr;
}

bool Settings::valid() const {
  for (const Field& field : kFields) {
    if (this->*field.member < field.least || this->*field.member > field.most) return false;
  }
  return isServoPin(lift_pin) && isServoPin(gripper_pin) && isServoPin(rotation_pin) &&
         lift_pin != gripper_pin && lift_pin != rotation_pin && gripper_pin != rotation_pin &&
         inOrder(lift_down, lift_mid, lift_up) &&
         inOrder(gripper_open, gripper_half, gripper_wall) &&
         inOrder(gripper_open, gripper_half, gripper_pawn);
}

bool Settings::needsHomingAfter(const Settings& before) const {
  for (const Field& field : kFields) {
    if (field.rehome && this->*field.member != before.*field.member) return true;
  }
  return false;
}

}  // namespace quoridor
