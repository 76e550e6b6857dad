"""Plays a bag under this node's namespace, for the live vision node, the page, RViz and rqt."""

import heapq
import signal
import time
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from rcl_interfaces.srv import SetParametersAtomically
from rclpy.parameter import Parameter
from rclpy.time import Time
from rosgraph_msgs.msg import Clock

from quoridor_bags import topics
from quoridor_bags.files.bag import Bag
from quoridor_bags.files.contents import list_contents, unpack
from quoridor_bags.files.mcap_file import Message
from quoridor_bags.frames import compressed_message, raw_message
from quoridor_bags.replay.recording import vision_values
from quoridor_bags.topics import Topic, header_stamp_ns
from quoridor_core import QuoridorError
from quoridor_core.settings import setting
from quoridor_ros import qos
from quoridor_ros.node import Health, RobotNode
from quoridor_ros.run import run_node
from quoridor_vision import PictureError

# Readings, placements and the camera's pose are left to the live vision node.
_PLAYED = {
    topics.RAW: qos.IMAGE_PUBLISHER,
    topics.COMPRESSED: qos.IMAGE_PUBLISHER,
    topics.CAMERA_INFO: qos.IMAGE_PUBLISHER,
    topics.STATE: qos.LATCHED,
    topics.MARKERS: qos.LATCHED,
    topics.MACHINE: qos.LATCHED,
    topics.BUTTON: qos.EVENTS,
    topics.EVENTS: qos.LATCHED_QUEUE,
    **{topic: qos.LATCHED if topic.latched else qos.EVENTS for topic in topics.FOR_VIEWING},
}
_TICK_S = 0.02
_WAIT_FOR_VISION_S = 60.0
_LINGER_S = 2.0  # For the last messages to arrive.
_LONGEST_PAUSE_NS = 5_000_000_000
_SORTED_BYTES = 30_000_000


@dataclass(frozen=True)
class PlayerSettings:
    bag: str = setting("", "The bag's folder, or one file of it.")
    rate: float = setting(
        1.0, "How many times faster than recorded.", low=0.01, high=100, live=True
    )


class PlayerNode(RobotNode[PlayerSettings]):
    def __init__(self, **node_options: Any) -> None:
        super().__init__("player", PlayerSettings(), **node_options)
        if not self.settings.bag:
            raise QuoridorError("Name the bag to play, with bag:=FOLDER.")
        try:
            self._bag = Bag(Path(self.settings.bag).expanduser())
            self._contents = list_contents(self._bag)
        except (QuoridorError, OSError) as error:
            raise QuoridorError(f"Cannot play the bag: {error}") from None
        self._out = {
            t: self.create_publisher(t.message_type, t.name, q) for t, q in _PLAYED.items()
        }
        self._clock_out = self.create_publisher(Clock, "/clock", 10)
        self._vision = self.create_client(
            SetParametersAtomically, "vision/set_parameters_atomically"
        )
        self._messages = _in_time_order(self._bag.messages())
        self._next = next(self._messages, None)
        self._bag_ns = self._clock_ns = 0
        self._stamp_offset_ns: int | None = None  # A plain bag of a simulation has two clocks.
        self._playing = False
        self._tick_s = self._since_s = time.monotonic()
        self._timer = self.create_timer(_TICK_S, self._tick, clock=self.wall_clock)
        self.report(Health.OK, "Playing.", bag=self.settings.bag)

    def destroy_node(self) -> None:
        self._bag.close()
        super().destroy_node()

    def _tick(self) -> None:
        before_s, self._tick_s = self._tick_s, time.monotonic()
        if not self._playing:
            watched = any(self._out[t].get_subscription_count() for t in topics.CAMERAS)
            late = self._tick_s - self._since_s > _WAIT_FOR_VISION_S
            self._playing = late or (watched and self._vision.service_is_ready())
        elif self._next:
            self._advance(self._next, self._tick_s - before_s)
            self._since_s = self._tick_s
        elif self._tick_s - self._since_s > _LINGER_S:
            self._timer.cancel()
            self.get_logger().info(f"The bag {'is cut off' if self._bag.cut else 'ends'} here.")
            signal.raise_signal(signal.SIGTERM)

    def _advance(self, first: Message, elapsed_s: float) -> None:
        self._bag_ns += round(elapsed_s * self.settings.rate * 1e9)
        if first.time_ns - self._bag_ns > _LONGEST_PAUSE_NS:
            self._bag_ns = first.time_ns
        while (message := self._next) and message.time_ns <= self._bag_ns:
            if topic := self._contents.topic_of(message):
                self._play(message, topic)
            self._next = next(self._messages, None)
            if time.monotonic() - self._tick_s > 10 * _TICK_S:  # This computer cannot keep up.
                self._bag_ns = message.time_ns
                break
        if self._stamp_offset_ns is not None:
            self._clock_ns = max(self._clock_ns, self._bag_ns + self._stamp_offset_ns)
            self._clock_out.publish(Clock(clock=Time(nanoseconds=self._clock_ns).to_msg()))

    def _play(self, message: Message, topic: Topic) -> None:
        if topic in (*topics.CAMERAS, topics.STATE):
            self._stamp_offset_ns = header_stamp_ns(message.data) - message.time_ns
        # Where robot_state_publisher runs, it makes the transforms afresh from the joints.
        is_made_afresh = topic in topics.TRANSFORMS and self.count_publishers("tf_static") > 1
        if topic in self._out and not is_made_afresh:
            self._out[topic].publish(message.data)
        if topic in topics.CAMERAS:
            self._play_in_other_form(message, topic)
        elif topic is topics.PARAMETERS and (event := unpack(message, topic)):
            values = vision_values(event, self._contents.namespace)
            parameters = [Parameter(n, value=v).to_parameter_msg() for n, v in values.items()]
            if parameters and self._vision.service_is_ready():
                self._vision.call_async(SetParametersAtomically.Request(parameters=parameters))

    def _play_in_other_form(self, message: Message, topic: Topic) -> None:
        out = self._out[topics.RAW if topic is topics.COMPRESSED else topics.COMPRESSED]
        if not out.get_subscription_count() or not (frame := unpack(message, topic)):
            return
        try:
            convert = raw_message if topic is topics.COMPRESSED else compressed_message
            out.publish(convert(frame))
        except PictureError as error:
            self.get_logger().warning(f"A frame is left out. {error}", throttle_duration_sec=10.0)


def _in_time_order(messages: Iterator[Message]) -> Iterator[Message]:
    """Our recorder writes a frame some seconds after its neighbours in time."""
    waiting: list[tuple[int, int, Message]] = []
    size = 0
    for number, message in enumerate(messages):
        heapq.heappush(waiting, (message.time_ns, number, message))
        size += len(message.data)
        while size > _SORTED_BYTES:
            size -= len(waiting[0][2].data)
            yield heapq.heappop(waiting)[2]
    yield from (message for *_, message in sorted(waiting))


def main() -> None:
    run_node(PlayerNode)
