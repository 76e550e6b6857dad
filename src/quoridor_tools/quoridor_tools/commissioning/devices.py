"""The cameras and serial ports of this computer, by their lasting names if they have any."""

import time
from pathlib import Path

import cv2

from quoridor_vision import CameraSettings, open_camera
from quoridor_vision.arrays import Image

# For a camera's buffered frames to pass, and its exposure to adapt.
_SETTLE_S = 1.5


def cameras(dev: Path = Path("/dev")) -> list[str]:
    # A webcam's further nodes give metadata, not pictures.
    found = sorted(dev.glob("v4l/by-id/*-index0")) or sorted(dev.glob("video*"))
    return [str(path) for path in found]


def ports(dev: Path = Path("/dev")) -> list[str]:
    stable = {link.resolve(): link for link in dev.glob("serial/by-id/*")}
    found = sorted([*dev.glob("ttyACM*"), *dev.glob("ttyUSB*")])
    return [str(stable.get(path.resolve(), path)) for path in found]


def take_picture(settings: CameraSettings) -> Image:
    """Raises CameraError."""
    getattr(cv2.utils, "logging", cv2).setLogLevel(0)  # CameraError says it better.
    source = open_camera(settings)
    try:
        until_s = time.monotonic() + (_SETTLE_S if _is_device(settings.device) else 0.0)
        source.grab()
        while time.monotonic() < until_s:
            source.grab()
        return source.retrieve()
    finally:
        source.close()


def _is_device(name: str) -> bool:
    return name.isdecimal() or Path(name).expanduser().is_char_device()
