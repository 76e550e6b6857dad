// Timer 2 ticks, timer 5 steps, and timers 1, 3 and 4 make the servo pulses.
#include "mega.h"

// Ahead of Arduino.h, whose macros (such as `word`) would rename parts of it.
#include "src/firmware.h"

#include <Arduino.h>
#include <avr/eeprom.h>
#include <avr/sleep.h>
#include <avr/wdt.h>

#ifndef __AVR_ATmega2560__
#error "Choose the board 'Arduino Mega or Mega 2560'."
#endif

namespace quoridor {
namespace {

struct Motor {
  uint8_t step, direction, enable;
};

const Motor kX = {54, 55, 38}, kY = {60, 61, 56}, kSecondY = {26, 28, 24};
const uint8_t kXSwitch = 3, kYSwitch = 14, kButton = 18, kStopButton = 19, kCurtain = 2;

void connectPwm(volatile uint8_t& control, volatile uint16_t& compare, uint16_t counts) {
  if (counts) {
    compare = counts - 1;  // the pin is high for one count more than this
    control |= _BV(COM1A1);
  } else {
    control &= ~_BV(COM1A1);
  }
}

class Mega final : public Hardware {
 public:
  void begin() {
    const Motor motors[] = {kX, kY, kSecondY};
    for (const Motor& motor : motors) {
      digitalWrite(motor.enable, HIGH);  // before it is an output, so that it never dips
      pinMode(motor.enable, OUTPUT);
      pinMode(motor.step, OUTPUT);
      pinMode(motor.direction, OUTPUT);
    }
    pinMode(kButton, INPUT_PULLUP);
    pinMode(kStopButton, INPUT_PULLUP);
    pinMode(kCurtain, INPUT_PULLUP);
    Serial.begin(9600);

    // The core has started every timer for its own ends. Stop them, then start ours together.
    TIMSK0 = 0;
    TCCR0B = TCCR1B = TCCR2B = TCCR3B = TCCR4B = TCCR5B = 0;
    TCCR1A = TCCR3A = TCCR4A = _BV(WGM11);  // fast PWM up to ICR, pins not yet connected
    TCCR1B = TCCR3B = TCCR4B = _BV(WGM13) | _BV(WGM12);
    ICR1 = ICR3 = ICR4 = kCountsPerSecond / 1000 * kServoFrameMs - 1;
    TCNT1 = TCNT3 = TCNT4 = 0;
    TCCR5A = 0;
    TIMSK5 = _BV(OCIE5A);
    TCCR2A = _BV(WGM21);
    OCR2A = F_CPU / 64 / 1000 - 1;
    TCNT2 = 0;
    TIMSK2 = _BV(OCIE2A);
    TCCR1B = TCCR3B = TCCR4B = _BV(WGM13) | _BV(WGM12) | _BV(CS11);
    TCCR2B = _BV(CS22);
    pinMode(11, OUTPUT);
    pinMode(5, OUTPUT);
    pinMode(6, OUTPUT);
  }

  int readByte() override { return Serial.read(); }
  bool writeByte(uint8_t byte) override { return Serial.availableForWrite() && Serial.write(byte); }

  // Straight from the ports, as digitalRead would be half of all the work of a tick.
  bool isHigh(Input input) override {
    switch (input) {
      case Input::XSwitch:
        return PINE & _BV(5);
      case Input::YSwitch:
        return PINJ & _BV(1);
      case Input::Button:
        return PIND & _BV(3);
      case Input::Curtain:
        return PINE & _BV(4);
      default:
        return PIND & _BV(2);
    }
  }

  void configure(bool switch_pullups, bool second_y_motor) override {
    pinMode(kXSwitch, switch_pullups ? INPUT_PULLUP : INPUT);
    pinMode(kYSwitch, switch_pullups ? INPUT_PULLUP : INPUT);
    second_y_ = second_y_motor;
  }

  void powerMotors(bool on) override {
    digitalWrite(kX.enable, !on);
    digitalWrite(kY.enable, !on);
    digitalWrite(kSecondY.enable, !(on && second_y_));
  }

  void setDirections(bool x_high, bool y_high) override {
    digitalWrite(kX.direction, x_high);
    digitalWrite(kY.direction, y_high);
    digitalWrite(kSecondY.direction, !y_high);
  }

  void step(bool x, bool y) override {
    if (x) PORTF |= _BV(0);
    if (y) PORTF |= _BV(6);
    if (y && second_y_) PORTA |= _BV(4);
    delayMicroseconds(3);  // a DRV8825 needs 1.9 us
    PORTF &= ~(_BV(0) | _BV(6));
    PORTA &= ~_BV(4);
  }

  void startStepTimer(uint16_t counts) override {
    TCCR5B = _BV(WGM52);
    TCNT5 = 0;
    OCR5A = counts - 1;
    TIFR5 = _BV(OCF5A);
    TCCR5B = _BV(WGM52) | _BV(CS51);
  }

  void lock() override { cli(); }
  void unlock() override { sei(); }

  void setServoPulse(uint8_t pin, uint16_t counts) override {
    if (pin == 11) connectPwm(TCCR1A, OCR1A, counts);
    if (pin == 5) connectPwm(TCCR3A, OCR3A, counts);
    if (pin == 6) connectPwm(TCCR4A, OCR4A, counts);
  }

  bool eepromReady() override { return eeprom_is_ready(); }
  uint8_t eepromRead(uint16_t address) override {
    return eeprom_read_byte(reinterpret_cast<uint8_t*>(address));
  }
  void eepromWrite(uint16_t address, uint8_t value) override {
    eeprom_write_byte(reinterpret_cast<uint8_t*>(address), value);
  }

 private:
  bool second_y_ = false;
};

Mega mega;
Firmware firmware(mega);
volatile uint8_t ticks_due = 0;
uint8_t ticks_done = 0;

// After it has fired, the watchdog stays on at its shortest period. This runs before main().
__attribute__((naked, used, section(".init3"))) void stopWatchdog() {
  MCUSR = 0;
  wdt_disable();
}

}  // namespace

void startMega() {
  mega.begin();
  firmware.begin();
  set_sleep_mode(SLEEP_MODE_IDLE);
  sleep_enable();
  wdt_enable(WDTO_120MS);
}

void runMega() {
  cli();
  if (ticks_done == ticks_due) {
    sei();  // takes effect after the next instruction, so no tick can slip in before the sleep
    sleep_cpu();
    return;
  }
  sei();
  ++ticks_done;
  firmware.tick();
  wdt_reset();
}

}  // namespace quoridor

ISR(TIMER2_COMPA_vect) { ++quoridor::ticks_due; }

ISR(TIMER5_COMPA_vect) {
  const uint16_t counts = quoridor::firmware.onStepTimer();
  if (counts) {
    OCR5A = counts - 1;
  } else {
    TCCR5B = _BV(WGM52);
  }
}
