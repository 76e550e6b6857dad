"""The parts of the table that are watched, as masks over the top view at half size."""

import numpy as np

from quoridor_core.geometry import BOARD_MM
from quoridor_vision.arrays import Image
from quoridor_vision.layout import MARKER_CENTRES_MM
from quoridor_vision.pieces.cover import above
from quoridor_vision.pose.top_view import halved, zone


def half_zone(left: float, bottom: float, right: float, top: float) -> Image:
    """A rectangle given in mm."""
    return above(halved(zone(left, bottom, right, top)), 127)


def around_the_board(beside_mm: float, beyond_mm: float) -> Image:
    """The board, with a margin towards the racks and another beyond ranks 1 and 9."""
    return half_zone(-beside_mm, -beyond_mm, BOARD_MM + beside_mm, BOARD_MM + beyond_mm)


EVERYWHERE = half_zone(-99, -99, 400, 400)
NOWHERE = ~EVERYWHERE
BOARD = around_the_board(3, 3)
RACKS = half_zone(-99, -99, -3, 400), half_zone(BOARD_MM + 3, -99, 400, 400)
# No hand may be here: the board, both racks, and a little over 3 cm beyond the first and last rank.
WORKSPACE = around_the_board(66, 33)
MARGIN = around_the_board(75, 40) & ~around_the_board(9, 9)
# They are stuck on by hand, in several sizes.
MARKERS: Image = np.max(
    [half_zone(x - 16, y - 16, x + 16, y + 16) for x, y in MARKER_CENTRES_MM], 0
)
# What the gantry may hide when it is at rest, before set-up has learned its looks.
RESTING_CORNER: Image = half_zone(-90, -60, -46, 30) | half_zone(-90, -60, -8, -4)
RESTING_CORNER |= half_zone(-90, -60, 25, -30)  # its cables
# What moves here may be on its way in. Further out, a table's sharp edge jitters with the shake.
STILL_ZONE = around_the_board(75, 38) & ~RESTING_CORNER
