// Picks `@payload*CRC` lines out of a stream of bytes, and splits a payload into words.
#pragma once
#include <string.h>

#include "output.h"

namespace quoridor {

class FrameReader {
 public:
  enum class Result : uint8_t { Nothing, Frame, Damaged };

  Result feed(uint8_t byte);

  // These describe the frame that feed() has just reported.
  uint16_t crc() const { return crc_; }
  bool is(const char* payload) const { return strcmp(line_, payload) == 0; }
  const char* word();  // "" after the last
  bool number(int32_t least, int32_t most, int32_t& value);
  bool atEnd() const { return next_ >= size_; }

 private:
  bool intact();

  char line_[kMaxLine];
  uint8_t size_ = 0, next_ = 0;
  bool inside_ = false;
  uint16_t crc_ = 0;
};

}  // namespace quoridor
