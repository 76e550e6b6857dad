// What differs from one machine to the next. The host sends it; docs/building.md describes it.
#pragma once
#include <stdint.h>

// Name, default, least, most, and whether a change makes the machine forget where it is.
// The order is the order in EEPROM: changing it needs a new Store::kLayout.
#define QUORIDOR_SETTINGS(X)                   \
  X(lift_pin, 11, 5, 11, true)                 \
  X(gripper_pin, 6, 5, 11, true)               \
  X(rotation_pin, 5, 5, 11, true)              \
  X(lift_up, 130, 0, 180, true)                \
  X(lift_mid, 75, 0, 180, false)               \
  X(lift_down, 10, 0, 180, false)              \
  X(gripper_open, 100, 0, 180, false)          \
  X(gripper_half, 130, 0, 180, false)          \
  X(gripper_wall, 160, 0, 180, false)          \
  X(gripper_pawn, 165, 0, 180, false)          \
  X(rotation_horizontal, 0, 0, 180, false)     \
  X(rotation_vertical, 65, 0, 180, false)      \
  X(x_switch_low, 0, 0, 1, true)               \
  X(y_switch_low, 0, 0, 1, true)               \
  X(switch_pullups, 0, 0, 1, true)             \
  X(x_reversed, 0, 0, 1, true)                 \
  X(y_reversed, 0, 0, 1, true)                 \
  X(second_y_motor, 0, 0, 1, true)             \
  X(speed_steps_s, 1400, 50, 4000, false)      \
  X(start_steps_s, 400, 50, 4000, false)       \
  X(homing_steps_s, 700, 50, 4000, false)      \
  X(accel_steps_s2, 10000, 1000, 30000, false) \
  X(servo_units_s, 100, 10, 400, false)        \
  X(settle_ms, 20, 0, 2000, false)             \
  X(lower_pause_ms, 100, 0, 2000, false)       \
  X(wall_pause_ms, 500, 0, 2000, false)        \
  X(pawn_pause_ms, 100, 0, 2000, false)        \
  X(rest_steps, 30, 10, 400, true)             \
  X(x_travel_steps, 3150, 500, 20000, false)   \
  X(y_travel_steps, 3050, 500, 20000, false)   \
  X(release_after_s, 120, 0, 3600, false)      \
  X(legacy_host, 0, 0, 1, false)               \
  X(x_offset, -435, -10000, 0, false)          \
  X(y_offset, 210, 0, 10000, false)            \
  X(x_span, 2660, 264, 16000, false)           \
  X(y_span, 2660, 264, 16000, false)           \
  X(x_skew, 0, -1600, 1600, false)             \
  X(y_skew, 0, -1600, 1600, false)             \
  X(curtain, 0, 0, 1, false)

namespace quoridor {

struct Settings {
#define X(name, initial, least, most, rehome) int16_t name = initial;
  QUORIDOR_SETTINGS(X)
#undef X

  // False if there is no such setting, or the value is outside its range.
  bool set(const char* name, int32_t value);
  bool get(const char* name, int16_t& value) const;
  // Every value is in range, and they make sense together.
  bool valid() const;
  bool needsHomingAfter(const Settings& before) const;
};

}  // namespace quoridor
