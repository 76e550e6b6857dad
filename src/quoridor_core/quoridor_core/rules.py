"""Which steps and walls are allowed, and why the others are not."""

from __future__ import annotations

from quoridor_core.errors import Illegal, IllegalMoveError
from quoridor_core.maze import Maze, steps_closed_by
from quoridor_core.notation import WALLS, Square, Wall


def clash(a: Wall, b: Wall) -> bool:
    """Whether two walls overlap or cross."""
    columns, rows = abs(a.column - b.column), abs(a.row - b.row)
    if a.orientation != b.orientation:
        return columns == rows == 0
    along, across = (columns, rows) if a.horizontal else (rows, columns)
    return across == 0 and along <= 1


_STEPS_CLOSED = [(wall, *steps_closed_by(wall)) for wall in WALLS]


def walls_that_fit(maze: Maze, walls: frozenset[Wall]) -> list[tuple[Wall, int, int]]:
    """Each with the steps that it would close. Paths are not checked."""
    taken = {(wall.column, wall.row) for wall in walls}
    return [
        (wall, up, right)
        for wall, up, right in _STEPS_CLOSED
        if maze.up & up == up
        and maze.right & right == right
        and (wall.column, wall.row) not in taken
    ]


def check_wall_fits(wall: Wall, walls: frozenset[Wall]) -> None:
    for other in sorted(other for other in walls if clash(wall, other)):
        if other == wall:
            raise IllegalMoveError(Illegal.OVERLAPS, f"There is already a wall at {wall}.")
        if other.orientation == wall.orientation:
            raise IllegalMoveError(Illegal.OVERLAPS, f"The wall at {wall} overlaps {other}.")
        raise IllegalMoveError(Illegal.CROSSES, f"The wall at {wall} crosses {other}.")


def pawn_targets(maze: Maze, pawn: Square, rival: Square) -> list[Square]:
    targets = maze.neighbours(pawn)
    if rival in targets:
        targets.remove(rival)
        around = [square for square in maze.neighbours(rival) if square != pawn]
        behind = [s for s in around if s.column == pawn.column or s.row == pawn.row]
        targets += behind or around
    return targets


def check_step(maze: Maze, pawn: Square, rival: Square, target: Square) -> None:
    if target in pawn_targets(maze, pawn, rival):
        return
    if target == pawn:
        raise IllegalMoveError(Illegal.NOT_MOVED, f"The pawn is already on {target}.")
    if target == rival:
        raise IllegalMoveError(Illegal.OCCUPIED, f"The other pawn is on {target}.")
    step = f"from {pawn} to {target}"
    if _apart(pawn, target) == 1:
        raise IllegalMoveError(Illegal.THROUGH_WALL, f"A wall blocks the step {step}.")
    diagonal = _apart(pawn, target) == 2 and pawn.column != target.column and pawn.row != target.row
    if _apart(pawn, rival) == _apart(rival, target) == 1:
        if rival not in maze.neighbours(pawn) or target not in maze.neighbours(rival):
            raise IllegalMoveError(Illegal.THROUGH_WALL, f"A wall blocks the jump {step}.")
        raise IllegalMoveError(
            Illegal.BAD_JUMP,
            f"The jump {step} is diagonal, which is allowed only when a wall or the edge is "
            "behind the other pawn.",
        )
    if diagonal:
        raise IllegalMoveError(
            Illegal.BAD_JUMP,
            f"The step {step} is diagonal, which is allowed only to get round the other pawn.",
        )
    raise IllegalMoveError(
        Illegal.TOO_FAR, f"It is too far {step}: a pawn steps one square, or over the other pawn."
    )


def _apart(a: Square, b: Square) -> int:
    return abs(a.column - b.column) + abs(a.row - b.row)
