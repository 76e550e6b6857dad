"""Where the driver has said that the gantry is, and when."""

import math
from collections import deque

import numpy as np

from quoridor_core import timing
from quoridor_vision.arrays import Floats
from quoridor_vision.guard.gantry_looks import REST_MM

TOP_SPEED_MM_S = 200.0  # with both motors running
_KEPT_REPORTS = 300  # a whole move, at some 15 a second
_LATEST_REPORTS = 4  # they come in bursts when the computer is busy
_SAME_PLACE_MM = 0.5
_MOVING, _PLACED = ("moving", "homing"), ("moving", "idle")


class GantryReports:
    def __init__(self) -> None:
        self.here_since_s = 0.0  # when it was first reported where it is now
        self._state, self._stamp_s = "", -math.inf
        self._path: deque[tuple[float, float, float]] = deque(maxlen=_KEPT_REPORTS)

    def add(self, state: str, x_mm: float, y_mm: float, stamp_s: float) -> None:
        # Homing sets the count of steps afresh, so no line joins it to what came before.
        if stamp_s < self._stamp_s or (state == "homing") != (self._state == "homing"):
            self._path.clear()
        if not self._path or math.dist(self._path[-1][1:], (x_mm, y_mm)) > _SAME_PLACE_MM:
            self.here_since_s = stamp_s
        self._state, self._stamp_s = state, stamp_s
        self._path.append((stamp_s, x_mm, y_mm))

    def state(self, stamp_s: float) -> str:
        """The latest, or nothing if the driver had fallen silent by then."""
        return self._state if stamp_s - self._stamp_s <= timing.REPORT_LIFE_S else ""

    def is_moving(self, stamp_s: float) -> bool:
        return self.state(stamp_s) in _MOVING

    def is_placed(self, stamp_s: float) -> bool:
        """Whether the driver knows where the gantry is."""
        return self.state(stamp_s) in _PLACED

    def place_mm(self, stamp_s: float) -> Floats:
        place_mm: Floats = self.path_mm(stamp_s, stamp_s)[0]
        return place_mm

    def path_mm(self, from_s: float, to_s: float) -> Floats:
        """Places about a tenth of a second apart. After the last report, it stands still."""
        if not self._path:
            return REST_MM[None]
        times_s, *axes_mm = np.transpose(self._path)
        stamps_s = np.linspace(from_s, to_s, 1 + min(round(10 * max(to_s - from_s, 0)), 100))
        return np.column_stack([np.interp(stamps_s, times_s, mm) for mm in axes_mm])

    def unreported_mm(self, stamp_s: float) -> float:
        """How far it may be ahead of the reports. One that is slow to come is old when it does."""
        if self._state not in _MOVING:
            return 0.0
        stamps_s = [at_s for at_s, _, _ in self._path][-_LATEST_REPORTS:]
        gap_s = float(np.diff(stamps_s).max(initial=0))
        return TOP_SPEED_MM_S * max(stamp_s - self._stamp_s + gap_s, 0.0)
