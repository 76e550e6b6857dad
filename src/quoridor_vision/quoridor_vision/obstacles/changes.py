"""Finds what has come onto the table since it was last seen clear, whatever the light has done.

Light changes smoothly from place to place, and hardly in colour. A thing has an edge, or a tint.
All of this is on glimpses, whose pixels are 3 mm.
"""

from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np

from quoridor_vision.arrays import Floats, Image
from quoridor_vision.obstacles.moved_pieces import LARGEST_PIECE_MM2
from quoridor_vision.obstacles.zones import BOARD, MARKERS, NOWHERE, around_the_board
from quoridor_vision.pieces.cover import above, opened, square
from quoridor_vision.pieces.glare import CLIPPED
from quoridor_vision.pose.top_view import HALF_MM_PER_PX

# Levels are logarithms in percent, so that a difference is the same in light and in shade.
_LOG = (100 * np.log(np.arange(256) + 3.0)).astype(np.float32)
# From blue, green and red to brightness, warmth and greenness.
_OPPONENTS = np.array([[1 / 3, 1 / 3, 1 / 3], [-1, 0, 1], [-0.5, 1, -0.5]], np.float32)
_NO_CHANGE = 128  # in 8 bits

_EDGE_SIGMA_PX = 2.5
# A hand of the table's own tint has a sharp edge only here and there, and a faint one in between.
_FAINT_EDGE_PERCENT, _FAINT_EDGE_PX = 5, 3
_ALONG_THE_BRIDGE = (61, 1)  # its shadow may have a sharp edge, but that runs straight on
_STRAIGHT_PX, _STRAIGHT_GAP_PX, _STRAIGHT_WIDTH_PX = 40, 8, 7  # no hand has so long an edge
_DEEPEST_SHADOW_PERCENT = 105  # a window frame's, a bystander's and a flicker band, all at once
_PLAIN_TINT_PERCENT = 15  # a window and a lamp can tint a shadow up to this much
_CLIPPED_TINT_PERCENT = 13  # where a tile's colour has clipped, any change of light makes a tint
# A tile this bright may have clipped in a brighter moment. What covers tiles also covers grooves.
_BRIGHT_TILE_LEVEL = 180
_TINT_WINDOW = (31, 31)  # wider than a hand
_NEW_TINT_PERCENT = 4  # off the whole view's. Too keen to accuse, but enough to refuse an excuse
_BESIDE_PX = 21  # 30 mm all round
_DARK_LEVEL = 14  # at this level, a change counts half: the very dark is mostly noise
_TRUST = np.rint(255 * np.arange(256) / (np.arange(256) + _DARK_LEVEL)).astype(np.uint8)

_HAND_MM2 = 300  # counts anywhere. A piece's shadow is smaller
_CABLE_SWING_MM = 18  # beyond the gantry's learned outline
_SHADOW_REACH_MM, _SHADOW_MM2 = 75, 1200  # a shadow crosses the table more slowly than that outline
_INLAND = around_the_board(-9, -9)
_WHERE_PIECES_GO = around_the_board(10, 10)
_MM2_PER_PX = HALF_MM_PER_PX**2


@dataclass(frozen=True)
class Keenness:
    thinnest_px: int  # a median this wide wipes out noise, and edges that the shake has moved
    edge_percent: int  # off the brightness round about. A soft shadow or flicker makes up to 4
    tint_percent: int  # off the tint round about
    fingertip_mm2: int  # counts where it comes in at the edge of the view


AT_REST = Keenness(3, 5, 5, 45)
IN_MOTION = Keenness(5, 7, 6, 120)  # when cables swing, and the shake is at its worst


@dataclass(frozen=True)
class ClearView:
    """A glimpse of the table with no hand over it."""

    image: Image
    seen: Image
    pieces: Image

    @cached_property
    def levels(self) -> Floats:
        return cv2.LUT(self.image, _LOG)


