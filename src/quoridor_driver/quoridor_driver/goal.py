"""One piece to carry."""

from __future__ import annotations

from dataclasses import dataclass

from quoridor_core import NotationError, Place, Square, parse_place
from quoridor_core.notation import quoted
from quoridor_driver.status import Code, DriverError


@dataclass(frozen=True)
class Goal:
    piece: str
    source: Place
    target: Place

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
