"""A game: a starting position, the moves played, and how it ended."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass
from enum import StrEnum

from quoridor_core.drawing import svg_of
from quoridor_core.notation import Colour, Move, Wall, parse_move
from quoridor_core.position import Position

DRAW_REPETITIONS = 5
DRAW_PLIES = 500


class Ending(StrEnum):
    GOAL = "goal"
    RESIGNATION = "resignation"
    REPETITION = "repetition"
    LENGTH = "length"


@dataclass(frozen=True)
class Outcome:
    winner: Colour | None  # None for a draw.
    ending: Ending


class Game:
    def __init__(self, start: Position | None = None, moves: Iterable[Move | str] = ()) -> None:
        self._positions = [start or Position()]
        self._moves: list[Move] = []
        for move in moves:
            self.push(move)

    def __copy__(self) -> Game:
        twin = Game()
        twin._positions, twin._moves = [*self._positions], [*self._moves]
        return twin

    def _repr_svg_(self) -> str:
        """A notebook shows this."""
        return svg_of(self.position, self.wall_colours)

    @property
    def wall_colours(self) -> dict[Wall, str]:
        """Who placed each wall: "red", "blue", or "other" if it was there at the start."""
        walls = dict.fromkeys(self.start.walls, "other")
        for before, move in zip(self._positions, self._moves, strict=False):
            if isinstance(move, Wall):
                walls[move] = before.to_move.value
        return walls

    @property
    def start(self) -> Position:
        return self._positions[0]

    @property
    def position(self) -> Position:
        return self._positions[-1]

    @property
    def positions(self) -> tuple[Position, ...]:
        """The start, and the position after each move."""
        return tuple(self._positions)

    @property
    def moves(self) -> tuple[Move, ...]:
        return tuple(self._moves)

    def legal_moves(self) -> list[Move]:
        return self.position.legal_moves()

    def push(self, move: Move | str) -> None:
        move = parse_move(move) if isinstance(move, str) else move
        self._positions.append(self.position.play(move))
        self._moves.append(move)

    def pop(self) -> Move:
        move = self._moves.pop()
        self._positions.pop()
        return move

    def outcome(self) -> Outcome | None:
        """A draw does not stop `push`, so that games played under other rules still load."""
        if winner := self.position.winner:
            return Outcome(winner, Ending.GOAL)
        if self._positions.count(self.position) >= DRAW_REPETITIONS:
            return Outcome(None, Ending.REPETITION)
        if len(self._moves) >= DRAW_PLIES:
            return Outcome(None, Ending.LENGTH)
        return None
