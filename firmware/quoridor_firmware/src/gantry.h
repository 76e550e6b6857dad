// Straight lines for the two steppers. The timer interrupt makes the steps; tick() ramps the speed.
#pragma once
#include "hardware.h"
#include "settings.h"

namespace quoridor {

// Steps from the end switches. As on the original, the board lies at negative x and positive y.
struct Point {
  int16_t x, y;
};

class Gantry {
 public:
  Gantry(Hardware& hardware, const Settings& settings) : hardware_(hardware), settings_(settings) {}

  void moveTo(Point target, int16_t top_steps_s);
  void halt();
  // True until the line's end, even while it stands held.
  bool moving() const { return moving_; }

  // Brakes on the line and stands. No step is lost, and resume() goes on to the same target.
  void hold() { held_ = true; }
  // The same, but it stands within 60 ms whatever the settings are.
  void holdAtOnce() { held_ = urgent_ = true; }
  void resume();
  bool held() const { return held_; }
  bool stepping() const { return moving_ && !standing_; }

  Point position() const;
  void setPosition(Point position);

  void power(bool on);
  bool powered() const { return powered_; }

  void tick();
  uint16_t onStepTimer();

 private:
  uint16_t intervalNow() const;

  Hardware& hardware_;
  const Settings& settings_;
  bool powered_ = false, held_ = false, urgent_ = false;
  uint16_t speed_ = 0, start_speed_ = 0, top_speed_ = 0;  // steps/s of the longer axis

  // Shared with the interrupt.
  volatile bool moving_ = false, standing_ = false;
  volatile uint16_t interval_ = 0, remaining_ = 0;
  volatile int16_t x_ = 0, y_ = 0;
  int8_t x_sign_ = 0, y_sign_ = 0;
  uint16_t x_steps_ = 0, y_steps_ = 0, length_ = 0, x_error_ = 0, y_error_ = 0;
};

}  // namespace quoridor
