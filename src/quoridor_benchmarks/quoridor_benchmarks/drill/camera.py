"""The drill's only stand-in: a reader and a guard that are told what the picture shows.

Drawing and reading real frames would make a game ten times slower. `sim` and `bench guard` do so.
"""

import math
import random

from quoridor_core import Board, geometry
from quoridor_core.hazards import SIDES, Hazard, Objection, Verdict
from quoridor_core.placement import Placement
from quoridor_game.events import Observed, Seen
from quoridor_sim.scene import GantryPose, Scene
from quoridor_sim.table import Table, place_of

_SETTLE_S = 0.3
_FROZEN_AFTER_MM = 50
_SIGMA_MM = 0.4
_WATCHED = dict.fromkeys(SIDES, 1.0)


class IdealCamera:
    """It never misreads, but it can be unplugged, frozen or blinded."""

    def __init__(self, table: Table, rng: random.Random, swept: bool) -> None:
        self.plugged, self.frozen = True, False
        self._table, self._rng, self._swept = table, rng, swept
        self._scene = self._shown = Scene(gantry=GantryPose())
        self._board, self._message, self._doubts = Board(), "", tuple[str, ...]()
        self._is_unsure = self._is_measured = False
        self._placements: list[Placement] = []
        self._now_s = self._changed_s = self._blind_until_s = 0.0
        self._blindness, self._missed_motion = Hazard.DARK, False

    def expose(self, now_s: float, scene: Scene) -> None:
        self._now_s, self._scene = now_s, scene
        if not self.frozen and scene != self._shown:
            self._take_in(scene)
            self._shown, self._changed_s, self._missed_motion = scene, now_s, False

    def _take_in(self, scene: Scene) -> None:
        if scene.pieces == self._shown.pieces:
            return
        self._board, self._is_unsure = self._table.board(), bool(self._table.strays())
        self._placements = [
            Placement(place, piece.colour, geometry.Point(piece.x_mm, piece.y_mm), _SIGMA_MM)
            for piece in scene.pieces
            if (place := place_of(piece))
        ]

    @property
    def _is_still(self) -> bool:
        return self._now_s - self._changed_s >= _SETTLE_S

    @property
    def _is_covered(self) -> bool:
        return bool(self._shown.hand) or _place_mm(self._shown)[1] > 0

    def placements(self) -> list[Placement]:
        """Of the frame last read."""
        return self._placements if self._is_measured else []

    def bump(self) -> None:
        self._blindness, self._blind_until_s = Hazard.NO_BOARD, self._now_s + self._rng.random()

    def change_light(self) -> None:
        self._blindness, self._blind_until_s = Hazard.DARK, self._now_s + 2 * self._rng.random()

    def restart(self) -> "IdealCamera":
        self._changed_s, self._missed_motion = self._now_s, False
        return self

    def read(self, moving: bool) -> tuple[Observed, Verdict]:
        """`moving` is what the driver last reported."""
        shown, true = _place_mm(self._shown), _place_mm(self._scene)
        self._missed_motion |= math.dist(shown, true) > _FROZEN_AFTER_MM
        status = Seen.UNSURE if self._is_unsure else Seen.OK
        status, still = Seen.OBSTRUCTED if self._is_covered else status, self._is_still
        self._is_measured = still and status is Seen.OK
        hazards = {
            self._blindness: self._now_s < self._blind_until_s,
            Hazard.FROZEN: self._missed_motion,
            Hazard.UNWATCHED: moving and not self._swept,
            Hazard.INTRUDER: self._shown.hand,
            Hazard.BLOCKED: shown[1] > 0 and not self._swept,
            Hazard.UNSETTLED: not (still or moving),
        }
        objection = next((Objection.of(hazard) for hazard, holds in hazards.items() if holds), None)
        code = objection.code if objection else ""
        frame = Observed(
            self._now_s,
            status,
            still,
            self._board,
            self._message,
            self._doubts,
            not code,
            code=code,
        )
        return frame, Verdict(objection, self._swept, _WATCHED)


def _place_mm(scene: Scene) -> tuple[float, float]:
    assert scene.gantry
    return scene.gantry.x_mm, scene.gantry.y_mm
