"""The real machine. Its nodes are in launches.py."""

from launch import LaunchDescription
from quoridor_bringup.launches import ROBOT
from quoridor_bringup.ros2_launch import describe


def generate_launch_description() -> LaunchDescription:
    return describe(ROBOT)
