// All that the portable logic knows of the board. mega.cpp implements it with real pins.
#pragma once
#include <stdint.h>

namespace quoridor {

enum class Input : uint8_t { XSwitch, YSwitch, Button, StopButton, Curtain };

// The step timer and the servo pulses both count half microseconds.
const uint32_t kCountsPerSecond = 2000000;
const uint8_t kServoFrameMs = 20;

class Hardware {
 public:
  virtual int readByte() = 0;                // -1 when there is none
  virtual bool writeByte(uint8_t byte) = 0;  // false when there is no room

  virtual bool isHigh(Input input) = 0;
  virtual void configure(bool switch_pullups, bool second_y_motor) = 0;

  virtual void powerMotors(bool on) = 0;
  virtual void setDirections(bool x_high, bool y_high) = 0;
  virtual void step(bool x, bool y) = 0;
  // Calls Firmware::onStepTimer after `counts`, then after whatever that returns, until it is 0.
  virtual void startStepTimer(uint16_t counts) = 0;
  // Keeps the step timer out while the main loop touches what the two share.
  virtual void lock() = 0;
  virtual void unlock() = 0;

  virtual void setServoPulse(uint8_t pin, uint16_t counts) = 0;  // 0 ends the pulses

  virtual bool eepromReady() = 0;
  virtual uint8_t eepromRead(uint16_t address) = 0;
  virtual void eepromWrite(uint16_t address, uint8_t value) = 0;

 protected:
  ~Hardware() = default;
};

}  // namespace quoridor
