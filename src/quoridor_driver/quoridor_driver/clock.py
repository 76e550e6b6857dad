"""The driver's time, which only ever runs on, and at a steady pace."""

import time
from collections.abc import Callable


class DriverClock:
    """Simulated time if that is in use, or else the steady clock: NTP steps the wall clock."""

    def __init__(self, simulated_s: Callable[[], float] | None) -> None:
        self._source_s = simulated_s or time.monotonic
        self._read_s = self._elapsed_s = 0.0

    def now_s(self) -> float:
        """Less the jumps back of /clock, and its leap from zero when it first arrives."""
        before_s, self._read_s = self._read_s, self._source_s()
        if before_s:
            self._elapsed_s += max(0.0, self._read_s - before_s)
        return self._elapsed_s
