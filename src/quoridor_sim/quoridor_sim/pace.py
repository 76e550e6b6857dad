"""Keeps a hurried clock from outrunning the vision node, which guards the moving gantry."""

import math

_PATIENCE_S = 0.5  # Of wall time. A vision node that is silent for longer is dead or stalled.


class Pace:
    """It knows which frames have been read, and nothing of what was read in them."""

    def __init__(self) -> None:
        self._sent_s: float | None = None
        self._read_s = self._heard_wall_s = -math.inf

    def sent(self, stamp_s: float | None) -> None:
        """None for a frame that was due and did not go out."""
        self._sent_s = stamp_s

    def read(self, stamp_s: float, wall_s: float) -> None:
        self._read_s, self._heard_wall_s = stamp_s, wall_s

    @property
    def caught_up(self) -> bool:
        # A stamp comes back rounded to nanoseconds.
        return self._sent_s is not None and self._read_s > self._sent_s - 1e-6

    def worth_waiting(self, wall_s: float) -> bool:
        unread = self._sent_s is not None and not self.caught_up
        return unread and wall_s - self._heard_wall_s < _PATIENCE_S
