"""Pictures as sensor_msgs."""

import array
from typing import Any

from cv_bridge import CvBridge
from sensor_msgs.msg import CompressedImage, Image

from quoridor_vision import arrays


def raw_message(image: arrays.Image, header: Any) -> Image:
    message = CvBridge().cv2_to_imgmsg(image, "bgr8")
    message.header = header
    return message


def jpeg_message(jpeg: bytes, header: Any) -> CompressedImage:
    data = array.array("B", jpeg)
    return CompressedImage(header=header, format="bgr8; jpeg compressed bgr8", data=data)
