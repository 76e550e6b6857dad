"""One piece to carry."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from quoridor_core import NotationError, Place, Square, geometry, parse_place
from quoridor_core.notation import quoted
from quoridor_driver.status import Code, DriverError

_MOST_PIECES = 22


class Pose(NamedTuple):
    """Of the gripper. Its fingers close along y, or along x when it is vertical."""

    x_mm: float
    y_mm: float
    vertical: bool

    @staticmethod
    def over(place: Place) -> Pose:
        return Pose(*geometry.centre(place), bool(geometry.angle_deg(place)))


@dataclass(frozen=True)
class Goal:
    piece: str
    source: Place
    target: Place
    aimed: tuple[Pose, Pose] | None = None

    @property
    def poses(self) -> tuple[Pose, Pose]:
        """Where to grip and where to let go. The original firmware knows only the middles."""
        return self.aimed or (Pose.over(self.source), Pose.over(self.target))

    @staticmethod
    def parse(piece: str, source: str, target: str) -> Goal:
        if piece not in ("pawn", "wall"):
            raise DriverError(Code.BAD_GOAL, f"{quoted(piece)} is not a piece: write pawn or wall.")
        try:
            goal = Goal(piece, parse_place(source), parse_place(target))
        except NotationError as error:
            raise DriverError(Code.BAD_GOAL, str(error)) from None
        for place in (goal.source, goal.target):
            if isinstance(place, Square) != (piece == "pawn"):
                raise DriverError(Code.BAD_GOAL, f"A {piece} cannot stand at {place}.")
        return goal

    @staticmethod
    def parse_all(sources: Sequence[str], targets: Sequence[str]) -> list[Goal]:
        if not 1 <= len(sources) == len(targets) <= _MOST_PIECES:
            words = f"Give 1 to {_MOST_PIECES} sources, and as many targets."
            raise DriverError(Code.BAD_GOAL, words)
        pieces = ("pawn" if len(source.strip()) == 2 else "wall" for source in sources)
        return list(map(Goal.parse, pieces, sources, targets))
