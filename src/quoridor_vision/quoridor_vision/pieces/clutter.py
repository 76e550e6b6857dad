"""Looks for whatever is on the board and is neither tile, groove, shadow nor standing piece."""

from collections.abc import Iterator

import cv2
import numpy as np

from quoridor_core.geometry import GROOVE_MM, PITCH_MM
from quoridor_core.hazards import Flaw
from quoridor_vision.arrays import Floats, Image
from quoridor_vision.layout import nearest_square
from quoridor_vision.pieces.colours import BLUE, PIECE, RED, STAINED, UNSEEN, tints
from quoridor_vision.pieces.cover import Cover, above, below, blobs, opened
from quoridor_vision.pieces.light import WHITE, Lit
from quoridor_vision.pose.top_view import (
    MM2_PER_PX,
    board_zone,
    flat_index,
    tiles_zone,
    to_mm,
)
from quoridor_vision.reading import Doubt, obstructed, unsure

_TILES = tiles_zone(1.5)
_TELLING_BITS = board_zone(1.5) & PIECE | _TILES & STAINED
_SMALLEST_STRAY_MM2 = 28
_FLAT_WALL_MM2 = (700, 2600)
# Stretches of groove that glare may burn out. A hand is larger, and a wall would still show.
_MOST_WASHED_OUT = 14
_DARKER_THAN_TILES, _DARKER_THAN_SHADE = 0.42 * WHITE, 0.24 * WHITE  # in any shadow of a piece
_ONE_PAINT_SHARE, _SIDE_PAINT_SHARE = 0.8, 0.6  # of a stray that is a piece, and no hand
# A groove's contrast is how much darker it is than its tiles, as a share of them.
_SHARE_OF_ITS_LINE = 0.35
_FAINTEST_CONTRAST, _PLAIN_CONTRAST = 0.035, 0.1
_GREY_SHARE_OF_WARMTH, _LEAST_WOOD_WARMTH = 0.15, 0.15
_OFF_THE_WOODS_HUE = 0.07  # as a saturation; bare grooves in a harsh room give up to 0.045


def _groove_points() -> Floats:
    """For each of the 144 stretches of groove between two tiles: 4 points along it, by 5 across
    it and one on each tile."""
    tile, groove = np.meshgrid(np.arange(9) * PITCH_MM, np.arange(1, 9) * PITCH_MM)
    along = tile.ravel() + np.array([7.0, 10.0, 14.0, 17.0])[:, None, None]
    aside = np.array([-3.1, -1.6, -0.1, 1.4, 2.9, -8, 8])[:, None]
    points = np.stack(np.broadcast_arrays(along, groove.ravel() - GROOVE_MM / 2 + aside), axis=-1)
    return np.concatenate([points, points[..., ::-1]], axis=2)


_GROOVES_MM = _groove_points()
_GROOVES = flat_index(_GROOVES_MM[..., 0], _GROOVES_MM[..., 1])
_BLUES_AND_REDS = 3 * _GROOVES[:, :5] + np.array([0, 2])[:, None, None, None]


def find_strays(lit: Lit, kinds: Image, cover: Cover) -> Iterator[Doubt]:
    """Colour or darkness that no standing piece accounts for."""
    dark = below(lit.whiteness, _DARKER_THAN_TILES) | below(lit.weakest, _DARKER_THAN_SHADE)
    stray = above((kinds & _TELLING_BITS | dark & _TILES & lit.seen) & ~cover.explained, 0)
    if cv2.countNonZero(stray) * MM2_PER_PX < _SMALLEST_STRAY_MM2:
        return
    stray = opened(stray, 3)
    total_mm2 = cv2.countNonZero(stray) * MM2_PER_PX
    for outline, area_mm2 in sorted(blobs(stray), key=lambda blob: -blob[1]) if total_mm2 else ():
        if area_mm2 < _SMALLEST_STRAY_MM2:
            break
        left, top, width, height = cv2.boundingRect(outline)
        box = np.s_[top : top + height, left : left + width]
        found = kinds[box][stray[box] > 0]
        flat_wall = area_mm2 > _FLAT_WALL_MM2[0] and (found & PIECE > 0).mean() > _ONE_PAINT_SHARE
        is_piece = flat_wall or (found & (RED | BLUE) > 0).mean() > _SIDE_PAINT_SHARE
        if is_piece and (stray[box] <= cover.lengthened[box]).all():
            continue
        place = nearest_square(to_mm(outline.mean(axis=0)))
        if is_piece and total_mm2 < _FLAT_WALL_MM2[1]:
            yield unsure(Flaw.STRAY, place)
        else:
            yield obstructed(place)


