"""Scores a wall at each of the 128 places and 20 rack slots, at every lean and slide."""

from dataclasses import dataclass

import cv2
import numpy as np

from quoridor_core.geometry import WALL_END_MM, WALL_PEAK_MM, WALL_THICKNESS_MM
from quoridor_vision.arrays import Flags, Floats, Image, Ints
from quoridor_vision.layout import BOARD_PLACES, CLASHING, PLACE_ALONG, PLACE_CENTRES_MM
from quoridor_vision.pieces.colours import BARE, BLUE, OTHER, PIECE, RED, UNSEEN
from quoridor_vision.pose.board_pose import BoardPose
from quoridor_vision.pose.top_view import flat_index, to_view

# Lean is how far the peak stands to one side. It also takes up error in the camera's place.
_LEANS_MM = np.arange(-18, 18.1, 1.5, dtype=np.float32)
_MAX_BOARD_LEAN_MM = 12
_SLIDES_MM = np.arange(-12, 12.1, 3, dtype=np.float32)
_TOP_MM = np.arange(-42, 42.1, 3, dtype=np.float32)  # points along the top
_FACE_MM = np.tile(np.array([-17, -11, -5, 5, 11, 17], np.float32), 2)
_FACE_HEIGHTS = np.repeat(np.array([0.3, 0.6], np.float32), 6)
_CORNERS_MM = (  # of the longest wall: along, across and up
    np.tile([-28.0, -28.0, 0.0, 28.0, 28.0], 2),
    np.repeat([-0.5, 0.5], 5) * WALL_THICKNESS_MM,
    np.tile([0, WALL_END_MM, WALL_PEAK_MM, WALL_END_MM, 0], 2),
)

# A score is for the share of the top that is seen, less what speaks against the fit.
_PERFECT_SCORE = 15
_SURE_SCORE = 13.5  # a rival of such a fit is weighed only if it has the next
_RIVAL_SCORE = 10.5
_STRETCHED_SCORE = 11.5  # needed of a fit that is short, or leans fully
_CLEAR_LEAD = 3  # of one fit over another; a wall that is adrift loses as much
_LEAN_COST_PER_MM2, _SLIDE_COST_PER_MM2 = 0.008, 0.006  # most walls stand straight and centred
_FACE_GAIN_PER_MM = 0.35
_WHOLE_TOP_SHARE, _LEAST_TOP_SHARE = 0.9, 0.85
_MOST_BARE_FACE_SHARE = 0.45  # a face may mirror the tiles, but not all over
_THIN_FACE_MM = 9  # too narrow to tell from its blurred edges
_ADRIFT_MM = 11  # of the 15 to the next place
_ENGULFED_SHARE = 0.95  # of the points on and beside its top

# For each point of a top, and each slide: how far the point is from the wall's middle.
_FROM_MIDDLE_MM = np.abs(_TOP_MM[:, None] - _SLIDES_MM)
_IN_ANY_WALL = _FROM_MIDDLE_MM <= 21  # Even the shortest reaches so far.
_MEAN_OF_THE_MIDDLE = (_IN_ANY_WALL / _IN_ANY_WALL.sum(axis=0)).astype(np.float32)
_MEAN_OF_THE_FACE = np.full(len(_FACE_MM), 1 / len(_FACE_MM), np.float32)
# A point of the top earns credit for having the wall's colour, and for any piece's.
_OWN_CREDIT, _ANY_CREDIT, _LEANS_A_TOP = 3, 2, 3
# Colour counts for a fit up to a wall's end, and against it just beyond, which centres the fit.
_END_WEIGHTS = np.interp(_FROM_MIDDLE_MM, [21, 24, 27, 30, 33], [1, 0.8, 0, -0.3, 0])
_FULL_CREDIT = _END_WEIGHTS.clip(0).sum(axis=0) * (_OWN_CREDIT + _ANY_CREDIT) * _LEANS_A_TOP
_CENTRING = (_END_WEIGHTS / _FULL_CREDIT).astype(np.float32)
_NEXT_LEANS = (np.arange(len(_LEANS_MM))[:, None] + [-1, 0, 1]).clip(0, len(_LEANS_MM) - 1)

