"""Takes the pictures of a sweep that the driver makes, from the stream."""

import math

from quoridor_core import QuoridorError, geometry
from quoridor_vision.guard.gantry_learner import SweepPicture, learn_looks
from quoridor_vision.guard.guard import Guard, Moment

_SETTLE_S = 1.3  # For the cables to stop swinging.
_SAME_PLACE_MM = 5


class OwnSweep:
    def __init__(self) -> None:
        self.is_on = False
        self.problem = ""  # With the last one.
        self._pictures: dict[geometry.Point, SweepPicture] = {}

    def follow(self, guard: Guard, now: Moment) -> None:
        """Gives the guard the gantry's looks once that is back at rest."""
        place_mm = guard.reports.place_mm(now.stamp_s)
        if self.is_on and now.stamp_s - guard.reports.here_since_s >= _SETTLE_S:
            for square in map(geometry.centre, geometry.SWEEP_SQUARES):
                if math.dist(square, place_mm) < _SAME_PLACE_MM:
                    self._pictures.setdefault(square, (now.picture, place_mm))
        state = guard.reports.state(now.stamp_s)
        if self.is_on or not self._pictures or state == "moving" or not now.still:
            return
        pictures, self._pictures = [*self._pictures.values()], {}
        if state != "idle":  # It was stopped on its way.
            return
        try:
            guard.use_looks(learn_looks(now.picture, pictures, guard.detector), now)
            self.problem = ""
        except QuoridorError as error:
            self.problem = f"The sweep failed. {error}"
