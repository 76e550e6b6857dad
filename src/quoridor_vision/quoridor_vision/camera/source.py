"""What every kind of camera offers."""

from abc import ABC, abstractmethod

from quoridor_core import QuoridorError
from quoridor_vision.arrays import Image
from quoridor_vision.camera.frame import Capture

MJPEG = int.from_bytes(b"MJPG", "little")


class CameraError(QuoridorError):
    """The camera gives no frames. The message names it, and says what to try."""


class Source(ABC):
    """Frames at the source's own pace. A camera that is read only now and then gives old frames,
    so `grab` all of them, and `retrieve`, which decodes, only those that are wanted."""

    warning = ""  # about something that does not stop the frames

    @abstractmethod
    def grab(self) -> None:
        """Waits for the next frame. Raises CameraError."""

    @abstractmethod
    def frame(self, decoded: bool = False) -> Capture:
        """The one last grabbed. With `decoded`, its `image` cannot fail. Raises CameraError."""

    def retrieve(self) -> Image:
        """The frame last grabbed, in BGR. Raises CameraError."""
        return self.frame(decoded=True).image()

    @abstractmethod
    def close(self) -> None:
        """Lets go of the device or file."""
