"""Finds broad even patches of colour: a wall lying flat, or a sleeve."""

import cv2
import numpy as np

from quoridor_vision.arrays import Floats, Image
from quoridor_vision.pieces.colours import BLUE, OTHER, PIECE, RED, having
from quoridor_vision.pieces.cover import blobs
from quoridor_vision.pieces.light import WHITE, Lit
from quoridor_vision.pose.top_view import CELLS, to_mm

_RIM_PX = 6
_AREA = tuple(slice(part.start - _RIM_PX, part.stop + _RIM_PX - 4) for part in CELLS)
_AREA_CORNER = np.array([_AREA[1].start, _AREA[0].start])
_DISC = cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (17, 17))  # 25 mm across
_DISC_CORE = cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (13, 13))
_IN_DISC = [np.ones(shape, np.uint8) for shape in ((15, 7), (7, 15), (11, 11))]
_EVEN_STEP = 0.05 * WHITE  # less than between two faces of standing pieces
_FLAT_WALL_CORE_MM2 = 450  # the most that is left of a wall once the disc has been run round it


def find_flat_walls(lit: Lit, kinds: Image) -> list[tuple[Floats, bool]]:
    """The middles, in mm, of even patches of colour too broad to be a wall's top or a pawn,
    and whether each is larger than a wall.

    Standing pieces can merge into as broad a patch, but their faces differ in shade.
    """
    pieces = having(kinds[_AREA], PIECE)
    # Rectangles that fit in the disc are far quicker to try, and seldom fit.
    middles = pieces
    for box in _IN_DISC:
        middles = middles & cv2.erode(pieces, box)
        if not cv2.countNonZero(middles):
            return []
    smooth = cv2.blur(lit.balanced[_AREA], (3, 3))
    steps = cv2.split(cv2.morphologyEx(smooth, cv2.MORPH_GRADIENT, None))
    even = cv2.compare(cv2.max(cv2.max(steps[0], steps[1]), steps[2]), _EVEN_STEP, cv2.CMP_LT)
    even = cv2.erode(cv2.medianBlur(even, 3), _DISC_CORE, borderValue=0)
    return [
        (to_mm(_AREA_CORNER + outline.mean(axis=0)), area_mm2 > _FLAT_WALL_CORE_MM2)
        for colour in (RED, BLUE, OTHER)
        for outline, area_mm2 in blobs(
            even & cv2.erode(having(kinds[_AREA], colour), _DISC, borderValue=0)
        )
    ]
