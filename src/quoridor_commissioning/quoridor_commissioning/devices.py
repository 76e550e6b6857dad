"""The cameras and serial ports of this computer, by their lasting names if they have any."""

import time
from contextlib import closing
from pathlib import Path

import cv2

from quoridor_commissioning.topic_camera import TopicCamera, is_topic
from quoridor_core import addresses
from quoridor_vision import CameraSettings, open_camera
from quoridor_vision.arrays import Image
from quoridor_vision.reader import is_dark

_FLUSH_S = 0.3  # For a camera's buffered frames to pass.
# Its exposure adapts only once frames flow, and in a dim room that takes some seconds.
_LEAST_ADAPTING_S, _MOST_ADAPTING_S = 1.5, 6.0
_STEADY_SHARE = 0.03  # Of the brightness, from one picture to the next.


def cameras(dev: Path = Path("/dev")) -> list[str]:
    # A webcam's further nodes give metadata, not pictures.
    found = sorted(dev.glob("v4l/by-id/*-index0")) or sorted(dev.glob("video*"))
    return [str(path) for path in found]


def ports(dev: Path = Path("/dev")) -> list[str]:
    stable = {link.resolve(): link for link in dev.glob("serial/by-id/*")}
    found = sorted([*dev.glob("ttyACM*"), *dev.glob("ttyUSB*")])
    return [str(stable.get(path.resolve(), path)) for path in found]


class DeviceCamera:
    """Raises CameraError."""

    def __init__(self, settings: CameraSettings) -> None:
        getattr(cv2.utils, "logging", cv2).setLogLevel(0)  # CameraError says it better.
        self._source = open_camera(settings)
        self._live = _is_device(settings.device)
        self._has_adapted = not self._live

    def picture(self) -> Image:
        """Taken after this call."""
        picture = self._fresh()
        first_s = time.monotonic()
        while not self._has_adapted:
            before, picture = picture.mean(), self._fresh()
            is_steady = abs(picture.mean() - before) <= _STEADY_SHARE * before
            enough_s = _LEAST_ADAPTING_S if is_steady and not is_dark(picture) else _MOST_ADAPTING_S
            self._has_adapted = time.monotonic() - first_s >= enough_s
        return picture

    def _fresh(self) -> Image:
        self._source.grab()  # The very first can take seconds.
        until_s = time.monotonic() + (_FLUSH_S if self._live else 0.0)
        while time.monotonic() < until_s:
            self._source.grab()
        return self._source.retrieve()

    def close(self) -> None:
        self._source.close()


def camera(settings: CameraSettings) -> DeviceCamera | TopicCamera:
    """Raises CameraError."""
    return TopicCamera(settings.device) if is_topic(settings.device) else DeviceCamera(settings)


def take_picture(settings: CameraSettings) -> Image:
    """Raises CameraError."""
    with closing(camera(settings)) as opened:
        return opened.picture()


def _is_device(name: str) -> bool:
    return name.isdecimal() or addresses.is_stream(name) or Path(name).expanduser().is_char_device()
