// Quoridor robot firmware for an Arduino Mega 2560 with RAMPS 1.6. It needs no libraries.
// The pins are in mega.cpp and the logic is in src/. See docs/building.md and docs/protocol.md.
#include "mega.h"

void setup() { quoridor::startMega(); }

void loop() { quoridor::runMega(); }
