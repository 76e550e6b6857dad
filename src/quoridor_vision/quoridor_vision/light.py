"""Takes the room's light out of the top view, using the white tiles as the reference."""

from dataclasses import dataclass

import cv2
import numpy as np

from quoridor_core.geometry import BOARD_MM, PITCH_MM
from quoridor_vision.arrays import Floats, Image, Ints
from quoridor_vision.top_view import CELLS, PITCH_PX, SHAPE, board_zone, flat_index, halved, zone

WHITE = 200  # the level of a lit tile once balanced, leaving room for brighter things
_DEEPEST_SHADE = 0.35
_CLIPPED = 243
_TINT_UNIT = 140
_MDF = np.array([0.585, 0.65, 0.76])  # blue, green and red, as shares of a tile's
_WIDER_THAN_A_COIN = np.ones((11, 11), np.uint8)
_WIDER_THAN_A_SCREW = np.ones((5, 5), np.uint8)
_BOARD, _OFF_BOARD = halved(board_zone(0)), ~halved(board_zone(3))
_BARE_TABLE = zone(30, -12, BOARD_MM - 30, BOARD_MM + 12) & ~board_zone(4)
_BARE_TABLE_INDEX = np.flatnonzero(_BARE_TABLE)[::13]
_EDGE_X_MM = np.tile(np.arange(1, 8) * PITCH_MM, 2)[:, None] + [5, 12, 19]
_ACROSS_THE_EDGE = [
    flat_index(_EDGE_X_MM, np.repeat([inset, BOARD_MM - inset], 7)[:, None]) for inset in (-8, 5)
]
_SPOT_STEPS = (np.arange(9)[:, None] * PITCH_PX + [2, 6, 9, 13]).reshape(9, 1, 4, 1)
_SPOTS = (_SPOT_STEPS * 9 * PITCH_PX + _SPOT_STEPS.transpose(1, 0, 3, 2)).reshape(81, 16)


@dataclass(frozen=True)
class Lit:
    """A top view with the light's colour and strength divided out."""

    balanced: Image  # BGR; a lit tile is WHITE in each channel
    weakest: Image  # the least of those three channels
    shading: Image  # what that would be for a tile, given the broad shadows; at half size
    whiteness: Image  # the one over the other: any tile is WHITE
    level: float  # of the lit tiles in the frame, 0 to 255
    wood: Floats  # the table's balanced colour


def even_out(view: Image, seen: Image) -> Lit:
    """Balances a top view."""
    index = _BARE_TABLE_INDEX[seen.ravel()[_BARE_TABLE_INDEX] > 0]
    index = index if len(index) > 20 else _BARE_TABLE_INDEX
    tiles = _tile_colours(view)
    order = np.argsort(tiles.min(axis=1))
    level = float(tiles[order[-12]].mean())
    tints = tiles / tiles.mean(axis=1, keepdims=True)
    usual = np.sort(tints[order[-31:]], axis=0)[15]
    covered = (np.abs(tints - usual).max(axis=1) > 0.15) | (tiles[:, 1] < _DEEPEST_SHADE * level)
    tiles[covered] = usual * level
    excess = _excess(usual * level, _wood(view, index))
    white = usual * excess * level
    if excess.max() > 1:
        tiles[(tiles > _CLIPPED).any(axis=1)] = white
    tints = tiles / tiles.mean(axis=1, keepdims=True)

    balanced = cv2.divide(view, _spread(tints), scale=WHITE * _TINT_UNIT / white.mean())
    if excess.max() > 1:
        # A clipped channel is worth at least the pixel's others, up to a tile's level.
        clipped = cv2.threshold(view, _CLIPPED, WHITE, cv2.THRESH_BINARY)[1]
        others = cv2.cvtColor(_weakest(cv2.max(balanced, clipped)), cv2.COLOR_GRAY2BGR)
        balanced = cv2.max(balanced, cv2.min(others, clipped))
    wood, weakest = _wood(balanced, index), _weakest(balanced)
    shading = _shading(weakest)
    return Lit(
        balanced,
        weakest,
        shading,
        cv2.divide(weakest, cv2.resize(shading, SHAPE[::-1]), scale=WHITE),
        level,
        wood,
    )


def _tile_colours(view: Image) -> Floats:
    """The colour of a bright part of each tile, which a piece or its shadow may partly cover."""
    spots = cv2.blur(view[CELLS], (3, 3)).reshape(-1, 3).take(_SPOTS, axis=0)
    brightness = np.minimum(np.minimum(spots[..., 0], spots[..., 1]), spots[..., 2])
    return spots[np.arange(81), np.argsort(brightness, axis=1)[:, -4]].astype(np.float32) + 0.5


def _wood(view: Image, index: Ints) -> Floats:
    samples = view.take(3 * index + np.arange(3)[:, None]).astype(np.float32)
    return np.sort(samples)[:, len(index) * 3 // 5] + 0.5


def _excess(white: Floats, wood: Floats) -> Floats:
    """How much brighter the tiles are than the sensor can say, in each channel.

    Clipped tiles look white in any light. The table is darker, and still shows the cast.
    """
    clipped = white > _CLIPPED
    gains = wood / white / _MDF
    excess = np.minimum(gains / (gains.min() if clipped.all() else gains[~clipped].mean()), 1.35)
    return np.where(clipped & (excess > 1.08), excess, 1.0)


def _spread(tints: Floats) -> Image:
    """The tiles' tints as a smooth field over the whole view."""
    cells = np.clip(tints * _TINT_UNIT + 0.5, 1, 255).astype(np.uint8).reshape(9, 9, 3)
    rows, columns = CELLS[0].start // PITCH_PX, CELLS[1].start // PITCH_PX
    margins = rows, SHAPE[0] // PITCH_PX - 9 - rows, columns, SHAPE[1] // PITCH_PX - 9 - columns
    padded = cv2.copyMakeBorder(cv2.medianBlur(cells, 5), *margins, cv2.BORDER_REPLICATE)
    return cv2.resize(padded, SHAPE[::-1])


def _weakest(image: Image) -> Image:
    blue, green, red = cv2.split(image)
    return cv2.min(cv2.min(blue, green), red)


def _shading(weakest: Image) -> Image:
    """How bright a tile would be at each point.

    A closing fills in grooves, pieces and anything up to a coin's size, yet follows the edge of a
    broad shadow exactly. The table round the board is scaled up to stand in for more tiles.
    """
    smooth = halved(weakest)
    outside, inside = (weakest.take(index) + 1.0 for index in _ACROSS_THE_EDGE)
    ratios = np.sort(inside.max(axis=1) / outside.mean(axis=1))
    around = cv2.min(cv2.convertScaleAbs(smooth, alpha=0.95 * ratios[len(ratios) // 2]), WHITE)
    # Screws, the markers' white and the tiles' own fringe are not table.
    around = cv2.morphologyEx(around & _OFF_BOARD, cv2.MORPH_OPEN, _WIDER_THAN_A_SCREW)
    as_tiles = cv2.copyTo(smooth, _BOARD, around)
    closed = cv2.morphologyEx(as_tiles, cv2.MORPH_CLOSE, _WIDER_THAN_A_COIN)
    return cv2.max(closed, _DEEPEST_SHADE * WHITE)
