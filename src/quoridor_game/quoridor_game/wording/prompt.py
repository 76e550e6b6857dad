"""What the referee tells the players. The values are GameState's."""

from __future__ import annotations

from dataclasses import dataclass
from enum import StrEnum


class Phase(StrEnum):
    SETTING_UP = "setting_up"
    PERSON_TURN = "person_turn"
    THINKING = "thinking"
    WAITING = "waiting"
    MOVING = "moving"
    CHECKING = "checking"
    RESTORING = "restoring"
    GAME_OVER = "game_over"


class Needs(StrEnum):
    NOTHING = "nothing"
    MOVE = "move"
    PRESS = "press"
    FIX_BOARD = "fix_board"
    CLEAR_VIEW = "clear_view"
    TAKE_PIECE = "take_piece"
    SEE_TO_MACHINE = "see_to_machine"


@dataclass(frozen=True)
class Prompt:
    needs: Needs
    instruction: str
    marks: tuple[str, ...] = ()

    def after(self, opening: str) -> Prompt:
        return Prompt(self.needs, f"{opening} {self.instruction}".strip(), self.marks)


def fix(instruction: str, *marks: object) -> Prompt:
    return Prompt(Needs.FIX_BOARD, instruction, tuple(str(mark) for mark in marks if mark))
