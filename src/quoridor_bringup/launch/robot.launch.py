"""The real machine. See config/graph.yaml."""

from ament_index_python import get_package_share_directory

from launch import LaunchDescription
from quoridor_tools.launching.ros2_launch import describe


def generate_launch_description() -> LaunchDescription:
    return describe(get_package_share_directory("quoridor_bringup"), "robot")
