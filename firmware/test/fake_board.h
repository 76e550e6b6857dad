// The least Hardware on which the firmware can home and move. Bytes and EEPROM take no time.
#pragma once
#include <algorithm>
#include <array>
#include <cstdio>
#include <cstdlib>
#include <string>

#include "crc.h"
#include "firmware.h"

#define CHECK(condition)                                                   \
  do {                                                                     \
    if (!(condition)) {                                                    \
      std::fprintf(stderr, "%s:%d: %s\n", __FILE__, __LINE__, #condition); \
      std::exit(1);                                                        \
    }                                                                      \
  } while (false)

struct FakeBoard final : quoridor::Hardware {
  FakeBoard() { eeprom.fill(0xFF); }

  int readByte() override { return read < in.size() ? static_cast<uint8_t>(in[read++]) : -1; }
  bool writeByte(uint8_t byte) override { return out += static_cast<char>(byte), true; }
  bool isHigh(quoridor::Input input) override {
    if (input == quoridor::Input::XSwitch) return x >= 0;
    if (input == quoridor::Input::YSwitch) return y <= 0;
    return input == quoridor::Input::StopButton || !button;
  }
  void configure(bool, bool) override {}
  void powerMotors(bool) override {}
  void setDirections(bool x_high, bool y_high) override {
    dx = x_high ? 1 : -1;
    dy = y_high ? 1 : -1;
  }
  void step(bool on_x, bool on_y) override {
    x += on_x * dx;
    y += on_y * dy;
    ++motions;
  }
  void startStepTimer(uint16_t counts) override { timer = counts; }
  void lock() override {}
  void unlock() override {}
  void setServoPulse(uint8_t, uint16_t counts) override {
    pulse = counts;
    motions += counts != 0;
  }
  bool eepromReady() override { return true; }
  uint8_t eepromRead(uint16_t address) override { return eeprom.at(address); }
  void eepromWrite(uint16_t address, uint8_t value) override {
    eeprom.at(address) = value;
    ++wear.at(address);
  }

  // `logic` is a Firmware or a Gantry.
  template <typename Logic>
  void run(Logic& logic, int ms) {
    while (ms-- > 0) {
      logic.tick();
      if (timer == 0) continue;
      for (timer -= 2000; timer <= 0;) {
        const uint16_t next = logic.onStepTimer();
        timer = next ? timer + next : 0;
        if (!next) break;
      }
    }
  }

  std::string in, out;
  size_t read = 0;
  bool button = false;
  int x = -30, y = 30, dx = 0, dy = 0, timer = 0, pulse = 0, motions = 0;
  std::array<uint8_t, 256> eeprom;
  std::array<int, 256> wear{};
};

inline std::string framed(const std::string& payload) {
  char ending[8];
  const uint8_t size = static_cast<uint8_t>(std::min<size_t>(payload.size(), 255));
  std::snprintf(ending, sizeof ending, "*%04X\n", quoridor::crc16(payload.data(), size));
  return "@" + payload + ending;
}
