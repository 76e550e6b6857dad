"""A reader and a guard that never misread a picture, but are late and blind as real ones are."""

from __future__ import annotations

from dataclasses import dataclass, replace

from quoridor_benchmarks.drill.machine import DrillMachine
from quoridor_core import Board
from quoridor_core.hazards import Hazard
from quoridor_game.events import Machine, Observed, Seen
from quoridor_sim.table import Table

_SETTLE_S = 0.3


@dataclass(frozen=True)
class _Picture:
    pieces: object = None
    hand: object = None
    gantry: float | None = None  # How far it has come, if it is over the board.


class DrillCamera:
    def __init__(self, table: Table, machine: DrillMachine, knows_gantry: bool) -> None:
        self.plugged, self.frozen = True, False
        self.confused_until_s = self.dark_until_s = self.silent_until_s = 0.0
        self._table, self._machine, self._knows_gantry = table, machine, knows_gantry
        self._picture = _Picture()
        self._board, self._strays = Board(), False
        self._changed_s = 0.0
        self._motion_unseen = False
        self._on_its_way: Observed | None = None

    def restart(self, back_s: float) -> None:
        self.silent_until_s, self._motion_unseen = back_s, False

    def next_frame(self, now_s: float, hand: object) -> Observed | None:
        """The frame taken one call ago."""
        frame, self._on_its_way, machine = self._on_its_way, None, self._machine
        picture = _Picture(self._table.pieces, hand, machine.driven_s if machine.in_view else None)
        if self.frozen:
            self._motion_unseen |= machine.report.state == Machine.MOVING
        elif picture != self._picture:
            if picture.pieces != self._picture.pieces:
                self._board, self._strays = self._table.board(), bool(self._table.strays())
            self._picture, self._changed_s, self._motion_unseen = picture, now_s, False
        if not self.plugged or now_s < self.silent_until_s:
            self._changed_s = now_s
            return frame
        covered = self._picture.hand is not None or self._picture.gantry is not None
        status = Seen.OBSTRUCTED if covered else Seen.UNSURE if self._strays else Seen.OK
        if now_s < self.confused_until_s:
            status, self._changed_s = Seen.NO_BOARD, now_s
        still = now_s - self._changed_s >= _SETTLE_S
        self._on_its_way = Observed(now_s, status, still, self._board, clear=True)
        if hazard := self._hazard(now_s, status, still):
            self._on_its_way = replace(
                self._on_its_way, clear=False, reason=hazard, code=hazard.code
            )
        return frame

    def _hazard(self, now_s: float, status: Seen, still: bool) -> Hazard | None:
        state, picture = self._machine.report.state, self._picture
        if now_s < self.dark_until_s:
            return Hazard.DARK
        if state in (Machine.MOVING, Machine.HOMING):
            if not self._knows_gantry:
                return Hazard.UNWATCHED
            return Hazard.INTRUDER if picture.hand else None
        if status == Seen.NO_BOARD:
            return Hazard.NO_BOARD
        if self._motion_unseen:
            return Hazard.FROZEN
        if picture.hand:
            return Hazard.INTRUDER
        if picture.gantry is not None and not self._knows_gantry:
            return Hazard.BLOCKED
        return None if still else Hazard.UNSETTLED
