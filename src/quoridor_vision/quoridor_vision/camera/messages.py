"""Pictures as sensor_msgs."""

import array
from typing import Any

from sensor_msgs.msg import CompressedImage, Image

from quoridor_vision import arrays


def raw_message(image: arrays.Image, header: Any) -> Image:
    height, width = image.shape[:2]
    data = array.array("B", image.tobytes())
    return Image(
        header=header, height=height, width=width, encoding="bgr8", step=3 * width, data=data
    )


def jpeg_message(jpeg: bytes, header: Any) -> CompressedImage:
    data = array.array("B", jpeg)
    return CompressedImage(header=header, format="bgr8; jpeg compressed bgr8", data=data)
