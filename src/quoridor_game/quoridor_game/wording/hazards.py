"""Why the camera's view cannot be played on, and what the person can do about it."""

from __future__ import annotations

from contextlib import suppress
from dataclasses import replace

from quoridor_core import NotationError, Place, Square, parse_place, timing
from quoridor_core.hazards import Flaw, Hazard, Objection
from quoridor_game.wording.prompt import Needs, Prompt, ask, fix
from quoridor_game.wording.sentence import Sentence, Voice, say

LOST_HOLD = say("I lost hold of my piece, or it is still in the gripper.")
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
_TAKE_IT_AWAY = say("Please take your hands, and anything else, away from the board.")
_MAY_BE_NOTHING = say("If nothing is there, accept the table on the operator's page.")
HELD_FOR_LONG = ask(
    Needs.CLEAR_VIEW, say("Something still seems to be in the gantry's way."), _MAY_BE_NOTHING
)
_NOT_ACCEPTED = ask(
    Needs.ACCEPT_TABLE,
    say("I do not know this table yet."),
    say("Look at my picture on the operator's page, and accept it if it shows no hand."),
)
_READ_AGAIN = say("Keep clear and press the button, and I will read the board again.")
# The hazards that a press of the button answers.
_QUESTIONS = {
    Hazard.OBJECT: (
        say("Something new is lying on the table."),
        say("Take it away, or press the button if it may stay."),
    ),
    Hazard.CHANGED: (say("A piece was moved during my move."), _READ_AGAIN),
    Hazard.HAND_HIDDEN: (say("I did not see a hand leave from under the gantry."), _READ_AGAIN),
}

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
_BLIND = (Hazard.NO_BOARD, Hazard.NO_FRAMES, Hazard.NO_VERDICT, Hazard.UNWATCHED, Hazard.UNSETTLED)


def poor_view(objection: Objection) -> Prompt | None:
    """None for what may be a hand."""
    if objection.hazard is Hazard.NOT_ACCEPTED:
        return _NOT_ACCEPTED
    words = _POOR_VIEWS.get(objection.hazard) if objection.hazard else None
    return ask(Needs.CLEAR_VIEW, *words, detail=objection.reason) if words else None


def no_board(message: str) -> Prompt:
    return ask(Needs.CLEAR_VIEW, say("I cannot see the board."), detail=message)


def lateness(age_s: float, frame_age_s: float) -> Objection:
    """For frames that the guard passes and the referee finds too old."""
    detail = f"They are {age_s:.1f} s old, and frame_age_s allows {frame_age_s:g} s."
    if timing.is_from_another_clock(age_s):
        detail = "Their stamps are from another clock: see to the camera's driver."
    return Objection.of(Hazard.LATE, detail)


def in_the_way(objection: Objection | None, has_lasted: bool = False) -> Prompt:
    hazard, detail = (objection.hazard, objection.reason) if objection else (None, "")
    if hazard and hazard in _QUESTIONS:
        return ask(Needs.PRESS, *_QUESTIONS[hazard], detail=detail)
    prompt = ask(Needs.CLEAR_VIEW, _TAKE_IT_AWAY, detail=detail)
    return prompt.then(_MAY_BE_NOTHING) if has_lasted and hazard is Hazard.INTRUDER else prompt


def danger_in_motion(hazard: Hazard | None, moves_on: bool, detail: str) -> Prompt:
    """The driver has paused the gantry, or warns that it cannot. An unknown hazard is a hand."""
    why: tuple[Sentence, ...] = (say("Take your hand away!", Voice.WARNING),)
    if hazard in _POOR_VIEWS and hazard:
        why = (*_POOR_VIEWS[hazard], KEEP_CLEAR)
    elif hazard in _BLIND:
        why = (say("I cannot see whether the way is clear."), KEEP_CLEAR)
    elif hazard is Hazard.CHANGED:
        why = (_QUESTIONS[hazard][0], KEEP_CLEAR)
    warning = (say("The gantry is moving, and will not pause."),) if moves_on else ()
    return replace(ask(Needs.CLEAR_VIEW, *why, *warning, detail=detail), urgent=True)


def doubt(flaw: Flaw | None, marks: tuple[str, ...], detail: str) -> Prompt:
    """For a reading that is `unsure`. The flaw is at the first of the marks."""
    words = say("I am not sure what is on the board: please straighten the pieces.")
    if flaw and marks:
        with suppress(NotationError):
            words = _flaw(flaw, parse_place(marks[0]))
    return fix(words, detail=detail).marking(*marks)


def centre_it(place: Place, is_red: bool) -> Prompt:
    pawn = Flaw.RED_BETWEEN if is_red else Flaw.BLUE_BETWEEN
    return fix(_flaw(pawn if isinstance(place, Square) else Flaw.WALL_ASKEW, place)).marking(place)


def _flaw(flaw: Flaw, place: object) -> Sentence:
    match flaw:
        case Flaw.BESIDE_THE_BOARD:
            return _TAKE_IT_AWAY
        case Flaw.STRAY:
            return say(
                "A piece is lying flat or out of place at {place}: stand it up.", place=place
            )
        case Flaw.MISPLACED:
            return say("A piece is out of place at {place}: put it straight.", place=place)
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
