"""What a stage of the game is shown. It changes none of it, and answers with commands."""

from __future__ import annotations

import zlib
from dataclasses import dataclass

from quoridor_core import Board
from quoridor_core.hazards import Hazard
from quoridor_game.commands import Plan
from quoridor_game.journal.match import Match
from quoridor_game.referee.gantry import GantryState
from quoridor_game.referee.sight import Sight
from quoridor_game.settings import RefereeSettings


@dataclass(frozen=True)
class Situation:
    settings: RefereeSettings
    match: Match
    sight: Sight
    gantry: GantryState
    time_s: float
    requests_wait: bool  # For the gantry, which must therefore start nothing new.

    @property
    def board(self) -> Board | None:
        """The board, when it may be judged: still, sure, and with the gantry not at work."""
        return None if self.gantry.at_work else self.sight.board

    @property
    def by_hand(self) -> bool:
        """The person carries the robot's pieces: there is no gantry, or it may not move."""
        return self.settings.mover == "person" or self.gantry.why is Hazard.UNGUARDED

    def question(self, level: str, is_hint: bool = False) -> Plan:
        game, seed = self.match.game, self.settings.seed
        if seed:
            seed = zlib.crc32(f"{seed + self.match.number - 1} {len(game.moves)}".encode()) or 1
        time_s = self.settings.think_time_s
        return Plan(game.start, game.moves, game.position, level, time_s, seed, is_hint)

    def solver_is_late(self, asked_s: float) -> bool:
        return (
            abs(self.time_s - asked_s) > self.settings.think_time_s + self.settings.solver_grace_s
        )
