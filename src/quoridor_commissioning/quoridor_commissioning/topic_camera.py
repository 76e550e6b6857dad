"""A camera that another ROS driver runs, such as usb_cam or camera_ros."""

import re
import time
from contextlib import closing, suppress
from pathlib import Path
from typing import Any

import rclpy
from rclpy.executors import SingleThreadedExecutor
from rclpy.node import Node
from rclpy.signals import SignalHandlerOptions
from sensor_msgs.msg import CompressedImage, Image

from quoridor_ros.frame_feed import FrameFeed
from quoridor_vision import CameraError, PictureError, arrays, decode_image

USUAL = "/camera/image_raw"
_FLUSH_S = 0.3  # For the frames that the driver and the network still hold.


def is_topic(name: str) -> bool:
    """A name like /camera/image_raw, which is no file, and is in no folder of this computer."""
    folder = Path(name).parts[:2]
    plain = re.fullmatch(r"(/[A-Za-z_]\w*)+", name, re.ASCII) and "image" in name
    return bool(plain) and not Path(*folder).exists()


class TopicCamera:
    """Raises CameraError. With a raw topic's name, its compressed one will do too."""

    def __init__(self, name: str, patience_s: float = 10.0) -> None:
        self._name, self._patience_s, self._frame = name, patience_s, None
        raw = name.removesuffix("/compressed")
        self._context = rclpy.Context()
        rclpy.init(args=[], context=self._context, signal_handler_options=SignalHandlerOptions.NO)
        self._node = Node("_quoridor_setup", context=self._context, start_parameter_services=False)
        self._executor = SingleThreadedExecutor(context=self._context)
        self._executor.add_node(self._node)
        topics = [(Image, raw), (CompressedImage, f"{raw}/compressed")]
        FrameFeed(self._node, topics if raw == name else topics[1:], self._take)

    def picture(self) -> arrays.Image:
        """Taken after this call."""
        asked_s = time.monotonic()
        while (waited_s := time.monotonic() - asked_s) < self._patience_s:
            self._frame = None
            self._executor.spin_once(0.1)
            if self._frame is not None and waited_s >= _FLUSH_S:
                try:
                    return decode_image(self._frame)
                except PictureError as error:
                    raise CameraError(f"Bad frame on {self._name}. {error}") from None
        raise CameraError(
            f"No frames on {self._name} in {self._patience_s:g} s. Start the camera's driver, "
            "with the same ROS_DOMAIN_ID."
        )

    def close(self) -> None:
        self._executor.shutdown()
        self._node.destroy_node()
        self._context.try_shutdown()

    def _take(self, frame: Any) -> None:
        self._frame = frame


def published() -> list[str]:
    """The robot's usual topic, if frames come on it."""
    with suppress(CameraError), closing(TopicCamera(USUAL, patience_s=2.5)) as camera:
        camera.picture()
        return [USUAL]
    return []
