"""What the referee tells the players. The values are GameState's."""

from __future__ import annotations

from dataclasses import dataclass, replace
from enum import StrEnum

from quoridor_game.wording.sentence import Sentence, written


class Phase(StrEnum):
    SETTING_UP = "setting_up"
    PERSON_TURN = "person_turn"
    THINKING = "thinking"
    WAITING = "waiting"
    MOVING = "moving"
    CHECKING = "checking"
    RESTORING = "restoring"
    GAME_OVER = "game_over"
    TIDYING = "tidying"


class Needs(StrEnum):
    NOTHING = "nothing"
    MOVE = "move"
    CHOOSE = "choose"
    PRESS = "press"
    FIX_BOARD = "fix_board"
    CLEAR_VIEW = "clear_view"
    TAKE_PIECE = "take_piece"
    SEE_TO_MACHINE = "see_to_machine"
    ACCEPT_TABLE = "accept_table"


@dataclass(frozen=True)
class Prompt:
    needs: Needs
    sentences: tuple[Sentence, ...]
    marks: tuple[str, ...] = ()
    detail: str = ""  # For the operator, in another node's words. Players never get it.
    urgent: bool = False  # It is spoken without waiting to see whether it lasts.

    @property
    def instruction(self) -> str:
        """In English."""
        return written(self.sentences)

    def after(self, *opening: Sentence) -> Prompt:
        return replace(self, sentences=(*opening, *self.sentences))

    def then(self, *closing: Sentence) -> Prompt:
        return replace(self, sentences=(*self.sentences, *closing))

    def marking(self, *places: object) -> Prompt:
        return replace(self, marks=(*self.marks, *(str(place) for place in places if place)))


def ask(needs: Needs, *sentences: Sentence, detail: str = "") -> Prompt:
    return Prompt(needs, sentences, detail=detail)


def tell(*sentences: Sentence, detail: str = "") -> Prompt:
    return ask(Needs.NOTHING, *sentences, detail=detail)


def fix(*sentences: Sentence, detail: str = "") -> Prompt:
    return ask(Needs.FIX_BOARD, *sentences, detail=detail)
