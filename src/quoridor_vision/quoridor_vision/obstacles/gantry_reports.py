"""Where the driver has said that the gantry is, and when."""

import math
from collections import deque
from dataclasses import dataclass

import numpy as np

from quoridor_core.geometry import RACK_X_MM
from quoridor_core.notation import Colour
from quoridor_vision.arrays import Floats

# How a frame's stamp may differ from the time of what it shows. A stamp given on arrival is late,
# and usb_cam 0.8.1 stamps up to a second early.
STAMP_LATE_S, STAMP_EARLY_S = 0.5, 1.2

_REPORT_LIFE_S = 2.5  # the driver reports every second
_KEPT_REPORTS = 300  # a whole move, at some 15 a second
_FORESIGHT_S = 0.25  # beyond the last report, the gantry is taken to go on for this long
_SAME_PLACE_MM = 0.5
_STOP_S = 0.4  # to grip or let go takes longer
_TOP_SPEED_MM_S = 140
_LONGEST_UNREPORTED_S = 0.4  # a gantry that travels is reported more often
_MOVING, _PLACED = ("moving", "homing"), ("moving", "idle")


@dataclass(frozen=True)
class _Report:
    stamp_s: float
    x_mm: float
    y_mm: float
    travel_mm: float  # all told, over the board and the racks


class GantryReports:
    def __init__(self) -> None:
        self.stops_mm: list[tuple[float, float]] = []  # where it has stood during this move
        self._here_since_s = 0.0
        self._state, self._stamp_s = "", -math.inf
        self._path: deque[_Report] = deque(maxlen=_KEPT_REPORTS)

    def add(self, state: str, x_mm: float, y_mm: float, stamp_s: float) -> None:
        if state not in _PLACED or stamp_s < self._stamp_s:
            self._path.clear()
        if state != "moving":
            self.stops_mm = []
        self._state, self._stamp_s = state, stamp_s
        if state not in _PLACED:
            return
        last = self._path[-1] if self._path else _Report(stamp_s, x_mm, y_mm, 0.0)
        step_mm = math.hypot(x_mm - last.x_mm, y_mm - last.y_mm)
        if step_mm > _SAME_PLACE_MM or state != "moving":
            self._here_since_s = stamp_s
        elif stamp_s - self._here_since_s >= _STOP_S and (x_mm, y_mm) not in self.stops_mm:
            self.stops_mm.append((x_mm, y_mm))
        in_view = min(y_mm, last.y_mm) > 0 or min(x_mm, last.x_mm) > RACK_X_MM[Colour.RED]
        self._path.append(_Report(stamp_s, x_mm, y_mm, last.travel_mm + step_mm * in_view))

    def state(self, stamp_s: float) -> str:
        """The latest, or nothing if the driver had fallen silent by then."""
        return self._state if stamp_s - self._stamp_s <= _REPORT_LIFE_S else ""

    def is_moving(self, stamp_s: float) -> bool:
        return self.state(stamp_s) in _MOVING

    def is_placed(self, stamp_s: float) -> bool:
        """Whether the driver knows where the gantry is."""
        return self.state(stamp_s) in _PLACED

    def places_mm(self, stamps_s: Floats) -> Floats:
        """Needs `is_placed`."""
        path = [(report.stamp_s, report.x_mm, report.y_mm) for report in self._path]
        last = np.array(path[-1])
        if before := next((point for point in path[::-1] if point[0] < last[0] - 0.1), None):
            path.append(last + (last - before) * _FORESIGHT_S / (last[0] - before[0]))
        times_s, x_mm, y_mm = np.transpose(path)
        return np.column_stack([np.interp(stamps_s, times_s, mm) for mm in (x_mm, y_mm)])

    def unreported_mm(self, stamp_s: float) -> float:
        """How far it may have gone by then since the last report."""
        since_s = stamp_s - self._stamp_s if self._state in _MOVING else 0.0
        return _TOP_SPEED_MM_S * min(max(since_s, 0.0), _LONGEST_UNREPORTED_S)

    def travel_mm(self, from_s: float, to_s: float) -> float:
        """How far it went between those times where the camera must see it."""
        if not self._path or self._path[0].travel_mm == self._path[-1].travel_mm or to_s <= from_s:
            return 0.0
        times_s, travels_mm = np.transpose([(r.stamp_s, r.travel_mm) for r in self._path])
        return float(np.diff(np.interp((from_s, to_s), times_s, travels_mm))[0])
