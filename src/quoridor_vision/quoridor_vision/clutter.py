"""Looks for whatever is on the board and is neither tile, groove, shadow nor standing piece."""

from collections.abc import Iterator

import cv2
import numpy as np

from quoridor_core.geometry import BOARD_MM, PITCH_MM, TILE_MM
from quoridor_vision.arrays import Floats, Image, Ints
from quoridor_vision.colours import BLUE, PIECE, RED, STAINED, UNSEEN
from quoridor_vision.layout import MARKER_CENTRES_MM, nearest_square
from quoridor_vision.light import WHITE, Lit
from quoridor_vision.reading import Doubt, Status
from quoridor_vision.top_view import (
    MM2_PER_PX,
    MM_PER_PX,
    board_zone,
    flat_index,
    tiles_zone,
    to_mm,
    zone,
)

_BOARD = board_zone(1.5)
_INSIDE = board_zone(0)
_TILES = tiles_zone(1.5)
_GANTRY_AT_REST = zone(-90, -60, -8, 50)
_MARKERS = np.max([zone(x - 17, y - 17, x + 17, y + 17) for x, y in MARKER_CENTRES_MM], axis=0)
_MARGIN = zone(-62, -33, BOARD_MM + 62, BOARD_MM + 36) & ~(
    board_zone(3) | _GANTRY_AT_REST | _MARKERS
)
_SPECK = np.ones((3, 3), np.uint8)
_GROOVE_WIDE = np.ones((7, 7), np.uint8)
_LARGEST_PIECE_MM2 = 2600  # a wall lying flat, with room to spare
_SHADES = (0.9, 0.8, 0.68, 0.55)


def _groove_points() -> Floats:
    """For each of the 144 stretches of groove between two tiles: 3 points along, 5 across."""
    tile, groove = np.meshgrid(np.arange(9) * PITCH_MM, np.arange(1, 9) * PITCH_MM)
    along = tile.reshape(-1, 1, 1) + TILE_MM / 2 + np.array([-5.0, 0.1, 5.0])[:, None]
    across = groove.reshape(-1, 1, 1) - (PITCH_MM - TILE_MM) / 2 + np.linspace(-3.1, 2.9, 5)
    points = np.stack(np.broadcast_arrays(along, across), axis=-1)
    return np.concatenate([points, points[..., ::-1]])


_GROOVES_MM = _groove_points()
_GROOVES = flat_index(_GROOVES_MM[..., 0], _GROOVES_MM[..., 1])


def find_clutter(lit: Lit, kinds: Image, pieces: Image, pawns: Image) -> list[Doubt]:
    """`pieces` masks all that standing pieces cover, and `pawns` the pawns' part of that."""
    explained = cv2.dilate(pieces, _SPECK, iterations=2)
    return [
        *_strays(lit, kinds, explained),
        *_hidden_grooves(lit, kinds, explained),
        *_grey_things(lit, kinds, explained, pawns),
    ]


def find_reaching(kinds: Image, pieces: Image) -> Iterator[Doubt]:
    """A hand over the racks or at the board's edge hides nothing, but is in the gantry's way."""
    odd = _has(kinds, STAINED) & _MARGIN & ~cv2.dilate(pieces, _SPECK)
    for outline, area_mm2 in _blobs(cv2.morphologyEx(odd, cv2.MORPH_OPEN, _GROOVE_WIDE)):
        if area_mm2 > 450:
            square = nearest_square(to_mm(outline.mean(axis=0)))
            yield Doubt(
                Status.OBSTRUCTED, f"Something is beside the board, by {square}.", str(square)
            )


def _covered(point_mm: Floats) -> Doubt:
    square = nearest_square(point_mm)
    return Doubt(Status.OBSTRUCTED, f"Something is over the board at {square}.", str(square))


def _blobs(mask: Image) -> Iterator[tuple[Ints, float]]:
    """Each blob's outline and area in mm2."""
    for contour in cv2.findContours(mask, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_NONE)[0]:
        yield contour[:, 0], (cv2.contourArea(contour) + len(contour) / 2 + 1) * MM2_PER_PX


