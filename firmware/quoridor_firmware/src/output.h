// Lines on their way to the host. A line goes out whole or not at all, and nothing waits for room.
#pragma once
#include "hardware.h"

namespace quoridor {

const uint8_t kMaxLine = 96;

class Line {
 public:
  Line& text(const char* text);
  Line& number(int32_t number);
  // The same, after a space.
  Line& word(const char* word) { return text(" ").text(word); }
  Line& field(int32_t value) { return text(" ").number(value); }

  const char* data() const { return data_; }
  uint8_t size() const { return size_; }

 private:
  char data_[kMaxLine];
  uint8_t size_ = 0;
};

class Output {
 public:
  explicit Output(Hardware& hardware) : hardware_(hardware) {}

  void send(const Line& line);
  // Sends `@`, the payload, `*`, its CRC and a line end.
  void sendFrame(const Line& payload);
  void tick();

 private:
  uint8_t room() const { return static_cast<uint8_t>(tail_ - head_ - 1); }
  void push(const char* data, uint8_t size);

  Hardware& hardware_;
  char queue_[256];  // so that the indices wrap by themselves
  uint8_t head_ = 0, tail_ = 0;
};

}  // namespace quoridor
