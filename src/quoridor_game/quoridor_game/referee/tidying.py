"""Putting pieces back with the gantry: which, in what order, and when to give one up."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Collection

from quoridor_core import RACK_SLOTS, Board, Colour, Place, geometry
from quoridor_game.commands import Carry, Command, Tidy
from quoridor_game.events import CarryEnded
from quoridor_game.journal.match import ROBOT
from quoridor_game.referee.retry import Retry
from quoridor_game.referee.situation import Situation

_REST = geometry.Point(geometry.RACK_X_MM[ROBOT], 0.0)


def plan_carries(
    board: Board,
    wanted: Board,
    pawns: Collection[Colour],
    racks: Collection[Colour],
    left_alone: Collection[Place] = (),
) -> list[Carry]:
    """The nearest job first. Each ends in a place that is free now, as nothing senses a miss."""
    free = [slot for slot in RACK_SLOTS if slot.index not in board.rack(slot.colour)]
    jobs = [
        Carry(wall, slot)
        for wall, colour in sorted(board.walls.items())
        for slot in free
        if wall not in wanted.walls and slot.colour == colour and slot.colour in racks
    ]
    for colour in pawns:
        source, target = board.pawn(colour), wanted.pawn(colour)
        if source and target and target not in (board.red, board.blue):
            jobs.append(Carry(source, target))
    jobs = [job for job in jobs if job.source not in left_alone]
    carries: list[Carry] = []
    while jobs:
        here = geometry.centre(carries[-1].target) if carries else _REST
        carries.append(best := min(jobs, key=lambda job: _travel_mm(here, job)))
        jobs = [job for job in jobs if job.source != best.source and job.target != best.target]
    return carries


def _travel_mm(here: geometry.Point, job: Carry) -> float:
    """Both motors run at once, so a trip takes as long as its longer side."""
    pick, place = geometry.centre(job.source), geometry.centre(job.target)
    legs = ((here, pick), (pick, place))
    return sum(max(abs(a.x_mm - b.x_mm), abs(a.y_mm - b.y_mm)) for a, b in legs)


class Tidier:
    """Like the robot's turn, it works out what to do from the table alone."""

    def __init__(self, from_s: float = math.inf, own_only: bool = False) -> None:
        self._from_s, self._own_only = from_s, own_only
        self._tries: Counter[Place] = Counter()
        self._last: list[Place] = []
        self._retry = Retry()
        self.has_begun = False

    def carries(self, now: Situation, board: Board, wanted: Board) -> list[Carry]:
        """What is left for the gantry to do, now or once it is time."""
        if self._from_s == math.inf or not now.gantry.report.can_tidy:
            return []
        pawns = [ROBOT] if self._own_only else [*Colour]
        racks = pawns if now.settings.blue_rack_in_reach else [ROBOT]
        hopeless = [place for place, n in self._tries.items() if n >= now.settings.grip_attempts]
        return plan_carries(board, wanted, pawns, racks, hopeless)

    def start(self, now: Situation, carries: list[Carry]) -> list[Command]:
        too_soon = now.time_s < self._from_s or self._retry.is_too_soon(now.time_s)
        if too_soon or not now.gantry.ready or now.requests_wait:
            return []
        # A guard that cannot watch the motion gets a look at the table after each piece.
        carries = carries if now.sight.watches_motion else carries[:1]
        self._last, self.has_begun = [carry.source for carry in carries], True
        return [Tidy(tuple(carries))]

    def ended(self, result: CarryEnded, now_s: float) -> None:
        self._tries.update([] if result.called_off and not result.off_centre else self._last)
        self._last = []
        if result.error:
            self._retry.refused(now_s)
        else:
            self._retry = Retry()
