"""Models of people who have just learned the rules, and matches of a level against them."""

from collections.abc import Callable, Iterator
from itertools import islice
from random import Random

from quoridor_core import Colour, Game, Move, Position
from quoridor_solver.arena.matches import openings
from quoridor_solver.engines.casual import Habits, casual_move
from quoridor_solver.engines.engine import Engine, Limits
from quoridor_solver.engines.greedy import cutting_walls, step_to_goal


def _runner(position: Position, _: Random) -> Move:
    return step_to_goal(position)


def _dawdler(position: Position, random: Random) -> Move:
    """Takes one step in four in any direction, and hardly ever builds."""
    if random.random() < 0.25:
        return random.choice(position.pawn_moves())
    return casual_move(position, Habits(0.05, walls_considered=1, impulsiveness=0.05), random)


def _child(position: Position, random: Random) -> Move:
    """Enjoys building, wherever it may be, and sometimes takes a wrong turning."""
    if random.random() < 0.15 and (walls := position.wall_moves()):
        return random.choice(walls)
    return random.choice(position.pawn_moves()) if random.random() < 0.1 else step_to_goal(position)


def _blocker(position: Position, random: Random) -> Move:
    """Runs until the other pawn is near its goal, and then builds right in front of it."""
    is_alarmed = position.distance(position.to_move.other) <= random.randint(2, 5)
    if (
        is_alarmed
        and position.distance(position.to_move) > 1
        and (walls := cutting_walls(position))
    ):
        return random.choice(walls[:2])
    return step_to_goal(position)


def _straight(position: Position, random: Random) -> Move:
    """Often walks straight on, even into a dead end, and may build once it looks overtaken."""
    mover = position.to_move
    rows_left = {c: abs(position.pawn(c).row - c.goal_row) for c in Colour}
    is_overtaken = rows_left[mover.other] < rows_left[mover]
    if is_overtaken and random.random() < 0.3 and (walls := cutting_walls(position)):
        return random.choice(walls)
    ahead = [s for s in position.pawn_moves() if abs(s.row - mover.goal_row) < rows_left[mover]]
    return ahead[0] if ahead and random.random() < 0.4 else step_to_goal(position)


# Tune `adaptive` against the first two only: the others show whether that carries over.
NOVICES: dict[str, Callable[[Position, Random], Move]] = {
    "runner": _runner,
    "dawdler": _dawdler,
    "child": _child,
    "blocker": _blocker,
    "straight": _straight,
}


def games(level: str, opponent: str, count: int, seed: int) -> Iterator[tuple[Game, Colour]]:
    """Each with the colour that the level had. The opponent is a novice or another level."""
    engine, random = Engine(memory_mb=1), Random(seed)
    for opening in islice(openings(seed), count // 2):
        for colour in Colour:
            game, game_seed = Game(moves=opening), random.randint(1, 2**31)
            while not game.outcome():
                player = level if game.position.to_move is colour else opponent
                if player in NOVICES:
                    game.push(NOVICES[player](game.position, random))
                else:
                    game.push(engine.think(game, player, Limits(), game_seed).move)
            yield game, colour
