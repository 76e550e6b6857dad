"""Putting pieces back with the gantry: which, in what order, and when to give one up."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Collection

from quoridor_core import RACK_SLOTS, Board, Colour, Place, Square, geometry
from quoridor_core.rules import clash
from quoridor_game.commands import Carry, Command, Tidy
from quoridor_game.events import CarryEnded
from quoridor_game.journal.match import ROBOT
from quoridor_game.referee.retry import Retry
from quoridor_game.referee.situation import Situation


def plan_carries(
    board: Board,
    wanted: Board,
    pawns: Collection[Colour],
    racks: Collection[Colour],
    left_alone: Collection[Place] = (),
    builds: bool = False,
) -> list[Carry]:
    """In the order of `_turn`. Each ends in a place that is free now, as any may be left out.
    With `builds`, the walls that are wanted are fetched from the racks."""
    free = [slot for slot in RACK_SLOTS if slot.index not in board.rack(slot.colour)]
    jobs = [
        Carry(wall, slot)
        for wall, colour in sorted(board.walls.items())
        for slot in free
        if wall not in wanted.walls and slot.colour == colour and slot.colour in racks
    ]
    jobs += [
        Carry(slot, wall)
        for wall, colour in sorted(wanted.walls.items() if builds else ())
        if not any(wall == other or clash(wall, other) for other in board.walls)
        for slot in RACK_SLOTS
        if slot not in free and slot.colour == colour and slot.colour in racks
    ]
    for colour in pawns:
        source, target = board.pawn(colour), wanted.pawn(colour)
        if source and target and target not in (board.red, board.blue):
            jobs.append(Carry(source, target))
    jobs = [job for job in jobs if job.source not in left_alone]
    carries: list[Carry] = []
    while jobs:
        carries.append(best := min(jobs, key=_turn))
        jobs = [job for job in jobs if job.source != best.source and job.target != best.target]
    return carries


def _turn(job: Carry) -> tuple[bool, float]:
    """Pawns come first, since they leave the fingers least room. Then the shortest carry."""
    pick, place = geometry.centre(job.source), geometry.centre(job.target)
    return not isinstance(job.source, Square), math.dist(pick, place)


def _pieces_on(board: Board) -> int:
    pawns = sum(board.pawn(colour) is not None for colour in Colour)
    return pawns + len(board.walls) + len(board.red_rack) + len(board.blue_rack)


class Tidier:
    """Like the robot's turn, it works out what to do from the table alone."""

    def __init__(self, from_s: float = math.inf, own_only: bool = False) -> None:
        self._from_s, self._own_only = from_s, own_only
        self._tries: Counter[Place] = Counter()
        self._last: list[Place] = []
        self._pieces = 0  # On the table, when the gantry last set off.
        self._retry = Retry()
        self.has_begun = False

    def has_lost_a_piece(self, board: Board) -> bool:
        """It may lie anywhere, unseen, so the gripper stays away until it has turned up."""
        return _pieces_on(board) < self._pieces

    def carries(self, now: Situation, board: Board, wanted: Board) -> list[Carry]:
        """What is left for the gantry to do, now or once it is time."""
        if self._from_s == math.inf or not now.gantry.report.can_tidy:
            return []
        if self.has_lost_a_piece(board):
            return []
        pawns = [ROBOT] if self._own_only else [*Colour]
        racks = pawns if now.settings.blue_rack_in_reach else [ROBOT]
        hopeless = [place for place, n in self._tries.items() if n >= now.settings.grip_attempts]
        return plan_carries(board, wanted, pawns, racks, hopeless, builds=not now.match.begun)

    def start(self, now: Situation, board: Board, carries: list[Carry]) -> list[Command]:
        too_soon = now.time_s < self._from_s or self._retry.is_too_soon(now.time_s)
        if too_soon or not now.gantry.ready or now.requests_wait:
            return []
        # A guard that cannot watch the motion gets a look at the table after each piece.
        carries = carries if now.sight.watches_motion else carries[:1]
        self._last, self.has_begun = [carry.source for carry in carries], True
        self._pieces = _pieces_on(board)
        return [Tidy(tuple(carries))]

    def ended(self, result: CarryEnded, now_s: float) -> None:
        if result.missed:
            self._tries.update(place for place in self._last if str(place) == result.missed)
        elif result.off_centre or not result.called_off:
            self._tries.update(self._last)
        self._last = []
        if result.error:
            self._retry.refused(now_s)
        else:
            self._retry = Retry()
