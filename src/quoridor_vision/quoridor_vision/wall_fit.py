"""Scores a wall at each of the 128 places and 20 rack slots, at every lean and slide."""

from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np

from quoridor_core.geometry import (
    WALL_END_MM,
    WALL_PEAK_MM,
    WALL_THICKNESS_MM,
)
from quoridor_vision.arrays import Floats, Image, Ints
from quoridor_vision.board_pose import BoardPose
from quoridor_vision.colours import BARE, BLUE, OTHER, PIECE, RED, UNSEEN
from quoridor_vision.layout import (
    BOARD_PLACES,
    PLACE_ALONG,
    PLACE_CENTRES_MM,
)
from quoridor_vision.top_view import flat_index, to_view

# Lean is how far the peak stands to one side. It also takes up error in the camera's place.
_LEANS_MM = np.arange(-18, 18.1, 1.5, dtype=np.float32)
_MAX_BOARD_LEAN_MM = 12
_SLIDES_MM = np.arange(-12, 12.1, 3, dtype=np.float32)
_TOP_MM = np.arange(-42, 42.1, 3, dtype=np.float32)  # points along the top
_FACE_MM = np.tile(np.array([-17, -11, -5, 5, 11, 17], np.float32), 2)
_FACE_HEIGHTS = np.repeat(np.array([0.3, 0.6], np.float32), 6)
_HALF_LENGTH_MM = 28.0  # of the longest wall

_FROM_MIDDLE_MM = np.abs(_TOP_MM[:, None] - _SLIDES_MM)
_SURE = ((_FROM_MIDDLE_MM <= 21) / 15).astype(np.float32)  # inside even the shortest wall
_CENTRING = np.interp(_FROM_MIDDLE_MM, [21, 24, 27, 30, 33], [1, 0.8, 0, -0.3, 0]) / 16.6
_GLANCE = np.s_[:, ::2, [7, 9, 12, 16, 19, 21]]
_ACROSS = PLACE_ALONG[:, ::-1]
_COLOURS = np.array([RED, BLUE, OTHER], np.uint8)


@dataclass(frozen=True, eq=False)
class WallFit:
    """A wall that would fit the picture at one place."""

    place: int
    colour: int
    lean_mm: float
    slide_mm: float
    width_mm: float  # how far its peak appears from its groove
    top_seen: float  # the share of its top that is in some piece's colour
    score: float
    corners: Floats  # in the top view

    @cached_property
    def outline(self) -> Ints:
        """Its silhouette in the top view, in sixteenths of a pixel."""
        return cv2.convexHull(np.rint(self.corners * 16).astype(np.int32))[:, 0]


