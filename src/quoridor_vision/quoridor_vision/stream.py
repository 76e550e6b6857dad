"""Reads a camera's frames one after another, remembering where the board is."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import islice
from typing import Any

import cv2
import numpy as np

from quoridor_core.errors import SettingError
from quoridor_core.settings import setting
from quoridor_vision.arrays import Image
from quoridor_vision.layout import MARKER_CENTRES_MM
from quoridor_vision.obstacles.stillness import Stillness, differs, thumbnail
from quoridor_vision.pieces.colours import PieceColours
from quoridor_vision.pose.board_pose import Intrinsics, NoBoardError
from quoridor_vision.pose.top_view import to_view
from quoridor_vision.reader import locate, unread, working_copy
from quoridor_vision.reading import Reading, Status
from quoridor_vision.table_reader import TableReader

_REREAD_S = 1.0  # so that noise in one frame cannot decide a whole still scene
_MARKER_PATCHES = [
    np.s_[row - 8 : row + 9, column - 8 : column + 9, 1]
    for column, row in np.rint(to_view(MARKER_CENTRES_MM)).astype(int)
]
_WATCHED_MM = np.array([(-80, -45), (344, -45), (344, 315), (-80, 315)], float)


@dataclass(frozen=True)
class VisionSettings:
    """The vision node's parameters."""

    transport: str = setting(
        "raw", "Read camera/image_raw, or its compressed topic.", choices=("raw", "compressed")
    )
    red_hue_deg: float = setting(
        PieceColours.red_hue_deg,
        "Hue of the robot's pieces: 0 red, 45 yellow, 120 green, 220 blue.",
        low=0,
        high=360,
        live=True,
    )
    blue_hue_deg: float = setting(
        PieceColours.blue_hue_deg, "Hue of the person's pieces.", low=0, high=360, live=True
    )
    settle_s: float = setting(
        0.3, "How long the scene must not change to count as still.", low=0, high=10, live=True
    )
    watch_margin: bool = setting(
        True, "Whether a hand over the racks or beside the board is an obstruction.", live=True
    )

    def __post_init__(self) -> None:
        try:
            _ = self.colours
        except ValueError as error:
            raise SettingError(f"Parameters {error}.") from None

    @cached_property
    def colours(self) -> PieceColours:
        return PieceColours(self.red_hue_deg, self.blue_hue_deg)


@dataclass(frozen=True)
class _Lock:
    """A pose found with a clear view, and how the markers looked then."""

    table: TableReader
    markers: list[Image]

    def holds(self, view: Image) -> bool:
        """Whether two markers are just where they were. A millimetre's shift fails this."""
        pairs = zip(_marker_patches(view), self.markers, strict=True)
        matches = (True for now, then in pairs if np.vdot(now, then) > 0.92)
        return len(list(islice(matches, 2))) == 2


class StreamReader:
    """The same frames with the same stamps always give the same readings."""

    def __init__(self, settings: VisionSettings = VisionSettings()) -> None:
        self.settings = settings
        self._intrinsics: Intrinsics | None = None
        self._shape: tuple[int, ...] = ()
        self._stillness = Stillness()
        self._lock: _Lock | None = None
        self._watched: Image | None = None
        self._reading = Reading(Status.NO_BOARD)
        self._read_thumbnail: Image | None = None
        self._read_s = 0.0
        self._read_with = settings

    def use_camera_info(self, message: Any) -> None:
        """Takes a sensor_msgs CameraInfo, or anything with its `k` and `width`."""
        intrinsics = Intrinsics.of_matrix(message.k, message.width)
        if intrinsics != self._intrinsics:
            self._intrinsics = intrinsics
            self._lock = self._read_thumbnail = None

    def read(self, image: Image, stamp_s: float) -> Reading:
        """Reads the next BGR frame. One that looks like the last costs next to nothing."""
        frame, shrink = working_copy(image)
        if image.shape != self._shape:
            self._shape, self._stillness = image.shape, Stillness()
            self._lock = self._watched = self._read_thumbnail = None
        small = thumbnail(frame)
        still_for_s = self._stillness.still_for_s(small, stamp_s, self._watched)
        still = still_for_s >= self.settings.settle_s
        if (
            not still_for_s
            or differs(self._read_thumbnail, small, self._watched)
            or not 0 <= stamp_s - self._read_s < _REREAD_S
            or (still and not self._reading.still)
            or self.settings != self._read_with
        ):
            self._reading = self._read_in_full(frame, shrink, small.shape)
            self._read_thumbnail, self._read_s, self._read_with = small, stamp_s, self.settings
        self._reading = replace(self._reading, still=still)
        return self._reading

    def _read_in_full(self, frame: Image, shrink: int, small_shape: tuple[int, ...]) -> Reading:
        colours, margin = self.settings.colours, self.settings.watch_margin
        if self._lock and self._lock.holds(view := self._lock.table.top_view.of(frame)):
            return self._lock.table.read(view, colours, margin)
        try:
            last = self._lock.table.pose if self._lock else None
            table = locate(frame, shrink, self._intrinsics, last)
        except NoBoardError as error:
            return unread(frame, error)
        view = table.top_view.of(frame)
        reading = table.read(view, colours, margin)
        if reading.status is not Status.OBSTRUCTED:
            self._lock = _Lock(table, list(_marker_patches(view)))
            corners = table.pose.to_px(_WATCHED_MM) * small_shape[1] / frame.shape[1]
            self._watched = np.zeros(small_shape[:2], np.uint8)
            cv2.fillConvexPoly(self._watched, np.rint(corners).astype(np.int32), 255)
        return reading


def _marker_patches(view: Image) -> Iterator[Image]:
    """Each marker's place, scaled so that the product of two patches is their correlation.

    A patch with little contrast is something covering the marker, and matches nothing.
    """
    for place in _MARKER_PATCHES:
        green = view[place].astype(np.float32)
        mean, spread = (value.item() for value in cv2.meanStdDev(green))
        yield (green - mean) / (max(spread, 0.2 * mean, 1) * len(green))
