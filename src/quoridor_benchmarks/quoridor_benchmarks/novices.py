"""Models of people who have just learned the rules, and matches of a level against them."""

from collections.abc import Callable, Iterator
from itertools import islice
from random import Random

from quoridor_core import Colour, Game, Move, Position
from quoridor_solver.arena import openings
from quoridor_solver.engine import Engine, Limits
from quoridor_solver.greedy import cutting_walls, step_to_goal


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


NOVICES: dict[str, Callable[[Position, Random], Move]] = {"child": _child, "blocker": _blocker}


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
