"""The levels below greedy. They err as people do, and their pawn always heads for its goal."""

from dataclasses import dataclass
from random import Random

from quoridor_core import Move, Position
from quoridor_solver.greedy import best_wall, cutting_walls, deficit, step_to_goal


@dataclass(frozen=True)
class Habits:
    alertness: float  # The chance of noticing that the race is being lost.
    walls_considered: int  # Only this many of the walls in the rival's way come to mind.
    impulsiveness: float  # The chance of placing one of them without counting what it does.


def casual_move(position: Position, habits: Habits, random: Random) -> Move:
    # Only `random()` gives the same numbers in every version of Python.
    walls = sorted(cutting_walls(position), key=lambda _: random.random())
    walls = walls[: habits.walls_considered]
    if walls and position.distance(position.to_move) > 2 and random.random() < habits.impulsiveness:
        return walls[0]
    alarmed = deficit(position) > 0 and random.random() < habits.alertness
    return (best_wall(position, walls) if alarmed else None) or step_to_goal(position)
