"""Where each piece that was found really stands, to a fraction of a pixel.

Its silhouette is laid over the picture at several places, and every good fit has a say. Reading the
board needs none of this, so it is done only when asked for.
"""

from collections.abc import Iterator, Mapping, Sequence
from functools import cache

import cv2
import numpy as np

from quoridor_core import geometry
from quoridor_core.geometry import Point
from quoridor_core.placement import Placement
from quoridor_vision.arrays import Flags, Floats, Image, Ints
from quoridor_vision.layout import PLACE_ALONG, PLACE_CENTRES_MM, PLACES
from quoridor_vision.pieces.colours import FADED, NAMES, PIECE, UNSEEN
from quoridor_vision.pieces.pawns import PawnFit, pawn_outline_mm
from quoridor_vision.pieces.wall_fit import WallFit
from quoridor_vision.pose.board_pose import BoardPose
from quoridor_vision.pose.top_view import MM_PER_PX, SHAPE, to_view

_FINE, _BLUR = 6, 3  # parts of a pixel in which a silhouette is drawn, and by which colour spreads
_PAWN_REACH_PX, _WALL_REACH_PX = 3, 5  # how far the first fit may be out
_SAY_PX = 2.5  # a fit with this many more pixels against it has e times less say
_LEAST_SIGMA_MM = 0.4  # what the board's own pose leaves
# A view from straight above leaves the camera's height open, and with it how far a knob is shifted.
_PARALLAXES, _PARALLAX_SIGMA = (0.7, 0.85, 1.0, 1.15, 1.3), 0.2
_NECK = 0.75  # of the knob's width
_LENGTH_SIGMA_MM, _SLIDE_SIGMA_MM = 2.5, 4.0
_ALONG_MM = np.tile([-0.5, -0.5, 0.0, 0.5, 0.5], 2) * geometry.WALL_LENGTH_MM
_ACROSS_MM = np.repeat([-0.5, 0.5], 5) * geometry.WALL_THICKNESS_MM
_UP_MM = np.tile([0, geometry.WALL_END_MM, geometry.WALL_PEAK_MM, geometry.WALL_END_MM, 0], 2)


def measure(
    pose: BoardPose, kinds: Image, pawns: Mapping[int, PawnFit], walls: Sequence[WallFit]
) -> Iterator[Placement]:
    outlines = [pawn.outline * 16 for pawn in pawns.values()] + [wall.outline for wall in walls]
    layers = np.zeros(SHAPE, np.uint8)  # How many pieces cover each pixel.
    for outline in outlines:
        layers += _mask(outline)
    for colour, pawn in pawns.items():
        votes = _votes(kinds, colour, layers > _mask(pawn.outline * 16))
        yield Placement(pawn.square, NAMES[colour], *_pawn_foot(pose, votes, pawn.foot_mm))
    for wall in walls:
        votes = _votes(kinds, wall.colour, layers > _mask(wall.outline))
        at, sigma_mm = _wall_middle(pose, votes, wall)
        yield Placement(PLACES[wall.place], NAMES[wall.colour], at, sigma_mm, wall.lean_mm)


def _mask(sixteenths: Ints) -> Image:
    return cv2.fillConvexPoly(np.zeros(SHAPE, np.uint8), sixteenths, 1, cv2.LINE_8, 4)


def _votes(kinds: Image, colour: int, shared: Flags) -> Floats:
    """For a piece of that colour at each pixel. Colour that may be another's says nothing."""
    votes: Floats = cv2.LUT(kinds, _vote_of_kind(colour))
    np.minimum(votes, 0, out=votes, where=shared)
    return votes


@cache
def _vote_of_kind(colour: int) -> Floats:
    kinds = np.arange(256)
    own, hidden = kinds & (colour | FADED.get(colour, 0)) > 0, kinds & (PIECE | UNSEEN) > 0
    return np.select([own, hidden], [1, 0], -1).astype(np.float32)


