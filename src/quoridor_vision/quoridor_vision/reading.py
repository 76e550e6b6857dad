"""What the reader says of one frame."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from enum import StrEnum
from typing import Any

from quoridor_core import Board, Place, Square, Wall
from quoridor_core.hazards import Flaw, Hazard
from quoridor_core.placement import Placement
from quoridor_vision.arrays import Floats
from quoridor_vision.pose.board_pose import BoardPose


class Status(StrEnum):
    OK = "ok"
    OBSTRUCTED = "obstructed"
    UNSURE = "unsure"
    NO_BOARD = "no_board"


@dataclass(frozen=True)
class Doubt:
    """One reason not to trust a reading."""

    status: Status
    message: str
    place: str = ""
    hazard: Hazard | None = None  # why the gantry may not start either
    flaw: Flaw | None = None


def obstructed(square: Square) -> Doubt:
    words = f"Something is over the board at {square}."
    return Doubt(Status.OBSTRUCTED, words, str(square), Hazard.INTRUDER)


def unsure(flaw: Flaw, place: Place) -> Doubt:
    return Doubt(Status.UNSURE, f"{flaw} {place}.", str(place), flaw=flaw)


@dataclass(frozen=True, eq=False)
class Sketch:
    """Where things were found."""

    pose: BoardPose
    shrink: int  # the pose is of the frame made this many times smaller
    # Each piece's name, colour and outline.
    outlines_mm: Callable[[], Iterator[tuple[str, str, Floats]]]
    placements: Callable[[], tuple[Placement, ...]]


@dataclass(frozen=True)
class Reading:
    """`board` is the best reading there is, whatever the status; `ok` means that it is right.

    `clear` says that the gantry may move, and `reason` why not. Only a stream can tell.
    """

    status: Status
    message: str = ""
    board: Board = field(default_factory=Board)
    confidence: float = 0.0
    doubts: tuple[str, ...] = ()
    still: bool = True
    _sketch: Sketch | None = field(default=None, compare=False, repr=False)
    clear: bool = False
    reason: str = ""
    flaw: Flaw | None = None  # What `message` says, as a code.

    @staticmethod
    def despite(doubts: list[Doubt], board: Board, confidence: float, sketch: Sketch) -> "Reading":
        """The first doubt is the one that is named."""
        return Reading(
            doubts[0].status if doubts else Status.OK,
            doubts[0].message if doubts else "",
            board,
            confidence / (2 + len(doubts)) if doubts else confidence,
            tuple(dict.fromkeys(doubt.place for doubt in doubts if doubt.place)),
            flaw=doubts[0].flaw if doubts else None,
            _sketch=sketch,
        )

    @property
    def placements(self) -> tuple[Placement, ...]:
        """Where each piece of `board` really stands. It is measured when it is first asked for."""
        return self._sketch.placements() if self._sketch else ()

    def to_json(self) -> dict[str, Any]:
        """The form that `read --json` prints, less the file's name."""
        why = {"message": self.message, "doubts": list(self.doubts)} if self.message else {}
        places = {p: [round(mm, 1) for mm in p.at] for p in self.placements}
        mm: dict[str, Any] = {"red": None, "blue": None}
        mm |= {p.colour: at for p, at in places.items() if isinstance(p.place, Square)}
        mm["walls"] = {str(p.place): at for p, at in places.items() if isinstance(p.place, Wall)}
        return {"status": self.status.value, **self.board.to_json(), "mm": mm, **why}


@dataclass(frozen=True)
class Findings:
    reading: Reading
    hazard: Hazard | None  # What kept the board from being read, if that could hide a hand.
