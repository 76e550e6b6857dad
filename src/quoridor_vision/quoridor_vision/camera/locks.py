"""Freezes a V4L2 camera's automatic controls at the values to which they have adapted."""

from collections.abc import Iterable
from dataclasses import dataclass

import cv2
import numpy as np

from quoridor_vision.arrays import Image

_ADAPTING_FRAMES = 45  # for the automatic controls to settle before a lock
_CHECK_AFTER_FRAMES = 10  # for a new exposure to show, through the camera's and our buffers
_BRIGHTNESS_SHARE = 0.25  # far more than flicker, and less than a wrong exposure


@dataclass(frozen=True)
class Control:
    name: str
    mode: int  # OpenCV's property that switches it, and that property's two values.
    automatic: int
    manual: int
    values: tuple[int, ...]  # The properties that the automatic mode steers.


# V4L2's exposure modes: 3 is aperture priority, which is what webcams offer, and 1 is manual.
EXPOSURE = Control(
    "exposure", cv2.CAP_PROP_AUTO_EXPOSURE, 3, 1, (cv2.CAP_PROP_EXPOSURE, cv2.CAP_PROP_GAIN)
)
WHITE_BALANCE = Control("white balance", cv2.CAP_PROP_AUTO_WB, 1, 0, (cv2.CAP_PROP_WB_TEMPERATURE,))
FOCUS = Control("focus", cv2.CAP_PROP_AUTOFOCUS, 1, 0, (cv2.CAP_PROP_FOCUS,))


class Locks:
    def __init__(self, capture: cv2.VideoCapture, controls: Iterable[Control]) -> None:
        self._capture, self._controls = capture, tuple(controls)
        self._frames = 0
        self._adapted_brightness: float | None = None
        self.failed: list[str] = []  # The names of those that are still automatic.
        self.release()

    def count_frame(self) -> None:
        self._frames += 1
        if self._frames == _ADAPTING_FRAMES:
            self.failed = [control.name for control in self._controls if not self._lock(control)]

    @property
    def checking(self) -> bool:
        """Whether `check` is to be given each frame."""
        wanted = EXPOSURE in self._controls and EXPOSURE.name not in self.failed
        return wanted and (self._frames < _ADAPTING_FRAMES or bool(self._adapted_brightness))

    def check(self, frame: Image) -> None:
        """Some cameras never tell their adapted exposure. Automatic is then better than wrong."""
        if self._frames < _ADAPTING_FRAMES:
            self._adapted_brightness = _brightness(frame)
        elif self._adapted_brightness and self._frames >= _ADAPTING_FRAMES + _CHECK_AFTER_FRAMES:
            if abs(_brightness(frame) / self._adapted_brightness - 1) > _BRIGHTNESS_SHARE:
                self._capture.set(EXPOSURE.mode, EXPOSURE.automatic)
                self.failed.append(EXPOSURE.name)
            self._adapted_brightness = None

    def release(self) -> None:
        """A camera keeps its controls from one program to the next."""
        for control in self._controls:
            self._capture.set(control.mode, control.automatic)

    def _lock(self, control: Control) -> bool:
        """A camera that is made manual may go back to its last manual values, so they are read
        before and written after. OpenCV gives -1 for one that the camera lacks."""
        adapted = {value: self._capture.get(value) for value in control.values}
        if not self._capture.set(control.mode, control.manual):
            return False
        for value, number in adapted.items():
            if number >= 0:
                self._capture.set(value, number)
        return True


def _brightness(frame: Image) -> float:
    """The median, so that a passing hand hardly changes it."""
    return float(np.median(frame[::8, ::8]))
