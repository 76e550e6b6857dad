"""Which parts of the top view have a colour, once the light's own has been taken out."""

from dataclasses import dataclass

import cv2
import numpy as np

from quoridor_core.geometry import PRINT_CORNERS_MM
from quoridor_vision.arrays import Flags, Floats, Image
from quoridor_vision.pieces.colours import BLUE, OTHER, RED, PieceColours, hue_gap
from quoridor_vision.pieces.cover import square
from quoridor_vision.pose.top_view import MM2_PER_PX, PITCH_PX, SHAPE, board_zone, tiles_zone, zone

PAINTS = (RED, BLUE, OTHER)
_INSIDE_MM = 4  # from the print's edge, which a seam or a curl may have shifted
PAPER = zone(
    *np.add(PRINT_CORNERS_MM[0], _INSIDE_MM), *np.subtract(PRINT_CORNERS_MM[1], _INSIDE_MM)
)
_BOARD = board_zone(0) > 0
_GROOVES = _BOARD & (tiles_zone(-1.5) == 0)
_HUE_TOLERANCE_DEG = 34.0
_GREY = 0.075  # a saturation. Tape, and what is left of the light's colour, stay under it
_OVER_THE_INK = 1.6
_EDGE_SHARE = 0.4  # of a side's full saturation: where its pieces are taken to end
_LEAST_PATCH_MM2 = 30
_DARK_LEVELS = 14  # added to every pixel, since the colour of the very dark is noise
_CLIPPED = 246
_LEAST_TAKEN = 0.1  # of the paper's light, by a piece
_DARKER = 0.07  # than a bare groove, as a share of the paper's level
_WIDEST_WALL_PX = 11
_CAST_CELLS = (14, 12)  # The light's colour is taken to be even over each, which is 30 mm.


@dataclass(frozen=True)
class Paint:
    kinds: Image  # one of PAINTS, or 0 for the print
    seen: Image  # a mask of the paper, where it is in the picture
    is_dark: Flags  # as walls are, whatever their colour
    is_glaring: Flags
    has_no_hue: Flags  # Two channels have run out of range, which makes any blue a cyan.
    hues_deg: Floats
    brightness: Floats
    level: float  # of the paper, out of 255


def find_paint(view: Image, seen: Image, colours: PieceColours) -> Paint:
    seen = seen & PAPER
    pixels = cv2.GaussianBlur(view.astype(np.float32), (3, 3), 0.6)
    clipped = cv2.dilate(view, None) >= _CLIPPED
    is_dark = _darker_than_the_print(pixels)
    balanced = pixels / _cast(pixels, (seen > 0) & ~clipped.any(axis=2) & ~is_dark)
    # A channel that has run out of range may have been as bright as any.
    balanced = np.where(view >= _CLIPPED, balanced.max(axis=2, keepdims=True), balanced)
    hues_deg, _, brightness = cv2.split(cv2.cvtColor(balanced, cv2.COLOR_BGR2HSV))
    saturation = (brightness - balanced.min(axis=2)) / (brightness + _DARK_LEVELS)
    # The black marks round the board are ringed with false colour, which is faint beside the paper.
    beside_white = np.minimum(1, 2 * brightness / (cv2.dilate(brightness, np.ones((5, 5))) + 1))
    saturation *= np.where(_BOARD, 1, beside_white)
    to_red, to_blue = (
        hue_gap(hues_deg, deg) for deg in (colours.red_hue_deg, colours.blue_hue_deg)
    )
    nearest = np.where(to_red < to_blue, RED, BLUE)
    nearest[np.minimum(to_red, to_blue) > _HUE_TOLERANCE_DEG] = OTHER
    grey = np.maximum(_GREY, _OVER_THE_INK * _tint_of_the_ink(hues_deg, saturation))
    tinged = (saturation > grey) & (seen > 0) & _takes_light(pixels)
    full = {paint: _full_saturation(saturation[tinged & (nearest == paint)]) for paint in PAINTS}
    # Where red and blue meet, they mix into a third colour, as strong as they are.
    full[OTHER] = max(full.values())
    kinds = np.zeros(SHAPE, np.uint8)
    for paint in PAINTS:
        strong = tinged & (nearest == paint) & (saturation > _EDGE_SHARE * full[paint])
        kinds[_without_specks(strong.astype(np.uint8)) > 0] = paint
    level = float(np.percentile(brightness[_BOARD][::7], 70))
    has_no_hue = (view >= _CLIPPED).sum(axis=2) >= 2
    return Paint(kinds, seen, is_dark, clipped.all(axis=2), has_no_hue, hues_deg, brightness, level)


