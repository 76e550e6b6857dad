// Serves the original host program: one press, `Get next move`, one command, one move.
// That program reads a line a second, so nothing else is printed unless something is wrong.
#pragma once
#include "text_command.h"

namespace quoridor {

class TextLink {
 public:
  TextLink(Machine& machine, Output& output) : machine_(machine), output_(output) {}

  void feed(uint8_t byte);
  void tick();

 private:
  void onBurst();
  void report(Error error);

  Machine& machine_;
  Output& output_;
  char burst_[48];  // longer than any command, so a burst that fills it is malformed
  uint8_t size_ = 0;
  uint16_t quiet_ms_ = 0;
  bool armed_ = false;
  Error told_alarm_ = Error::None;
};

}  // namespace quoridor
