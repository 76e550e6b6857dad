"""Finds the gantry in each picture, and checks that it shows where the driver reports it.

The picture says where the gantry is. Reports come late and unevenly on a busy computer, so they
only settle what the picture leaves open, and show up a picture that is frozen or late.
"""

import math

import numpy as np

from quoridor_core.hazards import Hazard
from quoridor_vision.arrays import Floats
from quoridor_vision.guard.gantry_looks import REST_MM, GantryLooks
from quoridor_vision.guard.gantry_reports import TOP_SPEED_MM_S, GantryReports
from quoridor_vision.guard.view import within

# How a frame's stamp may differ from the time of what it shows. A stamp given on arrival is late,
# and usb_cam 0.8.1 stamps up to a second early.
_STAMP_LATE_S, _STAMP_EARLY_S = 0.5, 1.2
_NEAR_MM = 25.0  # Room for error in the calibration, a slipped belt and a knocked camera.
_FROZEN_AFTER_MM = 28.0  # That the reports have gone on, away from a picture that stands still.
_UNSEEN_TRAVEL_MM = 60.0  # The same, where nothing says whether the gantry should show.
_SURELY_IN_VIEW_MM = (-999, 25, 999, 200)  # Being high up, it leaves the picture at either end.
# A place is charged, in cells that it must explain, for each mm from where it was expected.
_TIE_BREAK, _UNEXPECTED = 0.03, 1.0
_TELLING_CELLS = 2.0  # A place that explains so many more than another is plainly the better.
_A_SLIVER_CELLS = 20.0  # So little of it does not settle where it is.
_MOST_CHARGED = 70.0  # More than a hand fills, so that none passes for a gantry far from there.


