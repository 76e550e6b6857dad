#include "output.h"

#include "crc.h"

namespace quoridor {

Line& Line::text(const char* text) {
  while (*text && size_ < kMaxLine) data_[size_++] = *text++;
  return *this;
}

// Every number in the protocol has at most 16 bits, and the AVR divides those far faster.
Line& Line::number(int32_t number) {
  char digits[7];
  char* first = digits + sizeof digits;
  *--first = '\0';
  uint16_t rest = static_cast<uint16_t>(number < 0 ? -number : number);
  do {
    *--first = static_cast<char>('0' + rest % 10);
    rest /= 10;
  } while (rest);
  if (number < 0) *--first = '-';
  return text(first);
}

void Output::send(const Line& line) {
  if (line.size() <= room()) push(line.data(), line.size());
}

void Output::sendFrame(const Line& payload) {
  char ending[] = "*0000\r\n";
  if (payload.size() + sizeof ending > room()) return;
  uint16_t crc = crc16(payload.data(), payload.size());
  for (uint8_t i = 4; i > 0; --i, crc >>= 4) ending[i] = "0123456789ABCDEF"[crc & 15];
  push("@", 1);
  push(payload.data(), payload.size());
  push(ending, sizeof ending - 1);
}

void Output::tick() {
  while (tail_ != head_ && hardware_.writeByte(queue_[tail_])) ++tail_;
}

void Output::push(const char* data, uint8_t size) {
  for (uint8_t i = 0; i < size; ++i) queue_[head_++] = data[i];
}

}  // namespace quoridor