# What a fit needs, by place. The picture's edge or the gantry may cut a rack's walls short.
_IN_RACK = np.arange(len(PLACE_ALONG)) >= BOARD_PLACES
_LEAST_OWN_SHARE = np.where(_IN_RACK, 0.25, 0.5)  # of the top, in the wall's own colour
_LEAST_SEEN_SHARE = np.where(_IN_RACK, 0.55, 0.75)  # in any piece's colour
_LEAST_WIDE_SHARE = np.where(_IN_RACK, 0.35, 0.5)  # and that over the top's whole width
_LEAST_SCORE = np.where(_IN_RACK, -np.inf, 7)
# A first glance takes six points of the top, at every other lean, and needs so many hits.
_GLANCE = np.s_[:, ::2, [7, 9, 12, 16, 19, 21]]
_LEAST_HITS = np.where(_IN_RACK, 2, 3)
_ON_AND_BESIDE_THE_TOP = np.s_[:, 4:-4, 9:20]  # Leans of up to 12 mm, and the middle 30 mm.
_ACROSS = PLACE_ALONG[:, ::-1]
_COLOURS = np.array([RED, BLUE, OTHER], np.uint8)


@dataclass(eq=False, slots=True)
class WallFit:
    """A wall that would fit the picture at one place."""

    place: int
    colour: int
    lean_mm: float
    adrift: bool  # slid nearly halfway to the next place
    top_seen: float  # the share of its top that is in some piece's colour
    score: float
    engulfed: bool  # its colour goes on past both its sides
    slide_mm: float  # along its groove, towards higher x or y
    outline: Ints  # its silhouette in the top view, in sixteenths of a pixel

    @property
    def on_board(self) -> bool:
        return self.place < BOARD_PLACES

    @property
    def leans_fully(self) -> bool:
        return abs(self.lean_mm) >= _MAX_BOARD_LEAN_MM

    @property
    def doubtful(self) -> bool:
        """A fallen piece along a groove fits a short wall, or one that leans as far as can be."""
        stretched = self.top_seen < _WHOLE_TOP_SHARE or self.leans_fully
        return self.top_seen < _LEAST_TOP_SHARE or (stretched and self.score < _STRETCHED_SCORE)


@dataclass(frozen=True)
class _Tries:
    """Each array has an entry for each place and colour that is tried, at its best fit."""

    places: Ints
    colours: Ints
    leans_mm: Floats
    slides_mm: Floats
    scores: Floats
    own_shares: Floats
    seen_shares: Floats
    wide_shares: Floats
    bare_shares: Floats  # Of the face.
    face_widths_mm: Floats  # As the camera sees it.
    adrift: Flags
    engulfed: Flags