class GantryFinder:
    def __init__(self, reports: GantryReports) -> None:
        self.place_mm: Floats = REST_MM  # where it last showed
        self.or_else_mm: Floats = REST_MM  # where it is reported, unless the picture denies that
        self._reports = reports
        self._shown_s = -math.inf
        self._late_s = 0.05  # by which the picture has been behind the reports
        self._moved_s = -math.inf  # when it last showed to have moved
        self._covered: Floats | None = None  # then
        self._shows_elsewhere = False  # than where it is reported
        self._frozen = self._is_moving = False

    def find(
        self, looks: GantryLooks, covered: Floats, seen: Floats, stamp_s: float, is_held: bool
    ) -> None:
        """Sets `place_mm` and `or_else_mm`. An arm can look more like the gantry than what shows
        of the gantry does. So while it `is_held`, it is looked for only where it is reported."""
        reports, before_mm, places_mm = self._reports, self.place_mm, looks.places_mm
        likeness = looks.likeness(covered, seen)
        if reports.is_placed(stamp_s):
            expected_mm, room_mm = self._recent_path_mm(stamp_s), 0.0
            likeliest_mm = reports.place_mm(stamp_s - self._late_s)
            if is_held:
                likeness[_distances_mm(places_mm, expected_mm) > _NEAR_MM] = likeness.min()
            else:
                expected_mm = np.vstack([expected_mm, before_mm])
                room_mm = reports.unreported_mm(stamp_s)
        else:
            expected_mm = np.array([before_mm, reports.place_mm(stamp_s), REST_MM])
            likeliest_mm = before_mm
            room_mm = TOP_SPEED_MM_S * min(stamp_s - self._shown_s, 1) * reports.is_moving(stamp_s)
        beyond_mm = (_distances_mm(places_mm, expected_mm) - room_mm - _NEAR_MM).clip(0)
        charge = _UNEXPECTED * beyond_mm + _TIE_BREAK * _distances_mm(places_mm, likeliest_mm[None])
        scores = likeness - np.minimum(charge, _MOST_CHARGED)
        self.place_mm, self._shown_s = _peak_mm(scores, places_mm), stamp_s
        here, reported = (
            likeness.flat[_distances_mm(places_mm, place_mm[None]).argmin()]
            for place_mm in (self.place_mm, likeliest_mm)
        )
        self._notice_change(covered, stamp_s)
        self._shows_elsewhere = self._is_moving and here - reported > _TELLING_CELLS
        is_denied = self._shows_elsewhere and here > _A_SLIVER_CELLS
        is_possible = reports.is_placed(stamp_s) and not is_denied
        self.or_else_mm = likeliest_mm if is_possible else self.place_mm
        has_moved = self._moved_s == stamp_s and math.dist(before_mm, self.place_mm) > _NEAR_MM / 5
        if has_moved and reports.is_placed(stamp_s):
            self._learn_lateness(stamp_s)

    def fault(self, stamp_s: float, still_since_s: float, is_found: bool) -> Hazard | None:
        """`still_since_s` is when the picture last changed. Only a change ends a frozen one."""
        reports, still_since_s = self._reports, max(still_since_s, self._moved_s)
        if still_since_s == stamp_s:
            self._frozen = False
        if not (is_found and reports.is_placed(stamp_s)):
            self._frozen |= self._has_gone_unseen(still_since_s, stamp_s)
            return Hazard.FROZEN if self._frozen else None
        then_mm, now_mm = (reports.place_mm(s - self._late_s) for s in (still_since_s, stamp_s))
        has_gone = math.dist(then_mm, now_mm) > _FROZEN_AFTER_MM
        # Reports that are behind the picture travel too, but towards it.
        nearer_mm = math.dist(then_mm, self.place_mm) - math.dist(now_mm, self.place_mm)
        is_away = nearer_mm < _FROZEN_AFTER_MM / 2
        shows_well = math.dist(now_mm, REST_MM) > _NEAR_MM  # Its rest is nearly out of view.
        self._frozen |= self._shows_elsewhere and has_gone and is_away and shows_well
        if self._frozen:
            return Hazard.FROZEN
        off_mm = _distances_mm(self.place_mm, self._recent_path_mm(stamp_s))
        return Hazard.LATE if off_mm > 2 * _NEAR_MM + reports.unreported_mm(stamp_s) else None

    def _notice_change(self, covered: Floats, stamp_s: float) -> None:
        """The reader sees changes only on the board and the racks, and the gantry goes further."""
        # As a move begins or ends, the picture is compared with another, and may look different.
        was_moving, self._is_moving = self._is_moving, self._reports.is_moving(stamp_s)
        if self._covered is None or was_moving != self._is_moving:
            self._covered = covered
        elif np.count_nonzero(abs(covered - self._covered) > 0.4) >= _TELLING_CELLS:
            self._covered, self._moved_s = covered, stamp_s

    def _recent_path_mm(self, stamp_s: float) -> Floats:
        return self._reports.path_mm(stamp_s - _STAMP_LATE_S, stamp_s + _STAMP_EARLY_S)

    def _learn_lateness(self, stamp_s: float) -> None:
        """Only from a picture in which it moves: one that is frozen would seem ever later."""
        lags_s = np.linspace(0, _STAMP_LATE_S, 6)
        path_mm = self._reports.path_mm(stamp_s - _STAMP_LATE_S, stamp_s)[::-1]
        lag_s = lags_s[np.hypot(*(path_mm - self.place_mm).T).argmin()]
        self._late_s += (lag_s - self._late_s) / 2

    def _has_gone_unseen(self, from_s: float, to_s: float) -> bool:
        """Whether the gantry has travelled over the board or the racks between those times."""
        if not self._reports.is_moving(to_s):
            return False
        path_mm = self._reports.path_mm(from_s + _STAMP_EARLY_S, to_s - _STAMP_LATE_S)
        steps_mm = np.hypot(*np.diff(path_mm, axis=0).T)
        in_view = within(path_mm[1:], *_SURELY_IN_VIEW_MM) & (steps_mm < TOP_SPEED_MM_S / 5)
        return bool(steps_mm[in_view].sum() > _UNSEEN_TRAVEL_MM)


def _distances_mm(places_mm: Floats, others_mm: Floats) -> Floats:
    """From each place to the nearest of the others."""
    x, y = (places_mm[..., axis, None] - others_mm[:, axis] for axis in (0, 1))
    distances_mm: Floats = np.sqrt((x * x + y * y).min(axis=-1))
    return distances_mm


def _peak_mm(scores: Floats, places_mm: Floats) -> Floats:
    """Between the best place and its neighbours, by a parabola along each axis."""
    inner = scores[1:-1, 1:-1]
    row, column = np.add(np.unravel_index(inner.argmax(), inner.shape), 1)
    lines = scores[row, column - 1 : column + 2], scores[row - 1 : row + 2, column]
    shares = [(c - a) / max(2 * (2 * b - a - c), 1e-6) for a, b, c in lines]
    step_mm = places_mm[1, 1] - places_mm[0, 0]
    peak_mm: Floats = places_mm[row, column] + step_mm * np.clip(shares, -0.5, 0.5)
    return peak_mm
