"""Between raw and compressed image messages. Both raise PictureError."""

from typing import Any

from quoridor_vision import CameraSettings, decode_image
from quoridor_vision.camera import messages
from quoridor_vision.camera.frame import Capture


def compressed_message(frame: Any) -> Any:
    jpeg = Capture(decode_image(frame)).jpeg(CameraSettings.jpeg_quality)
    return messages.jpeg_message(jpeg, frame.header)


def raw_message(frame: Any) -> Any:
    return messages.raw_message(decode_image(frame), frame.header)
