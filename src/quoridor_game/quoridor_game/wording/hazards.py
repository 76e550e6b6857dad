"""Why the camera's view cannot be played on, and what the person can do about it."""

from __future__ import annotations

from contextlib import suppress
from dataclasses import replace

from quoridor_core import NotationError, Place, Square, parse_place
from quoridor_core.hazards import NO_PAUSE, Flaw, Hazard
from quoridor_game.wording.prompt import Needs, Prompt, ask, fix
from quoridor_game.wording.sentence import Sentence, say

KEEP_CLEAR = say("Keep your hands clear.")
NO_FRAMES = ask(
    Needs.CLEAR_VIEW,
    say("I have no fresh picture from the camera."),
    say("Check that it is plugged in."),
)
NO_VISION = ask(
    Needs.CLEAR_VIEW,
    say("I have no fresh picture: my vision is starting, or has stopped."),
    detail="Nothing comes from the vision node.",
)
HELD_FOR_LONG = ask(
    Needs.SEE_TO_MACHINE,
    say("Something still seems to be in the gantry's way."),
    say("If nothing is, press the button, or press Stop on the page."),
    KEEP_CLEAR,
)

# The hazards that taking a hand away does not cure, each with what does.
_POOR_VIEWS = {
    Hazard.DARK: (say("There is too little light to see a hand."), say("Please light the table.")),
    Hazard.GLARE: (
        say("Glare hides part of the table."),
        say("Please move the lamp, or shade the table."),
    ),
    Hazard.FROZEN: (
        say("The picture is frozen: the gantry moved, and the camera did not show it."),
        say("Wave a hand over the board."),
        say("If this message stays, restart the camera."),
    ),
    Hazard.LATE: (say("The camera's frames are late, or their time stamps are wrong."),),
    Hazard.NO_LOOKS: (say("I have not learned what my gantry looks like, so I cannot move."),),
}
_HANDS = (Hazard.INTRUDER, Hazard.BLOCKED, Hazard.UNSETTLED)
# No camera is this slow, so a frame that seems so was stamped by another clock.
_FOREIGN_CLOCK_S = 60.0


def poor_view(reason: str) -> Prompt | None:
    """None for a reason that may be a hand."""
    hazard = Hazard.of(reason)
    if hazard is None or hazard not in _POOR_VIEWS:
        return None
    return ask(Needs.CLEAR_VIEW, *_POOR_VIEWS[hazard], detail=reason)


def no_board(message: str) -> Prompt:
    return ask(Needs.CLEAR_VIEW, say("I cannot see the board."), detail=message)


def lateness(age_s: float, frame_age_s: float) -> str:
    """A reason like the guard's, for frames that it passes and the referee finds too old."""
    if not 0 < age_s < _FOREIGN_CLOCK_S:
        return f"{Hazard.LATE} Their stamps are from another clock: see to the camera's driver."
    return f"{Hazard.LATE} They are {age_s:.1f} s old, and frame_age_s allows {frame_age_s:g} s."


def hands_away(reason: str, marks: tuple[str, ...]) -> Prompt:
    words = say("Please take your hands, and anything else, away from the board.")
    return ask(Needs.CLEAR_VIEW, words, detail=reason).marking(*marks)


def danger_in_motion(message: str) -> Prompt:
    """The driver has paused the gantry, or warns that it cannot. Its message holds the reason."""
    poor = next((words for hazard, words in _POOR_VIEWS.items() if hazard in message), None)
    if any(hazard in message for hazard in _HANDS):
        why: tuple[Sentence, ...] = (say("Take your hand away!"),)
    else:
        why = (*(poor or (say("I cannot see whether the way is clear."),)), KEEP_CLEAR)
    moves_on = (say("The gantry is moving, and will not pause."),) if NO_PAUSE in message else ()
    return replace(ask(Needs.CLEAR_VIEW, *why, *moves_on, detail=message), urgent=True)


def doubt(message: str, marks: tuple[str, ...]) -> Prompt:
    """For a reading that is `unsure`."""
    words = say("I am not sure what is on the board: please straighten the pieces.")
    opening, _, place = message.removesuffix(".").rpartition(" ")
    with suppress(NotationError, ValueError):
        words = _flaw(Flaw(opening), parse_place(place))
    return fix(words, detail=message).marking(*marks)


def centre_it(place: Place, is_red: bool) -> Prompt:
    pawn = Flaw.RED_BETWEEN if is_red else Flaw.BLUE_BETWEEN
    return fix(_flaw(pawn if isinstance(place, Square) else Flaw.WALL_ASKEW, place)).marking(place)


def _flaw(flaw: Flaw, place: object) -> Sentence:
    match flaw:
        case Flaw.STRAY:
            return say(
                "A piece is lying flat or out of place at {place}: stand it up.", place=place
            )
        case Flaw.CUT_OFF:
            return say("The board is out of the picture at {place}.", place=place)
        case Flaw.WASHED_OUT:
            return say("Please move the lamp, or shade the table.")
        case Flaw.FLAT_WALL:
            return say("A wall is lying flat at {place}: stand it up.", place=place)
        case Flaw.WALL_BETWEEN | Flaw.WALL_ASKEW | Flaw.WALL_HIDDEN:
            return say("I am not sure of the wall at {place}: straighten it.", place=place)
        case Flaw.RED_HIDDEN | Flaw.RED_LYING | Flaw.RED_BETWEEN:
            return say("Stand the red pawn in the middle of its square, by {place}.", place=place)
        case Flaw.BLUE_HIDDEN | Flaw.BLUE_LYING | Flaw.BLUE_BETWEEN:
            return say("Stand the blue pawn in the middle of its square, by {place}.", place=place)
