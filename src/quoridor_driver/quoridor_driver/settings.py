"""The driver's parameters. Most are for our firmware, which saves them."""

import math
from dataclasses import dataclass, fields

from quoridor_core import Place, RackSlot, geometry
from quoridor_core.errors import SettingError
from quoridor_core.geometry import BOARD_MM, Point
from quoridor_core.hazards import SIDES
from quoridor_core.settings import setting
from quoridor_driver.calibration import Calibration

_OUR_OWN = {"port", "protocol", "hand_guard", "data_dir", "quick_moves"}
_OUR_OWN |= {"x_backlash_mm", "y_backlash_mm", "screened_sides", "open_day", "curtain"}
_RACK_SLACK_MM = 2.5  # A wall may be taken this far from its middle, where the axis ends.


def _whole(default: int, description: str, low: int, high: int) -> int:
    return setting(default, description, low=low, high=high, live=True)


def _angle(default: int, description: str) -> int:
    return _whole(default, f"{description}, in servo units.", 0, 180)


def _switch(description: str) -> bool:
    return setting(False, description, live=True)


@dataclass(frozen=True)
class DriverSettings(Calibration):
    port: str = setting("auto", "The serial device, or auto for the only USB serial port.")
    protocol: str = setting(
        "auto", "The firmware; auto goes by its banner.", choices=("auto", "original", "framed")
    )
    hand_guard: str = setting(
        "off",
        "For a hand during motion: pause, warn, or auto for the most that the firmware can do. "
        "All but off start nothing unless workspace/clear allows it.",
        choices=("auto", "pause", "warn", "off"),
    )
    curtain: bool = setting(False, "A light curtain or lid switch is on pin 2, normally closed.")
    screened_sides: str = setting("", "The sides that a panel closes.", any_of=SIDES)
    open_day: bool = setting(False, "Move only if every side is screened, curtained or watched.")
    data_dir: str = setting("", "Where a stop is remembered; empty for ~/.local/share/quoridor.")

    servo_pins: tuple[int, int, int] = setting(
        (11, 6, 5), "Pins of the lift, gripper and rotation servos.", low=5, high=11, live=True
    )
    lift_up: int = _angle(130, "The lift at travelling height")
    lift_mid: int = _angle(75, "The lift just above the pieces")
    lift_down: int = _angle(10, "The lift at gripping height")
    gripper_open: int = _angle(100, "The gripper open")
    gripper_half: int = _angle(130, "The gripper half open, for travel")
    gripper_wall: int = _angle(160, "The gripper on a wall")
    gripper_pawn: int = _angle(165, "The gripper on a pawn")
    rotation_horizontal: int = _angle(0, "The rotation for a wall along X")
    rotation_vertical: int = _angle(65, "The rotation for a wall along Y")

    x_switch_low: bool = _switch("The X end switch reads LOW when pressed.")
    y_switch_low: bool = _switch("The Y end switch reads LOW when pressed.")
    switch_pullups: bool = _switch("Use the Arduino's pull-ups on the end switches.")
    x_reversed: bool = _switch("X runs towards its switch with DIR low.")
    y_reversed: bool = _switch("Y runs towards its switch with DIR high.")
    second_y_motor: bool = _switch("A second Y motor, turning the other way, is on E0.")

    speed_steps_s: int = _whole(1400, "Top speed of either axis.", 50, 4000)
    start_steps_s: int = _whole(400, "Speed at which travel starts and ends.", 50, 4000)
    homing_steps_s: int = _whole(700, "Speed of the search for a switch.", 50, 4000)
    accel_steps_s2: int = _whole(10000, "Acceleration, in whole thousands.", 1000, 30000)
    servo_units_s: int = _whole(100, "Speed of the servos.", 10, 400)
    settle_ms: int = _whole(20, "Pause for a servo to catch up.", 0, 2000)
    lower_pause_ms: int = _whole(100, "Pause after lowering.", 0, 2000)
    wall_pause_ms: int = _whole(500, "Pause after gripping a wall.", 0, 2000)
    pawn_pause_ms: int = _whole(100, "Pause after gripping a pawn.", 0, 2000)

    rest_steps: int = _whole(30, "How far from each switch the gantry rests.", 10, 400)
    x_travel_steps: int = _whole(3150, "Soft limit of X, from its switch.", 500, 20000)
    y_travel_steps: int = _whole(3050, "Soft limit of Y, from its switch.", 500, 20000)
    release_after_s: int = _whole(120, "Idle time until the motors let go; 0 is never.", 0, 3600)
    legacy_host: bool = _switch("Home at every boot, as the original host program expects.")
    quick_moves: bool = setting(
        True, "Let the empty gripper travel at lift_mid, which must clear every piece.", live=True
    )

    x_backlash_mm: float = setting(0.0, "Play in X's belt.", low=0, high=3, live=True)
    y_backlash_mm: float = setting(0.0, "Play in Y's belt.", low=0, high=3, live=True)

    def __post_init__(self) -> None:
        if sorted(self.servo_pins) != [5, 6, 11]:
            raise SettingError(
                f"Parameter servo_pins must be 5, 6 and 11 in some order, not {self.servo_pins}."
            )
        for names in (
            ("lift_down", "lift_mid", "lift_up"),
            ("gripper_open", "gripper_half", "gripper_wall"),
            ("gripper_open", "gripper_half", "gripper_pawn"),
        ):
            first, middle, last = (getattr(self, name) for name in names)
            if not min(first, last) < middle < max(first, last):
                raise SettingError(
                    f"Parameter {names[1]} must lie between {names[0]} and {names[2]}."
                )

    @property
    def pauses_for_hands(self) -> bool:
        """If the firmware can."""
        return self.hand_guard in ("auto", "pause")

    def within_limits(self, x_steps: int, y_steps: int) -> tuple[int, int]:
        """The nearest point that the soft limits allow."""
        return (
            -min(max(-x_steps, self.rest_steps), self.x_travel_steps),
            min(max(y_steps, self.rest_steps), self.y_travel_steps),
        )

    def reaches(self, place: Place) -> bool:
        x, y = self.to_steps(*geometry.centre(place))
        nearest_x, nearest_y = self.within_limits(x, y)
        slack_mm = _RACK_SLACK_MM if isinstance(place, RackSlot) else 0.0
        return y == nearest_y and abs(x - nearest_x) <= slack_mm * self.x_steps_per_mm

    def steps_for(self, to: Point, coming_from: Point) -> tuple[int, int]:
        """The motors go half the backlash further, because the carriage trails them."""
        plays_mm = self.x_backlash_mm, self.y_backlash_mm
        x_mm, y_mm = (
            end + math.copysign(play / 2, end - start)
            for end, start, play in zip(to, coming_from, plays_mm, strict=True)
        )
        return self.within_limits(*self.to_steps(x_mm, y_mm))

    def for_firmware(self) -> dict[str, int]:
        """Every setting of the firmware, by its name there."""
        renamed = {"servo_pins", *(f.name for f in fields(Calibration))}
        left_out = renamed | _OUR_OWN
        return {
            **dict(zip(("lift_pin", "gripper_pin", "rotation_pin"), self.servo_pins, strict=True)),
            **{f.name: int(getattr(self, f.name)) for f in fields(self) if f.name not in left_out},
            "x_offset": self.x_offset_steps,
            "y_offset": self.y_offset_steps,
            "x_span": round(self.x_steps_per_mm * BOARD_MM),
            "y_span": round(self.y_steps_per_mm * BOARD_MM),
            "x_skew": round(self.x_skew_steps_per_mm * BOARD_MM),
            "y_skew": round(self.y_skew_steps_per_mm * BOARD_MM),
        }
