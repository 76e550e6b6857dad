"""Quoridor's rules, notation, game records and board geometry."""

from quoridor_core import geometry
from quoridor_core.board import Board
from quoridor_core.errors import (
    Illegal,
    IllegalMoveError,
    InvalidPositionError,
    NotationError,
    QuoridorError,
    RecordError,
)
from quoridor_core.game import Ending, Game, Outcome
from quoridor_core.notation import (
    LEVELS,
    RACK_SLOTS,
    SQUARES,
    WALLS,
    Colour,
    Move,
    Orientation,
    Place,
    RackSlot,
    Square,
    Wall,
    parse_colour,
    parse_move,
    parse_place,
    parse_square,
    parse_wall,
)
from quoridor_core.position import Position, perft
from quoridor_core.record import Record

__all__ = [
    "LEVELS",
    "RACK_SLOTS",
    "SQUARES",
    "WALLS",
    "Board",
    "Colour",
    "Ending",
    "Game",
    "Illegal",
    "IllegalMoveError",
    "InvalidPositionError",
    "Move",
    "NotationError",
    "Orientation",
    "Outcome",
    "Place",
    "Position",
    "QuoridorError",
    "RackSlot",
    "Record",
    "RecordError",
    "Square",
    "Wall",
    "geometry",
    "parse_colour",
    "parse_move",
    "parse_place",
    "parse_square",
    "parse_wall",
    "perft",
]
