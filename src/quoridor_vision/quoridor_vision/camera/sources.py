"""Where frames come from: a camera, a stream, a video file, or pictures."""

import os
import re
import stat
import time
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import cv2

from quoridor_core import addresses
from quoridor_core.settings import setting
from quoridor_vision.camera import locks
from quoridor_vision.camera.frame import Capture
from quoridor_vision.camera.network_stream import NetworkStream
from quoridor_vision.camera.pictures import PictureError, load_picture
from quoridor_vision.camera.source import MJPEG, CameraError, Source

_PICTURE_SUFFIXES = {".jpg", ".jpeg", ".png", ".bmp", ".webp", ".tif", ".tiff"}
_MOST_DAMAGED_FRAMES = 30  # in a row: a second's worth


@dataclass(frozen=True)
class CameraSettings:
    """The camera node's parameters."""

    device: str = setting(
        "/dev/video0", "A camera's path or index, a stream's address, a video, or pictures."
    )
    width: int = setting(1280, "Capture width to ask a camera for.", low=160, high=8192)
    height: int = setting(720, "Capture height to ask a camera for.", low=120, high=8192)
    rate_hz: float = setting(15.0, "Frames published each second, at most.", low=1, high=120)
    lock_exposure: bool = setting(False, "Freeze the exposure once the camera has adapted.")
    lock_white_balance: bool = setting(False, "Freeze the white balance likewise.")
    picture_s: float = setting(2.0, "How long each picture of a folder is shown.", low=0, high=3600)
    jpeg_quality: int = setting(
        85, "Of frames that the camera does not send as JPEG.", low=30, high=100
    )
    frame_id: str = setting("camera", "The frame named in each image's header.")
    calibration_file: str = setting("", "YAML from camera_calibration, for camera_info. Optional.")
    lock_focus: bool = setting(False, "Freeze the autofocus likewise.")
    idle_rate_hz: float = setting(
        1.5, "The rate while the table is still and the robot waits.", low=1.5, high=120
    )


def open_camera(settings: CameraSettings) -> Source:
    """Opens `settings.device`. Raises CameraError."""
    if addresses.is_stream(settings.device):
        return NetworkStream(settings.device)
    if re.match(r"\s*(\w+://|(.*@)?[\w.-]+:[0-9]+(/|$))", settings.device) and not os.path.lexists(
        settings.device
    ):
        raise CameraError("A stream's address must begin with http:// or rtsp://.")
    name = f"/dev/video{settings.device}" if settings.device.isdecimal() else settings.device
    path = Path(os.path.expanduser(name))
    try:
        mode = os.stat(os.path.expanduser(name)).st_mode
        if not os.access(path, os.R_OK | (os.W_OK if stat.S_ISCHR(mode) else 0)):
            raise PermissionError
    except PermissionError:
        fix = "run `sudo usermod -aG video $USER` and log in again"
        fix = fix if name.startswith("/dev/") else "make it readable"
        raise CameraError(f"No permission to use the camera {name}: {fix}.") from None
    except OSError:
        others = ", ".join(sorted(map(str, Path("/dev").glob("video*")))) or "none"
        raise CameraError(
            f"No camera at {name or 'an empty path'}: plug it in, or name another with "
            f"camera:=PATH (cameras found: {others})."
        ) from None
    if stat.S_ISCHR(mode):
        return _Device(path, settings)
    if stat.S_ISDIR(mode) or path.suffix.lower() in _PICTURE_SUFFIXES:
        return _Pictures(path, settings)
    if stat.S_ISREG(mode):
        return _Video(path)
    raise CameraError(f"{name} is not a camera, a video or pictures: name one with camera:=PATH.")


class _Pace:
    def __init__(self, rate_hz: float) -> None:
        self._period_s = 1 / rate_hz
        self._due_s = 0.0

    def wait(self) -> None:
        time.sleep(max(0.0, self._due_s - time.monotonic()))
        self._due_s = max(self._due_s + self._period_s, time.monotonic() + self._period_s / 2)


