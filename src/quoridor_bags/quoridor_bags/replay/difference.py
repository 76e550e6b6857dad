"""Where a replay and its recording part."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Difference:
    kind: str  # "board" or "move".
    time_s: float
    message: str
