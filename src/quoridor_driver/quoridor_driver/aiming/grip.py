"""Chooses where to grip a piece and where to let it go, or says which piece has to be centred."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import product

from quoridor_core import Place, Square, geometry
from quoridor_core.placement import Placement
from quoridor_driver.aiming.clearance import MARGIN_MM, OPEN_SPAN_MM, Room, foot, room, shifted
from quoridor_driver.goal import Goal, Pose
from quoridor_driver.status import Code, DriverError

# Along and across the fingers, from the piece. Open, they have 4 mm to spare beside a knob.
_PAWN_SHIFTS_MM = [*product((0.0, -1.5, 1.5, -3.0, 3.0), (0.0, -1.0, 1.0, -2.0, 2.0))]
_WALL_SHIFTS_MM = [(0.0, 0.0), (-1.0, 0.0), (1.0, 0.0)]
_NO_SHIFT = [(0.0, 0.0)]
# How far out a piece may be for a gripper that goes only to the middle of its place.
_BLIND_ALONG_MM, _BLIND_ACROSS_MM = 4.0, 3.0
_AMPLE_MM, _COST_OF_TIGHTNESS = 4.0, 3.0  # Less room than that is worth a shift.
_NEAR_MM = 60.0


@dataclass(frozen=True)
class Gripper:
    """What the firmware lets the gripper do."""

    can_aim: bool
    wall_release_mm: float = OPEN_SPAN_MM
    prefers_vertical: bool = False  # For a pawn, all else being equal.


@dataclass(frozen=True)
class _Option:
    pose: Pose
    room: Room
    shift_mm: tuple[float, float]

    @property
    def cost(self) -> tuple[bool, float]:
        tightness = max(0.0, _AMPLE_MM - self.room.mm) ** 2
        return self.room.mm < 0, _COST_OF_TIGHTNESS * tightness + math.hypot(*self.shift_mm) ** 2


def aim(goal: Goal, pieces: Sequence[Placement], gripper: Gripper) -> Goal:
    """A piece that the camera does not report is taken to stand in the middle of its place.

    Raises DriverError, whose message begins with the place of the piece to centre.
    """
    piece = next((p for p in pieces if p.place == goal.source), None)
    stands, others = _stands_at(goal.source, piece), [p for p in pieces if p is not piece]
    middle = Pose.over(goal.source)
    off_x, off_y = abs(stands.x_mm - middle.x_mm), abs(stands.y_mm - middle.y_mm)
    along_mm, across_mm = (off_y, off_x) if middle.vertical else (off_x, off_y)
    is_astray = along_mm > _BLIND_ALONG_MM or across_mm > _BLIND_ACROSS_MM
    if is_astray and not gripper.can_aim:
        raise off_centre(goal.source, "This firmware grips only in the middle.")
    pick, put = min(
        _ways(goal, stands if gripper.can_aim else middle, others, gripper),
        key=lambda way: [a + b for a, b in zip(way[0].cost, way[1].cost, strict=True)],
    )
    if pick.room.mm < 0 and is_astray:
        raise off_centre(goal.source, "The fingers have no room round it.")
    for option in (pick, put):
        if option.room.mm < 0 and option.room.piece:
            raise off_centre(option.room.piece.place, "It is in the gripper's way.")
    return replace(goal, aimed=(pick.pose, put.pose))


def _stands_at(place: Place, piece: Placement | None) -> Pose:
    """A wall is measured less well than it is usually put, so only a sure slide counts."""
    middle = Pose.over(place)
    if piece is None:
        return middle
    if isinstance(place, Square):
        return Pose(*piece.at, False)
    slide_mm = piece.at[middle.vertical] - middle[middle.vertical]
    sure_mm = max(0.0, abs(slide_mm) - 2 * piece.sigma_mm)
    return shifted(middle, math.copysign(sure_mm, slide_mm), 0.0)


def _ways(
    goal: Goal, stands: Pose, others: Sequence[Placement], gripper: Gripper
) -> Iterator[tuple[_Option, _Option]]:
    """A pawn is not turned on the way, so that it lands as far along the fingers as it was."""
    is_pawn, target = isinstance(goal.source, Square), Pose.over(goal.target)
    shifts = _PAWN_SHIFTS_MM if is_pawn else _WALL_SHIFTS_MM
    shifts = shifts if gripper.can_aim else _NO_SHIFT
    ends = [(stands, target)]
    if is_pawn and gripper.can_aim:
        turns = gripper.prefers_vertical, not gripper.prefers_vertical
        ends = [(stands._replace(vertical=v), target._replace(vertical=v)) for v in turns]
    by_source, by_target = _near(goal.source, others), _near(goal.target, others)
    release_mm = OPEN_SPAN_MM if is_pawn else gripper.wall_release_mm
    # Beside a wall that stands well, fingers that cannot shift have under 2 mm in all.
    margin_mm = MARGIN_MM if gripper.can_aim else 0.0
    for start, end in ends:
        picks = [
            _Option(
                pose := shifted(start, *shift),
                room(pose, OPEN_SPAN_MM, None, by_source, margin_mm),
                shift,
            )
            for shift in (shifts if is_pawn else _NO_SHIFT)
        ]
        pick, puts = min(picks, key=lambda option: option.cost), []
        for shift in shifts:
            lands = shifted(end, *shift)
            pose = shifted(lands, pick.shift_mm[0], 0.0)
            puts.append(
                _Option(
                    pose, room(pose, release_mm, foot(lands, is_pawn), by_target, margin_mm), shift
                )
            )
        yield pick, min(puts, key=lambda option: option.cost)


def _near(place: Place, pieces: Sequence[Placement]) -> list[Placement]:
    return [piece for piece in pieces if math.dist(piece.at, geometry.centre(place)) < _NEAR_MM]


def off_centre(place: Place, why: str) -> DriverError:
    """The result has no field for the place, so that is its message's first word."""
    words = f"has a piece that must be centred. {why}"
    return DriverError(Code.OFF_CENTRE, f"{place} {words}")
