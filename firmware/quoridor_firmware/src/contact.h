// A debounced switch or button, sampled once a millisecond.
#pragma once
#include <stdint.h>

namespace quoridor {

class Contact {
 public:
  Contact(uint8_t press_ms, uint8_t release_ms) : press_ms_(press_ms), release_ms_(release_ms) {}

  void sample(bool pressed) {
    differs_ms_ = pressed == pressed_ ? 0 : differs_ms_ + 1;
    changed_ = differs_ms_ >= (pressed ? press_ms_ : release_ms_);
    if (changed_) {
      pressed_ = pressed;
      differs_ms_ = 0;
    }
  }

  bool pressed() const { return pressed_; }
  bool justPressed() const { return changed_ && pressed_; }
  bool justReleased() const { return changed_ && !pressed_; }

 private:
  const uint8_t press_ms_, release_ms_;
  uint8_t differs_ms_ = 0;
  bool pressed_ = false, changed_ = false;
};

}  // namespace quoridor