class WallFitter:
    """Knows, for one pose, which pixels each possible wall would cover."""

    def __init__(self, pose: BoardPose) -> None:
        self._pose = pose
        self._tops = self._sample(_TOP_MM, _height_mm(_TOP_MM))
        self._faces = self._sample(_FACE_MM, _height_mm(_FACE_MM) * _FACE_HEIGHTS)
        self._glance = np.ascontiguousarray(self._tops[_GLANCE].transpose(2, 1, 0))
        shift = pose.flatten(PLACE_CENTRES_MM, WALL_PEAK_MM) - PLACE_CENTRES_MM
        parallax = (shift * _ACROSS).sum(axis=1)
        self._widths = np.abs(parallax[:, None] + _LEANS_MM).astype(np.float32)
        self._lean_cost = np.tile(0.008 * _LEANS_MM**2, (len(parallax), 1))
        self._lean_cost[:BOARD_PLACES, np.abs(_LEANS_MM) > _MAX_BOARD_LEAN_MM] = np.inf

    def candidates(self, kinds: Image) -> list[WallFit]:
        """Every wall whose top is there in one colour, and whose face hides what it should."""
        flat = kinds.ravel()
        glance = flat.take(self._glance)
        hits = (glance & _COLOURS[:, None, None, None] > 0).sum(axis=1, dtype=np.uint8).max(axis=1)
        hits[:, BOARD_PLACES:] += 1  # the picture's edge or the gantry may cut a rack short
        which, places = np.nonzero(hits >= 3)
        colours = _COLOURS[which][:, None, None]

        tops, faces = flat.take(self._tops[places]), flat.take(self._faces[places])
        own = (tops & colours > 0).astype(np.float32)
        hidden = (tops & (PIECE | UNSEEN) > 0).astype(np.float32)  # maybe behind another piece
        credit = 0.6 * own + 0.4 * hidden
        # The top is three leans wide, so a mean over three peaks at its middle.
        along = credit @ _CENTRING.astype(np.float32)
        along[:, 1:-1] = (along[:, :-2] + along[:, 1:-1] + along[:, 2:]) / 3
        each = np.full(len(_FACE_MM), 1 / len(_FACE_MM), np.float32)
        bare = (faces & BARE > 0).astype(np.float32) @ each
        coloured = (faces & colours > 0).astype(np.float32) @ each
        widths = self._widths[places]
        face = widths * (0.35 * coloured - bare) - self._lean_cost[places]
        scores = 15 * along + face[:, :, None] - 0.006 * _SLIDES_MM**2

        best = scores.reshape(len(places), len(_LEANS_MM) * len(_SLIDES_MM)).argmax(axis=1)
        leans, slides = np.divmod(best, len(_SLIDES_MM))
        at = np.arange(len(places)), leans
        own_share, hidden_share = (_share(top, leans, slides) for top in (own, hidden))
        in_rack = places >= BOARD_PLACES
        fits = np.where(
            in_rack,
            (own_share > 0.25) & (hidden_share > 0.55),
            (own_share > 0.5) & (hidden_share > 0.75),
        )
        fits &= (bare[at] < 0.45) | (widths[at] < 9)
        rows = np.flatnonzero(fits)
        places, leans, slides = places[rows], leans[rows], slides[rows]
        columns = (
            places,
            colours[rows, 0, 0],
            _LEANS_MM[leans],
            _SLIDES_MM[slides],
            widths[rows, leans],
            hidden_share[rows],
            scores[rows, leans, slides] - 0.3 * widths[rows, leans] * coloured[rows, leans],
        )
        corners = self._corners(places, _LEANS_MM[leans], _SLIDES_MM[slides])
        return [WallFit(*fit) for fit in zip(*(c.tolist() for c in columns), corners, strict=True)]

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

    def _corners(self, places: Ints, leans_mm: Floats, slides_mm: Floats) -> Floats:
        along = np.tile([-1, -1, 0, 1, 1], 2) * _HALF_LENGTH_MM + slides_mm[:, None]
        heights = np.tile([0, WALL_END_MM, WALL_PEAK_MM, WALL_END_MM, 0], 2)
        sides = np.repeat([-0.5, 0.5], 5) * WALL_THICKNESS_MM
        across = sides + leans_mm[:, None] * heights / WALL_PEAK_MM
        points = PLACE_CENTRES_MM[places, None] + along[..., None] * PLACE_ALONG[places, None]
        points += across[..., None] * _ACROSS[places, None]
        return to_view(self._pose.flatten(points, heights))


def _height_mm(along_mm: Floats) -> Floats:
    heights = np.interp(np.abs(along_mm), [0, 26], [WALL_PEAK_MM, WALL_END_MM])
    return np.asarray(heights, np.float32)


def _share(top: Floats, leans: Ints, slides: Ints) -> Floats:
    """How much of each fitted top is marked, allowing each point to be one lean out."""
    near = np.clip(leans[:, None] + [-1, 0, 1], 0, len(_LEANS_MM) - 1)
    marked = top[np.arange(len(top))[:, None], near].max(axis=1)
    share: Floats = (marked * _SURE.T[slides]).sum(axis=1)
    return share
