"""Finds each pawn in what the walls leave unexplained."""

from dataclasses import dataclass

import cv2
import numpy as np

from quoridor_core import SQUARES, Square, geometry
from quoridor_vision.arrays import Floats, Image, Ints
from quoridor_vision.board_pose import BoardPose
from quoridor_vision.colours import BARE, PIECE, UNSEEN
from quoridor_vision.layout import nearest_square
from quoridor_vision.pictures import shrunk
from quoridor_vision.top_view import MM2_PER_PX, MM_PER_PX, SHAPE, board_zone, to_mm, to_view

_MIN_BLOB_MM2 = 20
_REACH_PX = 24  # from a pawn's foot to the farthest that its knob can appear
_TURN = np.linspace(0, 2 * np.pi, 12, endpoint=False)
_CIRCLE = np.column_stack([np.cos(_TURN), np.sin(_TURN)])
_SEARCHED = board_zone(30)


@dataclass(frozen=True, eq=False)
class PawnFit:
    foot_mm: Floats
    outline: Ints  # in the top view
    filled: float  # the share of its outline that is its colour, or hidden
    own_mm2: float  # its colour that no wall accounts for, inside its outline
    bulk: float  # the same, with a margin, as a share of the outline's area

    @property
    def square(self) -> Square:
        return nearest_square(self.foot_mm)

    @property
    def off_centre_mm(self) -> float:
        return float(np.abs(self.foot_mm - geometry.centre(self.square)).max())

    @property
    def on_board(self) -> bool:
        return bool(np.abs(self.foot_mm - geometry.BOARD_MM / 2).max() < geometry.BOARD_MM / 2 + 4)


class PawnFinder:
    """Knows, for one pose, a pawn's outline on each square."""

    def __init__(self, pose: BoardPose) -> None:
        self._pose = pose
        self._shapes: dict[Square, tuple[Ints, Image]] = {}

    def find(self, kinds: Image, colour: int, walls: Image) -> PawnFit | None:
        """The best place on the board for the pawn of a colour; `walls` masks what they cover."""
        loose = cv2.bitwise_and(kinds & colour, _SEARCHED & ~walls)
        contours = cv2.findContours(loose, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_NONE)[0]
        blobs = [(cv2.contourArea(c) + len(c) / 2, c) for c in contours if len(c) > 6]
        blobs = [blob for blob in blobs if blob[0] * MM2_PER_PX > _MIN_BLOB_MM2]
        blobs.sort(key=lambda blob: -blob[0])
        fits = [self._fit(kinds, colour, walls, c[:, 0].mean(axis=0)) for _, c in blobs[:3]]
        good = [fit for fit in fits if fit.on_board and fit.filled > 0.72 and fit.own_mm2 > 30]
        return max(good, key=lambda fit: fit.own_mm2 * fit.filled**2, default=None)

    def hiding_place(self, kinds: Image, walls: Image) -> Square | None:
        """A square on which a pawn could stand unseen, among walls or outside the picture."""
        cover = ((kinds & walls & PIECE > 0) | (kinds & UNSEEN > 0)).astype(np.float32)
        for square in SQUARES:
            _, mask = self._shape(square)
            column, row = np.rint(to_view(np.array(geometry.centre(square)))).astype(int)
            area = _window(cover, column, row, _REACH_PX + 3)
            if area.sum() > 0.8 * mask.sum():
                shares = cv2.matchTemplate(area, mask, cv2.TM_CCORR) / mask.sum()
                if shares.max() > 0.8:
                    return square
        return None

    def _fit(self, kinds: Image, colour: int, walls: Image, near: Floats) -> PawnFit:
        middle_mm = self._pose.flatten(to_mm(near), -geometry.PAWN_HEIGHT_MM / 3)
        outline, mask = self._shape(nearest_square(middle_mm))
        column, row = np.rint(to_view(middle_mm)).astype(int)
        search_px = 14
        local = _window(kinds, column, row, _REACH_PX + search_px)
        walled = _window(walls, column, row, _REACH_PX + search_px) > 0
        own = local & colour > 0
        # A pawn is glossy, so a colour that is neither its own nor the table's says little.
        against = np.where(local & BARE, 1, 0.4) * (~walled & (local & (PIECE | UNSEEN) == 0))
        loose = own & ~walled
        votes = (loose + np.float32(0.2) * own - against).astype(np.float32)
        _, _, _, (left, top) = cv2.minMaxLoc(cv2.matchTemplate(votes, mask, cv2.TM_CCORR))
        under = np.s_[top : top + len(mask), left : left + len(mask)]
        foot = np.array([column + left - search_px, row + top - search_px])
        area = float(mask.sum())
        return PawnFit(
            to_mm(foot),
            outline + foot.astype(np.int32),
            1 - float((mask * against[under]).sum()) / area,
            float(mask[loose[under]].sum()) * MM2_PER_PX,
            float(cv2.dilate(mask, None, iterations=3)[loose[under]].sum()) / area,
        )

    def _shape(self, square: Square) -> tuple[Ints, Image]:
        """A pawn's outline about its foot, and a mask of it with the foot in the middle."""
        if square not in self._shapes:
            foot = np.array(geometry.centre(square))
            knob_mm = geometry.PAWN_KNOB_MM / 2
            knob = self._pose.flatten(foot + _CIRCLE * knob_mm, geometry.PAWN_HEIGHT_MM - knob_mm)
            points = np.vstack([_CIRCLE * geometry.PAWN_BASE_MM / 2, knob - foot]) / MM_PER_PX
            hull = cv2.convexHull(points.astype(np.float32))[:, 0]
            fine = np.zeros((4 * (2 * _REACH_PX + 1),) * 2, np.uint8)
            cv2.fillConvexPoly(fine, np.rint((hull + _REACH_PX) * 4 + 1.5).astype(np.int32), 255)
            mask = (shrunk(fine, 4) > 160).astype(np.float32)
            outline = np.rint(hull).astype(np.int32)
            self._shapes[square] = outline, mask
        return self._shapes[square]


def footprints(pawns: list[PawnFit]) -> Image:
    """A mask of what the pawns cover."""
    image = np.zeros(SHAPE, np.uint8)
    for pawn in pawns:
        cv2.fillConvexPoly(image, pawn.outline, 255)
    return image


def _window(image: Image, column: int, row: int, reach_px: int) -> Image:
    """The square about a pixel, repeating the image's edge where it runs over."""
    return cv2.getRectSubPix(image, (2 * reach_px + 1,) * 2, (float(column), float(row)))
