"""The levels below greedy. They err as people do, and their pawn always heads for its goal."""

from dataclasses import dataclass
from random import Random

from quoridor_core import Move, Position, Square, Wall
from quoridor_solver.engines.greedy import best_wall, cutting_walls, deficit, step_to_goal


@dataclass(frozen=True)
class Habits:
    alertness: float  # The chance of noticing that the race is being lost.
    walls_considered: int  # Only this many of the walls in the rival's way come to mind.
    impulsiveness: float  # The chance of dropping a wall near the rival without counting steps.


def casual_move(position: Position, habits: Habits, random: Random) -> Move:
    nearly_home = position.distance(position.to_move) <= 2
    if not nearly_home and random.random() < habits.impulsiveness:
        rival = position.pawn(position.to_move.other)
        if near := [wall for wall in position.wall_moves() if _is_near(wall, rival)]:
            return _shuffled(near, random)[0]
    if deficit(position) > 0 and random.random() < habits.alertness:
        noticed = _shuffled(cutting_walls(position), random)[: habits.walls_considered]
        if wall := best_wall(position, noticed):
            return wall
    return step_to_goal(position)


def _is_near(wall: Wall, pawn: Square) -> bool:
    return -2 <= wall.column - pawn.column <= 1 and -2 <= wall.row - pawn.row <= 1


def _shuffled(walls: list[Wall], random: Random) -> list[Wall]:
    # Only `random()` is promised to give the same numbers in every version of Python.
    return sorted(walls, key=lambda _: random.random())
