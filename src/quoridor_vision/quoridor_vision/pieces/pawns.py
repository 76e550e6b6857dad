"""Finds each pawn in what the walls leave unexplained."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache, cached_property

import cv2
import numpy as np

from quoridor_core import SQUARES, Square, geometry
from quoridor_vision.arrays import Floats, Image, Ints
from quoridor_vision.camera.pictures import shrunk
from quoridor_vision.layout import nearest_square
from quoridor_vision.pieces.colours import BARE, BLUE, FADED, PIECE, RED, STAINED, UNSEEN, having
from quoridor_vision.pieces.cover import blobs, opened, square
from quoridor_vision.pose.board_pose import BoardPose
from quoridor_vision.pose.top_view import (
    CELLS,
    MM2_PER_PX,
    MM_PER_PX,
    SHAPE,
    board_zone,
    to_mm,
    to_view,
)

_SMALLEST_MM2 = 30  # half a knob
_LEAST_FILLED, _LEAST_SHOWING = 0.65, 0.5  # shares of its outline; a reflection takes the rest
_OFF_THE_BOARD_MM = 4
# A pawn on its side, or a hand round it, has more bulk than one that stands.
_MOST_BULK, _MOST_BULK_IF_WIDE = 1.4, 1.2
_WIDE_MM = 20.5  # its base, blurred
_MOST_OVERHANG_MM = 7.5
_HIDDEN_SHARE = 0.8  # of a pawn: what is left could go unnoticed
_MARGIN_PX = 4
_WALLED = STAINED
_TURN = np.linspace(0, 2 * np.pi, 12, endpoint=False)
_CIRCLE = np.column_stack([np.cos(_TURN), np.sin(_TURN)])
_UNDER_A_PAWN = board_zone(0)
_SEARCHED = tuple(slice(part.start - 20, part.stop + 16) for part in CELLS)  # 30 mm round the board
_SEARCHED_CORNER = np.array([_SEARCHED[1].start + 1, _SEARCHED[0].start + 1])


@dataclass(frozen=True, eq=False)
class PawnFit:
    foot_mm: Floats
    outline: Ints  # in the top view
    filled: float  # the share of its outline that does not contradict it
    showing: float  # the share that is its colour, of what nothing hides
    foreign: float  # the share that is the other side's colour, and no wall
    own_mm2: float  # its colour inside its outline that no wall accounts for
    bulk: float  # the same in and round its outline, as a share of the outline's area
    girth_mm: float  # how wide that is
    overhang_mm: float  # and how much longer than its outline

    @cached_property
    def square(self) -> Square:
        return nearest_square(self.foot_mm)

    @property
    def off_centre_mm(self) -> float:
        return _apart_mm(self.foot_mm, geometry.centre(self.square))

    @property
    def misshapen(self) -> bool:
        too_big = self.bulk > (_MOST_BULK_IF_WIDE if self.girth_mm > _WIDE_MM else _MOST_BULK)
        return too_big or self.overhang_mm > _MOST_OVERHANG_MM or self.showing < _LEAST_SHOWING

    @property
    def plausible(self) -> bool:
        half_mm = geometry.BOARD_MM / 2
        on_board = _apart_mm(self.foot_mm, (half_mm, half_mm)) < half_mm + _OFF_THE_BOARD_MM
        return on_board and self.filled > _LEAST_FILLED and self.own_mm2 > _SMALLEST_MM2


@dataclass(frozen=True)
class _Shape:
    """A pawn as it appears on one square."""

    outline: Ints  # about its foot
    mask: Image  # with a margin
    weights: Floats  # the same
    foot: Ints  # in the mask


class PawnFinder:
    """Knows, for one pose, a pawn's outline on each square."""

    def __init__(self, pose: BoardPose) -> None:
        self._pose = pose
        self._shapes: dict[Square, _Shape] = {}

    def find(self, kinds: Image, walls: Image) -> dict[int, PawnFit]:
        """The best place on the board for each colour's pawn; `walls` masks what they cover."""
        loose = (kinds & ~walls)[_SEARCHED]
        loose = loose[1:, 1:] & loose[:-1, 1:] & loose[1:, :-1] & loose[:-1, :-1]  # no specks
        found = {colour: self._best(kinds, colour, walls, loose & colour) for colour in (RED, BLUE)}
        return {colour: pawn for colour, pawn in found.items() if pawn}

    def _best(self, kinds: Image, colour: int, walls: Image, loose: Image) -> PawnFit | None:
        best = None
        for outline, area_mm2 in sorted(blobs(loose), key=lambda blob: -blob[1])[:3]:
            if area_mm2 < (best.own_mm2 / 2 if best else _SMALLEST_MM2 / 2):
                break
            fit = self._fit(
                kinds, colour, walls, outline.sum(axis=0) / len(outline) + _SEARCHED_CORNER
            )
            if fit.plausible and not (
                best and best.own_mm2 * best.filled > fit.own_mm2 * fit.filled
            ):
                best = fit
        return best

    def hiding_place(self, kinds: Image, walls: Image) -> Square | None:
        """A square on which a pawn could stand unseen, among walls or outside the picture."""
        cover = having(kinds, walls & PIECE | UNSEEN) & 1
        if not cv2.countNonZero(cv2.erode(cover & _UNDER_A_PAWN, square(7))):
            return None
        for place in SQUARES:
            shape = self._shape(place)
            height, width = shape.mask.shape
            middle = (
                to_view(np.array(geometry.centre(place))) - shape.foot + (width / 2, height / 2)
            )
            area = _window(cover, np.rint(middle), (width + 6 | 1, height + 6 | 1))
            enough = _HIDDEN_SHARE * cv2.countNonZero(shape.mask)
            if (
                area.sum() > enough
                and cv2.matchTemplate(area, shape.mask, cv2.TM_CCORR).max() > enough
            ):
                return place
        return None

    def _fit(self, kinds: Image, colour: int, walls: Image, near: Floats) -> PawnFit:
        """Slides the pawn's shape over every position in which it touches a point."""
        foot_mm = self._pose.flatten(to_mm(near), -geometry.PAWN_HEIGHT_MM / 3)
        shape = self._shape(nearest_square(foot_mm))
        height, width = shape.mask.shape
        span = 2 * (width - _MARGIN_PX) + 3, 2 * (height - _MARGIN_PX) + 3
        middle = np.rint(near)
        # A wall's mask takes the place of the one bit that says nothing of pawns.
        local = (
            _window(kinds, middle, span) & (255 - _WALLED) | _window(walls, middle, span) & _WALLED
        )
        votes, tallies, solid = _tables(colour)
        scores = cv2.matchTemplate(cv2.LUT(local, votes), shape.weights, cv2.TM_CCORR)
        left, top = cv2.minMaxLoc(scores)[3]
        under = local[top : top + height, left : left + width]
        counts = cv2.calcHist([under], [0], shape.mask, [256], [0, 256]).ravel()
        area, against, own, open_to_view, loose, foreign = (tallies @ counts).tolist()
        by_wall = cv2.dilate(under & _WALLED, square(5))
        bodies = blobs(opened(cv2.LUT(under | by_wall, solid), 3))
        body, body_mm2 = max(bodies, key=lambda blob: blob[1], default=(shape.outline, 0.0))
        foot = (middle + shape.foot + (left - span[0] // 2, top - span[1] // 2)).astype(np.int32)
        return PawnFit(
            foot_mm=to_mm(foot),
            outline=shape.outline + foot,
            filled=1 - against / area,
            showing=own / max(1, open_to_view),
            foreign=foreign / area,
            own_mm2=loose * MM2_PER_PX,
            bulk=body_mm2 / (area * MM2_PER_PX),
            girth_mm=(min(cv2.minAreaRect(body)[1]) + 1) * MM_PER_PX,
            overhang_mm=_length_mm(body) - _length_mm(shape.outline),
        )

    def _shape(self, place: Square) -> _Shape:
        if place not in self._shapes:
            points = pawn_outline_mm(self._pose, np.array(geometry.centre(place))) / MM_PER_PX
            hull = cv2.convexHull(points.astype(np.float32))[:, 0]
            outline = np.rint(hull).astype(np.int32)
            foot = _MARGIN_PX - outline.min(axis=0)
            fine = np.zeros(4 * (outline.max(axis=0) + foot + _MARGIN_PX + 1)[::-1], np.uint8)
            cv2.fillConvexPoly(fine, np.rint((hull + foot) * 4 + 1.5).astype(np.int32), 255)
            mask = (shrunk(fine, 4) > 160).view(np.uint8)
            self._shapes[place] = _Shape(outline, mask, mask.astype(np.float32), foot)
        return self._shapes[place]


def pawn_outline_mm(pose: BoardPose, foot_mm: Floats, parallax: float = 1.0) -> Floats:
    """Points round its base and its knob as they appear, about its foot."""
    knob_mm = geometry.PAWN_KNOB_MM / 2
    height_mm = parallax * (geometry.PAWN_HEIGHT_MM - knob_mm)
    knob = pose.flatten(foot_mm + _CIRCLE * knob_mm, height_mm)
    return np.vstack([_CIRCLE * geometry.PAWN_BASE_MM / 2, knob - foot_mm])


def footprints(pawns: Iterable[PawnFit]) -> Image:
    """A mask of what the pawns cover."""
    image = np.zeros(SHAPE, np.uint8)
    for pawn in pawns:
        cv2.fillConvexPoly(image, pawn.outline, 255)
    return image


def _apart_mm(point_mm: Floats, other_mm: tuple[float, float]) -> float:
    x_mm, y_mm = point_mm.tolist()
    return float(max(abs(x_mm - other_mm[0]), abs(y_mm - other_mm[1])))


def _length_mm(points: Ints) -> float:
    return 2 * float(cv2.minEnclosingCircle(points)[1]) * MM_PER_PX


def _window(image: Image, middle: Floats, odd_size: tuple[int, int]) -> Image:
    """The part of an image about a pixel; the image's edge is repeated where it runs over."""
    return cv2.getRectSubPix(image, odd_size, middle.tolist())


@cache
def _tables(colour: int) -> tuple[Floats, Floats, Image]:
    """For each kind of pixel: its vote for a pawn there, what it counts as, and if it is solid."""
    kinds = np.arange(256)
    walled = kinds & _WALLED > 0
    own = kinds & (colour | FADED[colour]) > 0
    hidden = ~own & (walled | (kinds & (RED | BLUE | UNSEEN) > 0))
    # A pawn is glossy, so a colour that is neither its own nor the table's says little.
    against = np.where(kinds & BARE, 1, 0.3) * ~(own | hidden)
    foreign = (kinds & (RED | BLUE) & ~colour > 0) & ~walled
    votes = own * np.where(walled, 0.2, 1.2) - against
    tallies = np.array([np.ones(256), against, own, ~hidden, own & ~walled, foreign])
    solid = (kinds & colour > 0) & ~walled
    return votes.astype(np.float32), tallies.astype(np.float32), solid.astype(np.uint8)
