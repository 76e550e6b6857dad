"""The cameras and serial ports of this computer, by their lasting names if they have any."""

import time
from contextlib import closing
from pathlib import Path

import cv2

from quoridor_commissioning.topic_camera import TopicCamera, is_topic
from quoridor_vision import CameraSettings, open_camera
from quoridor_vision.arrays import Image

# For a camera's buffered frames to pass, and its exposure to adapt.
_SETTLE_S = 1.5
_FLUSH_S = 0.3  # For the buffered frames alone.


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
        self._wait_s = _SETTLE_S

    def picture(self) -> Image:
        """Taken after this call."""
        until_s = time.monotonic() + (self._wait_s if self._live else 0.0)
        self._wait_s = _FLUSH_S
        self._source.grab()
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
    return name.isdecimal() or Path(name).expanduser().is_char_device()
