"""Choosing a move at a level."""

import math
import secrets
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from random import Random

from quoridor_core import Game, Move, Position, QuoridorError
from quoridor_solver import _native
from quoridor_solver._native import Stop
from quoridor_solver.engines.adaptive import Adaptive
from quoridor_solver.engines.casual import casual_move
from quoridor_solver.engines.codes import is_searched_in_a_mirror, to_codes, to_moves, to_native
from quoridor_solver.engines.greedy import greedy_move, require_unfinished
from quoridor_solver.engines.levels import level_named

WEIGHTS = Path(__file__).parents[1] / "network.qnet"
MAX_MEMORY_MB = 4096
MAX_THREADS = 64
MAX_SEED = 2**32 - 1
DEFAULT_TIME_S = 1.0
_MB = 1 << 20
_OPENING_WALLS = 3


@dataclass(frozen=True)
class Limits:
    time_s: float | None = None
    depth: int | None = None
    nodes: int | None = None


@dataclass(frozen=True)
class Thought:
    """A finished search, or one so far. The score is for the side to move."""

    line: tuple[Move, ...]
    score: int
    depth: int
    nodes: int
    elapsed_s: float
    exact: bool

    @property
    def move(self) -> Move:
        return self.line[0]

    @property
    def win_chance(self) -> float:
        return 1 / (1 + math.exp(-self.score / _native.LOGIT))

    @property
    def plies_to_goal(self) -> int | None:
        """Known where the endgame solver has proven a win or a loss."""
        plies = _native.WIN - abs(self.score)
        return plies if plies < 1000 else None


def load_network(path: Path = WEIGHTS, kernel: str = "") -> _native.Network:
    try:
        return _native.Network(str(path), kernel)
    except (RuntimeError, TypeError, ValueError) as error:
        raise QuoridorError(f"Cannot load the network: {error}.") from None


class Engine:
    """Runs one search at a time. Only `max` uses `threads`, or remembers earlier searches."""

    def __init__(self, level: str = "max", *, memory_mb: int = 16, threads: int = 1) -> None:
        level_named(level)
        self.level, self.threads = level, threads
        self.network = load_network()
        self.hand_evaluation = False  # Use it even at the levels that would use the network.
        self._scratch_table = _native.Table(_MB // 4)
        self._adaptive = Adaptive(self.network)
        self.resize(memory_mb)

    def resize(self, memory_mb: int) -> None:
        try:
            self._table = _native.Table(memory_mb * _MB)
        except MemoryError:
            raise QuoridorError(f"There is not {memory_mb} MB of memory free.") from None

    def new_game(self) -> None:
        self._table.clear()

    def analyse(
        self, subject: Game | Position, nodes: int | None = None, time_s: float | None = None
    ) -> Thought:
        """The move at this engine's level. With neither limit, it has a second."""
        if not isinstance(subject, Game | Position):
            raise QuoridorError(f"Give a Game or a Position, not a {type(subject).__name__}.")
        game = subject if isinstance(subject, Game) else Game(subject)
        game.start.validate()
        for name, limit, most in (("nodes", nodes, 10**15), ("time_s", time_s, 10**6)):
            if limit is not None and not (isinstance(limit, int | float) and 0 < limit <= most):
                raise QuoridorError(f"{name} must be above 0 and at most {most:g}, not {limit!r}.")
        time_s = DEFAULT_TIME_S if nodes is None and time_s is None else time_s
        self.new_game()  # So that a count of nodes gives the same answer each time.
        return self.think(game, self.level, Limits(time_s, nodes=nodes and math.ceil(nodes)))

    def think(
        self,
        game: Game,
        level_name: str,
        limits: Limits,
        seed: int | None = None,
        stop: Stop | None = None,
        progress: Callable[[Thought], None] = lambda _: None,
        only: Sequence[Move] = (),
    ) -> Thought:
        """A seed varies the opening (0: anew each time); with None the best move is played.

        `only` are legal moves to choose from.
        """
        started = time.monotonic()
        level, position = level_named(level_name), game.position
        require_unfinished(position)
        if seed == 0:
            seed = secrets.randbelow(MAX_SEED) + 1
        chosen = greedy_move(position) if level.greedy else None
        if level.habits:
            chosen = casual_move(position, level.habits, Random(f"{seed} {position}"))
        if level.adapts:
            chosen = self._adaptive.move(game, Random(f"{seed} {position}"))
        chosen = None if only and chosen not in only else chosen
        mirrored = not level.nodes and is_searched_in_a_mirror(game)

        def thought_from(report: _native.Report) -> Thought:
            line, elapsed_s = to_moves(report.line, mirrored), time.monotonic() - started
            thought = Thought(
                line, report.score, report.depth, report.nodes, elapsed_s, report.exact
            )
            return replace(thought, line=(chosen,), exact=False) if chosen else thought

        if level.nodes:
            self._scratch_table.clear()
        varied = seed is not None and len(position.walls) <= _OPENING_WALLS
        since_last_wall = [p for p in game.positions[:-1] if len(p.walls) == len(position.walls)]
        report = _native.think(
            position=to_native(position, mirrored),
            earlier=[to_native(earlier, mirrored).key for earlier in since_last_wall],
            table=self._scratch_table if level.nodes else self._table,
            network=self.network if level.network and not self.hand_evaluation else None,
            seconds=None if limits.time_s is None else started + limits.time_s - time.monotonic(),
            depth=limits.depth,
            nodes=min(filter(None, (limits.nodes, level.nodes)), default=None),
            noise=level.opening_noise if varied else 0,
            seed=seed or 0,
            threads=1 if level.nodes else self.threads,
            solved_walls=level.solved_walls,
            stop=stop or Stop(),
            progress=lambda report: progress(thought_from(report)),
            only=to_codes(only, mirrored),
        )
        return thought_from(report)
