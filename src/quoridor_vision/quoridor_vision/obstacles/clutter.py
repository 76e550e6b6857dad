"""Looks for whatever is on the board and is neither tile, groove, shadow nor standing piece."""

from collections.abc import Iterator

import cv2
import numpy as np

from quoridor_core.geometry import BOARD_MM, GROOVE_MM, PITCH_MM
from quoridor_vision.arrays import Floats, Image
from quoridor_vision.layout import MARKER_CENTRES_MM, nearest_square
from quoridor_vision.pieces.colours import BLUE, PIECE, RED, STAINED, UNSEEN, having
from quoridor_vision.pieces.cover import Cover, above, below, blobs, opened, square
from quoridor_vision.pieces.light import WHITE, Lit
from quoridor_vision.pose.top_view import (
    CELLS,
    MM2_PER_PX,
    SHAPE,
    board_zone,
    flat_index,
    halved,
    tiles_zone,
    to_mm,
    zone,
)
from quoridor_vision.reading import Doubt, Status, obstructed, unsure

_TILES = tiles_zone(1.5)
_TELLING_BITS = board_zone(1.5) & PIECE | _TILES & STAINED
_SMALLEST_STRAY_MM2 = 28
_FLAT_WALL_MM2 = (700, 2600)
_HAND_MM2 = 260  # a finger's last joint; a screw's head is a quarter of that

_GANTRY_AT_REST = zone(-90, -60, -8, 50)
_MARKERS = np.max([zone(x - 17, y - 17, x + 17, y + 17) for x, y in MARKER_CENTRES_MM], axis=0)
_AROUND = zone(-62, -33, BOARD_MM + 62, BOARD_MM + 30) | zone(0, 0, BOARD_MM, BOARD_MM + 42)
_MARGIN = halved(_AROUND & ~(board_zone(3) | _GANTRY_AT_REST))
_NO_MARKER = halved(~_MARKERS)
_BARE_TABLE = np.flatnonzero(halved(zone(30, -15, 234, 279) & ~board_zone(6)))[::5]
_HALF_BOARD = halved(board_zone(0))
_INSIDE = tuple(slice(part.start // 2 + 1, part.stop // 2 - 3) for part in CELLS)
_OUTSIDE = [  # its margins: above, below, left and right
    margin
    for side, part in zip(SHAPE, _INSIDE, strict=True)
    for margin in (part.start, side // 2 - part.stop)
]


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
    dark = below(lit.whiteness, 0.42 * WHITE) | below(lit.weakest, 0.24 * WHITE)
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
        flat_wall = area_mm2 > _FLAT_WALL_MM2[0] and (found & PIECE > 0).mean() > 0.8
        is_piece = flat_wall or (found & (RED | BLUE) > 0).mean() > 0.6
        if is_piece and (stray[box] <= cover.lengthened[box]).all():
            continue
        place = nearest_square(to_mm(outline.mean(axis=0)))
        if is_piece and total_mm2 < _FLAT_WALL_MM2[1]:
            yield unsure("A piece is lying flat or out of place at", place)
        else:
            yield obstructed(place)


def find_hidden_grooves(lit: Lit, kinds: Image, cover: Cover) -> Iterator[Doubt]:
    """A white or grey sleeve passes for tiles, in light or in shade, but it has no grooves."""
    unseen = kinds.take(_GROOVES) & UNSEEN
    blocked = (cover.explained.take(_GROOVES) | unseen).max(axis=0)
    weakest = lit.weakest.take(_GROOVES).sum(axis=0, dtype=np.float32)
    contrast = (1 - weakest[:5].min(axis=0) / (weakest[5:].max(axis=0) + 1)).reshape(16, 9)
    # Seen at a slant, a whole line of groove is faint: it shows only the tiles' white sides.
    least = np.minimum(np.maximum(0.35 * np.sort(contrast)[:, 4:5], 0.035), 0.1)
    gone = (contrast < least).ravel() & ~blocked.any(axis=0)
    # A grey wall, seen edge on, is as dark as its groove but has none of the wood's colour.
    blue, red = lit.balanced.take(_BLUES_AND_REDS).sum(axis=1, dtype=np.float32) + 1
    warmth = (1 - blue / red).max(axis=0).reshape(16, 9)
    usual = np.sort(warmth)[:, 4:5]
    grey = (warmth < 0.15 * usual) & (usual > 0.15) & ~blocked[:5].any(axis=0).reshape(16, 9)
    gone.reshape(16, 9)[:, 1:] |= grey[:, 1:] & grey[:, :-1]
    for middle_mm in _GROOVES_MM[1, 2, gone]:
        yield obstructed(nearest_square(middle_mm))
    for middle_mm in _GROOVES_MM[1, 2, unseen[1, 2] > 0][:1]:
        yield unsure("The board is out of the picture at", nearest_square(middle_mm))


def find_reaching(lit: Lit, kinds: Image, cover: Cover) -> Iterator[Doubt]:
    """A hand over the racks or at the board's edge hides nothing, but is in the gantry's way.

    Pale skin has nearly the table's tint, but is brighter than the light on the tiles nearby
    could make the table.
    """
    light = cv2.dilate(lit.shading & _HALF_BOARD, square(45))
    _, green, red = cv2.split(halved(lit.balanced))
    shares = np.sort(red.take(_BARE_TABLE) / (light.take(_BARE_TABLE) + 1.0))
    usual = float(shares[len(shares) * 7 // 10])

    def redder(than: Image, factor: float) -> Image:
        return cv2.compare(red, cv2.convertScaleAbs(than, alpha=factor), cv2.CMP_GT)

    warm = redder(green, 1.04 * lit.wood[2] / lit.wood[1])
    at_the_edge = cv2.copyMakeBorder(lit.shading[_INSIDE], *_OUTSIDE, cv2.BORDER_REPLICATE)
    odd = warm & redder(at_the_edge, 1.12 * usual) | redder(light, 1.14 * usual)
    odd |= above(halved(kinds & STAINED), STAINED / 2) & (warm | _NO_MARKER)
    odd &= below(halved(having(kinds, PIECE | UNSEEN) | cover.pieces), 128)
    for outline, area_mm2 in blobs(opened(odd & _MARGIN, 4)):
        if 4 * area_mm2 > _HAND_MM2:
            near = nearest_square(to_mm(2 * outline.mean(axis=0)))
            yield Doubt(Status.OBSTRUCTED, f"Something is beside the board, by {near}.", str(near))
