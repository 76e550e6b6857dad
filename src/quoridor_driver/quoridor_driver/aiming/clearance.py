"""How much room the fingers, and the piece between them, have among the other pieces.

Seen from above, every shape is a box along the board's axes, with rounded corners.
"""

from __future__ import annotations

import math
from collections.abc import Iterable
from typing import NamedTuple

from quoridor_core import Square, geometry
from quoridor_core.placement import Placement
from quoridor_driver.goal import Pose

# The fingers' size is from the original's CAD files. Their spans, outside, are estimates.
FINGER_WIDTH_MM = 14.4
OPEN_SPAN_MM, HALF_OPEN_SPAN_MM = 21.5, 15.0
_GABLE_MM = 28.4  # The part of a wall that stands above the lowered fingertips.
MARGIN_MM = 1.0  # For the camera's error, twice what it usually is.


class Shape(NamedTuple):
    pose: Pose
    along_mm: float = 0.0
    across_mm: float = 0.0
    radius_mm: float = 0.0

    @property
    def halves_mm(self) -> tuple[float, float]:
        along, across = self.along_mm / 2, self.across_mm / 2
        return (across, along) if self.pose.vertical else (along, across)

    def gap_mm(self, other: Shape) -> float:
        """Negative where they overlap."""
        x, y = (
            abs(self.pose[i] - other.pose[i]) - self.halves_mm[i] - other.halves_mm[i]
            for i in (0, 1)
        )
        between_boxes = math.hypot(max(x, 0), max(y, 0)) + min(max(x, y), 0)
        return between_boxes - self.radius_mm - other.radius_mm


class Room(NamedTuple):
    """The least room that is left, and by which piece. Below zero the move must not be tried."""

    mm: float = math.inf
    piece: Placement | None = None


def foot(pose: Pose, is_pawn: bool) -> Shape:
    if is_pawn:
        return Shape(pose, radius_mm=geometry.PAWN_BASE_MM / 2)
    return Shape(pose, geometry.WALL_LENGTH_MM, geometry.WALL_THICKNESS_MM)


def room(
    pose: Pose,
    span_mm: float,
    carried: Shape | None,
    others: Iterable[Placement],
    wall_margin_mm: float,
) -> Room:
    """With the gripper lowered there, and opened that far."""
    fingers, least = Shape(pose, FINGER_WIDTH_MM, span_mm), Room()
    for other in others:
        at = Pose(*other.at, bool(geometry.angle_deg(other.place)))
        if is_pawn := isinstance(other.place, Square):
            top = Shape(at, radius_mm=geometry.PAWN_KNOB_MM / 2)
        else:
            top = Shape(shifted(at, 0.0, other.lean_mm), _GABLE_MM, geometry.WALL_THICKNESS_MM)
        gap_mm = fingers.gap_mm(top)
        # Walls meet end to end with less to spare than the camera can measure.
        if carried and (is_pawn or carried.radius_mm):
            gap_mm = min(gap_mm, carried.gap_mm(foot(at, is_pawn)))
        if (spare_mm := gap_mm - (MARGIN_MM if is_pawn else wall_margin_mm)) < least.mm:
            least = Room(spare_mm, other)
    return least


def shifted(pose: Pose, along_mm: float, across_mm: float) -> Pose:
    x_mm, y_mm = (across_mm, along_mm) if pose.vertical else (along_mm, across_mm)
    return Pose(pose.x_mm + x_mm, pose.y_mm + y_mm, pose.vertical)