class Changes:
    """Between a clear view and a later glimpse."""

    def __init__(
        self, before: ClearView, image: Image, seen: Image, keenness: Keenness = IN_MOTION
    ) -> None:
        self._keenness = keenness
        self._before, self._levels = before, cv2.LUT(image, _LOG)
        self._seen = seen & before.seen
        gains = _unclipped(self._levels - before.levels, before.image, image)
        opponents = cv2.transform(gains, _OPPONENTS)
        opponents -= np.median(opponents[::5, ::5][self._seen[::5, ::5] > 0], axis=0) - _NO_CHANGE
        brightness, *tints = cv2.split(cv2.medianBlur(_in_8_bits(opponents), keenness.thinnest_px))
        self._tint_changes = cv2.max(*map(_departure, tints))
        brightest = cv2.max(image, before.image)
        brighter = cv2.blur(cv2.cvtColor(brightest, cv2.COLOR_BGR2GRAY), (3, 3))
        trust = cv2.LUT(brighter, _TRUST)
        edges, tint = (
            cv2.multiply(percents, trust, scale=1 / 255)
            for percents in (_edges(brightness), self._odd_tint(tints))
        )
        unclipped = cv2.inRange(brightest, (0, 0, 0), (CLIPPED - 8,) * 3)
        self._clipped = cv2.dilate(BOARD & ~unclipped, square(5))
        bright = BOARD & ~cv2.inRange(before.image, (0, 0, 0), (_BRIGHT_TILE_LEVEL,) * 3)
        things = above(tint, keenness.tint_percent) & ~(self._clipped | bright)
        things |= above(tint, _CLIPPED_TINT_PERCENT)
        things |= above(_departure(brightness), _DEEPEST_SHADOW_PERCENT)
        outlines, faint = above(edges, keenness.edge_percent), above(edges, _FAINT_EDGE_PERCENT)
        for _ in range(_FAINT_EDGE_PX):
            outlines = cv2.dilate(outlines, square(3)) & faint
        self._grey_edges = self._seen & outlines & ~things
        self.mask = self._seen & things | self._grey_edges

    def shadow_edges(self, gantry: Image) -> Image:
        """Where the sun or a lamp has drawn or wiped out a hard, straight line across the table."""
        edges = self._grey_edges & ~gantry  # Its own straight edges are no shadow's.
        lines = cv2.HoughLinesP(
            edges, 1, np.pi / 90, _STRAIGHT_PX // 2, None, _STRAIGHT_PX, _STRAIGHT_GAP_PX
        )
        mask = np.zeros_like(self.mask)
        for start, end in () if lines is None else lines.reshape(-1, 2, 2):
            beyond = 4 * (end - start)  # Pieces break it up, and it goes on behind them.
            cv2.line(
                mask, (start - beyond).tolist(), (end + beyond).tolist(), 255, _STRAIGHT_WIDTH_PX
            )
        return mask

    def near_a_new_tint(self, ignored: Image) -> Image:
        """On and beside any bare table that has another tint than it had."""
        table = self._seen & ~(BOARD | ignored | self._before.pieces)
        tinted = opened(above(self._tint_changes, _NEW_TINT_PERCENT) & table, 3)
        return cv2.dilate(tinted, square(_BESIDE_PX))

    def loose(self, explained: Image) -> Image:
        """Where something else has changed, with room for it to shake."""
        return cv2.dilate(self.mask & ~explained, square(9))

    def intruder(
        self, explained: Image, painted: Image, zone: Image | None = None, gantry: Image = NOWHERE
    ) -> bool:
        """Whether something has come that is neither `explained` nor a piece, and is in `zone`."""
        least_mm2, loose = self._keenness.fingertip_mm2, self.mask & ~explained
        loose &= cv2.dilate(cv2.erode(loose, square(2)), square(3))  # less slivers of the explained
        if _area_mm2(loose) < least_mm2:
            return False
        rim = self._seen & ~cv2.erode(self._seen, square(5), borderValue=0)
        count, labels, stats, _ = cv2.connectedComponentsWithStats(cv2.dilate(loose, square(5)))
        for label in range(1, count):
            if stats[label, cv2.CC_STAT_AREA] * _MM2_PER_PX < least_mm2:
                continue
            thing = loose & cv2.compare(labels, label, cv2.CMP_EQ)
            area_mm2, unpainted_mm2 = _area_mm2(thing), _area_mm2(thing & ~painted)
            large = unpainted_mm2 >= _HAND_MM2 or area_mm2 > LARGEST_PIECE_MM2
            if cv2.countNonZero(thing & rim):  # Under a warm lamp, skin can pass for red paint.
                large |= _area_mm2(thing & ~(painted & _WHERE_PIECES_GO)) >= least_mm2
            inside = zone is None or cv2.countNonZero(thing & zone)
            if not (large and inside) or self._comes_with_motion(thing, gantry):
                continue
            if not self._has_left(thing, painted | explained):
                return True
        return False

    def _comes_with_motion(self, thing: Image, gantry: Image) -> bool:
        """A cable's tip that has swung out, the edge of the gantry's shadow, or a tinted island on
        overexposed tiles. A hand there would reach the edge of the board, or the gantry."""
        if not gantry.any():
            return False
        apart_mm = HALF_MM_PER_PX * cv2.distanceTransform(~gantry, cv2.DIST_L2, 3)[thing > 0]
        if apart_mm.max() <= _CABLE_SWING_MM and _area_mm2(thing) < _HAND_MM2:
            return True
        is_grey = _area_mm2(thing & ~self._grey_edges) < self._keenness.fingertip_mm2 / 2
        if is_grey and apart_mm.max() <= _SHADOW_REACH_MM and _area_mm2(thing) < _SHADOW_MM2:
            return True
        is_island = not (thing & ~_INLAND).any() and apart_mm.min() > 2 * HALF_MM_PER_PX
        return is_island and 2 * _area_mm2(thing & self._clipped) > _area_mm2(thing)

    def _odd_tint(self, tints: list[Image]) -> Image:
        """How far each pixel's tint is from that of the plain pixels round it."""
        plain = self._seen & ~above(self._tint_changes, _PLAIN_TINT_PERCENT)
        weights = cv2.boxFilter(plain & 1, cv2.CV_32F, _TINT_WINDOW, normalize=False) + 20
        odd = []
        for tint in tints:
            sums = cv2.boxFilter(tint & plain, cv2.CV_32F, _TINT_WINDOW, normalize=False)
            odd.append(cv2.absdiff(tint, _in_8_bits((sums + 20 * _NO_CHANGE) / weights)))
        return cv2.max(*odd)

    def _has_left(self, thing: Image, ignored: Image) -> bool:
        """Whether the place stood out from the bare table before, and no longer does."""
        table = self._seen & ~(BOARD | MARKERS | ignored | self._before.pieces)
        inside = thing & table > 0
        around = cv2.dilate(thing, square(13)) & ~cv2.dilate(thing, square(3)) & table > 0
        if 2 * np.count_nonzero(inside) <= cv2.countNonZero(thing & ~ignored) or not around.any():
            return False
        before, now = (
            np.abs(levels[inside] - np.median(levels[around], axis=0)).mean()
            for levels in (self._before.levels, self._levels)
        )
        return bool(now < before / 2)


