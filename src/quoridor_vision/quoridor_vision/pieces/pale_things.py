"""Tells a coin or a scrap of paper from the shadows, and the glow, that pieces throw on tiles."""

from collections.abc import Iterator

import cv2
import numpy as np

from quoridor_core import Square
from quoridor_vision.arrays import Image
from quoridor_vision.layout import nearest_square
from quoridor_vision.pieces.coins import find_coins
from quoridor_vision.pieces.colours import BARE, having
from quoridor_vision.pieces.cover import Cover, above, below, blobs, opened, square
from quoridor_vision.pieces.light import WHITE, Lit
from quoridor_vision.pose.top_view import (
    CELLS,
    MM_PER_PX,
    PITCH_PX,
    board_zone,
    halved,
    tiles_zone,
    to_mm,
)
from quoridor_vision.reading import Doubt, obstructed

_TILES = tiles_zone(0)
# These are for the view at half size.
_BOARD = halved(board_zone(0))
_ALONG_X = np.ones((1, 15), np.uint8)  # longer than a tile with both its grooves
_SHADOW_REACH = square(15)

# How dim a patch must be, in percent of what is expected there.
_IN_THE_OPEN, _BY_A_WALL, _IN_ANY_SHADOW = 90, 86, 62
_SMALLEST_MM2, _LONGEST_MM = 150, 45
_ODD = 0.062  # bare tiles in the photos differ by up to 0.057
_ODD_IN_ANY_LIGHT = 0.2
_SHADOW_EDGE_STEP = 0.2 * WHITE
_ROUND_A_SQUARE = [(i, j) for i in range(3) for j in range(3) if (i, j) != (1, 1)]


def find_pale_things(lit: Lit, kinds: Image, cover: Cover, faint_too: bool) -> Iterator[Doubt]:
    """Faint ones can be told only in steady, even light: flicker and glare make their like."""
    free = _TILES & lit.seen & ~cover.pieces
    yield from map(obstructed, _patches(lit, kinds, cover, free, faint_too))
    if faint_too:
        yield from map(obstructed, find_coins(lit, cover))


def odd_square(lit: Lit, cover: Cover, faint_too: bool) -> Square | None:
    """A square whose middle is even, and a little unlike every tile round it in shade or tint.

    That is too slight to stop play for, but where a pawn is missing it may be what covers it.
    """
    free = _middles(cover.explained) == 0
    levels = np.ma.array(np.log(_middles(cv2.blur(lit.balanced, (3, 3))) + 8.0))
    levels[~free[..., 0]] = np.ma.masked
    spread = levels[..., 1].std(axis=2).filled(0)
    colours = np.where(free.sum(axis=2) > 24, levels.mean(axis=2).filled(0), np.nan)
    padded = np.pad(colours, [(1, 1), (1, 1), (0, 0)], constant_values=np.nan)
    steps = np.array([colours - padded[i : i + 9, j : j + 9] for i, j in _ROUND_A_SQUARE])
    unlike = np.fmin.reduce(np.abs(steps.mean(axis=3)) + np.ptp(steps, axis=3))
    oddness = np.nan_to_num(unlike) - 6 * np.maximum(0, spread - np.median(spread))
    row, column = divmod(int(oddness.argmax()), 9)
    return (
        Square(column, row) if oddness.max() > (_ODD if faint_too else _ODD_IN_ANY_LIGHT) else None
    )


def _middles(image: Image) -> Image:
    """By row and column of the board, the pixels in the middle of each tile."""
    middles = image[CELLS].reshape(9, PITCH_PX, 9, PITCH_PX, -1)[:, 4:12, :, 4:12]
    return middles.transpose(0, 2, 1, 3, 4).reshape(9, 9, 64, -1)


def _near(walls: Image) -> Image:
    """Where the shadows of the walls on the board could fall, at half size."""
    return cv2.dilate(walls[::2, ::2] & _BOARD, _SHADOW_REACH)


def _patches(
    lit: Lit, kinds: Image, cover: Cover, free: Image, faint_too: bool
) -> Iterator[Square]:
    """A wall's shadow is as long as the wall, so a dim patch too short to hold a line along the
    nearby walls is something else. Long ones far from any wall are shadows of things overhead."""
    free = above(halved(free), 160)
    whiteness = halved(lit.whiteness)
    tinted = below(halved(having(kinds, BARE) | cover.explained), 64 if faint_too else 0)
    by_wall = _near(cover.walls)
    dim = below(whiteness, _IN_THE_OPEN * WHITE / 100) & ~by_wall
    dim |= below(whiteness, _BY_A_WALL * WHITE / 100)
    if not cv2.countNonZero(cv2.erode((dim | tinted) & free, square(3))):
        return
    expected = np.full_like(whiteness, WHITE)
    # The markers and the table are dark, and would make anything at the board's edge look long.
    whiteness = cv2.max(whiteness, ~_BOARD & round(_BY_A_WALL * WHITE / 100))
    for walls, line in ((cover.walls_along_x, _ALONG_X), (cover.walls_along_y, _ALONG_X.T)):
        closed = cv2.morphologyEx(whiteness, cv2.MORPH_CLOSE, line)
        expected = cv2.min(expected, closed | ~_near(walls))
    # Where the walls' shadows are deep, so are the scraps of them that other pieces cut short.
    shades = expected[by_wall & free > 0]
    deep = np.partition(shades, len(shades) // 7)[len(shades) // 7] if len(shades) else WHITE
    limits = np.full_like(whiteness, _IN_THE_OPEN)
    limits[by_wall > 0] = max(0, min(_BY_A_WALL, 100 * int(deep) // WHITE - 4))
    shadow_edge = (
        cv2.morphologyEx(lit.shading, cv2.MORPH_GRADIENT, _SHADOW_REACH) > _SHADOW_EDGE_STEP
    )
    by_pawn = cv2.dilate(np.ascontiguousarray(cover.pawns[::2, ::2]), _SHADOW_REACH) > 0
    limits[shadow_edge | by_pawn] = _IN_ANY_SHADOW
    limits = limits if faint_too else np.minimum(limits, _IN_ANY_SHADOW)
    odd = cv2.compare(cv2.divide(whiteness, expected, scale=100), limits, cv2.CMP_LT)
    odd = opened((odd | tinted & ~by_wall) & free, 3) | opened(tinted & free, 4)
    for outline, area_mm2 in blobs(cv2.morphologyEx(odd, cv2.MORPH_CLOSE, square(3))):
        if (
            4 * area_mm2 > _SMALLEST_MM2
            and 2 * np.ptp(outline, axis=0).max() * MM_PER_PX < _LONGEST_MM
        ):
            yield nearest_square(to_mm(2 * outline.mean(axis=0)))
