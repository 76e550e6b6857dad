"""A match's score with its 95% interval, and the Elo difference that a score implies."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import NormalDist, fmean, variance

_Z = NormalDist().inv_cdf(0.975)


@dataclass(frozen=True)
class Score:
    mean: float
    low: float
    high: float


def score_of(points: Sequence[float]) -> Score:
    """Wilson's interval. The two games of an opening are not independent, so the spread between
    pairs decides how many games the match is worth."""
    mean, games = fmean(points), float(len(points))
    pairs = [fmean(points[at : at + 2]) for at in range(0, len(points) - 1, 2)]
    if len(pairs) >= 10 and (spread := variance(pairs)):
        games = mean * (1 - mean) * len(pairs) / spread
    centre = mean + _Z**2 / (2 * games)
    reach = _Z * math.sqrt(mean * (1 - mean) / games + (_Z / (2 * games)) ** 2)
    scale = 1 + _Z**2 / games
    low = (centre - reach) / scale if mean > 0 else 0.0
    return Score(mean, low, (centre + reach) / scale if mean < 1 else 1.0)


def elo(score: float) -> int | None:
    """None where it is unbounded."""
    return round(400 * math.log10(score / (1 - score))) if 0 < score < 1 else None
