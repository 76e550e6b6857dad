"""Between quoridor_core's values and the compiled core's."""

from quoridor_core import SQUARES, WALLS, Colour, Move, Position
from quoridor_solver import _native

_CODES: dict[Move, int] = {square: 9 * square.row + square.column for square in SQUARES}
_CODES |= {wall: (81 if wall.horizontal else 162) + 9 * wall.row + wall.column for wall in WALLS}
_MOVES = {code: move for move, code in _CODES.items()}


def to_native(position: Position) -> _native.Position:
    return _native.Position(
        pawns=(_CODES[position.red], _CODES[position.blue]),
        walls=[_CODES[wall] for wall in position.walls],
        hands=(position.red_walls_left, position.blue_walls_left),
        side=int(position.to_move == Colour.BLUE),
    )


def to_moves(codes: list[int]) -> tuple[Move, ...]:
    return tuple(_MOVES[code] for code in codes)
