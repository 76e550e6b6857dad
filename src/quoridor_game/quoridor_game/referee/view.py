"""The referee's state as others see it: GameState, before it is a message."""

from __future__ import annotations

from dataclasses import dataclass

from quoridor_core import Board, Move, Outcome, Position
from quoridor_game.wording.prompt import Phase, Prompt


@dataclass(frozen=True)
class View:
    game_id: str
    phase: Phase
    prompt: Prompt
    press_ends_turn: bool
    view_clear: bool
    start: Position
    moves: tuple[Move, ...]
    position: Position
    board: Board
    wanted: Board
    outcome: Outcome | None
    level: str
    planned_move: Move | None
    hint: Move | None
    red_win_chance: float
