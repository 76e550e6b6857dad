"""Where a piece really stands. The camera measures it, and the gripper aims by it."""

from dataclasses import dataclass

from quoridor_core.geometry import Point
from quoridor_core.notation import Place


@dataclass(frozen=True)
class Placement:
    place: Place
    colour: str
    at: Point  # The middle of its foot.
    sigma_mm: float  # The standard error along each axis.
    lean_mm: float = 0.0  # How far a wall's peak stands to the side, towards higher x or y.
