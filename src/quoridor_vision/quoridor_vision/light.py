"""Takes the room's light out of the top view, using the white tiles as the reference."""

from dataclasses import dataclass

import cv2
import numpy as np

from quoridor_core.geometry import BOARD_MM
from quoridor_vision.arrays import Floats, Image
from quoridor_vision.top_view import CELLS, PITCH_PX, SHAPE, board_zone, zone

WHITE = 200  # the level of a lit tile once balanced, leaving room for brighter things
_DEEPEST_SHADE = 0.35
_WIDER_THAN_A_COIN = np.ones((23, 23), np.uint8)
_BOARD = board_zone(0)
_BARE_TABLE = zone(30, -12, BOARD_MM - 30, BOARD_MM + 12) & ~board_zone(4)
_BARE_TABLE_INDEX = np.flatnonzero(_BARE_TABLE)[::7]


@dataclass(frozen=True)
class Lit:
    """A top view with the light's colour and strength divided out."""

    balanced: Image  # BGR; a lit tile is WHITE in each channel
    whiteness: Image  # the weakest channel, with broad shadows lifted too; a tile is WHITE
    level: float  # of the lit tiles in the frame, 0 to 255
    wood: Floats  # the table's balanced colour


def even_out(view: Image, seen: Image) -> Lit:
    """Balances a top view."""
    whites, level = _tile_whites(view)
    rows, columns = CELLS[0].start // PITCH_PX, CELLS[1].start // PITCH_PX
    after = SHAPE[0] // PITCH_PX - 9 - rows, SHAPE[1] // PITCH_PX - 9 - columns
    padded = cv2.copyMakeBorder(whites, rows, after[0], columns, after[1], cv2.BORDER_REPLICATE)
    balanced = cv2.divide(view, cv2.resize(padded, SHAPE[::-1]), scale=WHITE)

    index = _BARE_TABLE_INDEX[seen.ravel()[_BARE_TABLE_INDEX] > 0]
    samples = balanced.reshape(-1, 3)[index if len(index) > 20 else _BARE_TABLE_INDEX]
    wood = np.sort(samples, axis=0)[len(samples) * 3 // 5].astype(float) + 1

    blue, green, red = cv2.split(balanced)
    weakest = cv2.min(cv2.min(blue, green), red)
    return Lit(balanced, cv2.divide(weakest, _shading(weakest, wood), scale=WHITE), level, wood)


def _tile_whites(view: Image) -> tuple[Image, float]:
    """The light's colour at each tile, all at the strength of the well lit ones; and that level."""
    spots = cv2.resize(view[CELLS], (45, 45), interpolation=cv2.INTER_AREA)
    spots = spots.reshape(9, 5, 9, 5, 3)[:, :4, :, :4].transpose(0, 2, 1, 3, 4).reshape(81, 16, 3)
    brightness = np.minimum(np.minimum(spots[..., 0], spots[..., 1]), spots[..., 2])
    colours = spots[np.arange(81), np.argsort(brightness, axis=1)[:, -4]].astype(np.float32) + 0.5
    levels = colours.sum(axis=1) / 3
    tints = colours / levels[:, None]
    order = np.argsort(colours.min(axis=1))
    level = float(levels[order[-12]])
    usual = np.sort(tints[order[-31:]], axis=0)[15]
    covered = (np.abs(tints - usual).max(axis=1) > 0.15) | (levels < _DEEPEST_SHADE * level)
    tints[covered] = usual
    smooth = cv2.medianBlur(tints.reshape(9, 9, 3), 5)
    return np.clip(smooth * level + 0.5, 1, 255).astype(np.uint8), level


def _shading(weakest: Image, wood: Floats) -> Image:
    """How bright a tile would be at each point.

    A closing fills in grooves, pieces and anything up to a coin's size, yet follows the edge of a
    broad shadow exactly. The table round the board is scaled up to stand in for more tiles.
    """
    smooth = cv2.blur(weakest, (3, 3))
    around = cv2.min(cv2.convertScaleAbs(smooth, alpha=0.92 * WHITE / wood.min()), WHITE)
    as_tiles = cv2.copyTo(smooth, _BOARD, around)
    closed = cv2.morphologyEx(as_tiles, cv2.MORPH_CLOSE, _WIDER_THAN_A_COIN)
    return cv2.max(closed, _DEEPEST_SHADE * WHITE)
