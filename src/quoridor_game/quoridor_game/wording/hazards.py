"""Why the camera's view cannot be played on, and what the person can do about it."""

from __future__ import annotations

from quoridor_core.hazards import Hazard
from quoridor_game.wording.prompt import Needs, Prompt

KEEP_CLEAR = "Keep your hands clear."
NO_FRAMES = Prompt(
    Needs.CLEAR_VIEW, "I have no fresh picture from the camera. Check that it is plugged in."
)
NO_VISION = Prompt(
    Needs.CLEAR_VIEW, "I have no fresh picture: my vision is starting, or has stopped."
)
HELD_FOR_LONG = Prompt(
    Needs.SEE_TO_MACHINE,
    f"Something still seems to be in the gantry's way. If nothing is, press Stop. {KEEP_CLEAR}",
)

# The hazards that taking a hand away does not cure, each with what does.
_CURES = {
    Hazard.DARK: "Please give the table more light.",
    Hazard.GLARE: "Please move the lamp, or shade the table.",
    Hazard.FROZEN: "Wave a hand over the board. If this message stays, restart the camera.",
    Hazard.LATE: "",  # For these two, the guard's reason goes on to give the cure.
    Hazard.NO_LOOKS: "",
}
_HANDS = (Hazard.INTRUDER, Hazard.BLOCKED, Hazard.UNSETTLED)
# No camera is this slow, so a frame that seems so was stamped by another clock.
_FOREIGN_CLOCK_S = 60.0


def poor_view(reason: str) -> Prompt | None:
    """None for a reason that may be a hand."""
    hazard = Hazard.of(reason)
    if hazard is None or hazard not in _CURES:
        return None
    return Prompt(Needs.CLEAR_VIEW, f"{reason} {_CURES[hazard]}".strip())


def lateness(age_s: float, frame_age_s: float) -> str:
    """A reason like the guard's, for frames that it passes and the referee finds too old."""
    if not 0 < age_s < _FOREIGN_CLOCK_S:
        return f"{Hazard.LATE} Their stamps are from another clock: see to the camera's driver."
    return f"{Hazard.LATE} They are {age_s:.1f} s old, and frame_age_s allows {frame_age_s:g} s."


def hands_away(reason: str, marks: tuple[str, ...]) -> Prompt:
    words = f"{reason} Please take your hands, and anything else, away from the board."
    return Prompt(Needs.CLEAR_VIEW, words.strip(), marks)


def danger_in_motion(message: str) -> Prompt:
    """The driver has paused the gantry, or warns that it cannot. Its message holds the reason."""
    may_be_a_hand = any(hazard in message for hazard in _HANDS)
    words = f"{'Take your hand away!' if may_be_a_hand else ''} {message} {KEEP_CLEAR}"
    return Prompt(Needs.CLEAR_VIEW, " ".join(words.split()))
