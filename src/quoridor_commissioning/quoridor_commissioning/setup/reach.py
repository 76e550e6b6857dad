"""Finds out how far X can travel. No motor ever drives towards the frame: a person pushes the
carriage there, and homing counts the steps back."""

from collections.abc import Sequence

from quoridor_commissioning.setup.bench import Subject
from quoridor_commissioning.setup.calibrating import OUT_OF_REACH
from quoridor_commissioning.setup.dialogue import Dialogue, say
from quoridor_commissioning.setup.gantry import GantryCommands
from quoridor_core import RACK_SLOTS, SQUARES, Colour, Place, geometry

_BLUE_RACK = [slot for slot in RACK_SLOTS if slot.colour is Colour.BLUE]
_FOR_PLAY: list[Place] = [*SQUARES, *(slot for slot in RACK_SLOTS if slot.colour is Colour.RED)]
_SPARE_STEPS = 20  # Between the farthest place and the soft limit, and again to the frame.
_LONGEST_AXIS_STEPS = 5000
_COUNTING_STEPS_S = 350  # The count is as of the last status, so it is up to 0.2 s short.


def check_reach(gantry: GantryCommands, dialogue: Dialogue) -> None:
    """Raises the soft limit of X, where the frame allows that and the person agrees."""
    question = "Find out whether the gripper can reach the blue rack? It could then tidy it too."
    if dialogue.confirm(Subject.MEASURE_REACH, question, default=True):
        length = _measure(gantry, dialogue)
        say(f"X can travel at least {length / gantry.settings.x_steps_per_mm:.0f} mm.")
        for places in (_BLUE_RACK, SQUARES):
            if _limit_for(gantry, places) + _SPARE_STEPS <= length:
                _extend(gantry, dialogue, places)
                break
    if not reaches_blue_rack(gantry):
        say("The blue rack stays out of reach, so the robot will ask for those walls.")
    if beyond := [str(place) for place in _FOR_PLAY if not gantry.settings.reaches(place)]:
        say(f"The gripper cannot reach {', '.join(beyond)}. {OUT_OF_REACH}")


def reaches_blue_rack(gantry: GantryCommands) -> bool:
    return all(map(gantry.settings.reaches, _BLUE_RACK))


def _x_steps(gantry: GantryCommands, place: Place) -> int:
    return -gantry.settings.to_steps(*geometry.centre(place))[0]


def _limit_for(gantry: GantryCommands, places: Sequence[Place]) -> int:
    return max(_x_steps(gantry, place) for place in places) + _SPARE_STEPS


def _measure(gantry: GantryCommands, dialogue: Dialogue) -> int:
    before, counts = gantry.settings, [0]
    gantry.let_go()
    dialogue.instruct(
        Subject.PUSH_TO_FAR_END,
        "The motors are free. Gently push the carriage towards the blue rack, as far as it goes. "
        "Then keep clear.",
    )
    slow_steps_s = min(_COUNTING_STEPS_S, before.homing_steps_s)
    gantry.configure(x_travel_steps=_LONGEST_AXIS_STEPS, homing_steps_s=slow_steps_s)
    try:
        gantry.start_homing()
        # While it seeks the switch, its position counts up from zero.
        gantry.while_homing(lambda: counts.append(gantry.status.x_steps))
    finally:
        gantry.configure(x_travel_steps=before.x_travel_steps, homing_steps_s=before.homing_steps_s)
    gantry.require_idle()
    return max(counts)


def _extend(gantry: GantryCommands, dialogue: Dialogue, places: Sequence[Place]) -> None:
    limit, settings = _limit_for(gantry, places), gantry.settings
    further_mm = (limit - settings.x_travel_steps) / settings.x_steps_per_mm
    question = (
        f"The frame has room for {further_mm:.0f} mm more than X has ever travelled. Go there "
        "once? Watch the cables, with a hand on the power switch."
    )
    if further_mm > 0 and dialogue.confirm(Subject.GO_BEYOND, question, default=False):
        gantry.configure(x_travel_steps=limit)
        gantry.jog(*geometry.centre(max(places, key=lambda place: _x_steps(gantry, place))))
        gantry.home()
