"""Play a round robin between the Python files in a folder. Each has `choose(position)`.

Entries are not sandboxed: they run as you, so read them first.
"""

from quoridor_solver.arena.tournament_command import add_arguments, run

__all__ = ["add_arguments", "run"]
