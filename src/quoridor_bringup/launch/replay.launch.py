"""A recorded bag, played into live nodes for RViz and rqt. Its nodes are in launches.py."""

from launch import LaunchDescription
from quoridor_bringup.launches import REPLAY
from quoridor_bringup.ros2_launch import describe


def generate_launch_description() -> LaunchDescription:
    return describe(REPLAY)
