"""The level that keeps a game close.

Of the moves that a person might think of, it plays the one that keeps the race most nearly level.
While the other side has walls, it also keeps some advantage in hand: the more, the better they have
played so far. Nothing decides the result beforehand.
"""

from dataclasses import astuple, dataclass
from functools import lru_cache
from itertools import pairwise
from random import Random

from quoridor_core import Colour, Game, Move, Position, Square, Wall
from quoridor_solver import _native
from quoridor_solver.engines.codes import to_codes, to_moves, to_native

_JUDGING_NODES, _CANDIDATE_NODES = 1000, 150
_WALLS_IN_MIND = 10
_DECIDED = 1500  # Scores beyond this count as this.
# Judging: of the latest moves, each throws away some score. Two more stand for any stranger's.
_JUDGED_MOVES, _WORST_LOSS, _USUAL_LOSS, _USUAL_MOVES = 12, 400, 80, 2
_EXPERT_LOSS, _NOVICE_LOSS = 70, 170
_WASTEFUL_LOSS, _USUAL_WASTE = 50, 0.05
_USUAL_ALERTNESS = 0.4
# Someone who only runs throws little score away at first, and would pass for a good player.
_USUAL_READINESS, _READY_ENOUGH = 0.5, 0.25
# Against a novice, and what skill, waste, alertness and reluctance add. They were tuned against the
# levels beginner, easy, greedy and medium, and the benchmark's runner and dawdler.
_LEAD_STEPS = -0.7, 3.6, -3.0, 0.8, -3.0
_SCORE_KEPT = -600, 5000, -3000, 400, -3500
_NEAR_BEST, _SCORE_A_STEP, _WHIM_STEPS = 30, 40, 0.5
_SCORE_A_WALL = 30  # For each that it has spent more: the network underrates the last few.


@dataclass(frozen=True)
class _Judgement:
    skill: float  # From 0 to 1.
    waste: float  # The share of their moves that gained nothing and were bad, beyond the usual.
    alertness: float  # How often they answered a lost race with a useful wall, beyond the usual.
    reluctance: float  # From 0 to 1: how seldom they built when a wall was the best move.

    def scaled(self, terms: tuple[float, ...]) -> float:
        return sum(term * trait for term, trait in zip(terms, (1, *astuple(self)), strict=True))


class Adaptive:
    def __init__(self, network: _native.Network) -> None:
        self._network, self._table = network, _native.Table(1 << 16)
        self._best = lru_cache(maxsize=4 * _JUDGED_MOVES)(self._search)

    def move(self, game: Game, random: Random) -> Move:
        position, mover, steps = game.position, game.position.to_move, _steps_in_mind(game)
        if position.play(steps[0]).winner:
            return steps[0]
        (best, best_score), judgement = self._best(position), self._judge(game)
        walls = _walls_in_mind(position, random) + ([best] if isinstance(best, Wall) else [])
        least_score = min(best_score - _NEAR_BEST, judgement.scaled(_SCORE_KEPT))
        threat = min(1.0, position.walls_left(mover.other) / 2)

        walls_behind = max(0, position.walls_left(mover.other) - position.walls_left(mover))

        def misfit(move: Move) -> float:
            off_level = abs(_lead(position.play(move), mover) - judgement.scaled(_LEAD_STEPS))
            is_safe = move == best or not threat
            risk = 0 if is_safe else threat * max(0, least_score - self._search(position, move)[1])
            risk += _SCORE_A_WALL * walls_behind if isinstance(move, Wall) and move != best else 0
            return off_level + risk / _SCORE_A_STEP + _WHIM_STEPS * random.random()

        moves: list[Move] = [*steps, *walls]
        return min(moves, key=misfit)

    def _judge(self, game: Game) -> _Judgement:
        rival, lost, wasted = game.position.to_move.other, _USUAL_MOVES * _USUAL_LOSS, 0
        theirs = [*pairwise(game.positions)][::-2][:_JUDGED_MOVES]
        for before, after in theirs:
            loss = self._best(before)[1] + self._best(after)[1]
            lost += max(-_WORST_LOSS, min(_WORST_LOSS, loss))
            wasted += loss > _WASTEFUL_LOSS and _lead(after, rival) <= _lead(before, rival)
        moves = len(theirs) + _USUAL_MOVES
        skill = (_NOVICE_LOSS - lost / moves) / (_NOVICE_LOSS - _EXPERT_LOSS)
        answers = [
            _lead(after, rival) > _lead(before, rival) and after.walls != before.walls
            for before, after in theirs
            if _lead(before, rival) < 0 and before.walls_left(rival)
        ]
        built = [a.walls != b.walls for a, b in theirs if isinstance(self._best(a)[0], Wall)]
        readiness = (sum(built) + _USUAL_READINESS) / (len(built) + 1)
        return _Judgement(
            max(0.0, min(1.0, skill)),
            max(0.0, wasted / moves - _USUAL_WASTE),
            (sum(answers) + _USUAL_ALERTNESS) / (len(answers) + 1) - _USUAL_ALERTNESS,
            max(0.0, 1 - readiness / _READY_ENOUGH),
        )

    def _search(self, position: Position, only: Move | None = None) -> tuple[Move, int]:
        self._table.clear()
        report = _native.think(
            position=to_native(position),
            earlier=[],
            table=self._table,
            network=self._network,
            seconds=None,
            depth=None,
            nodes=_CANDIDATE_NODES if only else _JUDGING_NODES,
            noise=0,
            seed=0,
            threads=1,
            solved_walls=-1,
            stop=_native.Stop(),
            progress=lambda _: None,
            only=to_codes([only] if only else []),
        )
        return to_moves(report.line)[0], max(-_DECIDED, min(_DECIDED, report.score))


def _lead(position: Position, colour: Colour) -> int:
    return position.distance(colour.other) - position.distance(colour)


def _steps_in_mind(game: Game) -> list[Square]:
    """The nearest to the goal first. A step that gains nothing must follow one that did, and lead
    to a square that is new, so the pawn never paces."""
    position, mover = game.position, game.position.to_move
    left = {step: position.play(step).distance(mover) for step in position.pawn_moves()}
    distance, visited = position.distance(mover), {p.pawn(mover) for p in game.positions}
    own = [*pairwise(game.positions)][-2::-2]
    last_step = next(((a, b) for a, b in own if a.pawn(mover) != b.pawn(mover)), None)
    may_stray = not last_step or last_step[1].distance(mover) < last_step[0].distance(mover)
    return [
        step
        for step in sorted(left, key=lambda step: (left[step], step))
        if left[step] <= max(min(left.values()), distance - 1)
        or (may_stray and left[step] <= distance and step not in visited)
    ]


def _walls_in_mind(position: Position, random: Random) -> list[Wall]:
    """A few of those near the other pawn, which is where people look."""
    rival = position.pawn(position.to_move.other)
    legal = [move for move in to_moves(to_native(position).legal_moves()) if isinstance(move, Wall)]

    def remoteness(wall: Wall) -> float:
        apart = abs(wall.column + 0.5 - rival.column) + abs(wall.row + 0.5 - rival.row)
        return apart + 3 * random.random()

    return sorted(legal, key=remoteness)[:_WALLS_IN_MIND]