def _darker_than_the_print(pixels: Floats) -> Flags:
    """Of things as narrow as a wall, so that shadows do not count."""
    grey = pixels.mean(axis=2) + 1
    darkness = 1 - grey / cv2.morphologyEx(grey, cv2.MORPH_CLOSE, square(_WIDEST_WALL_PX))
    usual = float(np.median(darkness[_GROOVES]))
    return np.asarray(darkness > usual + _DARKER)


def _tint_of_the_ink(hues_deg: Floats, saturation: Floats) -> Floats:
    """How much of each pixel's hue the print itself has. Some printers mix their grey from colours,
    and the grooves show how it came out, as most are bare."""
    ways = np.stack([np.cos(np.radians(hues_deg)), np.sin(np.radians(hues_deg))], axis=-1)
    nearness = np.clip(1 + 2 * ways @ ways[_GROOVES].mean(axis=0), 0, 1)
    return np.asarray(np.median(saturation[_GROOVES]) * nearness)


def _takes_light(pixels: Floats) -> Flags:
    """Ink darkens at least one channel. Bare paper that has a false colour darkens none."""
    paper = cv2.morphologyEx(pixels, cv2.MORPH_CLOSE, square(2 * PITCH_PX))
    paper = cv2.dilate(paper, square(_WIDEST_WALL_PX))  # On a shadow's edge, its brighter side.
    return np.asarray((pixels < (1 - _LEAST_TAKEN) * paper).any(axis=2))


def _cast(pixels: Floats, telling: Flags) -> Floats:
    """The light's colour at each pixel. Most of the paper is bare, so its median is the start."""
    total = pixels.mean(axis=2, keepdims=True) + 1
    tints = (pixels + 1) / total
    on_board = tints[_BOARD & telling if (_BOARD & telling).mean() > 0.02 else _BOARD]
    cast = np.broadcast_to(np.median(on_board[::5], axis=0), tints.shape).astype(np.float32)
    for tolerance in (0.07, 0.035):
        weights = (np.abs(tints - cast).max(axis=2) < tolerance) * telling * total[..., 0]
        sums = np.dstack([(tints - cast) * weights[..., None], weights + 1]).astype(np.float32)
        sums = cv2.GaussianBlur(
            cv2.resize(sums, _CAST_CELLS, interpolation=cv2.INTER_AREA), (0, 0), 1
        )
        cast = cast + cv2.resize(sums[..., :3] / sums[..., 3:], SHAPE[::-1])
    return np.asarray(cast)


def _full_saturation(saturations: Floats) -> float:
    """That of the strongest part, if it is as large as a piece."""
    count = round(2 * _LEAST_PATCH_MM2 / MM2_PER_PX)
    if len(saturations) < 2 * count:
        return 0.0
    return float(np.percentile(saturations, 75))


def _without_specks(mask: Image) -> Image:
    _, labels, stats, _ = cv2.connectedComponentsWithStats(mask, connectivity=4)
    is_large = stats[:, cv2.CC_STAT_AREA] * MM2_PER_PX >= _LEAST_PATCH_MM2
    is_large[0] = False
    return np.asarray(is_large[labels], np.uint8)
