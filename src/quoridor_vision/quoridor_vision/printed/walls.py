"""Finds the walls on paper, whether they lie flat or stand, and however tall they are.

For each height, a wall is possible wherever colour covers all that it would have to. A possible
wall is certain once it is the only one that could explain some of that colour. That rules out
those that would overlap it, which may leave others certain in turn. The height is the one whose
walls fit the colour best.
"""

from dataclasses import dataclass
from functools import partial
from itertools import product
from operator import attrgetter

import cv2
import numpy as np

from quoridor_core.geometry import GROOVE_MM, WALL_LENGTH_MM
from quoridor_vision.arrays import Flags, Floats, Ints
from quoridor_vision.layout import BOARD_PLACES, CLASHING, PLACE_ALONG, PLACE_CENTRES_MM, PLACES
from quoridor_vision.pose.board_pose import BoardPose
from quoridor_vision.pose.top_view import flat_index
from quoridor_vision.printed.paint import PAINTS, Paint
from quoridor_vision.printed.shapes import area_mm2, filled, swept

HEIGHTS_MM = (0.0, 5.0, 10.0, 16.0, 23.0, 30.0)
# Nothing holds a wall in its place on paper. Each end may be aside, and the whole may have slid.
_SLIDES_MM, _ASIDES_MM = (0, -3.5, 3.5, -7, 7), (0, -1.5, 1.5, -3, 3)
_SHIFTS_MM = np.array(list(product(_SLIDES_MM, _ASIDES_MM, _ASIDES_MM)), float)
# The racks are far from the squares that place the board, where a lens and a curl add to that.
_RACK_SHIFTS_MM = np.unique(
    np.concatenate([_SHIFTS_MM + np.array([0, out, out]) for out in (-4.5, 0, 4.5)]), axis=0
)
_SHIFT_COSTS = np.array([0.002, 0.004, 0.004])  # per mm, so that it is not shifted for nothing
_CORE_MM = np.linspace(-22, 22, 12)  # along it. The shortest wall covers all of these
_CORE_HEIGHTS = np.array([0.0, 0.35, 0.7])  # as shares of the height; some walls have a gable
_LEAST_COVERED, _LEAST_OWN = 0.9, 0.25  # shares of that core. Other pieces may stand before it
_MOSTLY = 0.6  # of that core: more than the largest pawn covers
_ROOM_MM, _ROOM_ABOVE = 3.0, 1.3  # beyond its usual outline, for blur and an unknown shape
_CERTAIN_MM2, _PLAIN_MM2 = 35.0, 130.0
_SMALLEST_PAWN, _BULGE_WEIGHT = cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (9, 9)), 0.1
_ACROSS = PLACE_ALONG[:, ::-1]


@dataclass(frozen=True, eq=False)
class PaperWall:
    place: int  # in PLACES
    colour: int
    ends_mm: Floats
    outline_mm: Floats
    body: Flags  # what it covers
    reach: Flags  # what it might


@dataclass(frozen=True)
class PaperWalls:
    height_mm: float
    certain: list[PaperWall]
    possible: list[PaperWall]  # Nothing rules these out, and nothing shows them.
    misfit_mm2: float


@dataclass(frozen=True)
class _Candidates:
    """The places that show enough colour to be worth trying."""

    places: Ints
    cores_mm: Floats  # by place, shift and point
    costs: Floats  # by shift

    @staticmethod
    def among(places: Ints, shifts_mm: Floats, kinds: Ints) -> "_Candidates":
        feet_mm = _core_mm(places, shifts_mm[shifts_mm[:, 1] == shifts_mm[:, 2]])
        places = places[(kinds[_pixels(feet_mm)] > 0).mean(axis=-1).max(axis=1) > _MOSTLY]
        return _Candidates(places, _core_mm(places, shifts_mm), np.abs(shifts_mm) @ _SHIFT_COSTS)


def find_walls(
    pose: BoardPose, paint: Paint, heights_mm: tuple[float, ...] = HEIGHTS_MM
) -> PaperWalls:
    kinds = paint.kinds.ravel()
    # Where red meets blue, or a shadow's edge, the colour may go. The wall is still dark there.
    covered = (kinds > 0) | paint.is_dark.ravel() | (paint.seen.ravel() == 0)
    bulges = cv2.morphologyEx(np.sign(paint.kinds), cv2.MORPH_OPEN, _SMALLEST_PAWN).ravel() > 0
    weights = np.where(bulges, _BULGE_WEIGHT, 1.0)
    zones = (
        _Candidates.among(np.arange(BOARD_PLACES), _SHIFTS_MM, kinds),
        _Candidates.among(np.arange(BOARD_PLACES, len(PLACES)), _RACK_SHIFTS_MM, kinds),
    )
    fits = []
    for height_mm in heights_mm:
        possible = [w for zone in zones for w in _possible(pose, kinds, covered, zone, height_mm)]
        fits.append(_settle(possible, kinds, covered, weights, height_mm))
    return min(fits, key=lambda fit: fit.misfit_mm2)


