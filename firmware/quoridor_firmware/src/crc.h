// CRC-16/CCITT-FALSE, for frames and for the saved settings.
#pragma once
#include <stdint.h>

namespace quoridor {

inline uint16_t crc16(const void* data, uint8_t size) {
  const uint8_t* bytes = static_cast<const uint8_t*>(data);
  uint16_t crc = 0xFFFF;
  for (uint8_t i = 0; i < size; ++i) {
    crc ^= static_cast<uint16_t>(static_cast<uint16_t>(bytes[i]) << 8);
    for (uint8_t bit = 0; bit < 8; ++bit) {
      crc = static_cast<uint16_t>(crc & 0x8000 ? (crc << 1) ^ 0x1021 : crc << 1);
    }
  }
  return crc;
}

}  // namespace quoridor
