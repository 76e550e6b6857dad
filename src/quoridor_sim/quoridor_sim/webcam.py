"""The simulated camera's topics."""

from __future__ import annotations

import array

import cv2
import numpy as np
from numpy.typing import NDArray
from rclpy.node import Node
from sensor_msgs.msg import CameraInfo, CompressedImage, Image
from std_msgs.msg import Header

from quoridor_ros import qos
from quoridor_ros.convert import stamp_from_s
from quoridor_sim.hardware import Hardware


class Webcam:
    def __init__(self, node: Node, hardware: Hardware) -> None:
        self._hardware = hardware
        offered = qos.IMAGE_PUBLISHER
        self._raw_out = node.create_publisher(Image, "camera/image_raw", offered)
        self._jpeg_out = node.create_publisher(
            CompressedImage, "camera/image_raw/compressed", offered
        )
        self._info_out = node.create_publisher(CameraInfo, "camera/camera_info", offered)
        self._picture: NDArray[np.uint8] = np.zeros((0, 0, 3), np.uint8)
        self._raw: Image | None = None
        self._jpeg: CompressedImage | None = None
        self._info_due_s = 0.0

    def publish(self) -> None:
        hardware = self._hardware
        if not hardware.camera_plugged:
            return
        if (picture := hardware.new_picture()) is not None:
            self._picture, self._raw, self._jpeg = picture, None, None
        header = Header(stamp=stamp_from_s(hardware.now_s), frame_id="camera")
        if self._raw_out.get_subscription_count():
            self._raw = self._raw or self._as_raw()
            self._raw.header = header
            self._raw_out.publish(self._raw)
        if self._jpeg_out.get_subscription_count():
            self._jpeg = self._jpeg or self._as_jpeg()
            self._jpeg.header = header
            self._jpeg_out.publish(self._jpeg)
        if hardware.now_s >= self._info_due_s:
            # Uncalibrated, like the real webcam: the lens is part of the simulator's truth.
            height, width = self._picture.shape[:2]
            self._info_out.publish(CameraInfo(header=header, width=width, height=height))
            self._info_due_s = hardware.now_s + 1.0

    def _as_raw(self) -> Image:
        height, width = self._picture.shape[:2]
        data = array.array("B", self._picture.tobytes())
        return Image(height=height, width=width, encoding="bgr8", step=3 * width, data=data)

    def _as_jpeg(self) -> CompressedImage:
        _, jpeg = cv2.imencode(".jpg", self._picture, [cv2.IMWRITE_JPEG_QUALITY, 85])
        data = array.array("B", jpeg.tobytes())
        return CompressedImage(format="bgr8; jpeg compressed bgr8", data=data)
