"""Records the robot into a bag that is small enough to keep, and that replays exactly."""

import errno
import math
import time
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

from ament_index_python import get_package_share_path
from diagnostic_msgs.msg import DiagnosticArray, DiagnosticStatus
from quoridor_interfaces.msg import GameEvent, GameState
from rclpy.qos import DurabilityPolicy, QoSProfile
from rclpy.serialization import deserialize_message, serialize_message
from sensor_msgs.msg import Image
from std_msgs.msg import String

from quoridor_bags import topics
from quoridor_bags.frames import compressed_message
from quoridor_bags.record import quota
from quoridor_bags.record.bag_series import BagSeries
from quoridor_bags.record.frame_ring import FrameRing, WaitingFrame
from quoridor_bags.record.incidents import Incidents
from quoridor_bags.record.troubles import Troubles
from quoridor_bags.record.vision_parameters import VisionParameters
from quoridor_bags.topics import Topic, header_stamp_ns, header_stamp_s, with_header_stamp
from quoridor_core import QuoridorError, timing
from quoridor_core.settings import setting
from quoridor_core.user_files import default_data_dir
from quoridor_game import events
from quoridor_ros import qos
from quoridor_ros.frame_feed import FrameFeed
from quoridor_ros.node import PROCESS_KEY, Health, RobotNode
from quoridor_ros.run import run_node
from quoridor_vision import PictureError

_AS_THEY_COME = (
    topics.STATE,
    topics.DETAILS,
    topics.MACHINE,
    topics.BUTTON,
    topics.OBSERVATION,
    topics.CLEAR,
    topics.VERDICT,
    topics.INTERLOCK,
    topics.DIAGNOSTICS,
    topics.LOG,
    topics.SAY,
    topics.PLACEMENTS,
    topics.POSE,
    topics.JOINTS,
    *topics.TRANSFORMS,
)
_CHOSEN = (
    topics.EVENTS,
    topics.MARKERS,
    topics.COMPRESSED,
    topics.CAMERA_INFO,
    topics.PARAMETERS,
    topics.DESCRIPTION,
)
_AT_THE_START = {topics.PARAMETERS, topics.MACHINE, topics.DESCRIPTION, *topics.TRANSFORMS}
_EVENTS_SO_FAR = QoSProfile(depth=500, durability=DurabilityPolicy.TRANSIENT_LOCAL)
_MARKERS_PERIOD_S = 0.5
_QUOTA_PERIOD_S = 10.0
_PARTS_OF_THE_QUOTA = 4  # A game's bag that outgrows one goes on in another, so that it can go.


@dataclass(frozen=True)
class RecorderSettings:
    bag: str = setting("", "The folder to create; empty for a dated one in the data folder.")
    frame_rate_hz: float = setting(
        1.0, "Frames kept each second, at most, besides those behind a decision.", low=0, high=30
    )
    by_game: bool = setting(False, "A bag for each game, and a clip of each incident.")
    quota_mb: int = setting(
        2000, "With by_game, the oldest bags are removed to stay under this.", low=1, high=10**7
    )
    data_dir: str = setting("", "Holds bags/ and incidents/; empty for ~/.local/share/quoridor.")