class _Capture(Source):
    def __init__(self, capture: cv2.VideoCapture, failure: str) -> None:
        self._capture = capture
        self._failure = failure
        if not capture.isOpened():
            raise CameraError(failure)

    def frame(self, decoded: bool = False) -> Capture:
        """A frame that cannot be decoded, as a webcam's first often cannot, yields to the next."""
        for _ in range(_MOST_DAMAGED_FRAMES):
            with suppress(cv2.error, PictureError):
                good, data = self._capture.retrieve()
                if good and data is not None and data.size:
                    frame = Capture(data if data.ndim == 3 else data.tobytes())
                    if decoded:
                        frame.image()
                    return frame
            self.grab()
        raise CameraError(f"{self._failure} Frames come, but none can be decoded.")

    def close(self) -> None:
        self._capture.release()

    def _keep_jpegs(self, option: int, value: int) -> None:
        """With this option, OpenCV hands an MJPEG frame over as one row of bytes."""
        if self._capture.get(cv2.CAP_PROP_FOURCC) == MJPEG:
            self._capture.set(option, value)


class _Device(_Capture):
    def __init__(self, path: Path, settings: CameraSettings) -> None:
        super().__init__(
            cv2.VideoCapture(str(path.resolve()), cv2.CAP_V4L2),
            f"The camera {path} gives no picture: check its cable, close other programs that use "
            "it, or name another with camera:=PATH.",
        )
        # Uncompressed 720p does not fit through USB 2 at a useful rate.
        self._capture.set(cv2.CAP_PROP_FOURCC, MJPEG)
        self._capture.set(cv2.CAP_PROP_FRAME_WIDTH, settings.width)
        self._capture.set(cv2.CAP_PROP_FRAME_HEIGHT, settings.height)
        self._capture.set(cv2.CAP_PROP_BUFFERSIZE, 2)
        self._keep_jpegs(cv2.CAP_PROP_CONVERT_RGB, 0)
        self._path = path
        wanted = {
            locks.EXPOSURE: settings.lock_exposure,
            locks.WHITE_BALANCE: settings.lock_white_balance,
            locks.FOCUS: settings.lock_focus,
        }
        self._locks = locks.Locks(self._capture, (c for c, lock in wanted.items() if lock))

    def grab(self) -> None:
        if not self._capture.grab():
            raise CameraError(self._failure)
        self._locks.count_frame()
        if failed := " or ".join(self._locks.failed):
            self.warning = f"The camera {self._path} cannot lock its {failed}."

    def frame(self, decoded: bool = False) -> Capture:
        frame = super().frame(decoded or self._locks.checking)
        if self._locks.checking:
            self._locks.check(frame.image())
        return frame

    def close(self) -> None:
        self._locks.release()
        super().close()


class _Video(_Capture):
    """Plays in real time, over and over."""

    def __init__(self, path: Path) -> None:
        self._path = str(path.resolve())
        failure = f"Cannot play {path} as a video: name another file with camera:=PATH."
        super().__init__(cv2.VideoCapture(self._path), failure)
        rate_hz = self._capture.get(cv2.CAP_PROP_FPS)
        self._pace = _Pace(rate_hz if 1 <= rate_hz <= 240 else 30)
        self._keep_jpegs(cv2.CAP_PROP_FORMAT, -1)

    def grab(self) -> None:
        self._pace.wait()
        if not self._capture.grab():
            self._capture.open(self._path)
            self._keep_jpegs(cv2.CAP_PROP_FORMAT, -1)
            if not self._capture.grab():
                raise CameraError(self._failure)


class _Pictures(Source):
    """Shows each picture for a while, in order of name, over and over."""

    def __init__(self, path: Path, settings: CameraSettings) -> None:
        self._path = path
        self._pace = _Pace(settings.rate_hz)
        self._frames_each = max(1, round(settings.picture_s * settings.rate_hz))
        self._frames = 0
        self._waiting: list[Path] = []
        self._picture = self._next_picture()

    def grab(self) -> None:
        self._pace.wait()
        if self._frames == self._frames_each:
            self._picture, self._frames = self._next_picture(), 0
        self._frames += 1

    def frame(self, decoded: bool = False) -> Capture:
        return self._picture

    def close(self) -> None:
        self._waiting.clear()

    def _next_picture(self) -> Capture:
        for _ in range(2):  # the rest of this round, then a whole new one
            while self._waiting:
                file = self._waiting.pop(0)
                try:
                    return Capture(load_picture(file))
                except PictureError as error:
                    self.warning = f"Skipping {file}: {error}"
            files = self._path.glob("*") if self._path.is_dir() else [self._path]
            self._waiting = sorted(f for f in files if f.suffix.lower() in _PICTURE_SUFFIXES)
        raise CameraError(f"No readable picture at {self._path}: put JPEG or PNG files there.")
