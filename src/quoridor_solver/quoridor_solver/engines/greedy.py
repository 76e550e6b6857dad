"""The original robot's strategy: race while ahead, and otherwise place the best single wall."""

from collections.abc import Iterable
from itertools import pairwise

from quoridor_core import (
    Illegal,
    IllegalMoveError,
    Move,
    Orientation,
    Position,
    Square,
    Wall,
)
from quoridor_core.maze import Maze
from quoridor_core.notation import SIZE


def greedy_move(position: Position) -> Move:
    """Always legal, and always the same for one position."""
    require_unfinished(position)
    if deficit(position) > 0 and (wall := best_wall(position, cutting_walls(position))):
        return wall
    return step_to_goal(position)


def require_unfinished(position: Position) -> None:
    if position.winner:
        raise IllegalMoveError(Illegal.GAME_OVER, f"The game is over: {position.winner} has won.")


def deficit(position: Position) -> int:
    """How much longer the mover's shortest path is than the other pawn's."""
    return position.distance(position.to_move) - position.distance(position.to_move.other)


def step_to_goal(position: Position) -> Square:
    """The step or jump that leaves the shortest path."""
    mover, maze = position.to_move, Maze.of(position.walls)
    planned = position.shortest_path(mover)[0]
    return min(
        position.pawn_moves(),
        key=lambda to: (len(maze.shortest_path(to, mover.goal_row) or ()), to != planned),
    )


def cutting_walls(position: Position) -> list[Wall]:
    """The legal walls across the other pawn's shortest path, nearest to that pawn first."""
    rival = position.to_move.other
    across: dict[Wall, None] = {}
    for here, there in pairwise([position.pawn(rival), *position.shortest_path(rival)]):
        column, row = min(here.column, there.column), min(here.row, there.row)
        if here.column == there.column:
            places = [(c, row, Orientation.HORIZONTAL) for c in (column - 1, column)]
        else:
            places = [(column, r, Orientation.VERTICAL) for r in (row - 1, row)]
        across |= {Wall(c, r, o): None for c, r, o in places if {c, r} <= set(range(SIZE - 1))}
    legal = set(position.wall_moves())
    return [wall for wall in across if wall in legal]


def best_wall(position: Position, walls: Iterable[Wall]) -> Wall | None:
    """The first wall with the largest lead or smallest deficit, if it beats placing none."""
    best, least = None, deficit(position)
    for wall in walls:
        if (after := -deficit(position.play(wall))) < least:
            best, least = wall, after
    return best
