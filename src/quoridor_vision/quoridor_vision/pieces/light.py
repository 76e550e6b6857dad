"""Takes the room's light out of the top view, using the white tiles as the reference."""

from dataclasses import dataclass

import cv2
import numpy as np

from quoridor_core.geometry import BOARD_MM, PITCH_MM
from quoridor_vision.arrays import Flags, Floats, Image, Ints
from quoridor_vision.pieces.glare import CLIPPED, Glare, find_glare
from quoridor_vision.pieces.pale_colours import paleness, strengthened
from quoridor_vision.pose.top_view import (
    CELLS,
    PITCH_PX,
    SHAPE,
    board_zone,
    flat_index,
    halved,
    zone,
)

WHITE = 200  # the level of a lit tile once balanced, leaving room for brighter things
_DEEPEST_SHADE = 0.35  # of the lit level; a darker tile has something on it
_TINT_UNIT = 140  # the level that stands for "no tint" in an 8-bit field of tints
_USUAL_TINT = 0.15  # how far a channel's share may be from that of the brightest tiles
_TINT_STEP = 0.11  # or else from that of a neighbour which is bare
_MOST_EXCESS = 1.35  # by which a clipped channel is believed to be over the sensor's limit
_LEAST_EXCESS = 1.08  # less may be only the wood's own colour
_SAME_LIGHT, _LIKE_LIGHT = 0.02, 0.15  # of the level. Flicker stays within the second
_MDF = np.array([0.585, 0.65, 0.76])  # blue, green and red, as shares of a tile's
_WIDER_THAN_A_COIN = np.ones((11, 11), np.uint8)
_WIDER_THAN_A_SCREW = np.ones((5, 5), np.uint8)
_BOARD, _OFF_BOARD = halved(board_zone(0)), ~halved(board_zone(3))
_BARE_TABLE = zone(30, -12, BOARD_MM - 30, BOARD_MM + 12) & ~board_zone(4)
_BARE_TABLE_INDEX = np.flatnonzero(_BARE_TABLE)[::13]
_EDGE_X_MM = np.tile(np.arange(1, 8) * PITCH_MM, 2)[:, None] + [5, 12, 19]
_EDGE_Y_MM = np.repeat([(-8, 5), (BOARD_MM + 8, BOARD_MM - 5)], 7, axis=0)
_ACROSS_THE_EDGE = flat_index(_EDGE_X_MM[:, None], _EDGE_Y_MM[..., None])
_SPOT_STEPS = (np.arange(9)[:, None] * PITCH_PX + [2, 6, 9, 13]).reshape(9, 1, 4, 1)
_SPOTS = (_SPOT_STEPS * 9 * PITCH_PX + _SPOT_STEPS.transpose(1, 0, 3, 2)).reshape(81, 16)
_CORNER_SPOTS = np.arange(SHAPE[0] * SHAPE[1]).reshape(SHAPE)[CELLS].take(_SPOTS[:, [0, 3, 12, 15]])
_PROBES = 3 * _CORNER_SPOTS.T.ravel() + np.arange(3)[:, None]  # by channel, then spot and tile
_SLOPE_STEPS = np.arange(-7, 8).clip(-5, 5)  # it is believed for one tile beyond the board
_TILES = (np.arange(9) + 1j * np.arange(9)[:, None]).ravel()
_NEIGHBOURS = np.abs(_TILES[:, None] - _TILES) == 1
_NEARNESS = np.exp(-(np.abs(_TILES[:, None] - _TILES) ** 2))


@dataclass(frozen=True)
class Lit:
    """A top view with the light's colour and strength divided out."""

    balanced: Image  # BGR; a lit tile is WHITE in each channel
    weakest: Image  # the least of those three channels
    shading: Image  # what that would be for a tile, given the broad shadows; at half size
    whiteness: Image  # the one over the other: any tile is WHITE
    seen: Image  # a mask of the part that is in the frame
    level: float  # of the lit tiles in the frame, 0 to 255
    wood: tuple[float, ...]  # the table's balanced colour
    cast_spread: float  # red over blue at the warmest tiles, as a multiple of that at the coolest
    patchiness: float  # how far the usual spot of a tile is from the level round it, as a share
    paleness: float  # how many times too weak the colours were. They have been strengthened
    glare: Glare | None  # which has been taken out


