"""Reads the board in a camera's frames one after another, remembering where it is."""

import math
from dataclasses import replace
from typing import Any

import cv2
import numpy as np

from quoridor_core.hazards import Hazard
from quoridor_vision.arrays import Floats, Image
from quoridor_vision.board_lock import BoardLock
from quoridor_vision.pose.board_pose import Intrinsics, NoBoardError
from quoridor_vision.reader import is_dark, locate, unread
from quoridor_vision.reading import Findings, Reading, Status
from quoridor_vision.settings import VisionSettings
from quoridor_vision.stillness import BOARD, BOARD_AND_RACKS, EVERYWHERE, Stillness, Thumbnail

_REREAD_S = 1.0  # so that the first few frames cannot decide a whole still scene
_REREAD_IF_BLOCKED_S = 0.35
_AVERAGED_FRAMES = 15  # a still scene is read from their mean, which has less noise and flicker


class BoardStream:
    def __init__(self) -> None:
        self.lock: BoardLock | None = None
        self.stillness = Stillness()
        self._intrinsics: Intrinsics | None = None
        self._shape: tuple[int, ...] = ()
        # The latest that was found with nothing in the way. One that is found round a hand or the
        # gantry rests on few squares, and can be a centimetre out at the table's edge.
        self._sound_lock: BoardLock | None = None
        self._lock_is_checked = False  # since the picture last changed
        self._mean = _RunningMean()
        self._findings: Findings | None = None
        self._read_s, self._read_still = -math.inf, False
        self._read_with: VisionSettings | None = None

    @property
    def is_found(self) -> bool:
        """The board, in the latest frame."""
        return self._findings is not None

    def use_camera_info(self, message: Any) -> None:
        intrinsics = Intrinsics.of_matrix(message.k, message.width)
        if intrinsics != self._intrinsics:
            self._intrinsics, self.lock, self._sound_lock = intrinsics, None, None

    def read(
        self, frame: Image, shrink: int, stamp_s: float, settings: VisionSettings, busy: bool
    ) -> tuple[Reading, Hazard | None]:
        """Takes a working copy. Also returns what kept the board from being read, if that could
        hide a hand. While the table is `busy`, nobody waits for a reading, so fewer are made."""
        if (*frame.shape, shrink) != self._shape:
            self._shape, self.lock, self._sound_lock = (*frame.shape, shrink), None, None
        lock_before, stillness = self.lock, self.stillness
        zone = BOARD_AND_RACKS if settings.watch_margin else BOARD
        try:
            lock, view = self._find_board(frame, shrink, zone, busy)
        except NoBoardError as error:
            self._findings = None
            stillness.take(Thumbnail(frame), EVERYWHERE, stamp_s, settings.settle_s)
            hazard = Hazard.INTRUDER if error.covered else Hazard.NO_BOARD
            reading = replace(unread(frame, error), still=stillness.still)
            return reading, Hazard.DARK if is_dark(frame) else hazard
        stillness.take(Thumbnail(view), lock.seen & zone, stamp_s, settings.settle_s)
        if lock is not lock_before or stillness.begins:
            self._mean = _RunningMean()
        self._mean.add(view)
        is_new = lock is not lock_before or (stillness.begins and not busy)
        if self._findings is None or is_new or self._is_due(stamp_s, settings):
            self._findings = self._read(lock, stamp_s, settings, lock is lock_before)
        if lock is not lock_before and self._findings.reading.status is not Status.OBSTRUCTED:
            self._sound_lock = lock
        return replace(self._findings.reading, still=stillness.still), self._findings.hazard

    def _read(
        self, lock: BoardLock, stamp_s: float, settings: VisionSettings, same_lock: bool
    ) -> Findings:
        """Nobody acts on a table that is not still, so that is read in haste."""
        still, before, mean = self.stillness.still, self._findings, self._mean.image()
        self._read_s, self._read_still, self._read_with = stamp_s, still, settings
        if still and before and before.hazard:  # Fingertips can leave without unsettling a scene.
            self._mean = _RunningMean()
        hasty = not still and before is not None and same_lock
        steady_light = self.stillness.steady_light
        return lock.table.read(mean, settings.colours, steady_light, hasty, settings.watch_margin)

    def _is_due(self, stamp_s: float, settings: VisionSettings) -> bool:
        soon = (self._findings and self._findings.hazard) or not self.stillness.still
        return (
            not 0 <= stamp_s - self._read_s < (_REREAD_IF_BLOCKED_S if soon else _REREAD_S)
            or self.stillness.still != self._read_still
            or settings != self._read_with
        )

    def _find_board(
        self, frame: Image, shrink: int, zone: Image, busy: bool
    ) -> tuple[BoardLock, Image]:
        """Raises NoBoardError."""
        lock, sound, view = self.lock, self._sound_lock, None
        if lock and sound and lock is not sound and sound.is_at(lock.table.pose):
            view = sound.follow(frame)
            lock = self.lock = lock if view is None else sound
        if lock and view is None:
            view = lock.follow(frame)
        if lock and view is not None and not self._doubts(lock, view, zone, busy):
            return lock, view
        self._lock_is_checked = True
        try:
            table = locate(frame, shrink, self._intrinsics, lock.table.pose if lock else None)
        except NoBoardError:
            if lock is None or view is None:
                raise
            return lock, view
        if sound and lock is sound and view is not None and sound.is_at(table.pose):
            sound.remember_markers(view)
            return sound, view
        self.lock = BoardLock(table, frame, self._intrinsics)
        return self.lock, self.lock.first_view

    def _doubts(self, lock: BoardLock, view: Image, zone: Image, busy: bool) -> bool:
        """Whether to look for the board afresh, although the grooves are where they were."""
        if busy:
            self._lock_is_checked = False  # The gantry hides markers, and haste matters now.
            return False
        if lock is self._sound_lock and lock.markers_agree(view):
            return False
        moved = self.stillness.moved(Thumbnail(view), lock.seen & zone)
        return bool(moved.any()) or not self._lock_is_checked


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
