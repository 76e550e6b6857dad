"""The board's geometry as arrays, and the names of places on it."""

import numpy as np

from quoridor_core import RACK_SLOTS, WALLS, Square, geometry
from quoridor_core.geometry import PITCH_MM, TILE_MM
from quoridor_vision.arrays import Floats

MARKER_CENTRES_MM = np.array([geometry.MARKER_CENTRES[marker] for marker in range(4)], float)
MM_TO_SQUARE = np.array([[1, 0, -TILE_MM / 2], [0, 1, -TILE_MM / 2], [0, 0, PITCH_MM]]) / PITCH_MM

# Everywhere that a wall can stand: the board's places, then the racks' slots.
PLACES = (*WALLS, *RACK_SLOTS)
BOARD_PLACES = len(WALLS)
PLACE_CENTRES_MM = np.array([geometry.centre(place) for place in PLACES])
PLACE_ALONG = np.array(
    [(0.0, 1.0) if geometry.angle_deg(place) else (1.0, 0.0) for place in PLACES]
)


def nearest_square(point_mm: Floats) -> Square:
    column, row = (min(8, max(0, round((mm - TILE_MM / 2) / PITCH_MM))) for mm in point_mm.tolist())
    return Square(column, row)
