"""Finds out how the switches, servos and motors are wired. Needs our firmware."""

from quoridor_commissioning.setup.bench import Subject
from quoridor_commissioning.setup.dialogue import Dialogue, say
from quoridor_commissioning.setup.gantry import SERVOS, GantryCommands
from quoridor_core import QuoridorError
from quoridor_driver.status import State

_PUSH = "The motors are off. Push the gantry by hand to the middle of the board."
_HOMEWARD = {"x": "the red rack", "y": "rank 1"}
# Within the travel of both the lift and the gripper, whichever is on the pin.
_TWITCH = (130, 110, 130, 110, 130)
_TRIAL_STEPS, _TRIAL_STEPS_S = 150, 300


def check_switches(gantry: GantryCommands, dialogue: Dialogue) -> None:
    gantry.restart()
    dialogue.instruct(Subject.PUSH_TO_MIDDLE, _PUSH)
    free, pullups = _levels(gantry), gantry.settings.switch_pullups
    for axis, other in ("xy", "yx"):
        name = f"{axis.upper()} end switch"
        text = f"Hold down the {name}, which the gantry meets on its way to {_HOMEWARD[axis]}."
        dialogue.instruct(Subject.HOLD_SWITCH, text, axis)
        held = _levels(gantry)
        if held[axis] == free[axis] and held[other] != free[other]:
            raise QuoridorError("The end switches are swapped: X belongs on pin 3, Y on pin 14.")
        if held[axis] == free[axis]:
            gantry.configure(switch_pullups=not pullups)
            raise QuoridorError(
                f"The {name} reads the same, pressed or not. Check its plug (X on pin 3, Y on "
                f"pin 14). The next try is {'without' if pullups else 'with'} the pull-ups."
            )
        gantry.configure(**{f"{axis}_switch_low": not held[axis]})
        say(f"The {name} works, and reads {'HIGH' if held[axis] else 'LOW'} when pressed.")
    gantry.await_press("Let go of it, and press the end-turn button.")
    say("The button works.")


def _levels(gantry: GantryCommands) -> dict[str, bool]:
    """Whether each switch's pin is HIGH."""
    status, settings = gantry.fresh_status(), gantry.settings
    return {
        "x": status.x_switch != settings.x_switch_low,
        "y": status.y_switch != settings.y_switch_low,
    }


def check_servos(gantry: GantryCommands, dialogue: Dialogue) -> None:
    gantry.restart()
    dialogue.instruct(Subject.KEEP_CLEAR, "Switch on the servos' supply, and watch the gripper.")
    pins = dict(zip(SERVOS, gantry.settings.servo_pins, strict=True))
    found: dict[str, int] = {}
    # The third follows, and the rotation is spared an angle beyond its usual travel.
    for name in SERVOS[:2]:
        gantry.servo(name, *_TWITCH)
        text = f"Which servo twitched? (It is on pin {pins[name]}.)"
        moved = dialogue.choose(Subject.WHICH_SERVO, text, (*SERVOS, "none"))
        if moved == "none" or moved in found:
            raise QuoridorError(
                f"Pin {pins[name]} has no servo of its own. Check the servos' 5 V supply, and "
                "that they are on pins 11, 6 and 5."
            )
        found[moved] = pins[name]
    gantry.configure(servo_pins=[found.get(name, pins["rotation"]) for name in SERVOS])

    s = gantry.settings
    gantry.servo("lift", s.lift_up)
    gantry.servo("gripper", s.gripper_half)
    gantry.servo("rotation", s.rotation_horizontal, s.rotation_vertical, s.rotation_horizontal)
    _confirm_servo(dialogue, "rotation", "Did the gripper make a quarter turn, and turn back?")
    gantry.servo("lift", s.lift_mid)
    _confirm_servo(dialogue, "lift", "Did it come down to just above the height of a pawn?")
    gantry.servo("gripper", s.gripper_open, s.gripper_pawn, s.gripper_half)
    gantry.servo("lift", s.lift_up)
    _confirm_servo(dialogue, "gripper", "Did it open wide, then close enough to hold a pawn?")


def _confirm_servo(dialogue: Dialogue, name: str, text: str) -> None:
    if not dialogue.confirm(Subject.SERVO_RIGHT, text, name):
        raise QuoridorError(
            f"Refit the {name} servo's horn, or set the driver's parameters {name}_* in the "
            "saved file, and run set-up again."
        )


def check_directions(gantry: GantryCommands, dialogue: Dialogue) -> None:
    """Only homing moves an unhomed gantry, so homing is started slowly and cut short."""
    text = "Does the Y axis have a second motor, on E0?"
    second = dialogue.confirm(Subject.SECOND_MOTOR, text, default=gantry.settings.second_y_motor)
    usual_steps_s = gantry.settings.homing_steps_s
    gantry.configure(second_y_motor=second, homing_steps_s=min(usual_steps_s, _TRIAL_STEPS_S))
    try:
        gantry.let_go()
        dialogue.instruct(
            Subject.PUSH_TO_MIDDLE, f"{_PUSH} Then keep clear, and watch which way it moves."
        )
        _check_direction(gantry, dialogue, "x", "It has moved a little along the ranks.")
        _check_direction(gantry, dialogue, "y", "It has found its X switch, then moved along Y.")
    finally:
        gantry.configure(homing_steps_s=usual_steps_s)
    gantry.home()
    say("The gantry has found both end switches.")


def _check_direction(
    gantry: GantryCommands, dialogue: Dialogue, axis: str, what_happened: str
) -> None:
    def homeward_steps() -> int:
        return gantry.status.x_steps if axis == "x" else -gantry.status.y_steps

    before = homeward_steps()
    gantry.start_homing()
    gantry.while_homing(lambda: before != homeward_steps() >= _TRIAL_STEPS)
    if gantry.status.state is not State.HOMING:
        raise QuoridorError(gantry.status.message or "The gantry was too near its end switches.")
    gantry.let_go()
    text = f"{what_happened} Was that towards {_HOMEWARD[axis]}? Keep clear: it moves on next."
    way = dialogue.choose(Subject.DIRECTION, text, ("towards", "away", "none"), axis)
    if way == "none":
        raise QuoridorError(f"Check the motors' supply, and the {axis.upper()} driver and plug.")
    if way == "away":
        name = f"{axis}_reversed"
        gantry.configure(**{name: not getattr(gantry.settings, name)})
        say(f"The {axis.upper()} motor will run the other way.")
