"""The table's node in this process, beside a reader that answers each frame at once."""

import time
from contextlib import ExitStack

import rclpy
from quoridor_interfaces.msg import BoardObservation
from rclpy.executors import SingleThreadedExecutor
from rclpy.parameter import Parameter
from sensor_msgs.msg import CompressedImage

from quoridor_ros.convert import stamp_to_s
from quoridor_sim.table_node import TableNode


def test_a_fast_clock_does_not_run_ahead_until_the_referee_has_been_heard():
    settings = {"fast": True, "human": "random", "width": 640, "height": 400, "rate_hz": 2.5}
    overrides = [Parameter(name, value=value) for name, value in settings.items()]
    stamps_s, began_s = [], time.monotonic()
    with ExitStack() as stack:
        context = rclpy.Context()
        context.init()
        stack.callback(context.shutdown)
        executor = SingleThreadedExecutor(context=context)
        reader = rclpy.create_node("reader", context=context)
        for node in (reader, TableNode(context=context, parameter_overrides=overrides)):
            executor.add_node(node)
            stack.callback(node.destroy_node)
        observations = reader.create_publisher(BoardObservation, "board/observation", 10)

        def read(frame):
            stamps_s.append(stamp_to_s(frame.header.stamp))
            observations.publish(BoardObservation(header=frame.header))

        reader.create_subscription(CompressedImage, "camera/image_raw/compressed", read, 1)
        while len(stamps_s) < 12:
            assert time.monotonic() < began_s + 120
            executor.spin_once(0.1)
        assert stamps_s[-1] <= time.monotonic() - began_s
