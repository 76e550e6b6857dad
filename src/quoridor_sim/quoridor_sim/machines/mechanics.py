"""Belts and servos: from steps and servo commands to where the gripper really is."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from quoridor_sim.gripper import Gripper

STEPS_PER_MM = 2660 / 264
ORIGIN_STEPS = (-435, 210)
# The gripper is updated at least this often while anything moves.
STRIDE_S = 0.02
_SERVO_UNITS_S = 400.0


@dataclass(frozen=True)
class Build:
    """How this machine differs from the nominal one.

    Sent to (x, y) by the default settings, its gripper goes to
    (scale_x * x + skew * y + offset_x_mm, scale_y * y + skew_y * x + offset_y_mm),
    less half the backlash in the direction in which it last went.
    """

    offset_x_mm: float = 0.0
    offset_y_mm: float = 0.0
    scale_x: float = 1.0
    scale_y: float = 1.0
    skew: float = 0.0
    skew_y: float = 0.0
    backlash_mm: float = 0.0
    # The wiring, which the simulated original ignores.
    servo_pins: tuple[int, int, int] = (11, 6, 5)  # Of the lift, gripper and rotation.
    x_reversed: bool = False
    y_reversed: bool = False
    switches_low: bool = False
    x_length_steps: int = 3300  # From the switch to the frame. The blue rack needs 3427.


class Mechanics:
    def __init__(self, gripper: Gripper, build: Build) -> None:
        self._gripper = gripper
        self.build = build
        self._carriage_mm = [-math.inf, -math.inf]
        self._servos = [130.0, 130.0, 0.0]
        self._last: tuple[float, ...] = ()
        self.settled = True

    def follow(
        self, dt_s: float, x_steps: float, y_steps: float, commands: Sequence[float | None]
    ) -> None:
        """`commands` are for the lift, gripper and rotation. With None a servo stays put."""
        most = _SERVO_UNITS_S * min(dt_s, STRIDE_S)
        self.settled = True
        for i, command in enumerate(commands):
            if command is None:
                continue
            lag = command - self._servos[i]
            self.settled &= abs(lag) <= most
            self._servos[i] = (
                command if abs(lag) <= most else self._servos[i] + most * lag / abs(lag)
            )
        now = (x_steps, y_steps, *self._servos)
        if now == self._last:
            return
        self._last = now
        build, play_mm = self.build, self.build.backlash_mm / 2
        belts_mm = [
            n / STEPS_PER_MM for n in (ORIGIN_STEPS[0] - x_steps, y_steps - ORIGIN_STEPS[1])
        ]
        x_mm, y_mm = self._carriage_mm = [
            min(max(carriage, belt - play_mm), belt + play_mm)
            for carriage, belt in zip(self._carriage_mm, belts_mm, strict=True)
        ]
        self._gripper.update(
            build.scale_x * x_mm + build.skew * y_mm + build.offset_x_mm,
            build.scale_y * y_mm + build.skew_y * x_mm + build.offset_y_mm,
            *self._servos,
        )
