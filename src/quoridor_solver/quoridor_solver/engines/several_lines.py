"""The best few moves, each with its own score and line."""

import time
from collections.abc import Callable, Sequence
from dataclasses import replace

from quoridor_core import Game, Move
from quoridor_solver.engines.engine import Engine, Limits, Stop, Thought

_DEEPEST = 60


def best_lines(
    engine: Engine,
    game: Game,
    limits: Limits,
    count: int,
    only: Sequence[Move],
    stop: Stop,
    progress: Callable[[list[Thought]], None],
) -> list[Thought]:
    """At each depth, the best move is searched for again without those already found. The table
    makes the earlier depths cheap. A later depth that a limit cuts short is dropped."""
    started_s, nodes, lines = time.monotonic(), 0, list[Thought]()
    for depth in range(1, min(limits.depth or _DEEPEST, _DEEPEST) + 1):
        moves, found = list(only or game.position.legal_moves()), list[Thought]()
        while moves and len(found) < count:
            left = Limits(
                None if limits.time_s is None else started_s + limits.time_s - time.monotonic(),
                depth,
                limits.nodes and max(1, limits.nodes - nodes),
            )
            found.append(thought := engine.think(game, "max", left, None, stop, only=moves))
            moves.remove(thought.move)
            nodes, elapsed_s = nodes + thought.nodes, time.monotonic() - started_s
            is_late = limits.time_s is not None and elapsed_s >= limits.time_s
            if is_cut := stop.is_set() or is_late or nodes >= (limits.nodes or nodes + 1):
                break
        if not (is_cut and lines):
            found.sort(key=lambda thought: -thought.score)
            lines = [replace(thought, nodes=nodes, elapsed_s=elapsed_s) for thought in found]
            progress(lines)
        if is_cut or all(thought.exact for thought in lines):
            break
    return lines
