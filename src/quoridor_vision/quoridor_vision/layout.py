"""The board's geometry as arrays, and the names of places on it."""

import numpy as np

from quoridor_core import RACK_SLOTS, WALLS, Place, Square, geometry
from quoridor_core.geometry import PITCH_MM, TILE_MM
from quoridor_vision.arrays import Flags, Floats

MARKER_CENTRES_MM = np.array([geometry.MARKER_CENTRES[marker] for marker in range(4)], float)
MM_TO_SQUARE = np.array([[1, 0, -TILE_MM / 2], [0, 1, -TILE_MM / 2], [0, 0, PITCH_MM]]) / PITCH_MM

# Everywhere that a wall can stand: the board's places, then the racks' slots.
PLACES: tuple[Place, ...] = (*WALLS, *RACK_SLOTS)
BOARD_PLACES = len(WALLS)
PLACE_CENTRES_MM = np.array([geometry.centre(place) for place in PLACES])
PLACE_ALONG = np.array(
    [(0.0, 1.0) if geometry.angle_deg(place) else (1.0, 0.0) for place in PLACES]
)


def _clashing() -> Flags:
    """Which places overlap or cross."""
    offsets = np.abs(PLACE_CENTRES_MM[:, None] - PLACE_CENTRES_MM)
    along = (offsets * PLACE_ALONG).sum(axis=2)
    in_line = (PLACE_ALONG @ PLACE_ALONG.T > 0) & (offsets.sum(axis=2) == along)
    clashing: Flags = (offsets.sum(axis=2) == 0) | (in_line & (along <= PITCH_MM))
    return clashing


CLASHING = _clashing()


def nearest_square(point_mm: Floats) -> Square:
    column, row = (min(8, max(0, round((mm - TILE_MM / 2) / PITCH_MM))) for mm in point_mm.tolist())
    return Square(column, row)