def _laid(
    votes: Floats, parts_mm: Sequence[Floats], reach_px: tuple[int, int]
) -> tuple[Floats, Floats]:
    """The silhouette of convex parts, and the votes round it with that much room along x and y."""
    points = to_view(np.vstack(parts_mm))
    corner = np.floor(points.min(axis=0)) - 1
    size = (np.ceil(points.max(axis=0)) + 2 - corner).astype(int)
    fine = np.zeros(_FINE * size[::-1], np.float32)
    for part_mm in parts_mm:
        corners = _FINE * (to_view(part_mm) - corner + 0.5) - 0.5
        hull = cv2.convexHull(np.rint(16 * corners).astype(np.int32))
        cv2.fillConvexPoly(fine, hull, 1.0, shift=4)
        cv2.polylines(fine, [hull], True, 1.0, _BLUR, shift=4)
    silhouette = cv2.resize(fine, size.tolist(), interpolation=cv2.INTER_AREA)
    middle = (corner + (size - 1) / 2).tolist()
    return silhouette, cv2.getRectSubPix(votes, (size + 2 * np.array(reach_px)).tolist(), middle)


def _finer(scores: Floats) -> Floats:
    """With the places between the pixels."""
    size = [3 * side if side > 1 else 1 for side in scores.shape[::-1]]
    return cv2.resize(scores, size, interpolation=cv2.INTER_CUBIC) / _SAY_PX


def _shifts_mm(reach_px: int) -> Floats:
    return np.arange(-3 * reach_px - 1, 3 * reach_px + 2) * MM_PER_PX / 3


def _mean_and_sigma(scores: Floats, values_mm: Floats) -> tuple[float, float]:
    say = np.exp(scores - scores.max())
    mean_mm = (say * values_mm).sum() / say.sum()
    variance = (say * (values_mm - mean_mm) ** 2).sum() / say.sum()
    return float(mean_mm), float(np.sqrt(variance + _LEAST_SIGMA_MM**2))


def _pawn_foot(pose: BoardPose, votes: Floats, foot_mm: Floats) -> tuple[Point, float]:
    fits = []
    for parallax in _PARALLAXES:
        base, knob = np.split(foot_mm + pawn_outline_mm(pose, foot_mm, parallax), 2)
        cone = np.vstack([base, knob.mean(axis=0) + _NECK * (knob - knob.mean(axis=0))])
        silhouette, near = _laid(votes, [cone, knob], (_PAWN_REACH_PX, _PAWN_REACH_PX))
        unlikely = ((parallax - 1) / _PARALLAX_SIGMA) ** 2 / 2
        fits.append(_finer(cv2.matchTemplate(near, silhouette, cv2.TM_CCORR)) - unlikely)
    shifts_mm = _shifts_mm(_PAWN_REACH_PX)
    x_mm, x_sigma_mm = _mean_and_sigma(np.array(fits), shifts_mm + foot_mm[0])
    y_mm, y_sigma_mm = _mean_and_sigma(np.array(fits), shifts_mm[:, None] + foot_mm[1])
    return Point(x_mm, y_mm), max(x_sigma_mm, y_sigma_mm)


def _wall_middle(pose: BoardPose, votes: Floats, wall: WallFit) -> tuple[Point, float]:
    """Walls differ in length, and one end may be hidden, so each end is fitted on its own."""
    centre_mm, along = PLACE_CENTRES_MM[wall.place], PLACE_ALONG[wall.place]
    across_mm = _ACROSS_MM + wall.lean_mm * _UP_MM / geometry.WALL_PEAK_MM
    corners_mm = np.outer(_ALONG_MM + wall.slide_mm, along) + np.outer(across_mm, along[::-1])
    reach_px = (_WALL_REACH_PX, 0) if along[0] else (0, _WALL_REACH_PX)
    silhouette, near = _laid(votes, [pose.flatten(centre_mm + corners_mm, _UP_MM)], reach_px)
    if not along[0]:
        silhouette, near = silhouette.T.copy(), near.T.copy()
    is_low = np.arange(near.shape[1]) < near.shape[1] / 2
    low, high = (
        _finer(cv2.matchTemplate(near * half, silhouette, cv2.TM_CCORR))
        for half in (is_low, ~is_low)
    )
    shifts_mm = _shifts_mm(_WALL_REACH_PX)
    slides_mm = wall.slide_mm + (shifts_mm + shifts_mm[:, None]) / 2
    stretch = (shifts_mm - shifts_mm[:, None]) / _LENGTH_SIGMA_MM
    unlikely = (stretch**2 + (slides_mm / _SLIDE_SIGMA_MM) ** 2) / 2
    slide_mm, sigma_mm = _mean_and_sigma(low.T + high - unlikely, slides_mm)
    return Point(*(centre_mm + slide_mm * along).tolist()), sigma_mm
