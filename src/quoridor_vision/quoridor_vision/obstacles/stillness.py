"""Says, by frame differencing, when the scene has changed and when it has settled."""

import cv2
import numpy as np

from quoridor_vision.arrays import Image
from quoridor_vision.pieces.cover import above

_THUMBNAIL_WIDTH = 160
_CHANGE = 0.09  # of the picture's bright level
_MIN_CHANGE = 7
_MIN_CELLS = 5


def thumbnail(frame: Image) -> Image:
    """A small copy, averaged enough to be nearly free of noise."""
    width = _THUMBNAIL_WIDTH
    height = max(1, round(width * frame.shape[0] / frame.shape[1]))
    # Sampling and then smoothing is far quicker than an averaging resize.
    return cv2.blur(cv2.resize(frame, (width, height), interpolation=cv2.INTER_LINEAR), (2, 2))


def differs(before: Image | None, after: Image, watched: Image | None) -> bool:
    """Whether two thumbnails differ by more than noise where `watched` is set, or anywhere."""
    if before is None or before.shape != after.shape:
        return True
    blue, green, red = cv2.split(cv2.absdiff(before, after))
    change = cv2.max(cv2.max(blue, green), red)
    # Noise raises every cell, and a moving hand or piece only some.
    sample = np.sort(change[::6, ::6], axis=None, kind="stable")
    noise = float(sample[len(sample) // 4])
    limit = max(_MIN_CHANGE, _CHANGE * float(after[::8].max()), min(6 * noise, 30))
    moved = above(change, limit)
    return bool(cv2.countNonZero(moved if watched is None else moved & watched) >= _MIN_CELLS)


class Stillness:
    """The scene is still once it has looked the same for the settling time, by frame stamps."""

    def __init__(self) -> None:
        self._scene: Image | None = None
        self._since_s = 0.0
        self._last_s = 0.0

    def still_for_s(self, small: Image, stamp_s: float, watched: Image | None) -> float:
        """Takes the next frame's thumbnail. Slow drift counts too: frames are compared with the
        first of their run, not with the one before."""
        if stamp_s < self._last_s or differs(self._scene, small, watched):
            self._scene, self._since_s = small, stamp_s
        self._last_s = stamp_s
        return stamp_s - self._since_s
