"""Images and the machine's status in; board observations and the guard's verdicts out."""

import time
from dataclasses import replace
from pathlib import Path
from typing import Any

import cv2
from ament_index_python import get_packages_with_prefixes
from geometry_msgs.msg import PoseStamped, TransformStamped
from quoridor_interfaces.msg import BoardObservation, Clearance, MachineStatus, Placements
from sensor_msgs.msg import CameraInfo, CompressedImage, Image

from quoridor_core import Board, QuoridorError
from quoridor_core.hazards import UNWATCHED, Hazard
from quoridor_ros.convert import board_to_message, placements_to_message, stamp_to_s
from quoridor_ros.frame_feed import FrameFeed
from quoridor_ros.node import Health, RobotNode
from quoridor_ros.qos import EVENTS, IMAGE_PUBLISHER, IMAGE_SUBSCRIBER, LATCHED_QUEUE
from quoridor_ros.run import run_node
from quoridor_vision import arrays
from quoridor_vision.camera.messages import raw_message
from quoridor_vision.camera.pictures import PictureError, decode_image
from quoridor_vision.camera.stamps import stamp_fault
from quoridor_vision.obstacles.gantry_looks import GantryLooks
from quoridor_vision.overlay import draw_overlay
from quoridor_vision.pose.camera_pose import CameraPose
from quoridor_vision.reading import Reading, Status
from quoridor_vision.settings import VisionSettings
from quoridor_vision.stream import StreamReader

_SILENCE_S = 2.0
_DEBUG_PERIOD_S = 0.19
_PLACEMENTS_PERIOD_S = 1.0
_LOOKS_ADVICE = "Run `./quoridor setup` again, or in a simulation wait for its first sweep."
_FAULTS = (Hazard.DARK, Hazard.GLARE, Hazard.LATE, Hazard.FROZEN, Hazard.NO_LOOKS)


