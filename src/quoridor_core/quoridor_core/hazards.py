"""Why the gantry may not move, or a board cannot be read. Nodes pass these on as codes."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import StrEnum
from typing import Self

# From which a hand can come: beyond rank 1, beyond rank 9, and over either rack.
SIDES = ("robot", "person", "red", "blue")
# The share of a side's reaches that the camera must see in time, on an open day.
WELL_WATCHED = 0.95


class _Coded(StrEnum):
    """Each name is a code, by which programs decide. Each value is only its English wording."""

    @property
    def code(self) -> str:
        return self.name.lower()

    @classmethod
    def coded(cls, code: str) -> Self | None:
        """None for a code that is not one of ours."""
        return cls.__members__.get(code.upper())


class Hazard(_Coded):
    """Why the gantry may not move."""

    # The guard's.
    INTRUDER = "A hand, or something else, is in the gantry's way."
    OBJECT = "Something lies on the table that was not there when it was accepted."
    CHANGED = "A piece was moved while the gantry was held."
    HAND_HIDDEN = "A hand went under the gantry, and was not seen to leave."
    BLOCKED = "Something is over the table: a hand, or the gantry itself."
    UNSETTLED = "The table has not come to rest."
    UNWATCHED = "Hands are not watched for during motion: the gantry has not been swept."
    NOT_ACCEPTED = "No table has been accepted yet."
    NO_BOARD = "The camera does not show the board."
    DARK = "There is too little light to see a hand."
    GLARE = "Glare hides part of the table."
    LATE = "The camera's frames are late."
    FROZEN = "The picture is frozen: the gantry moved, and the camera did not show it."
    NO_LOOKS = "The gantry's looks cannot be loaded."
    NO_FRAMES = "No frames come from the camera."
    # The driver's.
    NO_VERDICT = "No fresh verdict comes from the guard: check the camera and the vision node."
    OTHER_GUARD = "The way is not clear."
    CURTAIN = "The curtain is open, or its wire is cut."
    NOT_SWEPT = "The guard has yet to learn what the gantry looks like."
    UNGUARDED = "The gantry is not guarded well enough to move."
    STOPPED = "The machine was told to stop."
    BUTTON_STOP = "The button was pressed during motion, which stops the machine."
    FAULT = "The machine has stopped for a fault."
    STALLED = "The driver stood still for a while, so this order may be old. Ask again."


@dataclass(frozen=True)
class Objection:
    """Why the gantry may not move."""

    code: str
    reason: str

    @staticmethod
    def of(hazard: Hazard, detail: str = "") -> Objection:
        return Objection(hazard.code, f"{hazard} {detail}".strip())

    @property
    def hazard(self) -> Hazard | None:
        return Hazard.coded(self.code)


@dataclass(frozen=True)
class Verdict:
    """The guard's, on one frame."""

    objection: Objection | None = None
    watches_motion: bool = True
    # By side, the share of reaches that the camera would see in time. Empty while unknown.
    watched: Mapping[str, float] = field(default_factory=dict)


class Flaw(_Coded):
    """Why a reading is not `ok`. Its message is one of these, and then the first of its doubts."""

    BESIDE_THE_BOARD = "Something is beside the board, by"
    STRAY = "A piece is lying flat or out of place at"
    MISPLACED = "A piece is out of place at"  # On paper, where it may well lie flat.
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
