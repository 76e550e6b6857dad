"""The illegal things that a careless player does."""

from __future__ import annotations

import random

from quoridor_core import SQUARES, WALLS, Board, Colour, Place, Position, Square
from quoridor_sim.people.handling import in_the_way, piece_for
from quoridor_sim.scene import Piece
from quoridor_sim.table import Table

# Each piece and where it goes; None is off the table.
Mistake = list[tuple[Piece, Place | None]]


def pick_mistake(table: Table, position: Position, rng: random.Random) -> Mistake:
    """One of the kinds that this position allows, each as likely as the others."""
    board = table.board()
    red, blue, wall = table.pawn(Colour.RED), table.pawn(Colour.BLUE), piece_for(table, WALLS[0])
    assert red and blue
    legal = set(position.legal_moves())
    fitting = [place for place in WALLS if not in_the_way(table, place)]
    steps = position.pawn_moves()
    kinds: list[list[Mistake]] = [
        [[(blue, square)] for square in _near(board, position.blue, 1) if square not in legal],
        [[(blue, square)] for square in _near(board, position.blue, 2) if square not in legal],
        [[(red, square)] for square in _near(board, position.red, 1)],
        [[(red, None)], [(blue, None)]],
    ]
    if wall:
        kinds.append([[(wall, place)] for place in fitting if place not in legal])
        kinds.append([[(wall, place), (blue, rng.choice(steps))] for place in fitting])
    if board.walls and (placed := table.at(rng.choice(sorted(board.walls)))):
        kinds.append([[(placed, place)] for place in (*rng.sample(fitting, 3), None)])
    return rng.choice(rng.choice([kind for kind in kinds if kind]))


def _near(board: Board, centre: Square, steps: int) -> list[Square]:
    return [
        square
        for square in SQUARES
        if abs(square.column - centre.column) + abs(square.row - centre.row) == steps
        and square not in (board.red, board.blue)
    ]
