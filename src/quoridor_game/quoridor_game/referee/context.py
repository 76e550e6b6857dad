"""What each part of the referee works with."""

from __future__ import annotations

import zlib
from dataclasses import asdict, replace
from typing import Any

from quoridor_core import Board
from quoridor_game.commands import Command, Note, Plan, Save
from quoridor_game.journal.match import Match
from quoridor_game.referee.gantry import Gantry
from quoridor_game.referee.sight import Sight
from quoridor_game.settings import RefereeSettings


class Context:
    def __init__(self) -> None:
        self.settings = RefereeSettings()
        self.match = Match()
        self.sight = Sight()
        self.gantry = Gantry(self.sight)
        self.now_s = 0.0
        self.commands: list[Command] = []

    @property
    def board(self) -> Board | None:
        """The board, when it may be judged: still, sure, and with the gantry not at work."""
        return None if self.gantry.at_work else self.sight.board

    def note(self, kind: str, **values: Any) -> None:
        """The only way in which the match changes."""
        entry = {"type": kind, **values}
        self.match.apply(entry)
        self.commands.append(Note(entry))
        if self.match.outcome and kind in ("move", "resign"):
            self.save()

    def choose(self, **changes: str) -> None:
        options = replace(self.match.options, **changes)
        if not self.match.game_id:
            self.match.options = options  # The first game's entry will carry them.
        elif options != self.match.options:
            self.note("options", options=asdict(options))

    def save(self) -> None:
        if self.match.game.moves:
            self.commands.append(Save(self.match.game_id, str(self.match.record())))

    def ask_solver(self, level: str) -> None:
        game, seed = self.match.game, self.settings.seed
        if seed:
            seed = zlib.crc32(f"{seed + self.match.number - 1} {len(game.moves)}".encode()) or 1
        moves = tuple(map(str, game.moves))
        limit_s = self.settings.think_time_s
        self.commands.append(Plan(str(game.start), moves, str(game.position), level, limit_s, seed))

    def solver_is_late(self, asked_s: float) -> bool:
        return abs(self.now_s - asked_s) > self.settings.think_time_s + self.settings.solver_grace_s
