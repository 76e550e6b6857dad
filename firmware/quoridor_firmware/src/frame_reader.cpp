#include "frame_reader.h"

#include "crc.h"

namespace quoridor {
namespace {

const uint8_t kEndingSize = 5;  // *CCCC

}  // namespace

FrameReader::Result FrameReader::feed(uint8_t byte) {
  if (byte == '@') {  // Always starts afresh, so a lost line end costs one frame and not two.
    inside_ = true;
    size_ = 0;
    return Result::Nothing;
  }
  if (!inside_) return Result::Nothing;
  if (byte >= ' ' && byte <= '~' && size_ < kMaxLine - 1) {
    line_[size_++] = static_cast<char>(byte);
    return Result::Nothing;
  }
  inside_ = false;
  return (byte == '\r' || byte == '\n') && intact() ? Result::Frame : Result::Damaged;
}

bool FrameReader::intact() {
  if (size_ <= kEndingSize) return false;
  size_ -= kEndingSize;
  if (line_[size_] != '*') return false;
  crc_ = 0;
  for (uint8_t i = 1; i < kEndingSize; ++i) {
    const char c = line_[size_ + i];
    const bool digit = c >= '0' && c <= '9';
    if (!digit && (c < 'A' || c > 'F')) return false;
    crc_ = static_cast<uint16_t>(crc_ * 16U + (digit ? c - '0' : c - 'A' + 10));
  }
  line_[size_] = '\0';
  next_ = 0;
  return crc_ == crc16(line_, size_);
}

const char* FrameReader::word() {
  if (atEnd()) return "";
  const char* word = line_ + next_;
  while (next_ < size_ && line_[next_] != ' ') ++next_;
  line_[next_++] = '\0';
  return word;
}

bool FrameReader::number(int32_t least, int32_t most, int32_t& value) {
  const char* digits = word();
  const bool negative = *digits == '-';
  if (negative) ++digits;
  if (!*digits) return false;
  for (value = 0; *digits; ++digits) {
    if (*digits < '0' || *digits > '9' || value > 99999) return false;
    value = value * 10 + (*digits - '0');
  }
  if (negative) value = -value;
  return value >= least && value <= most;
}

}  // namespace quoridor
