"""Quoridor engines. The compiled search is loaded only once `Engine` is asked for."""

from typing import TYPE_CHECKING

from quoridor_solver.engines.greedy import greedy_move

if TYPE_CHECKING:
    from quoridor_solver.engines.engine import Engine

__all__ = ["Engine", "greedy_move"]


def __getattr__(name: str) -> object:
    if name != "Engine":
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    from quoridor_solver.engines.engine import Engine

    return Engine
