"""Between quoridor_core's values and the compiled core's, as they are or in a mirror."""

from collections.abc import Iterable

from quoridor_core import SQUARES, WALLS, Colour, Game, Move, Position, Square, Wall
from quoridor_solver import _native

_CODES: dict[Move, int] = {square: 9 * square.row + square.column for square in SQUARES}
_CODES |= {wall: (81 if wall.horizontal else 162) + 9 * wall.row + wall.column for wall in WALLS}
_MIRRORED: dict[Move, int] = {s: _CODES[Square(8 - s.column, s.row)] for s in SQUARES}
_MIRRORED |= {w: _CODES[Wall(7 - w.column, w.row, w.orientation)] for w in WALLS}
_MOVES = [{code: move for move, code in codes.items()} for codes in (_CODES, _MIRRORED)]


def to_codes(moves: Iterable[Move], mirrored: bool = False) -> list[int]:
    codes = _MIRRORED if mirrored else _CODES
    return [codes[move] for move in moves]


def to_moves(codes: list[int], mirrored: bool = False) -> tuple[Move, ...]:
    return tuple(_MOVES[mirrored][code] for code in codes)


def to_native(position: Position, mirrored: bool = False) -> _native.Position:
    return _native.Position(
        pawns=to_codes((position.red, position.blue), mirrored),
        walls=to_codes(position.walls, mirrored),
        hands=(position.red_walls_left, position.blue_walls_left),
        side=int(position.to_move == Colour.BLUE),
    )


def is_searched_in_a_mirror(game: Game) -> bool:
    """A game and its mirror image are both searched as the same one of the two, so that the search
    breaks its ties alike. The first lopsided position decides, for the whole game."""
    for position in game.positions:
        plain, mirrored = (to_native(position, side).key for side in (False, True))
        if plain != mirrored:
            return mirrored < plain
    return False
