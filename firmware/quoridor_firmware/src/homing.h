// Finds the end switch of one axis, never travelling further than the axis is long.
#pragma once
#include "errors.h"
#include "gantry.h"

namespace quoridor {

enum class Axis : uint8_t { X, Y };

class Homing {
 public:
  Homing(Gantry& gantry, const Settings& settings) : gantry_(gantry), settings_(settings) {}

  void start(Axis axis, bool pressed);
  // For a switch that should be near: one slow approach, in place of a quick and a slow one.
  void touch(Axis axis, bool pressed);
  // Call each millisecond while active. Anything but None ends it.
  Error tick(bool pressed);
  bool active() const { return phase_ != Phase::Done; }
  void cancel() { phase_ = Phase::Done; }

 private:
  enum class Phase : uint8_t { Leave, Seek, BackOff, Creep, Park, Done };

  void enter(Phase phase);
  // Calls the present place 0 and moves `steps` from it, positive being away from the switch.
  void go(int16_t steps, int16_t speed_steps_s);
  Error fail(Error on_x, Error on_y);

  Gantry& gantry_;
  const Settings& settings_;
  Axis axis_ = Axis::X;
  Phase phase_ = Phase::Done;
  bool touching_ = false;
};

}  // namespace quoridor
