"""Between raw and compressed image messages. Both raise PictureError."""

import array
from typing import Any

import cv2
from sensor_msgs.msg import CompressedImage, Image

from quoridor_vision import decode_image

_JPEG = [cv2.IMWRITE_JPEG_QUALITY, 85]


def compressed_message(frame: Any) -> CompressedImage:
    data = array.array("B", cv2.imencode(".jpg", decode_image(frame), _JPEG)[1].tobytes())
    return CompressedImage(header=frame.header, format="bgr8; jpeg compressed bgr8", data=data)


def raw_message(frame: Any) -> Image:
    image = decode_image(frame)
    message = Image(header=frame.header, encoding="bgr8", data=array.array("B", image.tobytes()))
    message.height, message.width = image.shape[:2]
    message.step = 3 * message.width
    return message
