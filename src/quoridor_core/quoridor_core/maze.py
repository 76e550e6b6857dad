"""Where the walls let a pawn go. A set of squares is an int, with bit 9 * row + column."""

from __future__ import annotations

from collections.abc import Iterable
from itertools import pairwise
from typing import NamedTuple

from quoridor_core.notation import SIZE, SQUARES, Square, Wall

_ROW = (1 << SIZE) - 1
_BELOW_TOP_ROW = (1 << SIZE * (SIZE - 1)) - 1
_LEFT_OF_LAST_COLUMN = sum((_ROW >> 1) << SIZE * row for row in range(SIZE))


def _bit(square: Square) -> int:
    return 1 << (SIZE * square.row + square.column)


def _squares(bits: int) -> list[Square]:
    found = []
    while bits:
        lowest = bits & -bits
        found.append(SQUARES[lowest.bit_length() - 1])
        bits ^= lowest
    return found


def steps_closed_by(wall: Wall) -> tuple[int, int]:
    """As in a Maze: upward, and to the right."""
    corner = 1 << (SIZE * wall.row + wall.column)
    return (corner | corner << 1, 0) if wall.horizontal else (0, corner | corner << SIZE)


class Maze(NamedTuple):
    """The squares that can be left upward, and those that can be left to the right."""

    up: int = _BELOW_TOP_ROW
    right: int = _LEFT_OF_LAST_COLUMN

    @staticmethod
    def of(walls: Iterable[Wall]) -> Maze:
        maze = Maze()
        for wall in walls:
            maze = maze.with_wall(wall)
        return maze

    def with_wall(self, wall: Wall) -> Maze:
        up, right = steps_closed_by(wall)
        return Maze(self.up & ~up, self.right & ~right)

    def neighbours(self, square: Square) -> list[Square]:
        return _squares(self._one_step_from(_bit(square)))

    def shortest_path(self, start: Square, goal_row: int) -> list[Square] | None:
        """The squares stepped on, without `start`; None if there is no way."""
        rings = [_ROW << SIZE * goal_row]
        seen = rings[0]
        while not seen & _bit(start):
            rings.append(self._one_step_from(rings[-1]) & ~seen)
            if not rings[-1]:
                return None
            seen |= rings[-1]
        path, here = [], _bit(start)
        for ring in reversed(rings[:-1]):
            onward = self._one_step_from(here) & ring
            here = onward & -onward
            path.append(SQUARES[here.bit_length() - 1])
        return path

    def has_path(self, start: Square, goal_row: int) -> bool:
        goal, reached = _ROW << SIZE * goal_row, _bit(start)
        while not reached & goal:
            wider = reached | self._one_step_from(reached)
            if wider == reached:
                return False
            reached = wider
        return True

    @staticmethod
    def along(path: list[Square]) -> Maze:
        """A maze in which only the steps of this path are open."""
        up = right = 0
        for here, there in pairwise(path):
            lower = min(_bit(here), _bit(there))
            if here.column == there.column:
                up |= lower
            else:
                right |= lower
        return Maze(up, right)

    def _one_step_from(self, bits: int) -> int:
        up, right = self
        return (bits & up) << SIZE | bits >> SIZE & up | (bits & right) << 1 | bits >> 1 & right
