"""When a driver that has refused is asked again."""

import math

# Each try is announced aloud, so a refusal that lasts must not bring one every second.
_FIRST_WAIT_S, _LONGEST_WAIT_S = 1.0, 8.0


class Retry:
    """The wait doubles with each refusal."""

    def __init__(self) -> None:
        self._refused_s, self._wait_s = -math.inf, 0.0

    def refused(self, now_s: float) -> None:
        self._refused_s = now_s
        self._wait_s = min(max(2 * self._wait_s, _FIRST_WAIT_S), _LONGEST_WAIT_S)

    def is_too_soon(self, now_s: float) -> bool:
        return abs(now_s - self._refused_s) < self._wait_s
