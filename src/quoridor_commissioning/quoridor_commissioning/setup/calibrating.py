"""Fits millimetres to steps, from four places over which the person centres the gripper."""

import math
import re
from dataclasses import asdict

from quoridor_commissioning.setup.bench import Subject
from quoridor_commissioning.setup.dialogue import Dialogue, say
from quoridor_commissioning.setup.gantry import GantryCommands
from quoridor_core import Place, QuoridorError, RackSlot, geometry, parse_place
from quoridor_core.geometry import Point
from quoridor_driver import fit_calibration

_PLACES = [parse_place(name) for name in ("a1", "i1", "i9", "red:9")]
_FARTHEST = [*_PLACES, parse_place("a9"), parse_place("red:0")]
# Four corners share one slip of the eye equally, so this is a slip of about 2 mm.
_MOST_MISFIT_MM = 0.6
_MOST_NUDGE_MM = 50.0
_NUDGE = re.compile(r"([xy])\s*([+-]?(?:\d+\.?\d*|\.\d+))\s*")
OUT_OF_REACH = (
    "Move the board, or change the driver's parameters rest_steps, x_travel_steps or "
    "y_travel_steps."
)
_HELP = (
    "Type how far to move it in mm, such as `x+2 y-0.5`: x grows towards file i, and y towards "
    "rank 9. `down` lowers it for a closer look. Press Enter once it is centred."
)


def calibrate(gantry: GantryCommands, dialogue: Dialogue) -> None:
    dialogue.instruct(Subject.KEEP_CLEAR, "The gripper will visit four places. Keep clear.")
    gantry.home()
    say(_HELP)
    wanted = [geometry.centre(place) for place in _PLACES]
    steps, offset = [], Point(0.0, 0.0)
    for place, centre in zip(_PLACES, wanted, strict=True):
        guess = Point(centre.x_mm + offset.x_mm, centre.y_mm + offset.y_mm)
        found = _centre_on(gantry, dialogue, place, guess if _reaches(gantry, guess) else centre)
        steps.append(gantry.settings.to_steps(*found))
        offset = Point(found.x_mm - centre.x_mm, found.y_mm - centre.y_mm)
    gantry.home()
    fit = fit_calibration(wanted, steps)
    misfit_mm = max(math.dist(mm, fit.to_mm(*at)) for mm, at in zip(wanted, steps, strict=True))
    if misfit_mm > _MOST_MISFIT_MM:
        raise QuoridorError(
            f"The four places disagree by {misfit_mm:.1f} mm each. One was not centred, or a belt "
            "slips, or the rack is not where it should be."
        )
    gantry.configure(**asdict(fit))
    say(
        f"The fit is within {misfit_mm:.1f} mm of all four: {fit.x_steps_per_mm:.3f} steps a mm "
        f"along X, and {fit.y_steps_per_mm:.3f} along Y."
    )
    if beyond := [str(p) for p in _FARTHEST if not gantry.settings.reaches(p)]:
        raise QuoridorError(f"The gripper cannot reach {', '.join(beyond)}. {OUT_OF_REACH}")


def _reaches(gantry: GantryCommands, point: Point) -> bool:
    steps = gantry.settings.to_steps(*point)
    return gantry.settings.within_limits(*steps) == steps


def _centre_on(gantry: GantryCommands, dialogue: Dialogue, place: Place, at: Point) -> Point:
    """Returns where the gripper was sent, by the present calibration."""
    in_rack = isinstance(place, RackSlot)
    name = "the middle of the red rack's slot by rank 9" if in_rack else f"the middle of {place}"
    _hover(gantry, at)
    warned = False
    while text := dialogue.ask(Subject.CENTRE, f"Centre it over {name}:", str(place)).lower():
        nudge = parse_nudge(text)
        if text == "down" and in_rack:
            say("It stays at this height here, above the rack's walls.")
        elif text == "down":
            gantry.servo("lift", gantry.settings.lift_down)
        elif nudge is None:
            say(f"{_HELP} One move is at most {_MOST_NUDGE_MM:g} mm.")
        elif _reaches(gantry, to := Point(at.x_mm + nudge.x_mm, at.y_mm + nudge.y_mm)):
            _hover(gantry, at := to)
        elif not warned:
            say("That is beyond the gripper's reach, so it has not moved.")
            warned = True
        else:
            raise QuoridorError(f"The gripper cannot reach {place}. {OUT_OF_REACH}")
    return at


def _hover(gantry: GantryCommands, at: Point) -> None:
    gantry.servo("lift", gantry.settings.lift_up)
    gantry.jog(*at)
    gantry.servo("lift", gantry.settings.lift_mid)


def parse_nudge(text: str) -> Point | None:
    moves = _NUDGE.findall(text)
    if not moves or _NUDGE.sub("", text).strip():
        return None
    nudge = Point(*(sum(float(mm) for named, mm in moves if named == axis) for axis in "xy"))
    return nudge if math.hypot(*nudge) <= _MOST_NUDGE_MM else None
