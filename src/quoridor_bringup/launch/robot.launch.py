"""The real machine. See config/graph.yaml."""

from launch import LaunchDescription
from quoridor_bringup.ros2_launch import describe


def generate_launch_description() -> LaunchDescription:
    return describe("robot")