def colourless_walls(paint: Paint, near_pieces: Flags) -> list[int]:
    """The places along which something dark or patchy lies, with too little colour to be read."""
    pixels = _pixels(_core_mm(np.arange(len(PLACES)), _SHIFTS_MM))
    is_free = ~near_pieces[pixels]
    is_dark = paint.is_dark.ravel()[pixels]
    is_wall = (is_dark | ~is_free).all(axis=-1) & (is_free.mean(axis=-1) > _MOSTLY)
    is_wall |= (is_free & (paint.kinds.ravel()[pixels] > 0)).mean(axis=-1) > _MOSTLY
    return [int(place) for place in np.flatnonzero(is_wall.any(axis=1))]


def _core_mm(places: Ints, shifts_mm: Floats) -> Floats:
    """By place, shift and point."""
    share = (_CORE_MM - _CORE_MM[0]) / np.ptp(_CORE_MM)
    along = shifts_mm[:, :1] + _CORE_MM
    across = shifts_mm[:, 1:2] * (1 - share) + shifts_mm[:, 2:] * share
    centres, lengthways, sideways = (
        v[places, None, None] for v in (PLACE_CENTRES_MM, PLACE_ALONG, _ACROSS)
    )
    return np.asarray(
        centres + along[..., None] * lengthways + across[..., None] * sideways, np.float32
    )


def _pixels(points_mm: Floats) -> Ints:
    return flat_index(points_mm[..., 0], points_mm[..., 1])


def _possible(
    pose: BoardPose, kinds: Ints, covered: Flags, zone: _Candidates, height_mm: float
) -> list[PaperWall]:
    places, cores_mm = zone.places, zone.cores_mm
    levels_mm = height_mm * _CORE_HEIGHTS if height_mm else [0.0]
    pixels = np.concatenate([_pixels(pose.flatten(cores_mm, z)) for z in levels_mm], axis=-1)
    shares, found = covered[pixels].mean(axis=-1), kinds[pixels]
    walls = []
    for colour in PAINTS:
        own = (found == colour).mean(axis=-1)
        scores = np.where(
            (shares >= _LEAST_COVERED) & (own >= _LEAST_OWN), shares + own / 4 - zone.costs, -1
        )
        for index in np.flatnonzero(scores.max(axis=1, initial=-1) > 0):
            core_mm = cores_mm[index, scores[index].argmax()]
            walls.append(_wall(pose, int(places[index]), colour, core_mm[[0, -1]], height_mm))
    return walls


def _wall(pose: BoardPose, place: int, colour: int, ends_mm: Floats, height_mm: float) -> PaperWall:
    def corners(length_mm: float, width_mm: float) -> Floats:
        beyond = np.array([[-1], [1]]) * (length_mm / 2 - _CORE_MM[-1]) * PLACE_ALONG[place]
        return np.concatenate(
            [ends_mm + beyond + side * width_mm / 2 * _ACROSS[place] for side in (-1, 1)]
        )

    outline_mm = swept(
        pose, corners(WALL_LENGTH_MM, GROOVE_MM + 1), corners(WALL_LENGTH_MM, 3), height_mm
    )
    wide = corners(WALL_LENGTH_MM + 4 * _ROOM_MM, GROOVE_MM + 2 * _ROOM_MM)
    reach = filled(swept(pose, wide, wide, _ROOM_ABOVE * height_mm + 1))
    return PaperWall(place, colour, ends_mm, outline_mm, filled(outline_mm), reach)


def _merit(wall: PaperWall, shown: dict[PaperWall, Ints], claims: Ints, weights: Floats) -> float:
    """A pawn and half of a wall could pass for another wall, but one of two colours or a bulge."""
    own = shown[wall][claims[shown[wall]] == 1]
    return float(weights[own].sum() * len(shown[wall]) / np.count_nonzero(wall.body))


def _settle(
    possible: list[PaperWall], kinds: Ints, covered: Flags, weights: Floats, height_mm: float
) -> PaperWalls:
    certain: list[PaperWall] = []
    shown = {wall: np.flatnonzero(wall.body & (kinds == wall.colour)) for wall in possible}
    # At first each wall is given the benefit of every doubt. If that leaves some undecided, a much
    # larger part beyond what the others usually cover will do.
    for extent, least_mm2 in (
        (attrgetter("reach"), _CERTAIN_MM2),
        (attrgetter("body"), _PLAIN_MM2),
    ):
        claimed = {
            w: np.flatnonzero(extent(w) & (kinds == w.colour)) for w in (*certain, *possible)
        }
        claims = np.zeros(len(kinds), np.int8)
        for pixels in claimed.values():
            claims[pixels] += 1
        while possible:
            own_mm2 = {wall: area_mm2(claims[shown[wall]] == 1) for wall in possible}
            if not (plain := [wall for wall in possible if own_mm2[wall] >= least_mm2]):
                break
            best = max(plain, key=partial(_merit, shown=shown, claims=claims, weights=weights))
            certain.append(best)
            for wall in possible:
                if wall is not best and CLASHING[best.place, wall.place]:
                    claims[claimed[wall]] -= 1
            possible = [wall for wall in possible if not CLASHING[best.place, wall.place]]
    bodies = np.zeros(len(kinds), bool)
    for wall in certain:
        bodies |= wall.body
    misfit_mm2 = area_mm2(bodies & ~covered) + area_mm2(~bodies & (kinds > 0))
    return PaperWalls(height_mm, certain, possible, misfit_mm2)
