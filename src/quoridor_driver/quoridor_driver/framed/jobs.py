"""The text of the commands that move the machine. Each function raises DriverError."""

from quoridor_core import geometry
from quoridor_driver.goal import Goal
from quoridor_driver.settings import DriverSettings
from quoridor_driver.status import Code, DriverError

_SERVOS = ("lift", "gripper", "rotation")
Steps = tuple[int, int]


def move(goal: Goal, start: Steps, settings: DriverSettings) -> str:
    words, before = ["MOVE", goal.piece], settings.to_mm(*start)
    for place, pose in zip((goal.source, goal.target), goal.poses, strict=True):
        if not settings.reaches(place):
            raise _out_of_reach(str(place), settings.to_steps(*geometry.centre(place)))
        to = geometry.Point(pose.x_mm, pose.y_mm)
        words += [*map(str, settings.steps_for(to, before)), "hv"[pose.vertical]]
        before = to
    return " ".join([*words, "quick"] if settings.quick_moves else words)


def jog(x_mm: float, y_mm: float, start: Steps | None, settings: DriverSettings) -> str:
    """With a `start`, the distances are from there."""
    if not (abs(x_mm) < 1e6 and abs(y_mm) < 1e6):
        raise DriverError(Code.BAD_GOAL, f"({x_mm}, {y_mm}) is not a point on the table.")
    x, y = settings.to_steps(x_mm, y_mm)
    if start:
        x += start[0] - settings.x_offset_steps
        y += start[1] - settings.y_offset_steps
    if settings.within_limits(x, y) != (x, y):
        raise _out_of_reach("That point", (x, y))
    return f"JOG {x} {y}"


def servo(name: str, angle: int) -> str:
    if name not in _SERVOS or not 0 <= angle <= 180:
        words = f"The servos are {', '.join(_SERVOS)}, and turn from 0 to 180."
        raise DriverError(Code.BAD_GOAL, words)
    return f"SERVO {name} {angle}"


def longest_s(s: DriverSettings) -> float:
    """Twice what homing and the longest move could take at these settings."""
    travel_s = 3 * (s.x_travel_steps + s.y_travel_steps) / min(s.homing_steps_s, s.speed_steps_s)
    pauses_ms = 12 * s.settle_ms + 2 * s.lower_pause_ms + s.wall_pause_ms + s.pawn_pause_ms
    return 2 * (travel_s + 1000 / s.servo_units_s + pauses_ms / 1000)


def _out_of_reach(name: str, steps: Steps) -> DriverError:
    return DriverError(
        Code.BAD_GOAL,
        f"{name} is out of the gripper's reach: {steps} steps is beyond rest_steps, "
        "x_travel_steps or y_travel_steps.",
    )
