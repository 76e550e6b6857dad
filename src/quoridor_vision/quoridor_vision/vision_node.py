"""Images in, board observations out."""

import array
import time
from typing import Any

import cv2
from quoridor_interfaces.msg import BoardObservation
from sensor_msgs.msg import CameraInfo, CompressedImage, Image

from quoridor_ros.convert import board_to_message, stamp_to_s
from quoridor_ros.node import Health, RobotNode
from quoridor_ros.qos import EVENTS, IMAGE_PUBLISHER, IMAGE_SUBSCRIBER
from quoridor_ros.run import run_node
from quoridor_vision import arrays
from quoridor_vision.camera.pictures import PictureError, decode_image
from quoridor_vision.overlay import draw_overlay
from quoridor_vision.reading import Reading, Status
from quoridor_vision.stream import StreamReader, VisionSettings

_SILENCE_S = 3.0
_DEBUG_PERIOD_S = 0.19


class VisionNode(RobotNode[VisionSettings]):
    def __init__(self, **node_options: Any) -> None:
        super().__init__("vision", VisionSettings(), **node_options)
        self._reader = StreamReader(self.settings)
        self._observations = self.create_publisher(BoardObservation, "board/observation", EVENTS)
        self._debug = self.create_publisher(Image, "board/debug_image", IMAGE_PUBLISHER)
        kind, topic = Image, "camera/image_raw"
        if self.settings.transport == "compressed":
            kind, topic = CompressedImage, "camera/image_raw/compressed"
        self._frames = self.create_subscription(kind, topic, self._on_frame, IMAGE_SUBSCRIBER)
        self.create_subscription(
            CameraInfo, "camera/camera_info", self._reader.use_camera_info, IMAGE_SUBSCRIBER
        )
        self._decoded: tuple[Any, arrays.Image] | None = None
        self._heard_s = self._debug_due_s = time.monotonic()
        self.create_timer(1.0, self._check_silence, clock=self.wall_clock)

    def settings_changed(self, previous: VisionSettings) -> None:
        self._reader.settings = self.settings

    def _on_frame(self, message: Any) -> None:
        self._heard_s = time.monotonic()
        try:
            frame = self._decode(message)
        except PictureError as error:
            self._publish(Reading(Status.NO_BOARD, str(error), still=False), message.header)
            self.report(Health.ERROR, f"Bad frame on {self._frames.topic_name}. {error}")
            return
        reading = self._reader.read(frame, stamp_to_s(message.header.stamp))
        self._publish(reading, message.header)
        if self._debug.get_subscription_count() and self._heard_s >= self._debug_due_s:
            self._debug_due_s = self._heard_s + _DEBUG_PERIOD_S
            self._debug.publish(_image_message(draw_overlay(frame, reading), message.header))
        # A hand or the gantry over the board is part of play, not a fault.
        lost = reading.status is Status.NO_BOARD and reading.still
        self.report(
            Health.WARN if lost else Health.OK,
            reading.message if lost else "Reading the board.",
            status=reading.status.value,
            took_ms=round((time.monotonic() - self._heard_s) * 1000, 1),
        )

    def _decode(self, message: Any) -> arrays.Image:
        """A repeated JPEG is not unpacked again."""
        if not isinstance(message, CompressedImage):
            return decode_image(message)
        if self._decoded is None or self._decoded[0] != message.data:
            self._decoded = message.data, decode_image(message)
        return self._decoded[1]

    def _publish(self, reading: Reading, header: Any) -> None:
        observation = BoardObservation(
            header=header,
            status=reading.status.value,
            message=reading.message,
            still=reading.still,
            confidence=float(reading.confidence),
            board=board_to_message(reading.board),
            doubts=list(reading.doubts),
        )
        self._observations.publish(observation)

    def _check_silence(self) -> None:
        if time.monotonic() - self._heard_s > _SILENCE_S:
            self.report(
                Health.WARN,
                f"No frames on {self._frames.topic_name}: is the camera running, "
                "and is the parameter transport right?",
            )


def _image_message(image: arrays.Image, header: Any) -> Image:
    height, width = image.shape[:2]
    data = array.array("B", image.tobytes())
    return Image(
        header=header, height=height, width=width, encoding="bgr8", step=3 * width, data=data
    )


def main() -> None:
    # The work on a frame is too small to share out, and idle workers spin.
    cv2.setNumThreads(1)
    run_node(VisionNode)


if __name__ == "__main__":
    main()
