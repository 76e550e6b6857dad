"""Colours, squares, wall places and rack slots, and their names."""

from __future__ import annotations

import re
from dataclasses import dataclass
from enum import StrEnum

from quoridor_core.errors import NotationError

SIZE = 9
WALLS_EACH = 10
LEVELS = ("beginner", "easy", "greedy", "medium", "hard", "adaptive", "max")
_FILES = "abcdefghi"


class Colour(StrEnum):
    RED = "red"
    BLUE = "blue"

    @property
    def other(self) -> Colour:
        return Colour.BLUE if self is Colour.RED else Colour.RED

    @property
    def goal_row(self) -> int:
        return SIZE - 1 if self is Colour.RED else 0


class Orientation(StrEnum):
    HORIZONTAL = "h"
    VERTICAL = "v"


@dataclass(frozen=True, order=True, slots=True)
class Square:
    """A square, counted from a1 = (0, 0). As a move, the pawn's target."""

    column: int
    row: int

    def __post_init__(self) -> None:
        if not (0 <= self.column < SIZE and 0 <= self.row < SIZE):
            raise NotationError(f"Column {self.column}, row {self.row} is off the board.")

    def __str__(self) -> str:
        return f"{_FILES[self.column]}{self.row + 1}"

    def __repr__(self) -> str:
        return f"<Square {self}>"


@dataclass(frozen=True, order=True, slots=True)
class Wall:
    """A wall place, named after the one of its four squares nearest a1."""

    column: int
    row: int
    orientation: Orientation

    def __post_init__(self) -> None:
        if not (0 <= self.column < SIZE - 1 and 0 <= self.row < SIZE - 1):
            raise NotationError(f"No wall fits at column {self.column}, row {self.row}.")

    @property
    def horizontal(self) -> bool:
        return self.orientation == Orientation.HORIZONTAL

    def __str__(self) -> str:
        return f"{_FILES[self.column]}{self.row + 1}{self.orientation}"

    def __repr__(self) -> str:
        return f"<Wall {self}>"


@dataclass(frozen=True, order=True, slots=True)
class RackSlot:
    """A slot of a rack, counted from 0 at the rank-1 end, and written `red:3`."""

    colour: Colour
    index: int

    def __post_init__(self) -> None:
        if not 0 <= self.index < WALLS_EACH:
            raise NotationError(f"A rack has slots 0 to {WALLS_EACH - 1}, not {self.index}.")

    def __str__(self) -> str:
        return f"{self.colour}:{self.index}"


Move = Square | Wall
Place = Square | Wall | RackSlot

SQUARES = tuple(Square(column, row) for row in range(SIZE) for column in range(SIZE))
WALLS = tuple(
    Wall(column, row, orientation)
    for column in range(SIZE - 1)
    for row in range(SIZE - 1)
    for orientation in Orientation
)
RACK_SLOTS = tuple(RackSlot(colour, index) for colour in Colour for index in range(WALLS_EACH))
_MOVES: dict[str, Move] = {str(s): s for s in SQUARES} | {str(w): w for w in WALLS}
_SLOTS = {str(slot): slot for slot in RACK_SLOTS}


def quoted(text: str) -> str:
    """Text from outside, short enough and tame enough to stand in a message."""
    return repr(text if len(text) <= 40 else text[:37] + "...")


def parse_move(text: str) -> Move:
    name = text.strip().lower()
    if name in _MOVES:
        return _MOVES[name]
    if re.fullmatch(r"[a-z]\d+[hv]", name):
        raise NotationError(f"{quoted(text)} is off the board: walls run from a1 to h8.")
    raise NotationError(
        f"{quoted(text)} is not a move: write a square (a1 to i9) or a wall (a1h to h8v)."
    )


def parse_square(text: str) -> Square:
    move = _MOVES.get(text.strip().lower())
    if not isinstance(move, Square):
        raise NotationError(f"{quoted(text)} is not a square: they run from a1 to i9.")
    return move


def parse_wall(text: str) -> Wall:
    move = _MOVES.get(text.strip().lower())
    if not isinstance(move, Wall):
        raise NotationError(f"{quoted(text)} is not a wall: they run from a1h to h8v.")
    return move


def parse_place(text: str) -> Place:
    name = text.strip().lower()
    place = _MOVES.get(name) or _SLOTS.get(name)
    if place is None:
        raise NotationError(
            f"{quoted(text)} is not a square (e1), a wall place (d4h) or a rack slot (red:0)."
        )
    return place


def parse_colour(text: str) -> Colour:
    try:
        return Colour(text.strip().lower())
    except ValueError:
        raise NotationError(f"{quoted(text)} is not a side: write red or blue.") from None
