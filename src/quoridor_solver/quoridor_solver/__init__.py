"""Quoridor engines. Importing this package does not load the compiled search."""

from quoridor_solver.engines.greedy import greedy_move

__all__ = ["greedy_move"]
