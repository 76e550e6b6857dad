"""The simulated camera's topics."""

from __future__ import annotations

import array

import cv2
from cv_bridge import CvBridge
from rclpy.node import Node
from sensor_msgs.msg import CameraInfo, CompressedImage, Image
from std_msgs.msg import Header

from quoridor_ros import qos
from quoridor_ros.convert import stamp_from_s
from quoridor_sim.camera import Camera, Shot
from quoridor_sim.render.view import Array


class Webcam:
    def __init__(self, node: Node, camera: Camera) -> None:
        self._camera = camera
        offered = qos.IMAGE_PUBLISHER
        self._raw_out = node.create_publisher(Image, "camera/image_raw", offered)
        self._jpeg_out = node.create_publisher(
            CompressedImage, "camera/image_raw/compressed", offered
        )
        self._info_out = node.create_publisher(CameraInfo, "camera/camera_info", offered)
        self._picture: Array | None = None
        self._raw: Image | None = None
        self._jpeg: CompressedImage | None = None
        self._info_due_s = 0.0

    def publish(self, shot: Shot) -> None:
        """A frame is drawn, and put in either form, only if somebody takes it."""
        header = Header(stamp=stamp_from_s(shot.stamp_s), frame_id="camera")
        raw, jpeg = (out.get_subscription_count() for out in (self._raw_out, self._jpeg_out))
        if raw or jpeg:
            if (picture := self._camera.develop(shot)) is not self._picture:
                self._picture, self._raw, self._jpeg = picture, None, None
            if raw:
                self._raw = self._raw or CvBridge().cv2_to_imgmsg(picture, "bgr8")
                self._raw.header = header
                self._raw_out.publish(self._raw)
            if jpeg:
                self._jpeg = self._jpeg or _as_jpeg(picture)
                self._jpeg.header = header
                self._jpeg_out.publish(self._jpeg)
        if shot.stamp_s >= self._info_due_s:
            # Uncalibrated, like the real webcam: the lens is part of the simulator's truth.
            view = self._camera.renderer.view
            self._info_out.publish(CameraInfo(header=header, width=view.width, height=view.height))
            self._info_due_s = shot.stamp_s + 1.0


def _as_jpeg(picture: Array) -> CompressedImage:
    _, jpeg = cv2.imencode(".jpg", picture, [cv2.IMWRITE_JPEG_QUALITY, 85])
    data = array.array("B", jpeg.tobytes())
    return CompressedImage(format="bgr8; jpeg compressed bgr8", data=data)
