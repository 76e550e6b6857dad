// Runs the portable firmware on the pins and timers of a Mega 2560.
#pragma once

namespace quoridor {

void startMega();
// Does the work of the next millisecond, or sleeps until there is some.
void runMega();

}  // namespace quoridor
