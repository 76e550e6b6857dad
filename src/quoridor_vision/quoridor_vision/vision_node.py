"""Images and the machine's status in; board observations and the guard's verdicts out."""

import math
import time
from dataclasses import replace
from pathlib import Path
from typing import Any

import cv2
from ament_index_python import get_packages_with_prefixes
from geometry_msgs.msg import PoseStamped, TransformStamped
from quoridor_interfaces.msg import (
    BoardObservation,
    ButtonPress,
    Clearance,
    Interlock,
    MachineStatus,
    Placements,
)
from quoridor_interfaces.msg import Verdict as VerdictMessage
from sensor_msgs.msg import CameraInfo, CompressedImage, Image
from std_msgs.msg import Header
from std_srvs.srv import Trigger

from quoridor_core import Board, QuoridorError, timing
from quoridor_core.hazards import Flaw, Hazard, Objection, Verdict
from quoridor_core.user_files import COMMAND, default_data_dir
from quoridor_ros.convert import (
    board_to_message,
    placements_to_message,
    stamp_to_s,
    verdict_to_message,
)
from quoridor_ros.frame_feed import FrameFeed
from quoridor_ros.node import Health, RobotNode
from quoridor_ros.qos import EVENTS, IMAGE_PUBLISHER, IMAGE_SUBSCRIBER, LATCHED_QUEUE
from quoridor_ros.run import run_node
from quoridor_ros.stalls import StallWatch
from quoridor_vision import arrays
from quoridor_vision.aiming_aid import AimingAid
from quoridor_vision.camera.frame import Capture
from quoridor_vision.camera.messages import jpeg_message, raw_message
from quoridor_vision.camera.pictures import PictureError, decode_image
from quoridor_vision.camera.stamps import stamp_fault
from quoridor_vision.guard.guard import Guard
from quoridor_vision.guard.memory import Memory
from quoridor_vision.overlay import draw_overlay
from quoridor_vision.pose.camera_pose import CameraPose
from quoridor_vision.reading import Reading, Status
from quoridor_vision.settings import VisionSettings
from quoridor_vision.stream import StreamReader

_DEBUG_PERIOD_S, _DEBUG_QUALITY = 0.19, 75
_PLACEMENTS_PERIOD_S = 1.0
_LOOKS_ADVICE = f"Run `{COMMAND} setup` again, or in a simulation wait for its first sweep."
_ACCEPT_ADVICE = "If the picture shows no hand, accept it on the page, or call workspace/accept."
_FAULTS = (
    *(Hazard.DARK, Hazard.GLARE, Hazard.LATE, Hazard.FROZEN),
    *(Hazard.NO_LOOKS, Hazard.NOT_ACCEPTED, Hazard.UNWATCHED),
)


