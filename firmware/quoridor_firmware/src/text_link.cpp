#include "text_link.h"

namespace quoridor {
namespace {

// Commands have no terminator, so only silence shows that nothing follows a whole one.
const uint16_t kWholeQuietMs = 50;
// The original lets a command pause this long.
const uint16_t kBrokenQuietMs = 1000;

}  // namespace

void TextLink::feed(uint8_t byte) {
  if (size_ == 0 && (byte == '\r' || byte == '\n')) return;  // a line end that came late
  // What began before the press is no answer to it: spoil it, so that its tail cannot pass.
  if (size_ < sizeof burst_) burst_[size_++] = armed_ ? static_cast<char>(byte) : '?';
  quiet_ms_ = 0;
}

void TextLink::tick() {
  if (size_ > 0) {
    ++quiet_ms_;
    if (quiet_ms_ == kWholeQuietMs || quiet_ms_ == kBrokenQuietMs) onBurst();
  }
  if (machine_.pieceJustTaken()) machine_.home();  // This host cannot be asked.
  if (machine_.held()) machine_.resume();          // Only the curtain holds a job here.
  if (machine_.turnButtonJustReleased() && !armed_ && !machine_.busy()) {
    armed_ = true;
    if (quiet_ms_ >= kWholeQuietMs) size_ = 0;
    output_.send(Line().text("Get next move\r\n"));
  }
  if (machine_.alarm() != told_alarm_) {
    told_alarm_ = machine_.alarm();
    report(told_alarm_);
  }
}

void TextLink::onBurst() {
  TextCommand command;
  if (command.parse(burst_, size_)) {
    const Error refusal = machine_.move(command.inSteps(machine_.settings()));
    if (refusal == Error::None) output_.send(command.echo());
    report(refusal);
  } else if (quiet_ms_ < kBrokenQuietMs) {
    return;
  } else if (armed_) {
    output_.send(Line().text("NOT VALID POSITION\r\n"));
  }
  size_ = 0;
  armed_ = false;
}

void TextLink::report(Error error) {
  if (error == Error::None) return;
  output_.send(
      Line().text("ERROR").field(static_cast<uint8_t>(error)).word(nameOf(error)).text("\r\n"));
}

}  // namespace quoridor
