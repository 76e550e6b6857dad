"""The machine's pose as the joints of quoridor_description's URDF, in metres and radians."""

import math

from quoridor_driver.settings import DriverSettings
from quoridor_driver.status import Status

# Estimates: of the fingertips above the tiles, and between the open fingers.
_LOWERED_M, _RAISED_M = 0.022, 0.060
_OPEN_GAP_M = 0.0175


def joint_positions(status: Status, settings: DriverSettings) -> dict[str, float]:
    """The servos are where they were told to be: nothing senses them."""
    s = settings
    raised = _share(status.lift, s.lift_down, s.lift_up)
    turned = _share(status.rotation, s.rotation_horizontal, s.rotation_vertical)
    shut = 180 if s.gripper_wall > s.gripper_open else 0
    return {
        "x": status.x_mm / 1000,
        "y": status.y_mm / 1000,
        "lift": _LOWERED_M + raised * (_RAISED_M - _LOWERED_M),
        "rotation": turned * math.pi / 2,
        "finger": _share(status.gripper, shut, s.gripper_open) * _OPEN_GAP_M / 2,
    }


def _share(units: int, start: int, end: int) -> float:
    return (units - start) / (end - start) if end != start else 0.0
