"""The table in millimetres, seen from above. The origin is a1's outer corner; z = 0 is the
top of the tiles. Heights and piece sizes are estimates."""

from __future__ import annotations

from typing import NamedTuple

from quoridor_core.notation import Colour, Place, Square, Wall, parse_square

TILE_MM = 24.0
GROOVE_MM = 6.0
PITCH_MM = TILE_MM + GROOVE_MM
BOARD_MM = 264.0
TILE_HEIGHT_MM = 5.0

WALL_LENGTH_MM = 52.0
WALL_THICKNESS_MM = 5.0
WALL_PEAK_MM = 28.0
WALL_END_MM = 17.0

PAWN_BASE_MM = 15.0
PAWN_KNOB_MM = 9.0
PAWN_HEIGHT_MM = 32.0

RACK_X_MM = {Colour.RED: -33.0, Colour.BLUE: 297.0}


class Point(NamedTuple):
    x_mm: float
    y_mm: float


# ArUco DICT_4X4_50 by id. They are stuck on by hand, so each may be a few millimetres off.
MARKER_CENTRES = {0: Point(12, 277), 1: Point(252, 277), 2: Point(252, -12), 3: Point(12, -12)}

# The printed board has the same squares, markers and racks, on flat paper. A row of diamonds runs
# between each pair of markers, and by those the reader knows it.
PRINT_CORNERS_MM = Point(-72.0, -36.0), Point(336.0, 300.0)
DIAMOND_ROWS_Y_MM = (-12.0, 277.0)
DIAMOND_PITCH_MM = 15.0
DIAMONDS_X_MM = tuple(34.5 + DIAMOND_PITCH_MM * number for number in range(14))

# Where the gantry shows itself to the camera. All are empty in the starting position, and their
# order wastes no travel.
SWEEP_SQUARES = tuple(map(parse_square, "a1 d1 f1 i1 i4 f4 d4 a4 a6 d6 f6 i6 i9 f9 d9 a9".split()))  # noqa: SIM905


def centre(place: Place) -> Point:
    if isinstance(place, Square | Wall):
        offset = TILE_MM / 2 if isinstance(place, Square) else TILE_MM + GROOVE_MM / 2
        return Point(PITCH_MM * place.column + offset, PITCH_MM * place.row + offset)
    return Point(RACK_X_MM[place.colour], PITCH_MM * place.index - GROOVE_MM / 2)


def angle_deg(place: Place) -> float:
    """How a wall lies there: 0 along x, 90 along y."""
    return 90.0 if isinstance(place, Wall) and not place.horizontal else 0.0