class WallFitter:
    """Knows, for one pose, which pixels each possible wall would cover."""

    def __init__(self, pose: BoardPose) -> None:
        self._pose = pose
        # Corners move in proportion to lean and to slide.
        upright, leant, slid = (self._project_corners(*move) for move in ((0, 0), (1, 0), (0, 1)))
        self._corners = np.stack([upright, leant - upright, slid - upright], 1).reshape(-1, 3, 20)
        self._tops = self._sample(_TOP_MM, _height_mm(_TOP_MM))
        self._faces = self._sample(_FACE_MM, _height_mm(_FACE_MM) * _FACE_HEIGHTS)
        self._glance = np.ascontiguousarray(self._tops[_GLANCE].transpose(2, 1, 0))
        shift = pose.flatten(PLACE_CENTRES_MM, WALL_PEAK_MM) - PLACE_CENTRES_MM
        parallax = (shift * _ACROSS).sum(axis=1)
        self._widths = np.abs(parallax[:, None] + _LEANS_MM).astype(np.float32)
        self._lean_cost = np.tile(_LEAN_COST_PER_MM2 * _LEANS_MM**2, (len(parallax), 1))
        self._lean_cost[:BOARD_PLACES, np.abs(_LEANS_MM) > _MAX_BOARD_LEAN_MM] = np.inf

    def candidates(self, kinds: Image) -> list[WallFit]:
        """Every wall whose top is there in one colour, and whose face hides what it should."""
        tries = self._best_lean_and_slide(kinds, *self._worth_fitting(kinds))
        fits = _is_plausible(tries)
        fits &= ~_is_a_shade_of_red_or_blue(tries, fits)
        scores = tries.scores - _CLEAR_LEAD * tries.adrift
        # Most poor fits are a good one seen from the next place, and not worth weighing.
        good = tries.places[fits & (scores > _SURE_SCORE)]
        fits &= (scores > _RIVAL_SCORE) | ~CLASHING[good].any(axis=0)[tries.places]
        return [self._fit(tries, n, float(scores[n])) for n in np.flatnonzero(fits).tolist()]

    def _best_lean_and_slide(self, kinds: Image, places: Ints, colours: Ints) -> _Tries:
        """The arrays here run over place, then lean, then point or slide."""
        bits, widths_mm = colours[:, None, None], self._widths[places]
        tops, faces = kinds.take(self._tops[places]), kinds.take(self._faces[places])
        own, any_piece = tops & bits > 0, tops & (PIECE | UNSEEN) > 0  # One may hide another.
        credit = _OWN_CREDIT * own.view(np.uint8) + _ANY_CREDIT * any_piece.view(np.uint8)
        wide_shares = _with_next_leans(_sums(credit, _CENTRING))
        bare, coloured = (_sums(faces & bit > 0, _MEAN_OF_THE_FACE) for bit in (BARE, bits))
        costs = (widths_mm * bare + self._lean_cost[places])[:, :, None]
        scores = _PERFECT_SCORE * wide_shares - costs - _SLIDE_COST_PER_MM2 * _SLIDES_MM**2
        # Of the leans that put the top in its colour, the farthest explains the face too.
        gains = scores + _FACE_GAIN_PER_MM * (widths_mm * coloured)[:, :, None]
        best = gains.reshape(-1, len(_LEANS_MM) * len(_SLIDES_MM)).argmax(axis=1)
        each, (leans, slides) = np.arange(len(places)), np.divmod(best, len(_SLIDES_MM))

        along_the_top = credit[each, _NEXT_LEANS[leans].T].max(axis=0)
        seen_shares = _sums(along_the_top > 0, _MEAN_OF_THE_MIDDLE)
        fits_unslid = seen_shares[:, len(_SLIDES_MM) // 2] >= _WHOLE_TOP_SHARE
        return _Tries(
            places=places,
            colours=colours,
            leans_mm=_LEANS_MM[leans],
            slides_mm=_SLIDES_MM[slides],
            scores=scores[each, leans, slides],
            own_shares=_sums(along_the_top > _ANY_CREDIT, _MEAN_OF_THE_MIDDLE)[each, slides],
            seen_shares=seen_shares[each, slides],
            wide_shares=wide_shares[each, leans, slides],
            bare_shares=bare[each, leans],
            face_widths_mm=widths_mm[each, leans],
            adrift=(np.abs(_SLIDES_MM[slides]) > _ADRIFT_MM) & ~fits_unslid,
            engulfed=own[_ON_AND_BESIDE_THE_TOP].mean(axis=(1, 2)) > _ENGULFED_SHARE,
        )

    def _fit(self, tries: _Tries, n: int, score: float) -> WallFit:
        place, lean_mm, slide_mm = int(tries.places[n]), tries.leans_mm[n], tries.slides_mm[n]
        corners = np.rint((1, lean_mm, slide_mm) @ self._corners[place]).astype(np.int32)
        return WallFit(
            place=place,
            colour=int(tries.colours[n]),
            lean_mm=float(lean_mm),
            adrift=bool(tries.adrift[n]),
            top_seen=float(tries.seen_shares[n]),
            score=score,
            engulfed=bool(tries.engulfed[n]),
            slide_mm=float(slide_mm),
            outline=cv2.convexHull(corners.reshape(-1, 2)),
        )

    def _worth_fitting(self, kinds: Image) -> tuple[Ints, Ints]:
        """The places, with a colour each, where a few points of the top are that colour."""
        hits = (kinds.take(self._glance) & _COLOURS[:, None, None, None]).sum(1, np.uint8).max(1)
        which, places = np.nonzero(hits >= _COLOURS[:, None] * _LEAST_HITS)
        return places, _COLOURS[which]

    def _sample(self, along_mm: Floats, heights_mm: Floats) -> Ints:
        """Pixels for each place, lean and point of a wall's middle plane."""
        camera = self._pose.camera_mm.astype(np.float32)
        growth = camera[2] / (camera[2] - heights_mm)
        aside = _LEANS_MM[:, None] * heights_mm / WALL_PEAK_MM * growth
        seen_at = []
        for axis in (0, 1):
            centres, along, across = (
                values[:, axis, None, None].astype(np.float32)
                for values in (PLACE_CENTRES_MM, PLACE_ALONG, _ACROSS)
            )
            upright = camera[axis] + (centres + along * along_mm - camera[axis]) * growth
            seen_at.append(upright + across * aside)
        return flat_index(*seen_at)

    def _project_corners(self, lean_mm: float, slide_mm: float) -> Floats:
        """A wall's corners at each place, in sixteenths of a pixel."""
        along = _CORNERS_MM[0] + slide_mm
        across = _CORNERS_MM[1] + lean_mm * _CORNERS_MM[2] / WALL_PEAK_MM
        points = PLACE_CENTRES_MM[:, None] + along[..., None] * PLACE_ALONG[:, None]
        points += across[..., None] * _ACROSS[:, None]
        return to_view(self._pose.flatten(points, _CORNERS_MM[2])) * 16


def _is_plausible(tries: _Tries) -> Flags:
    places = tries.places
    plausible: Flags = (
        (tries.own_shares > _LEAST_OWN_SHARE[places])
        & (tries.seen_shares > _LEAST_SEEN_SHARE[places])
        & (tries.wide_shares > _LEAST_WIDE_SHARE[places])
        & (tries.scores > _LEAST_SCORE[places])
        & ((tries.bare_shares < _MOST_BARE_FACE_SHARE) | (tries.face_widths_mm < _THIN_FACE_MM))
    )
    return plausible


def _is_a_shade_of_red_or_blue(tries: _Tries, plausible: Flags) -> Flags:
    """Dark or mirroring parts of a red or blue wall can pass for a third colour."""
    is_other, shades = tries.colours == OTHER, np.zeros_like(plausible)
    for n in np.flatnonzero(plausible & is_other):
        rivals = plausible & ~is_other & (tries.places == tries.places[n])
        shades[n] = (tries.scores[n] <= tries.scores[rivals] + _CLEAR_LEAD).any()
    return shades


def _with_next_leans(shares: Floats) -> Floats:
    """The top is three leans wide, so a sum over three peaks at its middle."""
    sums = shares.copy()
    sums[:, 1:] += shares[:, :-1]
    sums[:, :-1] += shares[:, 1:]
    return sums


def _sums(points: Flags | Image, weights: Floats) -> Floats:
    """`points @ weights`, as one product of floats, which is far quicker than a stack of them."""
    flat = points.reshape(-1, len(weights)).astype(np.float32, copy=False) @ weights
    return flat.reshape(points.shape[:-1] + weights.shape[1:])


def _height_mm(along_mm: Floats) -> Floats:
    heights = np.interp(np.abs(along_mm), [0, 26], [WALL_PEAK_MM, WALL_END_MM])
    return np.asarray(heights, np.float32)
