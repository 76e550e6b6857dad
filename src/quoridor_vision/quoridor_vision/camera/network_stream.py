"""A stream from the network, as phones' camera apps serve it: MJPEG over HTTP, or RTSP."""

import os
import threading
import time
from contextlib import suppress

import cv2

from quoridor_core import addresses
from quoridor_vision.camera.frame import Capture
from quoridor_vision.camera.pictures import PictureError
from quoridor_vision.camera.source import MJPEG, CameraError, Source

_PATIENCE_S = 4.0
_MOST_LAG_S = 1.0
# By default FFmpeg studies a stream for seconds before it gives a frame, and logs addresses.
_FFMPEG = {
    "OPENCV_FFMPEG_CAPTURE_OPTIONS": "rtsp_transport;tcp|analyzeduration;200000|fpsprobesize;0",
    "OPENCV_FFMPEG_LOGLEVEL": "-8",
}


class NetworkStream(Source):
    """A thread takes every frame as it comes and keeps the latest, so none waits in a buffer."""

    def __init__(self, address: str) -> None:
        for name, value in _FFMPEG.items():
            os.environ.setdefault(name, value)
        getattr(cv2.utils, "logging", cv2).setLogLevel(0)
        scheme, _, rest = address.strip().partition(":")
        self._name, self._has_a_clock = addresses.shown(address), scheme.lower().startswith("rtsp")
        patience_ms = round(1000 * _PATIENCE_S)
        limits = [
            cv2.CAP_PROP_OPEN_TIMEOUT_MSEC,
            patience_ms,
            cv2.CAP_PROP_READ_TIMEOUT_MSEC,
            patience_ms,
        ]
        capture = cv2.VideoCapture(f"{scheme.lower()}:{rest}", cv2.CAP_FFMPEG, limits)
        if not capture.isOpened():
            raise CameraError(
                f"No video comes from {self._name}. Check that the app is streaming, that both are "
                "on one network, and the password. The address must be the video's own, which "
                "often ends in /video, and not the app's web page."
            )
        if capture.get(cv2.CAP_PROP_FOURCC) == MJPEG:
            capture.set(cv2.CAP_PROP_FORMAT, -1)  # The frames stay JPEGs.
        self._news = threading.Condition()
        self._latest: Capture | None = None
        self._grabbed: Capture | None = None
        self._ending = ""
        self._thread = threading.Thread(target=self._receive, args=(capture,), daemon=True)
        self._thread.start()

    def grab(self) -> None:
        with self._news:
            self._news.wait_for(lambda: self._latest or self._ending, _PATIENCE_S)
            self._grabbed, self._latest = self._latest, None
        if self._grabbed is None:
            raise CameraError(self._ending or f"The stream {self._name} has stopped.")

    def frame(self, decoded: bool = False) -> Capture:
        assert self._grabbed
        try:
            if decoded:
                self._grabbed.image()
        except PictureError as error:
            raise CameraError(f"A frame from {self._name} is damaged. {error}") from None
        return self._grabbed

    def close(self) -> None:
        self._ending = self._ending or "The stream is closed."
        self._thread.join(_PATIENCE_S)

    def _receive(self, capture: cv2.VideoCapture) -> None:
        ending, least_delay_s = f"The stream {self._name} has ended.", float("inf")
        with suppress(cv2.error):
            while not self._ending and (read := capture.read())[0]:
                delay_s = time.monotonic() - capture.get(cv2.CAP_PROP_POS_MSEC) / 1000
                least_delay_s = min(least_delay_s, delay_s)
                if self._has_a_clock and delay_s > least_delay_s + _MOST_LAG_S:
                    ending = f"The stream {self._name} fell behind: lower its size or its rate."
                    break
                with suppress(PictureError), self._news:
                    self._latest = Capture(read[1] if read[1].ndim == 3 else read[1].tobytes())
                    self._news.notify()
        capture.release()
        with self._news:
            self._ending = ending
            self._news.notify()
