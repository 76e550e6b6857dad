"""A move of the original firmware: its command, its echo, and a forecast of how it will go."""

from __future__ import annotations

from dataclasses import dataclass, replace

from quoridor_core import Colour, Place, RackSlot, geometry
from quoridor_driver.calibration import Calibration
from quoridor_driver.goal import Goal
from quoridor_driver.status import Code, DriverError

# Measured in simavr, and rounded up: a forecast must never end before the move does.
_STEP_S = 0.00078
_SERVO_UNIT_S = 0.01008
_RAMP_PAUSE_S = 0.121
_WALL_PAUSE_S = 0.4


@dataclass(frozen=True)
class Waypoint:
    """The machine at a moment after the echo, and the stage that leads up to it."""

    time_s: float = 0.0
    stage: str = ""
    x_steps: int = 0
    y_steps: int = 0
    lift: int = 130
    gripper: int = 130
    rotation: int = 0


def _position(place: Place) -> int:
    if not isinstance(place, RackSlot):
        return 10 * place.row + place.column
    if place.colour is not Colour.RED:
        raise DriverError(Code.BAD_GOAL, f"{place} is out of the gripper's reach.")
    return 10 * place.index + 8


def _orientations(goal: Goal) -> str:
    places = (goal.source, goal.target)
    return "".join("<VERTICAL>" if geometry.angle_deg(p) else "<HORIZONTAL>" for p in places)


def command(goal: Goal) -> bytes:
    positions = f"<{_position(goal.source)}><{_position(goal.target)}>"
    if isinstance(goal.target, RackSlot):
        raise DriverError(Code.UNSUPPORTED, "The original firmware cannot put a wall in a rack.")
    piece = "<PLAYER>" if goal.piece == "pawn" else f"<WALL>{_orientations(goal)}"
    return (positions + piece).encode()


def echo(goal: Goal) -> bytes:
    return command(goal) + (_orientations(goal).encode() if goal.piece == "pawn" else b"")


def forecast(goal: Goal, start: Waypoint) -> list[Waypoint]:
    path = [replace(start, time_s=0.0)]

    def travel(stage: str, x: int, y: int) -> None:
        last = path[-1]
        time_s = last.time_s + _STEP_S * max(abs(x - last.x_steps), abs(y - last.y_steps))
        path.append(replace(last, time_s=time_s, stage=stage, x_steps=x, y_steps=y))

    def turn(stage: str, *ramps: tuple[str, int]) -> None:
        for servo, units in ramps:
            last = path[-1]
            if distance := abs(units - getattr(last, servo)):
                time_s = last.time_s + distance * _SERVO_UNIT_S + _RAMP_PAUSE_S
                if servo == "gripper" and units == 160:
                    time_s += _WALL_PAUSE_S
                path.append(
                    Waypoint(**{**vars(last), "time_s": time_s, "stage": stage, servo: units})
                )

    def rotation(place: Place) -> tuple[str, int]:
        return "rotation", 65 if geometry.angle_deg(place) else 0

    # Its calibration is built in, whatever the parameters say.
    travel("to_pick", *Calibration().to_steps(*geometry.centre(goal.source)))
    turn("picking", rotation(goal.source), ("lift", 75), ("gripper", 100), ("lift", 10))
    turn("picking", ("gripper", 160 if goal.piece == "wall" else 165), ("lift", 130))
    turn("to_place", rotation(goal.target))
    travel("to_place", *Calibration().to_steps(*geometry.centre(goal.target)))
    turn("placing", ("lift", 10), ("gripper", 100), ("lift", 75), ("gripper", 130), ("lift", 130))
    turn("to_rest", ("rotation", 0))
    travel("to_rest", 0, 0)
    return path


def waypoint_at(path: list[Waypoint], time_s: float) -> Waypoint:
    after = next((i for i, point in enumerate(path) if i and point.time_s > time_s), None)
    if after is None:
        return path[-1]
    start, end = vars(path[after - 1]), vars(path[after])
    share = (time_s - start["time_s"]) / (end["time_s"] - start["time_s"])
    names = ("x_steps", "y_steps", "lift", "gripper", "rotation")
    between = (round(start[name] + share * (end[name] - start[name])) for name in names)
    return Waypoint(time_s, end["stage"], *between)
