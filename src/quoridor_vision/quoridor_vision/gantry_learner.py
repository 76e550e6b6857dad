"""Learns the gantry's looks from pictures of it over known places."""

from dataclasses import replace

import cv2
import numpy as np

from quoridor_core import QuoridorError, parse_square
from quoridor_vision.arrays import Image
from quoridor_vision.board_lock import BoardLock
from quoridor_vision.obstacles.changes import Changes, ClearView
from quoridor_vision.obstacles.gantry_looks import GROWTHS, GantryLooks, Outline
from quoridor_vision.obstacles.zones import half_zone
from quoridor_vision.pieces.colours import PieceColours
from quoridor_vision.pieces.cover import square
from quoridor_vision.pose.board_pose import NoBoardError
from quoridor_vision.pose.top_view import HALF_MM_PER_PX, halved
from quoridor_vision.reader import locate, unread, working_copy

# All empty in the starting position, in an order that wastes no travel.
SWEEP_SQUARES = tuple(map(parse_square, "a1 d1 f1 i1 i4 f4 d4 a4 a6 d6 f6 i6 i9 f9 d9 a9".split()))  # noqa: SIM905

_LEAST_PICTURES = 8
_LEAST_GANTRY_MM2 = 1000  # less than any gripper
_AT_REST_SHARE = 0.6  # a place that differs in so many pictures is one that the gantry has left
_BY_ITS_REST = half_zone(-99, -99, 90, 90)  # elsewhere, such a place is a trick of the light
_GROWTH_STEP = 0.025


class GantryLearner:
    """Its methods raise QuoridorError, saying what is wrong."""

    def __init__(self, at_rest: Image, colours: PieceColours = PieceColours()) -> None:  # noqa: B008
        """`at_rest` is a BGR picture of the table, with nobody near and the gantry at rest."""
        frame, shrink = working_copy(at_rest)
        try:
            self._lock = lock = BoardLock(locate(frame, shrink), frame)
        except NoBoardError as error:
            raise QuoridorError(unread(frame, error).message) from None
        self._shape = at_rest.shape
        pieces = lock.table.read(lock.first_view, colours).pieces
        self._table = ClearView(halved(lock.first_view), lock.seen, pieces)
        self._outlines: list[Outline] = []

    def add(self, picture: Image, x_mm: float, y_mm: float) -> None:
        """The same table, with the gripper standing over that place."""
        view = self._lock.follow(working_copy(picture)[0]) if picture.shape == self._shape else None
        if view is None:
            raise QuoridorError("The camera has moved during the sweep, or the board is hidden.")
        changes = Changes(self._table, halved(view), self._lock.seen)
        self._outlines.append(Outline(x_mm, y_mm, changes.mask))

    def finish(self) -> GantryLooks:
        if len(self._outlines) < _LEAST_PICTURES:
            raise QuoridorError(f"A sweep needs {_LEAST_PICTURES} pictures or more.")
        shares = np.mean([outline.mask > 0 for outline in self._outlines], axis=0)
        at_rest = cv2.dilate((shares >= _AT_REST_SHARE) * np.uint8(255), square(7)) & _BY_ITS_REST
        outlines = [replace(outline, mask=outline.mask & ~at_rest) for outline in self._outlines]
        areas_mm2 = [cv2.countNonZero(outline.mask) * HALF_MM_PER_PX**2 for outline in outlines]
        if np.median(areas_mm2) < _LEAST_GANTRY_MM2:
            raise QuoridorError(
                "The gantry does not show in the pictures. Is the camera's picture frozen, or "
                "from a file?"
            )
        # With the right growth, the outlines fall on one another.
        growths = np.arange(*GROWTHS, _GROWTH_STEP).round(3).tolist()
        tried = (GantryLooks(growth, outlines, at_rest, self._table) for growth in growths)
        return max(tried, key=lambda looks: looks.agreement)
