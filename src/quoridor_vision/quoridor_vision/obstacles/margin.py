"""Looks for a hand over the racks or beside the board, in one picture.

It hides no square there, and pale skin has nearly the table's colour. So each pixel is tested for
several signs that it is not bare wood, and a hand is a place where the signs add up. All of this
is at half size, where a pixel is 3 mm, and in logarithms, so that a shadow changes no difference.
"""

from collections.abc import Iterator
from dataclasses import dataclass

import cv2
import numpy as np

from quoridor_core import RACK_SLOTS, geometry
from quoridor_vision.arrays import Floats, Image
from quoridor_vision.layout import nearest_square
from quoridor_vision.obstacles.moved_pieces import all_pieces
from quoridor_vision.obstacles.zones import (
    BOARD,
    MARKERS,
    RESTING_CORNER,
    around_the_board,
    half_zone,
)
from quoridor_vision.pieces.colours import PIECE, RED, UNSEEN, having
from quoridor_vision.pieces.cover import Cover, above, below, square
from quoridor_vision.pieces.light import Lit
from quoridor_vision.pieces.light_doubts import is_even
from quoridor_vision.pose.top_view import halved, to_mm
from quoridor_vision.reading import Doubt, reaching

# What a sign must exceed to count, in percent. Twice as much counts as one whole pixel of hand.
_REDDER_STRIP = 12  # red over green, against the wood round about
_REDDER_RACK = 14  # the racks have more colour: their walls light the wood
_WARMER_RACK = 20  # red over blue
_WARMER_CORNER = 7  # the same where the gantry rests, over 9 mm, which its cables are not
_PALER_RACK = 11  # brighter and warmer at once, which light alone does not make the wood
_OUTSHINING = 15  # brighter than the best light on the tiles nearby would make the wood
_TINT_EDGE = 8  # a step in warmth, beyond the noise
_CREASE = 11  # a dark line across the strip: the gap between two fingers
_RIDGE = 34  # a bright one: a finger
_HIDDEN_SLOT = 12  # by which an empty slot's line is less dark than _SLOT_PERCENT
_OTHER_STUFF = 22  # a sleeve or a glove: cooler or greener than the wood, over 9 mm
_BLACK_STUFF = 60  # or darker than any shadow

_SLOT_PERCENT = 20
_RED_GLOW_PERCENT = 60  # how much warmer wood would be with red walls on every side
_UNEVEN_LIGHT_LEEWAY = 2.0  # under glare or mixed light, the wood's own colour is less sure
_HAND_PX = 8  # whole pixels within _REACH: a fingertip
_REACH = (15, 15)
_LIGHT_WINDOW = (15, 15)  # of every other pixel: the wood round about, wider than a hand
# How far from the wood a pixel may be in brightness, warmth and redness, and count as wood: first
# against all of it, then against that round about.
_WOOD_LIMITS = (((-70, -18, -14), (50, 14, 10)), ((-20, -7, -6), (14, 5, 4)))
_UNLIT_LEVEL = 16  # a picture's black border

_EXCESS = np.clip(np.arange(256) - 8, 0, 12).astype(np.uint8)
_LOG = (100 * np.log(np.arange(256) + 6.0)).astype(np.float32)
_OPPONENTS = np.array([[0.2, 0.5, 0.3], [-1, 0, 1], [0, -1, 1]], np.float32)

# The real table ends 44 mm beyond rank 9, and has brackets in its corners.
_CORNERS = half_zone(290, 292, 400, 400) | half_zone(-99, 292, -26, 400)
_MARGIN = half_zone(-75, -39, 339, 305) & ~BOARD & ~_CORNERS
_RACKS = half_zone(-68, -18, 0, 285) | half_zone(264, -18, 332, 285)
_STRIPS = half_zone(-60, -39, 305, 305) & ~_RACKS  # plain wood, beyond ranks 1 and 9
_INNER_CORNER = RESTING_CORNER & half_zone(-99, -14, 99, 99)
_TILES, _TILES_NEARBY = around_the_board(0, 0), square(55)
_BY_THE_GANTRY = cv2.dilate(RESTING_CORNER, square(13))
_NEAR = half_zone(-60, -27, 324, 291)
_SLOTS = np.max(
    [half_zone(x - 17, y - 1.5, x + 18, y + 1.6) for x, y in map(geometry.centre, RACK_SLOTS)],
    axis=0,
) & ~(RESTING_CORNER | half_zone(-99, -20, 0, 5))


@dataclass(frozen=True)
class _Sign:
    percents: Floats
    least: float
    where: Image


def find_reaching(lit: Lit, kinds: Image, cover: Cover, gantry: Image) -> Iterator[Doubt]:
    """`gantry` is what that is known to cover at rest: it may have the colour of skin."""
    leeway = 1.0 if is_even(lit) else _UNEVEN_LIGHT_LEEWAY
    total = np.zeros_like(_MARGIN)
    for sign in _signs(lit, kinds, cover):
        # In eighths of a pixel. No one sign counts for more than one and a half.
        eighths = cv2.convertScaleAbs(
            cv2.threshold(sign.percents, 0, 0, cv2.THRESH_TOZERO)[1],
            alpha=8 / (sign.least * leeway),
        )
        total += cv2.LUT(eighths, _EXCESS) & sign.where
    sums = cv2.boxFilter(np.minimum(total, 16) & ~gantry, cv2.CV_16U, _REACH, normalize=False)
    _, most, _, place = cv2.minMaxLoc(sums)
    if most >= 8 * _HAND_PX:
        yield reaching(nearest_square(to_mm(2 * np.array(place))))


