"""Between core's values and messages."""

from collections.abc import Iterable
from typing import Any

from builtin_interfaces.msg import Time
from quoridor_interfaces import msg

from quoridor_core import Board, parse_place, parse_square, parse_wall
from quoridor_core.geometry import Point
from quoridor_core.hazards import SIDES, Objection, Verdict
from quoridor_core.placement import Placement


def board_to_message(board: Board) -> msg.Board:
    return msg.Board(
        red=str(board.red or ""),
        blue=str(board.blue or ""),
        walls=[msg.Wall(place=str(w), colour=str(c)) for w, c in sorted(board.walls.items())],
        red_rack=sorted(board.red_rack),
        blue_rack=sorted(board.blue_rack),
    )


def board_from_message(message: Any) -> Board:
    """Raises NotationError if a place is badly written."""
    return Board(
        parse_square(message.red) if message.red else None,
        parse_square(message.blue) if message.blue else None,
        {parse_wall(wall.place): wall.colour for wall in message.walls},
        frozenset(map(int, message.red_rack)),
        frozenset(map(int, message.blue_rack)),
    )


def placements_to_message(placements: Iterable[Placement]) -> msg.Placements:
    pieces = [
        msg.Placement(
            place=str(p.place),
            colour=p.colour,
            x_mm=p.at.x_mm,
            y_mm=p.at.y_mm,
            sigma_mm=p.sigma_mm,
            lean_mm=p.lean_mm,
        )
        for p in placements
    ]
    return msg.Placements(pieces=pieces)


def placements_from_message(message: Any) -> list[Placement]:
    """Raises NotationError if a place is badly written."""
    return [
        Placement(parse_place(p.place), p.colour, Point(p.x_mm, p.y_mm), p.sigma_mm, p.lean_mm)
        for p in message.pieces
    ]


def verdict_to_message(verdict: Verdict, header: Any) -> msg.Verdict:
    objection = verdict.objection or Objection("", "")
    return msg.Verdict(
        header=header,
        code=objection.code,
        reason=objection.reason,
        watches_motion=verdict.watches_motion,
        watched=[verdict.watched[side] for side in SIDES] if verdict.watched else [],
    )


def verdict_from_message(message: Any) -> Verdict:
    return Verdict(
        Objection(message.code, message.reason) if message.code else None,
        message.watches_motion,
        # A 32-bit 0.95 is a little less than 0.95.
        {side: round(share, 4) for side, share in zip(SIDES, message.watched, strict=False)},
    )


def stamp_to_s(stamp: Any) -> float:
    return float(stamp.sec + stamp.nanosec / 1e9)


def stamp_from_s(time_s: float) -> Time:
    sec, nanosec = divmod(round(time_s * 1e9), 1_000_000_000)
    return Time(sec=sec, nanosec=nanosec)
