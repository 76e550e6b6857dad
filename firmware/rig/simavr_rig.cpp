// The real image on an emulated ATmega2560. It sees only pins, the UART and the EEPROM.
#include <cstdlib>
#include <cstring>
#include <functional>
#include <list>
#include <memory>
#include <vector>

#include "rig.h"

extern "C" {
#include <simavr/avr_eeprom.h>
#include <simavr/avr_extint.h>
#include <simavr/avr_ioport.h>
#include <simavr/avr_uart.h>
#include <simavr/sim_avr.h>
#include <simavr/sim_hex.h>
#include <simavr/sim_io.h>
}

namespace {

struct Pin {
  char port;
  int bit;
};

// The Mega's pin numbers are in docs/building.md.
constexpr Pin kStep[] = {{'F', 0}, {'F', 6}, {'A', 4}};
constexpr Pin kDirection[] = {{'F', 1}, {'F', 7}, {'A', 6}};
constexpr Pin kEnable[] = {{'D', 7}, {'F', 2}, {'A', 2}};
constexpr Pin kServo[] = {{'B', 5}, {'H', 3}, {'E', 3}};
constexpr Pin kSwitch[] = {{'E', 5}, {'J', 1}};
constexpr Pin kButton = {'D', 3}, kStopButton = {'D', 2}, kCurtain = {'E', 4};

constexpr int64_t kLongestInstructionNs = 313;
constexpr avr_io_addr_t kEecr = 0x3F, kMcusr = 0x54;
constexpr uint8_t kEepe = 1 << 1, kWdrf = 1 << 3;

class SimavrRig final : public Rig {
 public:
  using Rig::Rig;
  ~SimavrRig() override { powerOff(); }

  bool load(const char* image) {
    uint32_t size = 0, start = 0;
    uint8_t* code = read_ihex_file(image, &size, &start);
    if (!code) return false;
    code_.assign(code, code + size);
    free(code);
    return start == 0;
  }

  bool hang() override {
    if (!avr_) return false;
    // Only between interrupts, so that these go on as they would in a real hang.
    while (avr_->state != cpu_Sleeping) avr_run(avr_);
    uint8_t jump_to_itself[] = {0xFF, 0xCF};
    const avr_flashaddr_t spare = (code_.size() + 16) & ~1U;
    avr_loadcode(avr_, jump_to_itself, 2, spare);
    avr_->pc = spare;
    avr_->state = cpu_Running;
    return true;
  }

 private:
  // A fresh chip for each boot, since simavr's own reset leaves some peripherals running.
  void boot() override {
    powerOff();
    avr_global_logger_set([](avr_t*, int, const char*, va_list) {});
    avr_ = avr_make_mcu_by_name("atmega2560");
    avr_init(avr_);
    avr_->frequency = 16000000;
    avr_->sleep = [](avr_t*, avr_cycle_count_t) {};  // skip idle time instead of waiting it out
    avr_loadcode(avr_, code_.data(), code_.size(), 0);
    epoch_ns_ = readings.time_ns;
    avr_eeprom_desc_t contents = {eeprom.data(), 0, static_cast<uint32_t>(eeprom.size())};
    avr_ioctl(avr_, AVR_IOCTL_EEPROM_SET, &contents);
    // Otherwise a low input is polled for a level interrupt that nobody has enabled.
    for (uint8_t i = 0; i < 8; ++i) avr_extint_set_strict_lvl_trig(avr_, i, 0);
    uint32_t no_flags = 0;
    avr_ioctl(avr_, AVR_IOCTL_UART_SET_FLAGS('0'), &no_flags);
    connect();
    onInputsChanged();
  }

  void powerOff() {
    if (!avr_) return;
    avr_terminate(avr_);
    free(avr_);
    avr_ = nullptr;
    listeners_.clear();
  }

  void connect() {
    listen(uart(UART_IRQ_OUTPUT), [this](uint32_t byte) { from_chip += static_cast<char>(byte); });
    for (int i = 0; i < 3; ++i) {
      levels_[i] = {};
      listen(irq(kDirection[i]), [this, i](uint32_t high) { levels_[i].direction = high & 1; });
      listen(irq(kEnable[i]), [this, i](uint32_t high) {
        levels_[i].enabled = !(high & 1);
        readings.powered = levels_[0].enabled && levels_[1].enabled;
      });
      listen(irq(kStep[i]), [this, i](uint32_t high) { onStepPin(i, high & 1); });
      listen(irq(kServo[i]), [this, i](uint32_t high) { onServoPin(i, high & 1); });
    }
    listen(avr_iomem_getirq(avr_, kEecr, nullptr, AVR_IOMEM_IRQ_ALL),
           [this](uint32_t value) { eeprom_dirty_ |= (value & kEepe) != 0; });
  }

  void onStepPin(int motor, bool high) {
    Levels& levels = levels_[motor];
    const bool rising = high && !levels.step;
    levels.step = high;
    if (rising && motor < 2) onStep(motor, levels.direction, now());
    if (rising && motor == 2 && levels.enabled) readings.second_y += levels.direction ? -1 : 1;
  }

