"""Keeps hold of the board in a stream of frames, since finding it costs far more."""

from collections.abc import Iterator
from functools import cached_property
from itertools import islice

import cv2
import numpy as np

from quoridor_core.geometry import BOARD_MM, PITCH_MM
from quoridor_vision.arrays import Image
from quoridor_vision.layout import MARKER_CENTRES_MM
from quoridor_vision.pieces.cover import square
from quoridor_vision.pose.board_pose import BoardPose, Intrinsics
from quoridor_vision.pose.camera_pose import CameraPose, camera_pose
from quoridor_vision.pose.top_view import halved, to_view
from quoridor_vision.pose.tracking import Tracker
from quoridor_vision.printed.reader import PrintedReader
from quoridor_vision.table_reader import TableReader

_MARKER_PATCHES = [
    np.s_[row - 8 : row + 9, column - 8 : column + 9, 1]
    for column, row in np.rint(to_view(MARKER_CENTRES_MM)).astype(int)
]
_INNER_MM = BOARD_MM * np.array([(0.25, 0.25), (0.75, 0.25), (0.25, 0.75), (0.75, 0.75)])
_SAME_MARKER = 0.85  # correlation. Soft focus passes; another marker, or a turned one, does not
_LEAST_MARKER_CONTRAST = 0.2  # spread as a share of the level: less is something that covers it


class BoardLock:
    """The pose found in one frame, carried through the shake of those that follow."""

    def __init__(
        self, table: TableReader | PrintedReader, frame: Image, intrinsics: Intrinsics | None = None
    ) -> None:
        self.table = table
        self._intrinsics, self._width = intrinsics, frame.shape[1]
        self.first_view = table.top_view.of(frame)
        # At half size: what stays in the frame however the camera shakes.
        self.seen: Image = cv2.erode(cv2.inRange(halved(table.top_view.seen), 255, 255), square(7))
        self.shake = np.eye(2, 3)  # From the first frame's pixels to the latest one's.
        self._tracker = Tracker(table.pose, frame)
        self.remember_markers(self.first_view)

    @cached_property
    def camera_pose(self) -> CameraPose:
        return camera_pose(self.table.pose, self._intrinsics, self._width)

    def follow(self, frame: Image) -> Image | None:
        """The frame's top view, if the grooves are still about where they were."""
        if (shake := self._tracker.shake(frame)) is None:
            return None
        self.shake = shake
        return self.table.top_view.of(frame, shake)

    def is_at(self, pose: BoardPose) -> bool:
        """Whether that pose, however rough, has the same squares in the same places."""
        own = self.table.pose
        apart_px = np.linalg.norm(own.to_px(_INNER_MM) - pose.to_px(_INNER_MM), axis=1)
        return bool(apart_px.max() < own.px_per_mm * PITCH_MM / 3)

    def remember_markers(self, view: Image) -> None:
        self._markers = list(_marker_patches(view))

    def markers_agree(self, view: Image) -> bool:
        """The grooves alone would not tell a shift by a whole square, or a quarter turn."""
        pairs = zip(_marker_patches(view), self._markers, strict=True)
        matches = (True for now, then in pairs if np.vdot(now, then) > _SAME_MARKER)
        return len(list(islice(matches, 2))) == 2


def _marker_patches(view: Image) -> Iterator[Image]:
    """Each marker's place, scaled so that the product of two patches is their correlation."""
    for place in _MARKER_PATCHES:
        green = view[place].astype(np.float32)
        mean, spread = (value.item() for value in cv2.meanStdDev(green))
        yield (green - mean) / (max(spread, _LEAST_MARKER_CONTRAST * mean, 1) * len(green))
