"""Learns the gantry's looks, and the bare table, from pictures of it over known places."""

import cv2
import numpy as np

from quoridor_core import QuoridorError
from quoridor_vision.arrays import Floats, Image
from quoridor_vision.board_lock import BoardLock
from quoridor_vision.guard.detector import Detector
from quoridor_vision.guard.gantry_looks import GROWTHS, GantryLooks, Outline
from quoridor_vision.guard.view import MM_PER_PX, Picture, Viewer, to_mask
from quoridor_vision.pieces.colours import PieceColours
from quoridor_vision.pose.board_pose import NoBoardError
from quoridor_vision.reader import locate, unread, working_copy

_LEAST_PICTURES = 8
_LEAST_GANTRY_MM2 = 1000  # less than any gripper
_COVERED_SHARE = 0.3  # of a cell. A loop of cable covers about so much
_GROWTH_STEPS = (0.1, 0.02)  # of a rough search, and then of a fine one

SweepPicture = tuple[Picture, Floats]  # and where the gripper stood


class GantryLearner:
    """Its methods raise QuoridorError, saying what is wrong."""

    def __init__(self, at_rest: Image, colours: PieceColours = PieceColours()) -> None:  # noqa: B008
        """`at_rest` is a BGR picture of the table, with nobody near and the gantry at rest. The
        pieces' `colours` make no difference."""
        frame, shrink = working_copy(at_rest)
        try:
            self._lock = BoardLock(locate(frame, shrink), frame)
        except NoBoardError as error:
            raise QuoridorError(unread(frame, error).message) from None
        self._shape, self._viewer = at_rest.shape, Viewer(self._lock, frame.shape)
        self._at_rest = self._viewer.picture(frame)
        self._pictures: list[SweepPicture] = []

    def add(self, picture: Image, x_mm: float, y_mm: float) -> None:
        """The same table, with the gripper standing over that place."""
        frame = working_copy(picture)[0]
        if picture.shape != self._shape or self._lock.follow(frame) is None:
            raise QuoridorError("The camera has moved during the sweep, or the board is hidden.")
        self._pictures.append((self._viewer.picture(frame), np.array([x_mm, y_mm])))

    def finish(self) -> GantryLooks:
        return learn_looks(self._at_rest, self._pictures, Detector())


def learn_looks(at_rest: Picture, sweep: list[SweepPicture], detector: Detector) -> GantryLooks:
    """Raises QuoridorError."""
    if len(sweep) < _LEAST_PICTURES:
        raise QuoridorError(f"A sweep needs {_LEAST_PICTURES} pictures or more.")
    table = _bare_table([picture for picture, _ in sweep])

    def covered(picture: Picture) -> Image:
        """No piece moves in a sweep, so what looks like one is a part of the gantry."""
        found = detector.compare(picture, table)
        mask: Image = to_mask(found.covered + found.moved_pieces, _COVERED_SHARE) & table.seen
        return mask

    outlines = [Outline(float(x), float(y), covered(picture)) for picture, (x, y) in sweep]
    if np.median([cv2.countNonZero(o.mask) for o in outlines]) * MM_PER_PX**2 < _LEAST_GANTRY_MM2:
        raise QuoridorError(
            "The gantry does not show in the pictures. Is the camera's picture frozen, or "
            "from a file?"
        )
    resting, (low, high) = covered(at_rest), GROWTHS
    for step in _GROWTH_STEPS:  # With the right growth, the outlines fall on one another.
        growths = np.arange(low, high, step).round(3).tolist()
        tried = (GantryLooks(growth, outlines, resting, table) for growth in growths)
        best = max(tried, key=lambda looks: looks.agreement)
        low, high = max(best.growth - step, GROWTHS[0]), best.growth + step
    return best


def _bare_table(pictures: list[Picture]) -> Picture:
    """No part of it is covered in half of the pictures, so their median has no gantry in it.

    Brightness and colour are taken apart, or passing shadows would let the gantry's paint in.
    """
    median = np.median([cv2.cvtColor(p.image, cv2.COLOR_BGR2YCrCb) for p in pictures], axis=0)
    image = cv2.cvtColor(median.astype(np.uint8), cv2.COLOR_YCrCb2BGR)
    return Picture(image, np.bitwise_and.reduce([picture.seen for picture in pictures]))
