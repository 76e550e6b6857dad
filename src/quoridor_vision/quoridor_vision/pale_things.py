"""Tells a coin or a scrap of paper from the shadows, and the glow, that pieces throw on tiles."""

from collections.abc import Iterator

import cv2
import numpy as np

from quoridor_core import Square
from quoridor_vision.arrays import Image
from quoridor_vision.colours import BARE, having
from quoridor_vision.cover import Cover, above, below, blobs, opened, square
from quoridor_vision.discs import find_discs
from quoridor_vision.layout import nearest_square
from quoridor_vision.light import WHITE, Lit
from quoridor_vision.pictures import shrunk
from quoridor_vision.reading import Doubt, obstructed
from quoridor_vision.top_view import (
    CELLS,
    MM_PER_PX,
    board_zone,
    halved,
    tiles_zone,
    to_mm,
)

_TILES = tiles_zone(0)
# These are for the view at half size.
_BOARD = halved(board_zone(0))
_ALONG_X = np.ones((1, 15), np.uint8)  # longer than a tile with both its grooves
_SHADOW_REACH = square(15)

# How dim a patch must be, in percent of what is expected there.
_IN_THE_OPEN, _BY_A_WALL, _IN_ANY_SHADOW = 90, 86, 62
_SMALLEST_MM2, _LONGEST_MM = 150, 45


def find_pale_things(lit: Lit, kinds: Image, cover: Cover) -> Iterator[Doubt]:
    free = _TILES & lit.seen & ~cover.pieces
    yield from map(obstructed, _patches(lit, kinds, cover, free))
    yield from map(obstructed, find_discs(lit, cover))


def bright_spot(lit: Lit) -> Square | None:
    """A square whose middle is brighter than any tile near it, as under something white."""
    middles = shrunk(lit.weakest[CELLS], 4).reshape(9, 5, 9, 5)[:, 1:3, :, 1:3]
    levels = middles.max(axis=(1, 3)).astype(np.float32)
    around = square(5).copy()
    around[2, 2] = 0
    row, column = np.unravel_index(
        np.argmax(lead := levels / (cv2.dilate(levels, around) + 1)), (9, 9)
    )
    return Square(int(column), int(row)) if lead.max() > 1.04 else None


def _near(walls: Image) -> Image:
    """Where the shadows of the walls on the board could fall, at half size."""
    return cv2.dilate(walls[::2, ::2] & _BOARD, _SHADOW_REACH)


def _patches(lit: Lit, kinds: Image, cover: Cover, free: Image) -> Iterator[Square]:
    """A wall's shadow is as long as the wall, so a dim patch too short to hold a line along the
    nearby walls is something else. Long ones far from any wall are shadows of things overhead."""
    free = above(halved(free), 160)
    whiteness = halved(lit.whiteness)
    tinted = below(halved(having(kinds, BARE) | cover.explained), 64)
    by_wall = _near(cover.walls)
    dim = below(whiteness, _IN_THE_OPEN * WHITE / 100) & ~by_wall
    dim |= below(whiteness, _BY_A_WALL * WHITE / 100)
    if not cv2.countNonZero(cv2.erode((dim | tinted) & free, square(3))):
        return
    expected = np.full_like(whiteness, WHITE)
    # The markers and the table are dark, and would make anything at the board's edge look long.
    whiteness = cv2.max(whiteness, ~_BOARD & round(0.86 * WHITE))
    for walls, line in ((cover.walls_along_x, _ALONG_X), (cover.walls_along_y, _ALONG_X.T)):
        closed = cv2.morphologyEx(whiteness, cv2.MORPH_CLOSE, line)
        expected = cv2.min(expected, closed | ~_near(walls))
    # Where the walls' shadows are deep, so are the scraps of them that other pieces cut short.
    shades = expected[by_wall & free > 0]
    deep = np.partition(shades, len(shades) // 7)[len(shades) // 7] if len(shades) else WHITE
    limits = np.full_like(whiteness, _IN_THE_OPEN)
    limits[by_wall > 0] = max(0, min(_BY_A_WALL, 100 * int(deep) // WHITE - 4))
    shadow_edge = cv2.morphologyEx(lit.shading, cv2.MORPH_GRADIENT, _SHADOW_REACH) > 0.2 * WHITE
    by_pawn = cv2.dilate(np.ascontiguousarray(cover.pawns[::2, ::2]), _SHADOW_REACH) > 0
    limits[shadow_edge | by_pawn] = _IN_ANY_SHADOW
    odd = cv2.compare(cv2.divide(whiteness, expected, scale=100), limits, cv2.CMP_LT)
    odd = opened((odd | tinted & ~by_wall) & free, 3) | opened(tinted & free, 4)
    for outline, area_mm2 in blobs(cv2.morphologyEx(odd, cv2.MORPH_CLOSE, square(3))):
        if (
            4 * area_mm2 > _SMALLEST_MM2
            and 2 * np.ptp(outline, axis=0).max() * MM_PER_PX < _LONGEST_MM
        ):
            yield nearest_square(to_mm(2 * outline.mean(axis=0)))