class RecorderNode(RobotNode[RecorderSettings]):
    def __init__(self, **node_options: Any) -> None:
        super().__init__("recorder", RecorderSettings(), **node_options)
        self._data_dir = Path(self.settings.data_dir or default_data_dir()).expanduser()
        self._bags = BagSeries(self.get_namespace(), (*_AS_THEY_COME, *_CHOSEN), self._on_failure)
        self._game_id = ""
        self._latest: dict[Topic, bytes] = {}
        self._incidents = Incidents(self._data_dir / "incidents", self.get_namespace())
        self._troubles = Troubles(time.monotonic())
        self._ring = FrameRing(self.settings.frame_rate_hz, self._store_frame)
        self._camera_info = b""
        self._markers_s = -math.inf
        self._was_still = self._named_by_our_clock = False
        self._vision = VisionParameters(self, partial(self._write, topics.PARAMETERS))
        for topic in _AS_THEY_COME:
            profile = qos.LATCHED_QUEUE if topic.latched else qos.EVENTS
            self._listen(topic, partial(self._on_message, topic), profile)
        self._listen(topics.EVENTS, self._on_event, _EVENTS_SO_FAR)
        self._listen(topics.MARKERS, self._on_markers, qos.LATCHED)
        self._listen(topics.CAMERA_INFO, self._on_camera_info, qos.IMAGE_SUBSCRIBER)
        cameras = [(topic.message_type, topic.name) for topic in (topics.COMPRESSED, topics.RAW)]
        self._feed = FrameFeed(self, cameras, self._on_frame, depth=15, serialised=True)
        self.create_timer(1.0, self._each_second, clock=self.wall_clock)
        self.create_timer(_QUOTA_PERIOD_S, self._make_room, clock=self.wall_clock)
        if self.settings.bag:
            with suppress(OSError):  # Only an empty folder goes, and the writer makes its own.
                self._wanted_folder().rmdir()
        self._make_room()

    def destroy_node(self) -> None:
        self._take_what_waits()
        self._ring.drain()
        self._bags.close()
        super().destroy_node()

    @property
    def folder(self) -> Path:
        return self._bags.folder

    def _wanted_folder(self) -> Path:
        if self.settings.bag and not (self.settings.by_game and self._game_id):
            return Path(self.settings.bag).expanduser().resolve()
        name = Path(self._game_id).name or time.strftime("%Y-%m-%d-%H%M%S")
        return self._data_dir / "bags" / name

    def _next_bag(self) -> None:
        """It begins with what a replay needs to join the game."""
        self._ring.drain()
        was_recording = self._bags.bag is not None
        self._bags.open(self._wanted_folder(), removable=self.settings.by_game)
        if self._bags.bag and not was_recording:
            self.get_logger().info(f"Recording to {self.folder}.")
        for topic in self._latest.keys() & _AT_THE_START:
            self._write(topic, self._latest[topic])

    def _make_room(self) -> None:
        """A recorder that has had to stop tries again."""
        bag, most_bytes = self._bags.bag, math.inf
        if self.settings.by_game:
            quota_bytes, in_use = self.settings.quota_mb * 10**6, self.folder if bag else Path()
            most_bytes = quota.enforce(self._data_dir, quota_bytes, in_use) / _PARTS_OF_THE_QUOTA
        if most_bytes <= 0:
            self._bags.close()
            self._on_failure(OSError(errno.ENOSPC, quota.KEPT_FOR_RECORDS))
        elif bag is None or bag.size_bytes > most_bytes:
            self._next_bag()

    def _on_message(self, topic: Topic, data: bytes) -> None:
        self._write(topic, data)
        if not self.settings.by_game:
            return
        if topic is topics.OBSERVATION:
            self._incidents.hear(data)
        elif topic is topics.DIAGNOSTICS:
            self._on_diagnostics(deserialize_message(data, DiagnosticArray))
        elif topic is topics.STATE:
            before, self._game_id = self._game_id, deserialize_message(data, GameState).game_id
            if before and before != self._game_id:
                self._next_bag()
                self._write(topic, data)

    def _on_diagnostics(self, diagnostics: Any) -> None:
        for status in diagnostics.status:
            namespace, _, node = status.name.rpartition("/")
            ours = status.hardware_id == "quoridor" and (namespace or "/") == self.get_namespace()
            if ours:
                trouble = "" if status.level == DiagnosticStatus.OK else status.message
                values = {pair.key: pair.value for pair in status.values}
                process, code = values.get(PROCESS_KEY, ""), values.get("code", "")
                self._troubles.hear(node, trouble, process, time.monotonic(), code)
        if causes := self._troubles.take_incident(time.monotonic()):
            kept = self._latest.keys() & {topics.PARAMETERS, topics.CAMERA_INFO}
            with suppress(OSError):  # The bag's own writing tells of a full disk.
                self._incidents.keep(causes, self._game_id, {t: self._latest[t] for t in kept})

    def _listen(self, topic: Topic, callback: Any, profile: QoSProfile) -> Any:
        return self.create_subscription(topic.message_type, topic.name, callback, profile, raw=True)

    def _take_what_waits(self) -> None:
        """The game's last move is often still in the queues when the signal to stop comes."""
        for subscription in (s for s in self.subscriptions if s.raw):
            for _ in range(subscription.qos_profile.depth):
                if not (taken := subscription.handle.take_message(subscription.msg_type, True)):
                    break
                subscription.callback(taken[0])

    def _time_ns(self, data: bytes = b"") -> int:
        """Simulated time stands at zero until the first tick arrives."""
        return int(self.get_clock().now().nanoseconds or max(0, header_stamp_ns(data)))

    def _write(self, topic: Topic, data: bytes, time_ns: int | None = None) -> None:
        self._latest[topic] = data
        if time_ns is None:
            time_ns = self._time_ns(data if hasattr(topic.message_type, "header") else b"")
        self._bags.write(topic, time_ns, data)

    def _on_failure(self, error: Exception) -> None:
        why = f"{error.strerror}." if isinstance(error, OSError) and error.strerror else error
        self.report(
            Health.ERROR, f"Cannot record in {self._wanted_folder().parent}. {why} Play goes on."
        )

    def _each_second(self) -> None:
        self._vision.ask()
        if topics.DESCRIPTION not in self._latest and self._time_ns():
            urdf = get_package_share_path("quoridor_description") / "urdf/quoridor.urdf"
            self._write(topics.DESCRIPTION, serialize_message(String(data=urdf.read_text())))
        if self._bags.bag:
            self.report(Health.OK, "Recording.", bag=self.folder)
            self._bags.flush()

    def _on_event(self, data: bytes) -> None:
        self._write(topics.EVENTS, data)
        message = deserialize_message(data, GameEvent)
        with suppress(QuoridorError):
            event = events.decode(message.format, message.kind, message.data)
            if not isinstance(event, events.FrameUsed):
                return
            # The referee decides nothing on a frame in which something moves.
            if event.still:
                self._ring.keep(event.stamp_s, 0.0 if self._was_still else self._vision.settle_s)
            self._was_still, self._named_by_our_clock = event.still, self._is_recent(event.stamp_s)

    def _is_recent(self, stamp_s: float) -> bool:
        return stamp_s > 0 and not timing.is_from_another_clock(self.now_s() - stamp_s)

    def _on_markers(self, data: bytes) -> None:
        if abs(self.now_s() - self._markers_s) >= _MARKERS_PERIOD_S and self._time_ns():
            self._markers_s = self.now_s()
            self._write(topics.MARKERS, data)

    def _on_camera_info(self, data: bytes) -> None:
        self._camera_info = data

    def _on_frame(self, data: bytes) -> None:
        compressed = self._feed.subscription.msg_type is topics.COMPRESSED.message_type
        time_ns = self._time_ns(data)
        # Vision restamps a frame from another clock with its arrival, and the events name that.
        if restamped := self._named_by_our_clock and not self._is_recent(header_stamp_s(data)):
            data = with_header_stamp(data, time_ns)
        frame = WaitingFrame(header_stamp_s(data), time_ns, data, compressed, restamped)
        self._ring.add(frame)
        if self.settings.by_game:
            self._incidents.see(header_stamp_ns(data), partial(self._as_jpeg, frame))

    def _as_jpeg(self, frame: WaitingFrame) -> bytes:
        if frame.compressed:
            return frame.data
        try:
            return bytes(
                serialize_message(compressed_message(deserialize_message(frame.data, Image)))
            )
        except PictureError as error:
            self.get_logger().warning(f"A frame is left out. {error}", throttle_duration_sec=10.0)
            return b""

    def _store_frame(self, frame: WaitingFrame) -> int:
        if not (data := self._as_jpeg(frame)):
            return 0
        if self._camera_info:
            self._write(topics.CAMERA_INFO, self._camera_info, frame.time_ns)
        self._write(topics.COMPRESSED, data, frame.time_ns)
        return len(data)


def main() -> None:
    run_node(RecorderNode)
