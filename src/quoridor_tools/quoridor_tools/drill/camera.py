"""A board reader that is never wrong, but is late, and is blind whenever the real one would be."""

from __future__ import annotations

from quoridor_core import Board
from quoridor_game.events import Observed
from quoridor_sim.table import Table

_SETTLE_S = 0.3


class DrillCamera:
    def __init__(self, table: Table) -> None:
        self.plugged = True
        self.dead_until_s = 0.0
        self.confused_until_s = 0.0
        self._table = table
        self._scene: object = None
        self._board, self._strays = Board(), False
        self._changed_s = 0.0
        self._on_its_way: Observed | None = None

    def next_frame(self, now_s: float, in_the_way: object, moving: bool) -> Observed | None:
        """The frame taken one call ago."""
        frame, self._on_its_way = self._on_its_way, None
        if (scene := (self._table.pieces, in_the_way)) != self._scene or moving:
            self._scene, self._changed_s = scene, now_s
            self._board, self._strays = self._table.board(), bool(self._table.strays())
        if not self.plugged or now_s < self.dead_until_s:
            self._changed_s = now_s
            return frame
        status = "obstructed" if in_the_way else "unsure" if self._strays else "ok"
        if now_s < self.confused_until_s:
            status, self._changed_s = "no_board", now_s
        self._on_its_way = Observed(
            now_s, status, now_s - self._changed_s >= _SETTLE_S, self._board
        )
        return frame
