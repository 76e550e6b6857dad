"""Sends one of the robot's messages from one ROS participant to another, for the doctor."""

import os
import sys
import time

import rclpy
from quoridor_interfaces.msg import ButtonPress
from rclpy.executors import SingleThreadedExecutor
from rclpy.node import Node
from rclpy.utilities import get_rmw_implementation_identifier

_PATIENCE_S = 20.0


def main() -> str | None:
    """Returns the problem, if there is one."""
    contexts = rclpy.Context(), rclpy.Context()
    for context in contexts:
        context.init()
    namespace = f"/_quoridor_doctor_{os.getpid()}"
    sender, receiver = (
        Node(name, namespace=namespace, context=context)
        for name, context in zip(("sender", "receiver"), contexts, strict=True)
    )
    heard: list[ButtonPress] = []
    receiver.create_subscription(ButtonPress, "probe", heard.append, 1)
    publisher = sender.create_publisher(ButtonPress, "probe", 1)
    executor = SingleThreadedExecutor(context=contexts[1])
    executor.add_node(receiver)
    deadline_s = time.monotonic() + _PATIENCE_S
    while not heard and time.monotonic() < deadline_s:
        publisher.publish(ButtonPress())
        executor.spin_once(0.1)
    executor.shutdown()
    for node in (sender, receiver):
        node.destroy_node()
        node.context.try_shutdown()
    print(get_rmw_implementation_identifier())
    return None if heard else "a message between two nodes never arrived"


if __name__ == "__main__":
    sys.exit(main())
