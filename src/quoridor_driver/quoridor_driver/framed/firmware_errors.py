"""Our firmware's numbered errors, as codes and advice."""

from quoridor_core.hazards import Hazard, Objection
from quoridor_core.user_files import COMMAND
from quoridor_driver.status import Code, DriverError

STOP_COMMAND = 20
HOW_TO_GO_ON = "Call machine/home to go on."
BUTTON_STOPS = {
    21: Objection(Hazard.STOPPED.code, "The stop button was pressed."),
    22: Objection.of(Hazard.BUTTON_STOP),
}


def _per_axis(first: int, code: Code, message: str) -> dict[int, tuple[Code, str]]:
    return {first + i: (code, message.format(a=a, A=a.upper())) for i, a in enumerate("xy")}


_ERRORS = {
    6: (Code.NOT_CONFIGURED, f"The firmware refused a setting. Run `{COMMAND} firmware flash`."),
    7: (Code.NOT_CONFIGURED, "The firmware has no settings yet."),
    8: (Code.NOT_HOMED, f"The machine is not homed. {HOW_TO_GO_ON}"),
    9: (Code.BUSY, "The machine is busy."),
    10: (Code.BAD_GOAL, "That is out of the gripper's reach."),
    11: (Code.REFUSED, "The lift is not up. Raise it, or call machine/home."),
    12: (Code.STOPPED, f"The machine is stopped. {HOW_TO_GO_ON}"),
    13: (Code.STOPPED, "The stop button is still pressed. Release it first."),
    14: (Code.NOT_CLEAR, Hazard.CURTAIN.value),
    STOP_COMMAND: (Code.STOPPED, f"The machine was told to stop. {HOW_TO_GO_ON}"),
    **{n: (Code.STOPPED, f"{stop.reason} {HOW_TO_GO_ON}") for n, stop in BUTTON_STOPS.items()},
    **_per_axis(
        23,
        Code.HOMING_FAILED,
        "Homing did not find the {A} end switch. Check it, the motor power, the belt and "
        "{a}_reversed.",
    ),
    **_per_axis(
        25,
        Code.SWITCH_STUCK,
        "The {A} end switch stays pressed. Check it, the motor power, {a}_switch_low and "
        "{a}_reversed.",
    ),
    **_per_axis(
        27,
        Code.SWITCH_HIT,
        "The {A} end switch closed during travel. Look for an obstacle or a slipping belt.",
    ),
    29: (Code.LINK_SILENT, f"The firmware stopped hearing from the driver. {HOW_TO_GO_ON}"),
}


def firmware_error(number: int) -> DriverError:
    unknown = (Code.REFUSED, f"The firmware reports error {number}; see docs/protocol.md.")
    return DriverError(*_ERRORS.get(number, unknown))


def too_old() -> DriverError:
    return DriverError(
        Code.UNKNOWN_FIRMWARE,
        f"This firmware is too old to pause for a hand. Run `{COMMAND} firmware flash`.",
    )