class Balance:
    """The light's colour and strength, as one view's tiles show them."""

    def __init__(self, view: Image, seen: Image) -> None:
        index = _BARE_TABLE_INDEX[seen.ravel()[_BARE_TABLE_INDEX] > 0]
        index = index if len(index) > 20 else _BARE_TABLE_INDEX
        self._seen = seen
        self._probed = view.take(_PROBES)
        self._patchiness = _patchiness(view)
        self._glare = find_glare(view)
        view = self._glare.lifted(view) if self._glare else view
        tiles = _tile_colours(view)
        order = np.argsort(tiles.min(axis=1))
        self.level = level = float(tiles[order[-12]].mean())
        tints = tiles / tiles.mean(axis=1, keepdims=True)
        usual = np.sort(tints[order[-31:]], axis=0)[15]
        bare = _bare(tints, usual) & (tiles[:, 1] >= _DEEPEST_SHADE * level)
        if not bare.all():
            tiles[~bare] = _filled(tints, bare, usual)[~bare] * level
        warmth = np.sort(tiles[:, 2] / tiles[:, 0])
        self._cast_spread = float(warmth[-5] / warmth[4])
        excess = _excess(usual * level, _wood(view, index))
        white = usual * excess * level
        self._clipped = excess.max() > 1
        if self._clipped:
            tiles[(tiles > CLIPPED).any(axis=1)] = white
        self._tints = _spread(tiles / tiles.mean(axis=1, keepdims=True))
        self._scale = float(WHITE * _TINT_UNIT / white.mean())
        balanced = self._balanced(view)
        self._paleness = paleness(balanced, seen)
        self._wood = tuple(_wood(strengthened(balanced, self._paleness), index).tolist())

    def holds(self, view: Image, roughly: bool) -> bool:
        """Whether the light is as it was: two thirds of the tiles have a spot that is.

        Clipped tiles would hide a change, and glare moves with whoever stands by the lamp.
        """
        change = cv2.absdiff(view.take(_PROBES), self._probed).reshape(3, -1, 81).max(0).min(0)
        changed = np.count_nonzero(
            change > int(self.level * (_LIKE_LIGHT if roughly else _SAME_LIGHT))
        )
        return self.level < CLIPPED and not self._glare and changed <= len(change) // 3

    def even_out(self, view: Image) -> Lit:
        balanced = self._balanced(self._glare.lifted(view) if self._glare else view)
        balanced = strengthened(balanced, self._paleness)
        weakest = _weakest(balanced)
        shading = _shading(weakest)
        whiteness = cv2.divide(weakest, cv2.resize(shading, SHAPE[::-1]), scale=WHITE)
        facts = self._seen, self.level, self._wood, self._cast_spread, self._patchiness
        return Lit(balanced, weakest, shading, whiteness, *facts, self._paleness, self._glare)

    def _balanced(self, view: Image) -> Image:
        balanced = cv2.divide(view, self._tints, scale=self._scale)
        if not self._clipped:
            return balanced
        # A clipped channel is worth at least the pixel's others, up to a tile's level.
        clipped = cv2.threshold(view, CLIPPED, WHITE, cv2.THRESH_BINARY)[1]
        others = cv2.cvtColor(_weakest(cv2.max(balanced, clipped)), cv2.COLOR_GRAY2BGR)
        return cv2.max(balanced, cv2.min(others, clipped))


def _tile_colours(view: Image) -> Floats:
    """The colour of a bright part of each tile, which a piece or its shadow may partly cover."""
    spots = cv2.blur(view[CELLS], (3, 3)).reshape(-1, 3).take(_SPOTS, axis=0)
    brightness = np.minimum(np.minimum(spots[..., 0], spots[..., 1]), spots[..., 2])
    return spots[np.arange(81), np.argsort(brightness, axis=1)[:, -4]].astype(np.float32) + 0.5


def _patchiness(view: Image) -> float:
    """Pieces and hands cover too few of the spots to count. Sun through blinds changes them all."""
    spots = view[CELLS][..., 1].take(_SPOTS).astype(np.float32) + 1
    tiles = spots.mean(axis=1).reshape(9, 9)
    around = cv2.medianBlur(tiles, 3).reshape(81, 1)
    return float(np.percentile(np.abs(spots / around - 1), 40))