def _edges(brightness: Image) -> Image:
    around = cv2.GaussianBlur(brightness, (0, 0), _EDGE_SIGMA_PX)
    steps = cv2.addWeighted(brightness, 1, around, -1, _NO_CHANGE)
    return cv2.min(_departure(steps), cv2.absdiff(steps, cv2.blur(steps, _ALONG_THE_BRIDGE)))


def _area_mm2(mask: Image) -> float:
    return cv2.countNonZero(mask) * _MM2_PER_PX


def _in_8_bits(levels: Floats) -> Image:
    return cv2.convertScaleAbs(cv2.threshold(levels, 0, 0, cv2.THRESH_TOZERO)[1])


def _departure(channel: Image) -> Image:
    return cv2.absdiff(channel, np.full_like(channel, _NO_CHANGE))


def _unclipped(gains: Floats, before: Image, now: Image) -> Floats:
    """A clipped level says only "at least", so it has the gain of its neighbours if it can."""
    was, is_now = (above(image, CLIPPED - 8) for image in (before, now))
    valid = ~(was | is_now) & 1
    if valid.all():
        return gains
    weights = valid.astype(np.float32)
    near = cv2.blur(gains * weights, (11, 11)) / (cv2.blur(weights, (11, 11)) + 1e-3)
    cv2.copyTo(cv2.max(gains, near), is_now, gains)
    return cv2.copyTo(cv2.min(gains, near), was, gains)
