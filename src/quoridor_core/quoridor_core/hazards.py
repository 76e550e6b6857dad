"""Why the gantry may not move. The guard says it, and the driver and the referee act on it."""

from __future__ import annotations

from enum import StrEnum

# usb_cam 0.8.1 stamps its frames up to a second early, and reading one takes a little more.
VERDICT_LIFE_S = 1.5


class Hazard(StrEnum):
    """Each value is the sentence with which a `reason` on workspace/clear begins."""

    INTRUDER = "A hand, or something else, is in the gantry's way."
    BLOCKED = "Something is over the table: a hand, or the gantry itself."
    UNSETTLED = "The table has not come to rest."
    NO_BOARD = "The camera does not show the board."
    DARK = "There is too little light to see a hand."
    GLARE = "Glare hides part of the table."
    LATE = "The camera's frames are late."
    FROZEN = "The picture is frozen: the gantry moved, and the camera did not show it."
    NO_LOOKS = "The gantry's looks cannot be loaded."
    NO_FRAMES = "No frames come from the camera."

    @staticmethod
    def of(reason: str) -> Hazard | None:
        """None for a sentence that is not one of ours, as another guard may give."""
        return next((hazard for hazard in Hazard if reason.startswith(hazard)), None)


class Flaw(StrEnum):
    """Why a reading is `unsure`. Its message is one of these, and then a place."""

    STRAY = "A piece is lying flat or out of place at"
    CUT_OFF = "The board is out of the picture at"
    FLAT_WALL = "A wall is lying flat at"
    WALL_BETWEEN = "A wall is between two places, near"
    WALL_ASKEW = "A wall is askew or partly covered at"
    WALL_HIDDEN = "Other pieces may be hiding a wall at"
    WASHED_OUT = "A piece may be washed out by the light at"
    RED_HIDDEN = "The red pawn is not in view; it may be hidden at"
    BLUE_HIDDEN = "The blue pawn is not in view; it may be hidden at"
    RED_LYING = "The red pawn is lying down or partly covered at"
    BLUE_LYING = "The blue pawn is lying down or partly covered at"
    RED_BETWEEN = "The red pawn is between squares, near"
    BLUE_BETWEEN = "The blue pawn is between squares, near"


def may_be_the_gantry(reason: str) -> bool:
    """Whether a gantry over the board could be all that is wrong. A white one is like glare."""
    return Hazard.of(reason) in (Hazard.BLOCKED, Hazard.GLARE, Hazard.NO_BOARD, None)


# The `reason` of a clear verdict during motion, from a guard that cannot tell gantry from hand.
UNWATCHED = "Hands are not watched for during motion: run `./quoridor setup` to sweep the gantry."
# The driver's message begins so when something is in the way of a gantry that moves on.
NO_PAUSE = "KEEP CLEAR: the gantry is moving, and will not pause."