  void onServoPin(int servo, bool high) {
    // The timers count half microseconds, but simavr acts on them only between instructions.
    // So each edge is put back on the grid of those before it.
    const int64_t time_ns = now();
    int64_t& rose_ns = levels_[servo].servo_rose_ns;
    int64_t& grid_ns = levels_[servo].servo_grid_ns;
    const int64_t late_ns = (time_ns - grid_ns) % 500;
    grid_ns = grid_ns && late_ns <= kLongestInstructionNs ? time_ns - late_ns : time_ns;
    if (!high && rose_ns) onPulse(servo, (grid_ns - rose_ns + 250) / 500 * 500, rose_ns);
    if (!high || !rose_ns) rose_ns = high ? grid_ns : 0;
  }

  void runUntil(int64_t time_ns) override {
    const avr_cycle_count_t end = static_cast<avr_cycle_count_t>(time_ns - epoch_ns_) * 2 / 125;
    if (avr_->cycle >= end || readings.crashed) return;
    // Without a timer at the end, a sleeping chip would skip past it.
    avr_cycle_timer_register(
        avr_, end - avr_->cycle,
        [](avr_t*, avr_cycle_count_t, void*) -> avr_cycle_count_t { return 0; }, this);
    while (avr_->cycle < end) {
      const int state = avr_run(avr_);
      if (state == cpu_Crashed || state == cpu_Done) {
        readings.crashed = 1;
        return;
      }
      if (avr_->data[kMcusr] & kWdrf) {
        ++readings.watchdog_resets;
        readings.powered = 0;
        copyEeprom();
        return boot();
      }
    }
    if (eeprom_dirty_) copyEeprom();
  }

  void copyEeprom() {
    avr_eeprom_desc_t contents = {nullptr, 0, static_cast<uint32_t>(eeprom.size())};
    avr_ioctl(avr_, AVR_IOCTL_EEPROM_GET, &contents);
    for (size_t i = 0; i < eeprom.size(); ++i)
      readings.eeprom_writes += eeprom[i] != contents.ee[i];
    std::memcpy(eeprom.data(), contents.ee, eeprom.size());
    eeprom_dirty_ = false;
  }

  void receive(uint8_t byte) override { avr_raise_irq(uart(UART_IRQ_INPUT), byte); }

  void onInputsChanged() override {
    if (!avr_) return;
    // An open contact drives nothing: it reads high only if the firmware has pulled it up.
    const int curtain = (inputs_.curtain_closed != 0) << kCurtain.bit;
    for (int axis = 0; axis < 2; ++axis) {
      const Pin pin = kSwitch[axis];
      const int others = pin.port == kCurtain.port ? curtain : 0;
      drive(pin.port, 1 << pin.bit | others, switchHigh(axis) << pin.bit);
      avr_raise_irq(irq(pin), switchHigh(axis));
    }
    const int grounded = (inputs_.button != 0) << kButton.bit | (inputs_.stop_button != 0)
                                                                    << kStopButton.bit;
    drive(kButton.port, grounded, 0);
    setContact(kButton, inputs_.button);
    setContact(kStopButton, inputs_.stop_button);
    setContact(kCurtain, inputs_.curtain_closed);
  }

  void setContact(Pin pin, bool closed) {
    avr_ioport_state_t port{};
    avr_ioctl(avr_, AVR_IOCTL_IOPORT_GETSTATE(pin.port), &port);
    avr_raise_irq(irq(pin), !closed && (port.port >> pin.bit & 1));
  }

  // Tells simavr that these pins are driven from outside, or a pull-up would override them.
  void drive(char port, int mask, int value) {
    avr_ioport_external_t external{};
    external.name = port;
    external.mask = mask;
    external.value = value;
    avr_ioctl(avr_, AVR_IOCTL_IOPORT_SET_EXTERNAL(port), &external);
  }

  using Listener = std::function<void(uint32_t)>;

  void listen(avr_irq_t* source, Listener listener) {
    listeners_.push_back(std::move(listener));
    avr_irq_register_notify(
        source, [](avr_irq_t*, uint32_t value, void* to) { (*static_cast<Listener*>(to))(value); },
        &listeners_.back());
  }

  avr_irq_t* irq(Pin pin) {
    return avr_io_getirq(avr_, AVR_IOCTL_IOPORT_GETIRQ(pin.port), pin.bit);
  }
  avr_irq_t* uart(int which) { return avr_io_getirq(avr_, AVR_IOCTL_UART_GETIRQ('0'), which); }
  int64_t now() const { return epoch_ns_ + static_cast<int64_t>(avr_->cycle) * 125 / 2; }

  struct Levels {
    bool step, direction, enabled;
    int64_t servo_rose_ns, servo_grid_ns;
  };

  std::vector<uint8_t> code_;
  avr_t* avr_ = nullptr;
  std::list<Listener> listeners_;
  Levels levels_[3] = {};
  int64_t epoch_ns_ = 0;
  bool eeprom_dirty_ = false;
};

}  // namespace

Rig* makeRig(const Wiring& wiring, const char* image) {
  auto rig = std::make_unique<SimavrRig>(wiring);
  return rig->load(image) ? rig.release() : nullptr;
}
