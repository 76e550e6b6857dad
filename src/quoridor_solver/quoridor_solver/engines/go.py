"""The words after `go`, and how much of a clock to spend on one move."""

import re
from dataclasses import dataclass

from quoridor_core import Colour, Move, Position, QuoridorError, parse_move
from quoridor_core.notation import quoted
from quoridor_solver.engines.engine import DEFAULT_TIME_S, Limits

_RESERVE_S = 0.06  # For reading the position, writing the answer, and a busy computer.
_SPARE_MOVES = 4  # Besides its path and its walls: the other side's walls will make detours.
_MS, _LATE_MS = (0, 10**9), (-(10**9), 10**9)
_RANGES = {"movetime": _MS, "depth": (1, 1000), "nodes": (1, 10**15), "perft": (0, 9)}
_RANGES |= {"wtime": _LATE_MS, "btime": _LATE_MS, "winc": _MS, "binc": _MS, "movestogo": _LATE_MS}
_FLAGS = ("infinite", "ponder", "searchmoves")
_USAGE = (
    "Write: go [movetime MS] [depth N] [nodes N] [wtime MS btime MS winc MS binc MS movestogo N] "
    "[ponder] [searchmoves MOVE ...], go infinite or go perft N."
)


@dataclass(frozen=True)
class Go:
    limits: Limits
    only: tuple[Move, ...]
    ponder: bool
    perft: int | None

    @staticmethod
    def parse(words: list[str], position: Position) -> "Go":
        given = _by_keyword(words)
        numbers = {
            n: number(n, values[0], *_RANGES[n]) for n, values in given.items() if n in _RANGES
        }
        if numbers.get("movestogo", 1) < 1:  # Some runners mean "not given" by that.
            del numbers["movestogo"]
        only = tuple(dict.fromkeys(map(parse_move, given.get("searchmoves", ()))))
        for move in only:
            position.play(move)
        times_s = [numbers["movetime"] / 1000] if "movetime" in numbers else []
        times_s += _from_clock(numbers, position)
        if not numbers and "infinite" not in given:
            times_s = [DEFAULT_TIME_S]
        limits = Limits(min(times_s, default=None), numbers.get("depth"), numbers.get("nodes"))
        return Go(limits, only, "ponder" in given, numbers.get("perft"))


def _by_keyword(words: list[str]) -> dict[str, list[str]]:
    given: dict[str, list[str]] = {}
    for word in words:
        if (word in _RANGES or word in _FLAGS) and word not in given:
            given[word] = []
        elif given:
            given[next(reversed(given))].append(word)
        else:
            raise QuoridorError(_USAGE)
    for name, values in given.items():
        fits = values if name == "searchmoves" else len(values) == (name in _RANGES)
        if not fits or (name == "perft" and len(given) > 1):
            raise QuoridorError(_USAGE)
    return given


def _from_clock(numbers: dict[str, int], position: Position) -> list[float]:
    """Red moves first in the usual start, so it has white's clock."""
    side = "w" if position.to_move is Colour.RED else "b"
    if f"{side}time" not in numbers:
        if numbers.keys() & {"wtime", "btime", "winc", "binc", "movestogo"}:
            raise QuoridorError(f"It is {position.to_move}'s move, and {side}time is not given.")
        return []
    left_s, increment_s = numbers[f"{side}time"] / 1000, numbers.get(f"{side}inc", 0) / 1000
    return [time_for_move_s(position, left_s, increment_s, numbers.get("movestogo"))]


def time_for_move_s(
    position: Position, left_s: float, increment_s: float, moves_to_go: int | None = None
) -> float:
    """An even share of what is left, but never over half of it."""
    walls = position.walls_left(position.to_move)
    moves = position.distance(position.to_move) + walls + _SPARE_MOVES
    usable_s = max(0.0, left_s - _RESERVE_S)
    return min(usable_s / min(moves, moves_to_go or moves) + 0.8 * increment_s, usable_s / 2)


def number(name: str, text: str, low: int, high: int) -> int:
    if not re.fullmatch(r"-?[0-9]{1,18}", text) or not low <= int(text) <= high:
        raise QuoridorError(f"{name} is a whole number from {low} to {high}, not {quoted(text)}.")
    return int(text)