def _has(kinds: Image, bits: int) -> Image:
    return cv2.compare(kinds & bits, 0, cv2.CMP_GT)


def _strays(lit: Lit, kinds: Image, explained: Image) -> Iterator[Doubt]:
    """Colour or darkness that no standing piece accounts for."""
    coloured = _has(kinds, PIECE) & _BOARD
    marked = (_has(kinds, STAINED) | cv2.compare(lit.whiteness, 0.42 * WHITE, cv2.CMP_LT)) & _TILES
    stray = (coloured | marked) & ~(explained | _has(kinds, UNSEEN))
    stray = cv2.morphologyEx(stray, cv2.MORPH_OPEN, _SPECK)
    if not cv2.countNonZero(stray):
        return
    total_mm2 = cv2.countNonZero(stray) * MM2_PER_PX
    for outline, area_mm2 in sorted(_blobs(stray), key=lambda blob: -blob[1]):
        if area_mm2 < 28:
            break
        left, top, width, height = cv2.boundingRect(outline)
        box = np.s_[top : top + height, left : left + width]
        sides = _has(kinds[box], RED | BLUE)[stray[box] > 0].mean() / 255
        middle_mm = to_mm(outline.mean(axis=0))
        flat_wall = area_mm2 > 700 and coloured[box][stray[box] > 0].mean() > 0.8 * 255
        if total_mm2 < _LARGEST_PIECE_MM2 and (sides > 0.6 or flat_wall):
            square = nearest_square(middle_mm)
            message = f"A piece is lying flat or out of place at {square}."
            yield Doubt(Status.UNSURE, message, str(square))
        else:
            yield _covered(middle_mm)


def _hidden_grooves(lit: Lit, kinds: Image, explained: Image) -> Iterator[Doubt]:
    """A white or grey sleeve passes for tiles, in light or in shade, but it has no grooves."""
    darkest = lit.whiteness.ravel()[_GROOVES].min(axis=2)
    free = (explained.ravel()[_GROOVES].max(axis=2) == 0) & (
        kinds.ravel()[_GROOVES[..., 2]] & UNSEEN == 0
    )
    usual = float(np.percentile(darkest, 30))
    gone = free & (darkest > max(0.84 * WHITE, 0.35 * usual + 0.65 * WHITE))
    for groove in np.flatnonzero(gone.sum(axis=1) >= 2):
        yield _covered(_GROOVES_MM[groove, 1, 2])
    outside = (kinds.ravel()[_GROOVES[:, 1, 2]] & UNSEEN > 0).nonzero()[0]
    if len(outside):
        square = nearest_square(_GROOVES_MM[outside[0], 1, 2])
        yield Doubt(Status.UNSURE, f"The board is out of the picture at {square}.", str(square))


def _grey_things(lit: Lit, kinds: Image, explained: Image, pawns: Image) -> Iterator[Doubt]:
    """A coin has a shadow's colour, but it is round, or far from any piece that could cast it."""
    whiteness = cv2.blur(lit.whiteness, (2, 2))
    allowed = _INSIDE & ~_has(kinds, PIECE | UNSEEN)
    by_piece, by_pawn = (cv2.dilate(mask, _GROOVE_WIDE) for mask in (explained, pawns))
    for shade in _SHADES:
        dim = cv2.compare(whiteness, shade * WHITE, cv2.CMP_LT) & allowed
        dim = cv2.morphologyEx(dim, cv2.MORPH_OPEN, _GROOVE_WIDE)
        for outline, area_mm2 in _blobs(dim):
            centre, radius = cv2.minEnclosingCircle(outline)
            radius_mm = (radius + 0.5) * MM_PER_PX
            if area_mm2 < 130 or radius_mm > 24:
                continue
            on = outline[:, 1], outline[:, 0]
            is_round = area_mm2 / (np.pi * radius_mm**2) > 0.8 and (by_pawn[on] > 0).mean() < 0.2
            if is_round or (shade < 0.85 and not by_piece[on].any()):
                yield _covered(to_mm(centre))
