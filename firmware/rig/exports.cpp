// The C interface through which Python drives either rig.
#include "rig.h"

extern "C" {

Rig* rig_open(const Wiring* wiring, const char* image) { return makeRig(*wiring, image); }
void rig_close(Rig* rig) { delete rig; }
Readings* rig_readings(Rig* rig) { return &rig->readings; }
uint8_t* rig_eeprom(Rig* rig) { return rig->eeprom.data(); }
void rig_reset(Rig* rig, int64_t boot_ns) { rig->reset(boot_ns); }
void rig_advance(Rig* rig, int64_t duration_ns, int64_t stride_ns) {
  rig->advance(duration_ns, stride_ns);
}
void rig_set_inputs(Rig* rig, const Inputs* inputs) { rig->setInputs(*inputs); }
void rig_push(Rig* rig, int64_t x, int64_t y) { rig->push(x, y); }
int64_t rig_hang(Rig* rig) { return rig->hang(); }
void rig_write(Rig* rig, const char* bytes, int64_t size) { rig->write(std::string(bytes, size)); }
int64_t rig_read(Rig* rig, char* bytes, int64_t most) {
  const size_t size = rig->from_chip.copy(bytes, most);
  rig->from_chip.erase(0, size);
  return static_cast<int64_t>(size);
}
}
