"""Everything that bad input can raise. Each message is one sentence fit to show a user."""

from enum import StrEnum


class QuoridorError(ValueError):
    """Bad input of any kind."""


class NotationError(QuoridorError):
    """Text that is not a move, a place or a position."""


class InvalidPositionError(QuoridorError):
    """A well-written position that no game can reach."""


class RecordError(QuoridorError):
    """A game record that cannot be read."""


class SettingError(QuoridorError):
    """An unknown setting, or a value that it cannot take."""


class Illegal(StrEnum):
    """Why a move is illegal."""

    GAME_OVER = "game_over"
    NOT_MOVED = "not_moved"
    OCCUPIED = "occupied"
    TOO_FAR = "too_far"
    THROUGH_WALL = "through_wall"
    BAD_JUMP = "bad_jump"
    NO_WALLS_LEFT = "no_walls_left"
    OVERLAPS = "overlaps"
    CROSSES = "crosses"
    SEALS_IN = "seals_in"


class IllegalMoveError(QuoridorError):
    """A well-written move that the rules forbid."""

    def __init__(self, reason: Illegal, message: str) -> None:
        super().__init__(reason, message)
        self.reason = reason
        self.message = message

    def __str__(self) -> str:
        return self.message
