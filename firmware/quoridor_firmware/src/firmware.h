// The whole firmware, for any Hardware: begin() once, then tick() every millisecond.
#pragma once
#include "framed_link.h"
#include "text_link.h"

namespace quoridor {

class Firmware {
 public:
  explicit Firmware(Hardware& hardware)
      : hardware_(hardware),
        store_(hardware),
        machine_(hardware, store_),
        output_(hardware),
        framed_(machine_, store_, output_),
        text_(machine_, output_) {}

  void begin() {
    machine_.begin();
    framed_.begin();
  }

  void tick() {
    machine_.tick();
    framed_.tick();
    if (!framed_.hostHasSpoken()) text_.tick();
    // Fewer than two bytes arrive in a tick; the limit only keeps a backlog from stalling the rest.
    for (uint8_t i = 0; i < 8; ++i) {
      const int byte = hardware_.readByte();
      if (byte < 0) break;
      framed_.feed(static_cast<uint8_t>(byte));
      text_.feed(static_cast<uint8_t>(byte));
    }
    store_.tick();
    output_.tick();
  }

  uint16_t onStepTimer() { return machine_.onStepTimer(); }

 private:
  Hardware& hardware_;
  Store store_;
  Machine machine_;
  Output output_;
  FramedLink framed_;
  TextLink text_;
};

}  // namespace quoridor
