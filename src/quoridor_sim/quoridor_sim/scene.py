"""What a camera above the simulated table could see, in the board's frame."""

from __future__ import annotations

from dataclasses import dataclass
from enum import StrEnum

from quoridor_core import geometry


class Kind(StrEnum):
    PAWN = "pawn"
    WALL = "wall"


@dataclass(frozen=True)
class Piece:
    kind: Kind
    colour: str  # "red", "blue" or "other"
    x_mm: float  # The centre of its foot; of its outline, if toppled.
    y_mm: float
    angle_deg: float = 0.0  # Of a wall's length, or of a toppled pawn's axis: 0 along x.
    lean_deg: float = 0.0  # A wall's tilt about its length; positive is to its left.
    length_mm: float = geometry.WALL_LENGTH_MM
    raised_mm: float = 0.0  # While the gripper carries it.
    toppled: bool = False  # Lying on its side, on top of the tiles.


@dataclass(frozen=True)
class Hand:
    """A hand with its arm, which runs out of the picture."""

    x_mm: float  # The fingertips.
    y_mm: float
    arm_deg: float = 90.0  # From the fingertips to the shoulder: 90 is the person's side.
    height_mm: float = 50.0
    skin: int = 0  # Picks the skin tone and the sleeve.


@dataclass(frozen=True)
class GantryPose:
    """The defaults are the rest pose: both end switches closed, lift up."""

    x_mm: float = -43.2
    y_mm: float = -20.8
    height_mm: float = 60.0  # Of the fingertips above the tiles.
    angle_deg: float = 0.0  # Of a wall in the gripper.
    held: Piece | None = None


@dataclass(frozen=True)
class Scene:
    pieces: tuple[Piece, ...] = ()
    hand: Hand | None = None
    gantry: GantryPose | None = None
    swing_mm: tuple[float, float] = (0.0, 0.0)  # How far the gantry's cables have swung out.