def find_hidden_grooves(lit: Lit, kinds: Image, cover: Cover) -> Iterator[Doubt]:
    """A white or grey sleeve passes for tiles, in light or in shade, but it has no grooves."""
    unseen = kinds.take(_GROOVES) & UNSEEN
    blocked = (cover.explained.take(_GROOVES) | unseen).max(axis=0)
    weakest = lit.weakest.take(_GROOVES).sum(axis=0, dtype=np.float32)
    contrast = (1 - weakest[:5].min(axis=0) / (weakest[5:].max(axis=0) + 1)).reshape(16, 9)
    # Seen at a slant, a whole line of groove is faint: it shows only the tiles' white sides.
    least = _SHARE_OF_ITS_LINE * np.sort(contrast)[:, 4:5]
    least = np.minimum(np.maximum(least, _FAINTEST_CONTRAST), _PLAIN_CONTRAST)
    gone = (contrast < least).ravel() & ~blocked.any(axis=0)
    if lit.glare:
        washed_out = gone & lit.glare.burnt_out.take(_GROOVES[:, 2]).any(axis=0)
        gone &= ~washed_out | (np.count_nonzero(washed_out) > _MOST_WASHED_OUT)
    # A grey wall, seen edge on, is as dark as its groove but has none of the wood's colour.
    blue, red = lit.balanced.take(_BLUES_AND_REDS).sum(axis=1, dtype=np.float32) + 1
    warmth = (1 - blue / red).max(axis=0).reshape(16, 9)
    usual = np.sort(warmth)[:, 4:5]
    grey = (warmth < _GREY_SHARE_OF_WARMTH * usual) & (usual > _LEAST_WOOD_WARMTH)
    grey &= ~blocked[:5].any(axis=0).reshape(16, 9)
    if lit.glare:
        grey &= ~lit.glare.burnt_out.take(_GROOVES[:, 2]).any(axis=0).reshape(16, 9)
    gone.reshape(16, 9)[:, 1:] |= grey[:, 1:] & grey[:, :-1]
    for middle_mm in _GROOVES_MM[1, 2, gone]:
        yield obstructed(nearest_square(middle_mm))
    for middle_mm in _GROOVES_MM[1, 2, unseen[1, 2] > 0][:1]:
        yield unsure(Flaw.CUT_OFF, nearest_square(middle_mm))


def find_tinted_grooves(lit: Lit, cover: Cover) -> Iterator[Doubt]:
    """Glare can leave a wall too pale to be found. It pales a bare groove too, but that keeps the
    wood's hue, so two stretches in a row of any other hue may be a wall.

    Where the tiles clip, whole regions change hue, so it must differ from its neighbours too.
    """
    if not lit.glare:
        return
    floors = _GROOVES[:, 1:4]
    seen = tints(lit.balanced.reshape(-1, 3)[floors].mean(axis=(0, 1)))
    off_hue = np.abs(seen) * np.sin(np.angle(seen) - np.angle(tints(np.array([lit.wood]))))
    free = ~cover.explained.take(floors).any(axis=(0, 1))
    own = (off_hue * free).reshape(2, 8, 9)
    lines = np.pad(own, [(0, 0), (1, 1), (0, 0)], "reflect")
    gaps = np.abs([own, own - lines[:, :-2], own - lines[:, 2:]])
    tinted = (gaps.min(axis=0) > _OFF_THE_WOODS_HUE).reshape(16, 9)
    for middle_mm in _GROOVES_MM[1, 2].reshape(16, 9, 2)[:, :-1][tinted[:, :-1] & tinted[:, 1:]]:
        yield unsure(Flaw.WASHED_OUT, nearest_square(middle_mm))