class VisionNode(RobotNode[VisionSettings]):
    def __init__(self, **node_options: Any) -> None:
        super().__init__("vision", VisionSettings(), **node_options)
        self._reader = StreamReader(self.settings)
        self._observations = self.create_publisher(BoardObservation, "board/observation", EVENTS)
        self._verdicts = self.create_publisher(VerdictMessage, "workspace/verdict", EVENTS)
        self._clearances = self.create_publisher(Clearance, "workspace/clear", EVENTS)
        self.create_subscription(Interlock, "machine/interlock", self._on_interlock, LATCHED_QUEUE)
        self.create_subscription(ButtonPress, "machine/button", self._on_press, EVENTS)
        self.create_service(Trigger, "workspace/accept", self._accept)
        self._aiming_aid = AimingAid(self)
        self._stalls = StallWatch()
        self.create_timer(0.5, self._stalls.beat, clock=self.wall_clock)
        self.create_subscription(MachineStatus, "machine/status", self._on_status, LATCHED_QUEUE)
        self._placements = self.create_publisher(Placements, "board/placements", EVENTS)
        self._still_board: Board | None = None
        self._measured: Placements | None = None  # Of that board.
        self._placed_s = -math.inf
        self._poses = self.create_publisher(PoseStamped, "camera/pose", EVENTS)
        self._transforms = None
        if "tf2_msgs" in get_packages_with_prefixes():  # No stock node turns a pose into one.
            from tf2_msgs.msg import TFMessage

            self._transforms = self.create_publisher(TFMessage, "tf", EVENTS)
        self._debug = self.create_publisher(Image, "board/debug_image", IMAGE_PUBLISHER)
        self._debug_jpeg = self.create_publisher(
            CompressedImage, "board/debug_image/compressed", IMAGE_PUBLISHER
        )
        kind, topic = Image, "camera/image_raw"
        if self.settings.transport == "compressed":
            kind, topic = CompressedImage, "camera/image_raw/compressed"
        self._frames = FrameFeed(self, [(kind, topic)], self._on_frame)
        self._topic = self.resolve_topic_name(topic)
        self.create_subscription(
            CameraInfo, "camera/camera_info", self._reader.use_camera_info, IMAGE_SUBSCRIBER
        )
        self._decoded: tuple[Any, arrays.Image] | None = None
        self._heard_s = self._decoded_s = self._debug_due_s = time.monotonic()
        self.create_timer(1.0, self._check_silence, clock=self.wall_clock)
        data_dir = Path(self.settings.data_dir or default_data_dir()).expanduser()
        self._memory = Memory(data_dir, self.get_namespace(), self.settings.gantry_file)
        self._looks_fault: Objection | None = None
        self._stamp_fault = self._disk_fault = ""
        self._recall()
        self.create_timer(1.0, lambda: self._looks_fault and self._recall(), clock=self.wall_clock)

    def settings_changed(self, previous: VisionSettings) -> None:
        self._reader.settings = self.settings

    def _on_frame(self, message: Any) -> None:
        self._heard_s = time.monotonic()
        if self.settings.frame_time == "arrival":
            message.header.stamp = self.get_clock().now().to_msg()
        try:
            frame = self._decode(message)
        except PictureError as error:
            # Cheap webcams often send one that is cut short. It is as if it had been dropped.
            is_passing = self._heard_s - self._decoded_s <= timing.REPORT_LIFE_S
            if is_passing and isinstance(message, CompressedImage):
                return
            self._publish_verdict(Objection.of(Hazard.NO_BOARD), message.header)
            self._publish(Reading(Status.NO_BOARD, str(error), still=False), message.header)
            self.report(Health.ERROR, f"Bad frame on {self._topic}. {error}")
            return
        self._decoded_s, stamp_s = self._heard_s, stamp_to_s(message.header.stamp)
        looks_before = self._reader.guard.looks
        reading = self._reader.read(frame, stamp_s)
        # Its first wording stands while it lasts, or each new measurement would be logged.
        late = stamp_fault(stamp_s, self.now_s())
        self._stamp_fault = late and (self._stamp_fault or late)
        objection = self._looks_fault or self._reader.verdict.objection
        if self._stamp_fault:
            objection = Objection(Hazard.LATE.code, self._stamp_fault)
        elif objection and objection.hazard is Hazard.NOT_ACCEPTED:
            objection = Objection.of(Hazard.NOT_ACCEPTED, _ACCEPT_ADVICE)
        self._publish_verdict(objection, message.header, reading.flaw)  # The gantry waits for it.
        self._publish(reading, message.header)
        if self._reader.guard.looks is not looks_before:
            self._store(with_looks=True)
        self._publish_pose(message.header)
        self._publish_overlay(frame, reading, message.header)
        gantry_moves = self._reader.guard.reports.is_moving(stamp_s)
        self._aiming_aid.take(frame, reading, message.header, gantry_moves)
        trouble = _trouble(reading, objection) or self._reader.sweep.problem or self._disk_fault
        self.report(
            Health.WARN if trouble else Health.OK,
            trouble or "Reading the board.",
            status=reading.status.value,
            code=objection.code if objection else "",
            clear=objection is None,
            watches_motion=self._reader.verdict.watches_motion,
            took_ms=round((time.monotonic() - self._heard_s) * 1000, 1),
        )

    def _on_status(self, status: Any) -> None:
        stamp_s = stamp_to_s(status.header.stamp)
        self._reader.use_machine(status.state, status.x_mm, status.y_mm, stamp_s)

    def _on_interlock(self, interlock: Any) -> None:
        self._reader.sweep.is_on = interlock.sweeping

    def _on_press(self, _: Any) -> None:
        if self._is_watching():
            self._reader.use_press()

    def _is_watching(self) -> bool:
        """A person's word is about the table as it is, so neither it nor the frame may be old."""
        has_frames = time.monotonic() - self._decoded_s < timing.FRAME_LIFE_S
        return has_frames and not (self._stalls.order_may_be_old() or self._stamp_fault)

    def _accept(self, _: Any, response: Any) -> Any:
        if self._looks_fault:
            response.message = self._looks_fault.reason
        elif not self._is_watching():
            response.message = "The camera gives no fresh picture to accept. Try again."
        else:
            acceptance = self._reader.accept_table()
            if acceptance:
                self._store(with_looks=False)
            response.success = acceptance.accepted
            response.message = f"{acceptance.message} {self._disk_fault}".strip()
        return response

    def _recall(self) -> None:
        """Nothing is clear until the looks can be read. A table can be accepted again."""
        try:
            looks, self._looks_fault = self._memory.looks(), None
        except QuoridorError as error:
            self._looks_fault = Objection.of(Hazard.NO_LOOKS, f"{error} {_LOOKS_ADVICE}")
            return
        self._reader.guard = guard = Guard(looks)
        try:
            guard.table = self._memory.table(looks)
        except QuoridorError as error:
            self._disk_fault = f"{error} Accept the table again."

    def _store(self, with_looks: bool) -> None:
        guard, self._disk_fault = self._reader.guard, ""
        try:
            if with_looks and guard.looks:
                self._memory.keep_looks(guard.looks)
            if guard.table:
                self._memory.keep_table(guard.table, guard.looks)
        except OSError as error:
            self._disk_fault = (
                f"A restart will forget the table: {error.filename}: {error.strerror}."
            )

    def _decode(self, message: Any) -> arrays.Image:
        """A repeated JPEG is not unpacked again."""
        if not isinstance(message, CompressedImage):
            return decode_image(message)
        if self._decoded is None or self._decoded[0] != message.data:
            self._decoded = message.data, decode_image(message)
        return self._decoded[1]

    def _publish_verdict(
        self, objection: Objection | None, header: Any, flaw: Flaw | None = None
    ) -> None:
        verdict: Verdict = replace(self._reader.verdict, objection=objection)
        message = verdict_to_message(verdict, header)
        message.flaw = flaw.code if flaw else ""
        self._verdicts.publish(message)
        self._clearances.publish(
            Clearance(header=header, clear=not objection, reason=message.reason)
        )

    def _publish(self, reading: Reading, header: Any) -> None:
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
            self._still_board, self._measured, self._placed_s = board, None, -math.inf
        stamp_s = stamp_to_s(header.stamp)
        is_due = board and abs(stamp_s - self._placed_s) >= _PLACEMENTS_PERIOD_S
        if is_due and self._placements.get_subscription_count():
            self._measured = self._measured or placements_to_message(reading.placements)
            self._measured.header = header
            self._placements.publish(self._measured)
            self._placed_s = stamp_s

    def _publish_overlay(self, frame: arrays.Image, reading: Reading, header: Any) -> None:
        raw, jpeg = (each.get_subscription_count() for each in (self._debug, self._debug_jpeg))
        if not (raw or jpeg) or self._heard_s < self._debug_due_s:
            return
        self._debug_due_s = self._heard_s + _DEBUG_PERIOD_S
        if raw:
            self._debug.publish(raw_message(draw_overlay(frame, reading), header))
        if jpeg:  # The page shows this one, and says the rest in its own language.
            overlay = draw_overlay(frame, reading, with_words=False)
            self._debug_jpeg.publish(jpeg_message(Capture(overlay).jpeg(_DEBUG_QUALITY), header))

    def _publish_pose(self, header: Any) -> None:
        if self._poses.get_subscription_count() and (pose := self._reader.camera_pose()):
            self._poses.publish(_pose_message(pose, header.stamp))
        tf = self._transforms
        if tf and tf.get_subscription_count() and (pose := self._reader.camera_pose()):
            tf.publish(tf.msg_type(transforms=[_transform_message(pose, header)]))

    def _check_silence(self) -> None:
        if time.monotonic() - self._heard_s > timing.FRAME_LIFE_S:
            # This also tells the referee that it is the camera that is missing, and not this node.
            header = Header(stamp=self.get_clock().now().to_msg())
            self._publish_verdict(Objection.of(Hazard.NO_FRAMES), header)
            self.report(
                Health.WARN,
                f"No frames on {self._topic}: is the camera running, "
                "and is the parameter transport right?",
                code=Hazard.NO_FRAMES.code,
            )


def _trouble(reading: Reading, objection: Objection | None) -> str:
    """A hand or the gantry over the board is part of play, not a fault."""
    if objection and objection.hazard in _FAULTS:
        return objection.reason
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
