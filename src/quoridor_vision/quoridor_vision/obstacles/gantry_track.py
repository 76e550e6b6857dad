"""Where the gantry is expected in each frame, given its reports and where it has shown so far."""

import math

import numpy as np

from quoridor_vision.arrays import Floats
from quoridor_vision.obstacles.gantry_reports import STAMP_EARLY_S, STAMP_LATE_S, GantryReports

_ANY_ERROR_S = np.arange(-STAMP_LATE_S, STAMP_EARLY_S, 0.1)
_JITTER_S = np.array([-0.1, 0.0, 0.1])
_UNDER_WAY_MM = 15  # over that jitter: only then does its place tell the stamps' error


class GantryTrack:
    """The less leeway it is given, the less a hand beside it can pass for a part of it."""

    def __init__(self, reports: GantryReports) -> None:
        self._reports = reports
        self.found_mm: Floats = np.zeros(2)
        self._off_mm: Floats = np.zeros(2)  # from where it should be, as after a knock
        self._error_s, self._error_is_known = 0.0, False  # of the frames' stamps

    def expected_mm(self, stamp_s: float) -> list[Floats]:
        """The likeliest place first."""
        reported_mm = self._reports.places_mm(np.array([stamp_s + self._error_s]))[0]
        return [reported_mm + self._off_mm, reported_mm]

    def path_mm(self, stamp_s: float) -> Floats:
        """Every place on its way that this frame may show."""
        return self._reports.places_mm(stamp_s + self._errors_s())

    def found(self, place_mm: Floats, stamp_s: float) -> None:
        self.found_mm = place_mm
        if not self._reports.is_placed(stamp_s):
            return
        path_mm = self.path_mm(stamp_s)
        nearest = np.linalg.norm(path_mm - place_mm, axis=1).argmin()
        before_mm, _, after_mm = self._reports.places_mm(
            stamp_s + self._errors_s()[nearest] + _JITTER_S
        )
        if math.dist(before_mm, after_mm) > _UNDER_WAY_MM:
            self._error_s, self._error_is_known = self._errors_s()[nearest], True
        self._off_mm = place_mm - self.expected_mm(stamp_s)[1]

    def lost(self) -> None:
        self._error_is_known = False

    def _errors_s(self) -> Floats:
        errors_s = self._error_s + _JITTER_S if self._error_is_known else _ANY_ERROR_S
        return np.append(self._error_s, errors_s.clip(-STAMP_LATE_S, STAMP_EARLY_S))
