"""Finds each pawn in what the walls leave unexplained."""

from collections.abc import Iterable
from dataclasses import dataclass

import cv2
import numpy as np

from quoridor_core import SQUARES, Square, geometry
from quoridor_vision.arrays import Floats, Image, Ints
from quoridor_vision.board_pose import BoardPose
from quoridor_vision.colours import BARE, BLUE, FADED, PIECE, RED, UNSEEN, having
from quoridor_vision.cover import blobs, opened, square
from quoridor_vision.layout import nearest_square
from quoridor_vision.pictures import shrunk
from quoridor_vision.top_view import MM2_PER_PX, MM_PER_PX, SHAPE, board_zone, to_mm, to_view

_SMALLEST_MM2 = 30  # half a knob
_MARGIN_PX = 4
_TURN = np.linspace(0, 2 * np.pi, 12, endpoint=False)
_CIRCLE = np.column_stack([np.cos(_TURN), np.sin(_TURN)])
_SEARCHED = board_zone(30)


@dataclass(frozen=True, eq=False)
class PawnFit:
    foot_mm: Floats
    outline: Ints  # in the top view
    filled: float  # the share of its outline that does not contradict it
    showing: float  # the share that is its colour, of what nothing hides
    own_mm2: float  # its colour inside its outline that no wall accounts for
    bulk: float  # the same in and round its outline, as a share of the outline's area
    overhang_mm: float  # how much longer that is than its outline

    @property
    def square(self) -> Square:
        return nearest_square(self.foot_mm)

    @property
    def off_centre_mm(self) -> float:
        return float(np.abs(self.foot_mm - geometry.centre(self.square)).max())

    @property
    def plausible(self) -> bool:
        on_board = np.abs(self.foot_mm - geometry.BOARD_MM / 2).max() < geometry.BOARD_MM / 2 + 4
        return bool(on_board) and self.filled > 0.65 and self.own_mm2 > _SMALLEST_MM2


@dataclass(frozen=True)
class _Shape:
    """A pawn as it appears on one square."""

    outline: Ints  # about its foot
    mask: Image  # with a margin
    foot: Ints  # in the mask


class PawnFinder:
    """Knows, for one pose, a pawn's outline on each square."""

    def __init__(self, pose: BoardPose) -> None:
        self._pose = pose
        self._shapes: dict[Square, _Shape] = {}

    def find(self, kinds: Image, colour: int, walls: Image) -> PawnFit | None:
        """The best place on the board for the pawn of a colour; `walls` masks what they cover."""
        loose = cv2.erode(kinds & colour & _SEARCHED & ~walls, square(2))
        best = None
        for outline, area_mm2 in sorted(blobs(loose), key=lambda blob: -blob[1])[:3]:
            if area_mm2 < (best.own_mm2 / 2 if best else _SMALLEST_MM2 / 2):
                break
            fit = self._fit(kinds, colour, walls, outline.mean(axis=0))
            if fit.plausible and not (
                best and best.own_mm2 * best.filled > fit.own_mm2 * fit.filled
            ):
                best = fit
        return best

    def hiding_place(self, kinds: Image, walls: Image) -> Square | None:
        """A square on which a pawn could stand unseen, among walls or outside the picture."""
        cover = having(kinds, walls & PIECE | UNSEEN) & 1
        for place in SQUARES:
            shape = self._shape(place)
            corner = np.rint(to_view(np.array(geometry.centre(place)))).astype(int) - shape.foot
            area = _window(cover, corner - 3, np.add(shape.mask.shape[::-1], 6))
            enough = 0.8 * cv2.countNonZero(shape.mask)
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
        size = np.array(shape.mask.shape[::-1])
        corner = np.rint(near).astype(int) - size + _MARGIN_PX - 1
        span = 2 * (size - _MARGIN_PX) + 3
        local, walled = _window(kinds, corner, span), _window(walls, corner, span) > 0
        own = local & (colour | FADED[colour]) > 0
        hidden = ~own & (walled | (local & (RED | BLUE | UNSEEN) > 0))
        # A pawn is glossy, so a colour that is neither its own nor the table's says little.
        against = np.where(local & BARE, 1, 0.3) * ~(own | hidden)
        votes = (own * np.where(walled, 0.2, 1.2) - against).astype(np.float32)
        fits = cv2.matchTemplate(votes, shape.mask.astype(np.float32), cv2.TM_CCORR)
        left, top = cv2.minMaxLoc(fits)[3]
        under, inside = np.s_[top : top + size[1], left : left + size[0]], shape.mask > 0
        area = cv2.countNonZero(shape.mask)
        body = cv2.findNonZero(opened(local[under] & colour * (~walled[under]).view(np.uint8), 3))
        body = shape.outline if body is None else body
        foot = (corner + shape.foot + (left, top)).astype(np.int32)
        return PawnFit(
            foot_mm=to_mm(foot),
            outline=shape.outline + foot,
            filled=1 - float(against[under][inside].sum()) / area,
            showing=np.count_nonzero(own[under] & inside)
            / max(1, area - np.count_nonzero(hidden[under] & inside)),
            own_mm2=np.count_nonzero((own & ~walled)[under] & inside) * MM2_PER_PX,
            bulk=len(body) / area,
            overhang_mm=_length_mm(body) - _length_mm(shape.outline),
        )

    def _shape(self, place: Square) -> _Shape:
        if place not in self._shapes:
            foot_mm, knob_mm = np.array(geometry.centre(place)), geometry.PAWN_KNOB_MM / 2
            knob = self._pose.flatten(
                foot_mm + _CIRCLE * knob_mm, geometry.PAWN_HEIGHT_MM - knob_mm
            )
            points = np.vstack([_CIRCLE * geometry.PAWN_BASE_MM / 2, knob - foot_mm]) / MM_PER_PX
            hull = cv2.convexHull(points.astype(np.float32))[:, 0]
            outline = np.rint(hull).astype(np.int32)
            foot = _MARGIN_PX - outline.min(axis=0)
            fine = np.zeros(4 * (outline.max(axis=0) + foot + _MARGIN_PX + 1)[::-1], np.uint8)
            cv2.fillConvexPoly(fine, np.rint((hull + foot) * 4 + 1.5).astype(np.int32), 255)
            self._shapes[place] = _Shape(outline, (shrunk(fine, 4) > 160).view(np.uint8), foot)
        return self._shapes[place]


def footprints(pawns: Iterable[PawnFit]) -> Image:
    """A mask of what the pawns cover."""
    image = np.zeros(SHAPE, np.uint8)
    for pawn in pawns:
        cv2.fillConvexPoly(image, pawn.outline, 255)
    return image


def _length_mm(points: Ints) -> float:
    return 2 * float(cv2.minEnclosingCircle(points)[1]) * MM_PER_PX


def _window(image: Image, corner: Ints, size: Ints) -> Image:
    """A part of an image, whose edge is repeated where the part runs over it."""
    return cv2.getRectSubPix(image, size.tolist(), (corner + (size - 1) / 2).tolist())
