"""Reads a camera's frames one after another, remembering where the board is."""

from dataclasses import replace
from typing import Any

import cv2
import numpy as np

from quoridor_core.hazards import Hazard
from quoridor_vision.arrays import Floats, Image
from quoridor_vision.board_lock import BoardLock
from quoridor_vision.obstacles.gantry_looks import GantryLooks
from quoridor_vision.obstacles.guard import Guard, Sighting
from quoridor_vision.obstacles.moved_pieces import with_shadows
from quoridor_vision.obstacles.stillness import Glimpse, Stillness
from quoridor_vision.obstacles.zones import EVERYWHERE, MARGIN
from quoridor_vision.pose.board_pose import Intrinsics, NoBoardError
from quoridor_vision.pose.camera_pose import CameraPose
from quoridor_vision.pose.top_view import halved
from quoridor_vision.reader import is_dark, locate, unread, working_copy
from quoridor_vision.reading import Reading, Status
from quoridor_vision.settings import VisionSettings
from quoridor_vision.table_reader import Findings

_REREAD_S = 1.0  # so that the first few frames cannot decide a whole still scene
_REREAD_IF_BLOCKED_S = 0.35
_AVERAGED_FRAMES = 15  # a still scene is read from their mean, which has less noise and flicker


class StreamReader:
    """The same frames, stamps and machine reports always give the same readings."""

    def __init__(
        self,
        settings: VisionSettings = VisionSettings(),  # noqa: B008
        looks: GantryLooks | None = None,
    ) -> None:
        self.settings, self.looks = settings, looks
        self._intrinsics: Intrinsics | None = None
        self._shape: tuple[int, ...] = ()
        self._lock: BoardLock | None = None
        self._lock_is_sound = False  # it was found with nothing in the way
        self._lock_is_checked = False  # since the picture last changed
        self._stillness, self._guard = Stillness(), Guard()
        self._mean = _RunningMean()
        self._findings: Findings | None = None
        self._read_s, self._read_with = 0.0, settings
        self._steady: Image | None = None  # the glimpse that was last read, if it was still

    def use_camera_info(self, message: Any) -> None:
        """Takes a sensor_msgs CameraInfo, or anything with its `k` and `width`."""
        intrinsics = Intrinsics.of_matrix(message.k, message.width)
        if intrinsics != self._intrinsics:
            self._intrinsics, self._lock = intrinsics, None

    def use_machine(self, state: str, x_mm: float, y_mm: float, stamp_s: float) -> None:
        """Takes those fields of each MachineStatus."""
        self._guard.reports.add(state, x_mm, y_mm, stamp_s)

    def camera_pose(self) -> CameraPose | None:
        """As of when the board was last found afresh, so without the shake."""
        return self._lock.camera_pose if self._lock else None

    def read(self, image: Image, stamp_s: float) -> Reading:
        """Reads the next BGR frame. One that looks like the last is not read again in full."""
        frame, shrink = working_copy(image)
        if image.shape != self._shape:
            self._shape, self._lock = image.shape, None
        lock_before = self._lock
        try:
            lock, view = self._find_board(frame, shrink, stamp_s)
        except NoBoardError as error:
            return self._without_a_board(frame, stamp_s, error)
        stillness, glimpse = self._stillness, Glimpse(view)
        stillness.take(glimpse, lock.still_zone, stamp_s, self.settings.settle_s)
        if anew := lock is not lock_before or stillness.begins:
            self._mean = _RunningMean()
        self._mean.add(view)
        if self._findings is None or anew or self._is_due(stamp_s):
            stirred = stillness.stirred if lock is lock_before else None
            self._findings = self._read(lock, stirred, stamp_s)
        if lock is not lock_before:
            self._lock_is_sound = self._findings.reading.status is not Status.OBSTRUCTED
        nadir_mm = lock.table.pose.camera_mm[:2]
        sighting = Sighting(glimpse.image, lock.seen, self._findings, nadir_mm, self._steady)
        verdict = self._guard.judge(
            sighting, stillness, stamp_s, self.looks, self.settings.watch_margin
        )
        return self._with(self._findings.reading, verdict)

    def _read(self, lock: BoardLock, stirred: Image | None, stamp_s: float) -> Findings:
        """`stirred` is what differs from the scene before, if the camera has stayed put.

        Nobody acts on a table that is not still, so it is read in haste, and the slow search beside
        the board is made only if a hand was there or may have come.
        """
        still, before, mean = self._stillness.still, self._findings, self._mean.image()
        self._read_s, self._read_with = stamp_s, self.settings
        self._steady = halved(mean) if still else None
        if still and before and before.hazard:  # Fingertips can leave without unsettling a scene.
            self._mean = _RunningMean()
        margin: Image | None = MARGIN
        hasty = not still and before is not None and stirred is not None
        if not self.settings.watch_margin or (not still and self._guard.reports.is_moving(stamp_s)):
            margin = None
        elif before and stirred is not None and hasty and not before.hazard:
            margin = stirred & MARGIN & ~with_shadows(before.pieces)
        if self.looks:
            lock.table.resting_gantry = self.looks.at_rest
        steady_light = self._stillness.steady_light
        return lock.table.read(mean, self.settings.colours, margin, steady_light, hasty)

    def _is_due(self, stamp_s: float) -> bool:
        blocked = self._findings and self._findings.hazard
        return (
            stamp_s - self._read_s >= (_REREAD_IF_BLOCKED_S if blocked else _REREAD_S)
            or self._stillness.still != (self._steady is not None)
            or self.settings != self._read_with
        )

    def _find_board(self, frame: Image, shrink: int, stamp_s: float) -> tuple[BoardLock, Image]:
        """Raises NoBoardError."""
        lock = self._lock
        view = lock.follow(frame) if lock else None
        if lock and view is not None and not self._doubts(lock, view, stamp_s):
            return lock, view
        self._lock_is_checked = True
        try:
            table = locate(frame, shrink, self._intrinsics, lock.table.pose if lock else None)
        except NoBoardError:
            if lock is None or view is None:
                raise
            return lock, view
        self._lock = BoardLock(table, frame, self._intrinsics)
        return self._lock, self._lock.first_view

    def _doubts(self, lock: BoardLock, view: Image, stamp_s: float) -> bool:
        """Whether to look for the board afresh, although the grooves are where they were."""
        if self._guard.reports.is_moving(stamp_s):
            self._lock_is_checked = False  # The gantry hides markers, and haste matters now.
            return False
        if self._lock_is_sound and lock.markers_agree(view):
            return False
        moved = self._stillness.moved(Glimpse(view), lock.still_zone)
        return bool(moved.any()) or not self._lock_is_checked

    def _without_a_board(self, frame: Image, stamp_s: float, error: NoBoardError) -> Reading:
        self._findings = None
        self._stillness.take(Glimpse(frame), EVERYWHERE, stamp_s, self.settings.settle_s)
        hazard = Hazard.BLOCKED if error.covered else Hazard.NO_BOARD
        hazard = Hazard.DARK if is_dark(frame) else hazard
        verdict = self._guard.judge_blind(hazard, self._stillness, stamp_s, self.looks)
        return self._with(unread(frame, error), verdict)

    def _with(self, reading: Reading, verdict: tuple[bool, str]) -> Reading:
        return replace(reading, still=self._stillness.still, clear=verdict[0], reason=verdict[1])


class _RunningMean:
    """Of the latest views. Most scenes last one frame, and for those it does no sums."""

    def __init__(self) -> None:
        self._count = 0
        self._mean: Image | Floats = np.empty(0)

    def add(self, view: Image) -> None:
        self._count += 1
        if self._count == 1:
            self._mean = view
        else:
            self._mean = self._mean.astype(np.float32, copy=False)
            cv2.accumulateWeighted(view, self._mean, 1 / min(self._count, _AVERAGED_FRAMES))

    def image(self) -> Image:
        return self._mean if self._count == 1 else cv2.convertScaleAbs(self._mean)