def _bare(tints: Floats, usual: Floats) -> Flags:
    """The tiles whose tint is the light's. That changes little from one tile to the next, even
    between a window and a lamp, whereas a hand or a piece makes a step."""
    bare: Flags = (np.abs(tints - usual).max(axis=1) < _USUAL_TINT).reshape(9, 9)
    if not bare.all():
        steps = np.abs(tints[:, None] - tints).max(axis=2)
        gentle = _NEIGHBOURS & (steps < _TINT_STEP)
        for _ in range(8):
            bare = bare.ravel() | (gentle @ bare.ravel())
    return bare.ravel()


def _filled(tints: Floats, bare: Flags, usual: Floats) -> Floats:
    """The tint that each tile would have, going by the bare ones near it."""
    weights = _NEARNESS * bare
    filled: Floats = (weights @ tints + 1e-6 * usual) / (weights.sum(axis=1, keepdims=True) + 1e-6)
    return filled


def _wood(view: Image, index: Ints) -> Floats:
    samples = view.take(3 * index + np.arange(3)[:, None]).astype(np.float32)
    return np.sort(samples)[:, len(index) * 3 // 5] + 0.5


def _excess(white: Floats, wood: Floats) -> Floats:
    """How much brighter the tiles are than the sensor can say, in each channel.

    Clipped tiles look white in any light. The table is darker, and still shows the cast.
    """
    clipped = white > CLIPPED
    gains = wood / white / _MDF
    excess = gains / (gains.min() if clipped.all() else gains[~clipped].mean())
    return np.where(clipped & (excess > _LEAST_EXCESS), np.minimum(excess, _MOST_EXCESS), 1.0)


def _spread(tints: Floats) -> Image:
    """The tiles' tints as a smooth field over the whole view."""
    # The slope is set aside, since a median would flatten it at the edges.
    levels = tints.reshape(9, 9, 3) * _TINT_UNIT
    per_row, per_column = (
        np.sort(steps.reshape(-1, 3), axis=0)[22] / 4
        for steps in (levels[4:] - levels[:-4], levels[:, 4:] - levels[:, :-4])
    )
    slope = _SLOPE_STEPS[:, None, None] * per_row + _SLOPE_STEPS[:, None] * per_column
    level = cv2.medianBlur((levels - slope[3:-3, 3:-3]).astype(np.float32), 5)
    padded = cv2.copyMakeBorder(level, 3, 3, 3, 3, cv2.BORDER_REPLICATE) + slope
    padded = np.clip(padded + 0.5, 1, 255).astype(np.uint8)
    field = cv2.resize(padded, None, fx=PITCH_PX, fy=PITCH_PX)
    top, left = (3 * PITCH_PX - part.start for part in CELLS)
    return field[top : top + SHAPE[0], left : left + SHAPE[1]].copy()


def _weakest(image: Image) -> Image:
    blue, green, red = cv2.split(image)
    return cv2.min(cv2.min(blue, green), red)


def _shading(weakest: Image) -> Image:
    """How bright a tile would be at each point.

    A closing fills in grooves, pieces and anything up to a coin's size, yet follows the edge of a
    broad shadow exactly. The table round the board is scaled up to stand in for more tiles.
    """
    smooth = halved(weakest)
    ratios = sorted(
        (max(inside) + 1) / (sum(outside) / 3 + 1)
        for outside, inside in weakest.take(_ACROSS_THE_EDGE).tolist()
    )
    around = cv2.min(cv2.convertScaleAbs(smooth, alpha=0.95 * ratios[len(ratios) // 2]), WHITE)
    # Screws, the markers' white and the tiles' own fringe are not table.
    around = cv2.morphologyEx(around & _OFF_BOARD, cv2.MORPH_OPEN, _WIDER_THAN_A_SCREW)
    as_tiles = cv2.copyTo(smooth, _BOARD, around)
    closed = cv2.morphologyEx(as_tiles, cv2.MORPH_CLOSE, _WIDER_THAN_A_COIN)
    return cv2.max(closed, _DEEPEST_SHADE * WHITE)
