"""Quoridor engines. Importing this package does not load the compiled search."""

from quoridor_solver.greedy import greedy_move

__all__ = ["greedy_move"]
