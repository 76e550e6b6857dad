"""Puzzles from the engine's own games: proven wins that the obvious step throws away."""

from collections.abc import Iterator
from dataclasses import dataclass
from random import Random

from quoridor_core import Game, Move, Position, Square, symmetry
from quoridor_solver import _native
from quoridor_solver.arena.matches import openings
from quoridor_solver.engines.codes import to_moves, to_native
from quoridor_solver.engines.engine import MAX_SEED, Engine, Limits
from quoridor_solver.engines.greedy import step_to_goal

FORMAT = 1
GRADES = ("beginner", "easy", "greedy", "medium", "hard", "max")  # From the weakest.
_PLAYERS = ("greedy", "medium", "hard")  # They are bounded by work, so a seed fixes their games.
_MOST_SOLUTIONS = 2
_MOST_PLIES = 30  # From when the endgame solver takes over.
_TRIES = 3  # A level has found a puzzle if it does so with each of this many seeds.


@dataclass(frozen=True)
class Puzzle:
    game: Game  # From the start. The side to move wins.
    solutions: tuple[Move, ...]  # Every move that wins.
    grade: str

    def to_json(self) -> dict[str, object]:
        return {
            "format": FORMAT,
            "moves": [str(move) for move in self.game.moves],
            "solutions": [str(move) for move in self.solutions],
            "position": str(self.game.position),
            "grade": self.grade,
        }


def puzzles(seed: int) -> Iterator[Puzzle]:
    """Without end. A game gives one at most, and none is another in a mirror or other colours."""
    engine, random = Engine(), Random(seed)
    seen: set[Position] = set()
    for opening in openings(seed):
        game = Game(moves=opening)
        _play_to_the_endgame(engine, game, random)
        if (solutions := _play_to_the_brink(game, random)) and game.position not in seen:
            alike = game.position, symmetry.swapped(game.position)
            seen.update(alike, map(symmetry.mirrored, alike))
            yield Puzzle(game, solutions, _grade(engine, game.position, solutions))


def _play_to_the_endgame(engine: Engine, game: Game, random: Random) -> None:
    levels, seed = random.choices(_PLAYERS, k=2), random.randint(1, MAX_SEED)
    while _walls_left(game.position) > _native.MAX_SOLVED_WALLS and not game.outcome():
        game.push(engine.think(game, levels[len(game.moves) % 2], Limits(), seed).move)


def _play_to_the_brink(game: Game, random: Random) -> tuple[Move, ...]:
    """Few wins hang on one move by themselves. So the side that is winning gives away what it can
    spare, while the other runs. Returns the solutions, if that comes to a puzzle."""
    winner = None
    for _ in range(_MOST_PLIES):
        position = game.position
        if game.outcome():
            break
        winning = _winning_moves(position) if winner in (None, position.to_move) else []
        if not winning:
            game.push(step_to_goal(position))
            continue
        winner, obvious = position.to_move, _obvious_steps(position)
        if len(winning) <= _MOST_SOLUTIONS and obvious.isdisjoint(winning):
            return tuple(sorted(winning, key=str))
        steps = [move for move in winning if isinstance(move, Square)]
        game.push(
            random.choice([step for step in steps if step not in obvious] or steps or winning)
        )
    return ()


def _winning_moves(position: Position) -> list[Move]:
    scores = _native.solve(to_native(position))
    return list(to_moves([code for code, score in scores.items() if score > 0]))


def _walls_left(position: Position) -> int:
    return position.red_walls_left + position.blue_walls_left


def _obvious_steps(position: Position) -> set[Move]:
    """Those that leave the shortest path."""
    left = {step: position.play(step).distance(position.to_move) for step in position.pawn_moves()}
    return {step for step, steps in left.items() if steps == min(left.values())}


def _grade(engine: Engine, position: Position, solutions: tuple[Move, ...]) -> str:
    def finds_it(level: str) -> bool:
        seeds = range(1, _TRIES + 1)
        return all(
            engine.think(Game(position), level, Limits(), s).move in solutions for s in seeds
        )

    return next(filter(finds_it, GRADES[:-1]), GRADES[-1])  # The last one plays these exactly.
