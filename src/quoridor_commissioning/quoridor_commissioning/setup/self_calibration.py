"""Fits millimetres to steps by camera: the robot sets a pawn down, and looks where it stands.

The fingers centre a pawn only in the direction in which they close. So each trip measures one
axis, and the gripper turns on the way to measure the other.
"""

import math
from collections.abc import Callable
from dataclasses import asdict
from itertools import pairwise

import numpy as np

from quoridor_commissioning.setup.bench import Subject
from quoridor_commissioning.setup.dialogue import Dialogue, say
from quoridor_commissioning.setup.gantry import GantryCommands
from quoridor_core import QuoridorError, geometry, parse_square
from quoridor_core.geometry import Point
from quoridor_driver import fit_calibration
from quoridor_driver.goal import Goal, Pose

# From the middle outwards, and home to e1. They measure y and x in turn. Each axis is measured all
# over the board and from both sides, which tells backlash from the rest.
_NAMES = "e5 f6 d4 c7 i9 h8 g2 i1 c4 a2 c8 b9 a7 d3 e1"
_PATH = [parse_square(name) for name in _NAMES.split()]
_MIDDLE_MM = np.full(2, geometry.BOARD_MM / 2)
# How far out a machine is expected to be: offset, the two slopes, and half the backlash.
_PRIOR_SIGMAS = np.array([15.0, 0.04, 0.04, 0.5])
_SIGHT_SIGMA_MM, _BY_HAND_SIGMA_MM = 0.4, 3.0
_MOST_MISFIT_MM, _ARRIVED_MM = 1.5, 12.0


class _Axis:
    """How far the gripper ends up from where it is sent, as a plane plus backlash."""

    def __init__(self) -> None:
        self._rows, self._errors = list(np.diag(1 / _PRIOR_SIGMAS)), [0.0] * len(_PRIOR_SIGMAS)
        self.terms = np.zeros(len(_PRIOR_SIGMAS))
        self.worst_mm = 0.0

    def add(self, sent: Pose, heading: float, error_mm: float, sigma_mm: float) -> None:
        self._rows.append(np.array([1, *(sent[:2] - _MIDDLE_MM), heading]) / sigma_mm)
        self._errors.append(error_mm / sigma_mm)
        self.terms = np.linalg.lstsq(np.array(self._rows), self._errors, rcond=None)[0]
        misfits = (np.array(self._rows) @ self.terms - self._errors)[len(_PRIOR_SIGMAS) :]
        self.worst_mm = float(np.abs(misfits).max() * _SIGHT_SIGMA_MM)

    @property
    def backlash_mm(self) -> float:
        return round(max(0.0, -2 * float(self.terms[3])), 2)


def _to_send(axes: tuple[_Axis, _Axis], wanted: Point) -> Point:
    offsets, slopes = (np.array([axis.terms[part] for axis in axes]) for part in (0, slice(1, 3)))
    sent = _MIDDLE_MM + np.linalg.solve(np.eye(2) + slopes, wanted - _MIDDLE_MM - offsets)
    return Point(*sent.tolist())


def calibrate(gantry: GantryCommands, dialogue: Dialogue, find_pawn: Callable[[], Point]) -> None:
    """The pawn ends on e1."""
    gantry.configure(x_backlash_mm=0.0, y_backlash_mm=0.0)
    settings, axes = gantry.settings, (_Axis(), _Axis())

    def pose(wanted: Point, vertical: bool) -> Pose:
        steps = settings.within_limits(*settings.to_steps(*_to_send(axes, wanted)))
        return Pose(*settings.to_mm(*steps), vertical)

    put = pose(geometry.centre(_PATH[0]), vertical=False)
    _receive_pawn(gantry, dialogue, put)
    stands = find_pawn()
    axes[0].add(put, 1, stands.x_mm - put.x_mm, _BY_HAND_SIGMA_MM)
    axes[1].add(put, 1, stands.y_mm - put.y_mm, _SIGHT_SIGMA_MM)
    for source, target in pairwise(_PATH):
        # It grips as it let go, so the narrow direction is the one that it has just measured.
        pick, put = pose(stands, put.vertical), pose(geometry.centre(target), not put.vertical)
        gantry.run(Goal("pawn", source, target, (pick, put)))
        stands, axis = find_pawn(), 0 if put.vertical else 1
        if math.dist(stands, geometry.centre(target)) > _ARRIVED_MM:
            raise QuoridorError(f"The pawn did not arrive on {target}. Does the gripper hold it?")
        heading = math.copysign(1, put[axis] - pick[axis])
        axes[axis].add(put, heading, stands[axis] - put[axis], _SIGHT_SIGMA_MM)
    if (worst_mm := max(axis.worst_mm for axis in axes)) > _MOST_MISFIT_MM:
        raise QuoridorError(
            f"One landing is {worst_mm:.1f} mm from what the others suggest. A belt may slip, or "
            "the pawn may stick to a finger."
        )
    corners = [Point(x, y) for x in (0, geometry.BOARD_MM) for y in (0, geometry.BOARD_MM)]
    fit = fit_calibration(corners, [settings.to_steps(*_to_send(axes, c)) for c in corners])
    x_mm, y_mm = (axis.backlash_mm for axis in axes)
    gantry.configure(**asdict(fit), x_backlash_mm=x_mm, y_backlash_mm=y_mm)
    say(
        f"The fit is within {worst_mm:.1f} mm of all {len(_PATH)} landings: "
        f"{fit.x_steps_per_mm:.3f} steps a mm and {x_mm:.1f} mm of backlash along X, and "
        f"{fit.y_steps_per_mm:.3f} and {y_mm:.1f} along Y."
    )


def _receive_pawn(gantry: GantryCommands, dialogue: Dialogue, at: Pose) -> None:
    """The pawn stands on the board meanwhile, so it is held at the right height."""
    settings = gantry.settings
    dialogue.instruct(
        Subject.KEEP_CLEAR,
        "Leave the walls in their racks and the middle of the board empty. Then keep clear.",
    )
    gantry.home()
    gantry.jog(at.x_mm, at.y_mm)
    gantry.servo("lift", settings.lift_mid)
    gantry.servo("gripper", settings.gripper_open)
    gantry.servo("lift", settings.lift_down)
    dialogue.instruct(
        Subject.PAWN_IN_GRIPPER,
        "Stand the robot's pawn on the board, between the fingers. Then keep everybody away for "
        "two minutes, while the gantry carries it about.",
    )
    gantry.servo("gripper", settings.gripper_pawn, settings.gripper_open)
    gantry.home()