class VisionNode(RobotNode[VisionSettings]):
    def __init__(self, **node_options: Any) -> None:
        super().__init__("vision", VisionSettings(), **node_options)
        self._reader = StreamReader(self.settings)
        self._observations = self.create_publisher(BoardObservation, "board/observation", EVENTS)
        self._verdicts = self.create_publisher(Clearance, "workspace/clear", EVENTS)
        self.create_subscription(MachineStatus, "machine/status", self._on_status, LATCHED_QUEUE)
        self._placements = self.create_publisher(Placements, "board/placements", EVENTS)
        self._still_board: Board | None = None
        self._measured: Placements | None = None  # Of that board.
        self._placements_due_s = 0.0
        self._poses = self.create_publisher(PoseStamped, "camera/pose", EVENTS)
        self._transforms = None
        if "tf2_msgs" in get_packages_with_prefixes():  # No stock node turns a pose into one.
            from tf2_msgs.msg import TFMessage

            self._transforms = self.create_publisher(TFMessage, "/tf", EVENTS)
        self._debug = self.create_publisher(Image, "board/debug_image", IMAGE_PUBLISHER)
        kind, topic = Image, "camera/image_raw"
        if self.settings.transport == "compressed":
            kind, topic = CompressedImage, "camera/image_raw/compressed"
        self._frames = FrameFeed(self, [(kind, topic)], self._on_frame)
        self._topic = self.resolve_topic_name(topic)
        self.create_subscription(
            CameraInfo, "camera/camera_info", self._reader.use_camera_info, IMAGE_SUBSCRIBER
        )
        self._decoded: tuple[Any, arrays.Image] | None = None
        self._heard_s = self._debug_due_s = time.monotonic()
        self.create_timer(1.0, self._check_silence, clock=self.wall_clock)
        self._looks_fault = self._stamp_fault = ""
        self._load_looks()
        self.create_timer(1.0, self._load_looks, clock=self.wall_clock)

    def settings_changed(self, previous: VisionSettings) -> None:
        self._reader.settings = self.settings

    def _on_frame(self, message: Any) -> None:
        self._heard_s = time.monotonic()
        if self.settings.frame_time == "arrival":
            message.header.stamp = self.get_clock().now().to_msg()
        try:
            frame = self._decode(message)
        except PictureError as error:
            unread = Reading(Status.NO_BOARD, str(error), still=False, reason=Hazard.NO_BOARD)
            self._publish(unread, message.header)
            self.report(Health.ERROR, f"Bad frame on {self._topic}. {error}")
            return
        stamp_s = stamp_to_s(message.header.stamp)
        reading = self._reader.read(frame, stamp_s)
        # Its first wording stands while it lasts, or each new measurement would be logged.
        late = stamp_fault(stamp_s, self.now_s())
        self._stamp_fault = late and (self._stamp_fault or late)
        if fault := self._stamp_fault or self._looks_fault:
            reading = replace(reading, clear=False, reason=fault)
        self._publish(reading, message.header)
        self._publish_pose(message.header)
        if self._debug.get_subscription_count() and self._heard_s >= self._debug_due_s:
            self._debug_due_s = self._heard_s + _DEBUG_PERIOD_S
            self._debug.publish(raw_message(draw_overlay(frame, reading), message.header))
        trouble = _trouble(reading)
        self.report(
            Health.WARN if trouble else Health.OK,
            trouble or "Reading the board.",
            status=reading.status.value,
            clear=reading.clear,
            watches_motion=self._reader.looks is not None,
            took_ms=round((time.monotonic() - self._heard_s) * 1000, 1),
        )

    def _on_status(self, status: Any) -> None:
        stamp_s = stamp_to_s(status.header.stamp)
        self._reader.use_machine(status.state, status.x_mm, status.y_mm, stamp_s)

    def _load_looks(self) -> None:
        """Until then nothing is clear: whoever named the file expects motion to be watched."""
        if self.settings.gantry_file and not self._reader.looks:
            try:
                self._reader.looks = GantryLooks.load(Path(self.settings.gantry_file).expanduser())
                self._looks_fault = ""
            except QuoridorError as error:
                self._looks_fault = f"{Hazard.NO_LOOKS} {error} {_LOOKS_ADVICE}"

    def _decode(self, message: Any) -> arrays.Image:
        """A repeated JPEG is not unpacked again."""
        if not isinstance(message, CompressedImage):
            return decode_image(message)
        if self._decoded is None or self._decoded[0] != message.data:
            self._decoded = message.data, decode_image(message)
        return self._decoded[1]

    def _publish(self, reading: Reading, header: Any) -> None:
        # The verdict goes first: the gantry may be waiting for it.
        verdict = Clearance(header=header, clear=reading.clear, reason=str(reading.reason))
        self._verdicts.publish(verdict)
        self._publish_placements(reading, header)  # Before anything is decided on this frame.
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

    def _publish_placements(self, reading: Reading, header: Any) -> None:
        """Each still scene is measured once. A message with no pieces says that it has ended."""
        board = reading.board if reading.still and reading.status is Status.OK else None
        if board != self._still_board:
            if self._measured and not board:
                self._placements.publish(Placements(header=header))
            self._still_board, self._measured, self._placements_due_s = board, None, 0.0
        is_due = board and self._heard_s >= self._placements_due_s
        if is_due and self._placements.get_subscription_count():
            self._measured = self._measured or placements_to_message(reading.placements)
            self._measured.header = header
            self._placements.publish(self._measured)
            self._placements_due_s = self._heard_s + _PLACEMENTS_PERIOD_S

    def _publish_pose(self, header: Any) -> None:
        if self._poses.get_subscription_count() and (pose := self._reader.camera_pose()):
            self._poses.publish(_pose_message(pose, header.stamp))
        tf = self._transforms
        if tf and tf.get_subscription_count() and (pose := self._reader.camera_pose()):
            tf.publish(tf.msg_type(transforms=[_transform_message(pose, header)]))

    def _check_silence(self) -> None:
        if time.monotonic() - self._heard_s > _SILENCE_S:
            # This also tells the referee that it is the camera that is missing, and not this node.
            verdict = Clearance(clear=False, reason=Hazard.NO_FRAMES.value)
            verdict.header.stamp = self.get_clock().now().to_msg()
            self._verdicts.publish(verdict)
            self.report(
                Health.WARN,
                f"No frames on {self._topic}: is the camera running, "
                "and is the parameter transport right?",
            )


def _trouble(reading: Reading) -> str:
    """A hand or the gantry over the board is part of play, not a fault."""
    if Hazard.of(reading.reason) in _FAULTS or reading.reason == UNWATCHED:
        return reading.reason
    return reading.message if reading.status is Status.NO_BOARD and reading.still else ""


def _pose_message(pose: CameraPose, stamp: Any) -> PoseStamped:
    message = PoseStamped()
    message.header.stamp, message.header.frame_id = stamp, "board"
    at, turn = message.pose.position, message.pose.orientation
    at.x, at.y, at.z = pose.position_m
    turn.x, turn.y, turn.z, turn.w = pose.orientation
    return message


def _transform_message(pose: CameraPose, header: Any) -> TransformStamped:
    message = TransformStamped(child_frame_id=header.frame_id or "camera")
    message.header.stamp, message.header.frame_id = header.stamp, "board"
    at, turn = message.transform.translation, message.transform.rotation
    at.x, at.y, at.z = pose.position_m
    turn.x, turn.y, turn.z, turn.w = pose.orientation
    return message


def main() -> None:
    # The work on a frame is too small to share out, and idle workers spin.
    cv2.setNumThreads(1)
    run_node(VisionNode)


if __name__ == "__main__":
    main()
