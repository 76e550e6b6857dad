"""What each level is. All but `max` are bounded by work, so they play alike on any computer."""

from dataclasses import dataclass

from quoridor_core import LEVELS, QuoridorError
from quoridor_core.notation import quoted
from quoridor_solver.engines.casual import Habits


class LevelError(QuoridorError):
    """A name that is not a level's."""


@dataclass(frozen=True)
class Level:
    nodes: int | None  # None: as many as the time allows.
    network: bool = True
    solved_walls: int = 0  # Play is exact with up to this many walls left in all.
    opening_noise: int = 0  # The most score that an opening move may give up for variety.
    # These three choose the move themselves, and search only to report a chance of winning.
    greedy: bool = False
    habits: Habits | None = None
    adapts: bool = False


_LEVELS = {
    "beginner": Level(200, habits=Habits(alertness=0.1, walls_considered=1, impulsiveness=0.25)),
    "easy": Level(200, habits=Habits(alertness=0.35, walls_considered=3, impulsiveness=0.04)),
    "greedy": Level(200, greedy=True),
    "medium": Level(500, network=False, opening_noise=90),
    "hard": Level(2000, solved_walls=1, opening_noise=50),
    "max": Level(None, solved_walls=2, opening_noise=12),
    "adaptive": Level(200, adapts=True),
}


def level_named(name: str) -> Level:
    if name not in _LEVELS:
        raise LevelError(f"{quoted(name)} is not a level: choose from {', '.join(LEVELS)}.")
    return _LEVELS[name]
