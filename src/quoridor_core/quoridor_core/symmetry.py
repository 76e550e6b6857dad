"""Positions that play alike: in a mirror, or with the colours swapped."""

from __future__ import annotations

from dataclasses import replace
from typing import TypeVar

from quoridor_core.notation import SIZE, Square, Wall
from quoridor_core.position import Position

M = TypeVar("M", bound=Square | Wall)


def mirrored_move(move: M) -> M:
    """File a becomes file i."""
    return replace(move, column=_last(move) - move.column)


def swapped_move(move: M) -> M:
    """Rank 1 becomes rank 9."""
    return replace(move, row=_last(move) - move.row)


def mirrored(position: Position) -> Position:
    red, blue = mirrored_move(position.red), mirrored_move(position.blue)
    return replace(
        position, red=red, blue=blue, walls=frozenset(map(mirrored_move, position.walls))
    )


def swapped(position: Position) -> Position:
    """Each side has what the other had."""
    return Position(
        swapped_move(position.blue),
        swapped_move(position.red),
        frozenset(map(swapped_move, position.walls)),
        position.blue_walls_left,
        position.red_walls_left,
        position.to_move.other,
    )


def _last(move: Square | Wall) -> int:
    return SIZE - (1 if isinstance(move, Square) else 2)