def _signs(lit: Lit, kinds: Image, cover: Cover) -> Iterator[_Sign]:
    small = halved(lit.balanced)
    pieces = all_pieces(kinds, cover)
    shown = _MARGIN & above(halved(lit.seen), 254) & ~pieces
    free = shown & ~cv2.dilate(below(cv2.extractChannel(small, 2), _UNLIT_LEVEL), None)
    levels = cv2.transform(cv2.LUT(small, _LOG), _OPPONENTS)
    sampled = (free & ~MARKERS & ~RESTING_CORNER)[::2, ::2] > 0
    samples = levels[::2, ::2][sampled]
    if not len(samples):
        return
    usual = np.sort(samples, axis=0)[len(samples) // 2]
    levels = cv2.subtract(levels, (*usual.tolist(), 0))
    bare = free & ~RESTING_CORNER & ~_markers(levels, float(usual[1]))
    brighter, warmer, redder = cv2.split(_against_the_wood(levels, bare))
    glow = cv2.blur(halved(having(kinds, RED) & cover.pieces), (7, 11)).astype(np.float32)
    warmer -= glow * (_RED_GLOW_PERCENT / 255)
    redder -= glow * (0.6 * _RED_GLOW_PERCENT / 255)
    brightness, warmth, _ = cv2.split(levels)
    strips, racks = bare & _STRIPS, bare & ~_STRIPS
    open_strips = strips & ~cv2.dilate(pieces, square(7))
    long_strips = cv2.erode(bare, np.ones((1, 5), np.uint8)) & _STRIPS
    over_a_slot = np.ones((2, 1), np.uint8)

    yield _Sign(redder, _REDDER_STRIP, strips)
    yield _Sign(cv2.erode(redder, over_a_slot), _REDDER_RACK, racks)
    yield _Sign(cv2.erode(warmer, over_a_slot), _WARMER_RACK, racks)
    yield _Sign(cv2.erode(warmer, None), _WARMER_CORNER, free & _INNER_CORNER)
    yield _Sign(cv2.min(brighter, 2 * warmer), _PALER_RACK, racks)
    shine = brightness - _LOG.take(cv2.dilate(lit.shading & _TILES, _TILES_NEARBY))
    shines = np.sort(shine[::2, ::2][sampled])
    shine -= shines[len(shines) * 2 // 3]
    yield _Sign(cv2.erode(cv2.min(shine, brighter), None), _OUTSHINING, bare & ~_BY_THE_GANTRY)
    steps = cv2.morphologyEx(warmth, cv2.MORPH_GRADIENT, square(3))
    inner_strips = cv2.erode(open_strips, None)
    noise = float(np.median(steps[inner_strips > 0])) if cv2.countNonZero(inner_strips) else 0.0
    yield _Sign(steps - 1.5 * noise, _TINT_EDGE, inner_strips)
    creases = cv2.morphologyEx(brightness, cv2.MORPH_BLACKHAT, np.ones((1, 7), np.uint8))
    yield _Sign(creases, _CREASE, long_strips & open_strips)
    ridges = cv2.morphologyEx(brightness, cv2.MORPH_TOPHAT, np.ones((1, 11), np.uint8))
    yield _Sign(ridges, _RIDGE, long_strips)
    lines = cv2.morphologyEx(brightness, cv2.MORPH_BLACKHAT, np.ones((5, 1), np.uint8))
    filled = above(cv2.dilate(halved(having(kinds, PIECE | UNSEEN)), np.ones((9, 1), np.uint8)), 64)
    faint = _SLOT_PERCENT - cv2.dilate(lines, np.ones((3, 1), np.uint8))
    yield _Sign(faint, _HIDDEN_SLOT, _SLOTS & ~filled)
    odd = cv2.max(cv2.max(-warmer, -redder), redder - warmer)
    broad = cv2.erode(shown & _NEAR & ~(MARKERS | RESTING_CORNER), None)
    yield _Sign(cv2.erode(odd, None), _OTHER_STUFF, broad & ~cv2.dilate(pieces, square(5)))
    yield _Sign(cv2.erode(-brighter, square(5)), _BLACK_STUFF, broad)


def _markers(levels: Floats, wood_warmth: float) -> Image:
    """The markers' own black and white, and not the wood round them."""
    white = cv2.inRange(levels, (-999, -999, -999), (999, -wood_warmth / 2, 999))
    black = cv2.inRange(levels, (-999, -999, -999), (-60, 5, 999))
    return cv2.dilate(white | black, None) & MARKERS


def _against_the_wood(levels: Floats, bare: Image) -> Floats:
    """Each pixel less the wood round about it, which takes out what is left of the light."""
    differences, wood = levels, bare
    for low, high in _WOOD_LIMITS:
        wood = wood & cv2.inRange(differences, low, high)
        # The light is smooth, so a quarter of the pixels will do.
        weighed = cv2.copyTo(cv2.cvtColor(levels[::2, ::2], cv2.COLOR_BGR2BGRA), wood[::2, ::2])
        means = cv2.blur(weighed, _LIGHT_WINDOW)
        light = means[..., :3] / (means[..., 3:] + 0.01)
        differences = levels - cv2.resize(light, levels.shape[1::-1])
    return differences
