"""What the recorder keeps, and what it leaves when things go wrong."""

import array
import time

import pytest
import rclpy
from quoridor_interfaces.msg import Clearance, GameEvent
from rclpy.executors import SingleThreadedExecutor
from rclpy.node import Node
from rclpy.parameter import Parameter
from rclpy.qos import qos_profile_sensor_data
from sensor_msgs.msg import Image

from quoridor_bags.files.bag import Bag
from quoridor_bags.record.frame_ring import FrameRing, WaitingFrame
from quoridor_bags.recorder_node import RecorderNode
from quoridor_bags.topics import header_stamp_s
from quoridor_core import Board
from quoridor_game import events
from quoridor_ros import qos
from quoridor_ros.convert import stamp_from_s


def ring_of(rate_hz):
    stored = []

    def store(frame):
        stored.append(frame.stamp_s)
        return len(frame.data)

    return FrameRing(rate_hz, store), stored


def test_named_frames_are_kept_in_order_whenever_their_events_come():
    ring, stored = ring_of(0)
    ring.keep(25)
    for stamp_s in range(30):
        ring.add(WaitingFrame(stamp_s, 0, b"jpeg"))
        if stamp_s == 20:
            ring.keep(12, settle_s=3)
    ring.drain()
    assert stored == [9, 12, 25]


def test_a_restamped_frame_is_kept_for_the_stamp_that_vision_gave_it():
    ring, stored = ring_of(0)
    for stamp_s in range(9):
        ring.add(WaitingFrame(stamp_s, 0, b"jpeg", restamped=True))
    ring.keep(4.01)
    ring.drain()
    assert stored == [4]


def test_large_frames_come_at_a_lower_rate_but_a_decision_keeps_its_own():
    ring, stored = ring_of(1)
    jpeg, decisions = bytes(400_000), range(0, 9000, 75)
    for number in range(9000):
        ring.add(WaitingFrame(number / 15, 0, jpeg))
        if number in decisions:
            ring.keep(number / 15)
    ring.drain()
    assert {number / 15 for number in decisions} < set(stored)
    assert len(stored) * len(jpeg) < 110e6


@pytest.fixture
def context():
    context = rclpy.Context()
    context.init()
    yield context
    context.try_shutdown()


def recorder(context, folder):
    values = [Parameter("bag", value=str(folder)), Parameter("frame_rate_hz", value=0.0)]
    return RecorderNode(context=context, parameter_overrides=values)


def test_a_stock_camera_is_recorded_and_the_bag_reads_before_it_is_closed(context, tmp_path):
    node, robot = recorder(context, tmp_path), Node("robot", context=context)
    camera = robot.create_publisher(Image, "camera/image_raw", qos_profile_sensor_data)
    referee = robot.create_publisher(GameEvent, "game/events", qos.LATCHED_QUEUE)
    guard = robot.create_publisher(Clearance, "workspace/clear", qos.EVENTS)
    kind, data = events.encode(events.FrameUsed(7.5, "ok", True, Board().to_json()))
    referee.publish(GameEvent(format=events.FORMAT, kind=kind, data=data))
    frame = Image(width=4, height=4, step=12, encoding="rgb8", data=array.array("B", bytes(48)))
    frame.header.stamp = stamp_from_s(7.5)
    executor = SingleThreadedExecutor(context=context)
    executor.add_node(node)
    deadline_s, frames, verdicts = time.monotonic() + 120, [], []
    while not (frames and verdicts):
        assert time.monotonic() < deadline_s
        camera.publish(frame)
        guard.publish(Clearance(clear=True))
        for _ in range(5):
            executor.spin_once(0.05)
        if next(tmp_path.glob("*.mcap")).stat().st_size:
            with Bag(tmp_path) as bag:
                frames = [m for m in bag.messages() if m.topic == "/camera/image_raw/compressed"]
                verdicts = [m for m in bag.messages() if m.topic == "/workspace/clear"]
    node.destroy_node()
    robot.destroy_node()
    assert header_stamp_s(frames[0].data) == 7.5
    assert b"\xff\xd8" in frames[0].data


def test_a_restarted_recorder_leaves_the_earlier_bag_alone(context, tmp_path):
    recorder(context, tmp_path / "game").destroy_node()
    before = {file: file.read_bytes() for file in (tmp_path / "game").iterdir()}
    recorder(context, tmp_path / "game").destroy_node()
    assert before == {file: file.read_bytes() for file in (tmp_path / "game").iterdir()}
    assert (tmp_path / "game-2" / "metadata.yaml").exists()
