"""The search's speed, and a node count that changes whenever its behaviour does."""

import time
from dataclasses import dataclass

from quoridor_core import Game, Position
from quoridor_solver import _native
from quoridor_solver.engines.codes import to_native
from quoridor_solver.engines.engine import Engine, Limits, load_network

DEPTH = 16
GAMES = (
    "",
    "e2 e8 e3 e7 e4 e6 d3h d6h",
    "e2 e8 e3 e7 e4 e6 d3v c3v e5 e6h d4h c6h",
    "e2 e8 f4v e2h d2 e7 d3 e6 d4 c5h e4 e4h c3h d4v",
    "e2 e8 e3 e7 f4h e6 e4 d6h e3h f6h d4 b6h c3h a8h d5 h6h a4h",
    "e2 e8 e3 e7 f3 g4v f4 e6 f5 e5 f6 e4 f7 e7h g7 g7h d3h g6v f3h c7h h6h c6v d4v e5",
)


@dataclass(frozen=True)
class Count:
    nodes: int
    seconds: float


def bench_search(kernel: str = "") -> Count:
    """On one thread, to a fixed depth. The node count is the signature."""
    engine = Engine()
    engine.network = load_network(kernel=kernel)
    thoughts = []
    for moves in GAMES:
        engine.new_game()
        thoughts.append(engine.think(Game(moves=moves.split()), "max", Limits(depth=DEPTH)))
    return Count(sum(t.nodes for t in thoughts), sum(t.elapsed_s for t in thoughts))


def bench_perft(depth: int) -> Count:
    started = time.perf_counter()
    nodes = _native.perft(to_native(Position()), depth, _native.Stop())
    return Count(nodes, time.perf_counter() - started)


def kernels() -> list[str]:
    """The versions of the network's arithmetic that run here, the one in use first."""
    return _native.kernels()
