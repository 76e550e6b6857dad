"""A position: its legal moves, its paths and its text."""

from __future__ import annotations

import re
from dataclasses import dataclass, replace
from functools import cached_property

from quoridor_core import rules
from quoridor_core.drawing import svg_of
from quoridor_core.errors import Illegal, IllegalMoveError, InvalidPositionError, NotationError
from quoridor_core.maze import Maze
from quoridor_core.notation import (
    WALLS_EACH,
    Colour,
    Move,
    Orientation,
    Square,
    Wall,
    parse_move,
    parse_square,
    parse_wall,
    quoted,
)


@dataclass(frozen=True)
class Position:
    """Immutable. The defaults are the start; `validate` checks one that was made by hand."""

    red: Square = Square(4, 0)  # noqa: RUF009
    blue: Square = Square(4, 8)  # noqa: RUF009
    walls: frozenset[Wall] = frozenset()
    red_walls_left: int = WALLS_EACH
    blue_walls_left: int = WALLS_EACH
    to_move: Colour = Colour.RED

    def pawn(self, colour: Colour) -> Square:
        return self.red if colour == Colour.RED else self.blue

    def walls_left(self, colour: Colour) -> int:
        return self.red_walls_left if colour == Colour.RED else self.blue_walls_left

    @property
    def winner(self) -> Colour | None:
        return next((c for c in Colour if self.pawn(c).row == c.goal_row), None)

    def shortest_path(self, colour: Colour) -> list[Square]:
        """The squares of a shortest way to the goal row, ignoring the other pawn."""
        path = self._maze.shortest_path(self.pawn(colour), colour.goal_row)
        if path is None:
            raise InvalidPositionError(f"The walls leave {colour} no path.")
        return path

    def distance(self, colour: Colour) -> int:
        return len(self.shortest_path(colour))

    def pawn_moves(self) -> list[Square]:
        if self.winner:
            return []
        return rules.pawn_targets(self._maze, self.pawn(self.to_move), self._rival)

    def wall_moves(self) -> list[Wall]:
        if self.winner or not self.walls_left(self.to_move):
            return []
        (_, red), (_, blue) = self._routes
        return [
            wall
            for wall, up, right in rules.walls_that_fit(self._maze, self.walls)
            # Only a wall across a present route can seal a pawn in.
            if not (up & (red.up | blue.up) or right & (red.right | blue.right))
            or not self._seals_in(wall)
        ]

    def legal_moves(self) -> list[Move]:
        return [*self.pawn_moves(), *self.wall_moves()]

    def play(self, move: Move | str) -> Position:
        """The position after a move. Raises IllegalMoveError, which says why."""
        if isinstance(move, str):
            move = parse_move(move)
        mover = self.to_move
        if self.winner:
            raise IllegalMoveError(Illegal.GAME_OVER, f"The game is over: {self.winner} has won.")
        if isinstance(move, Square):
            rules.check_step(self._maze, self.pawn(mover), self._rival, move)
            red, blue = (move, self.blue) if mover == Colour.RED else (self.red, move)
            return replace(self, red=red, blue=blue, to_move=mover.other)
        if not self.walls_left(mover):
            raise IllegalMoveError(Illegal.NO_WALLS_LEFT, f"{mover.title()} has no walls left.")
        rules.check_wall_fits(move, self.walls)
        if sealed := self._seals_in(move):
            raise IllegalMoveError(Illegal.SEALS_IN, f"The wall at {move} leaves {sealed} no path.")
        return replace(
            self,
            walls=self.walls | {move},
            red_walls_left=self.red_walls_left - (mover == Colour.RED),
            blue_walls_left=self.blue_walls_left - (mover == Colour.BLUE),
            to_move=mover.other,
        )

    def validate(self) -> None:
        """Raise InvalidPositionError unless the rules allow this. Walls may be missing."""
        if self.red == self.blue:
            raise InvalidPositionError(f"Both pawns are on {self.red}.")
        if all(self.pawn(colour).row == colour.goal_row for colour in Colour):
            raise InvalidPositionError("Both pawns are on their goal rows.")
        for colour in Colour:
            if not 0 <= (left := self.walls_left(colour)) <= WALLS_EACH:
                raise InvalidPositionError(f"{colour.title()} cannot have {left} walls left.")
        total = len(self.walls) + self.red_walls_left + self.blue_walls_left
        if total > 2 * WALLS_EACH:
            raise InvalidPositionError(f"There are {total} walls, placed and left; a set has 20.")
        try:
            for wall in sorted(self.walls):
                rules.check_wall_fits(wall, self.walls - {wall})
        except IllegalMoveError as error:
            raise InvalidPositionError(str(error)) from None
        for colour in Colour:
            self.shortest_path(colour)

    def __str__(self) -> str:
        """As in `d4f4 / a2 / e4 e6 / 9 8 / 2`."""
        fields = [
            "".join(str(w)[:2] for w in sorted(self.walls) if w.orientation == orientation)
            for orientation in Orientation
        ]
        fields += [f"{self.red} {self.blue}", f"{self.red_walls_left} {self.blue_walls_left}"]
        fields.append("1" if self.to_move == Colour.RED else "2")
        return " ".join(" / ".join(fields).split())

    def _repr_svg_(self) -> str:
        """A notebook shows this."""
        return svg_of(self)

    @staticmethod
    def from_text(text: str) -> Position:
        """Raises NotationError if it is badly written, InvalidPositionError if impossible."""
        fields = [field.split() for field in text.lower().split("/")]
        if len(fields) != 5:
            raise NotationError(
                f"{quoted(text)} is not a position: write horizontal walls / vertical walls / "
                "pawns / walls left / side to move, as in 'd4f4 / a2 / e4 e6 / 9 8 / 2'."
            )
        horizontal, vertical, pawns, left, side = fields
        if len(pawns) != 2:
            raise NotationError("A position names two pawns, red then blue, as in 'e1 e9'.")
        if len(left) != 2 or not all(re.fullmatch(r"[0-9]{1,3}", count) for count in left):
            raise NotationError("A position gives two counts of walls left, as in '10 10'.")
        if side not in (["1"], ["2"]):
            raise NotationError("A position ends with the side to move: 1 for red, 2 for blue.")
        walls = [*_parse_walls(horizontal, "h"), *_parse_walls(vertical, "v")]
        if len(set(walls)) < len(walls):
            raise InvalidPositionError(f"The wall at {max(walls, key=walls.count)} is given twice.")
        position = Position(
            parse_square(pawns[0]),
            parse_square(pawns[1]),
            frozenset(walls),
            int(left[0]),
            int(left[1]),
            Colour.RED if side == ["1"] else Colour.BLUE,
        )
        position.validate()
        return position

    @property
    def _rival(self) -> Square:
        return self.pawn(self.to_move.other)

    @cached_property
    def _maze(self) -> Maze:
        return Maze.of(self.walls)

    @cached_property
    def _routes(self) -> list[tuple[Colour, Maze]]:
        return [(c, Maze.along([self.pawn(c), *self.shortest_path(c)])) for c in Colour]

    def _seals_in(self, wall: Wall) -> Colour | None:
        for colour, route in self._routes:
            cuts_route = route.with_wall(wall) != route
            if cuts_route and not self._maze.with_wall(wall).has_path(
                self.pawn(colour), colour.goal_row
            ):
                return colour
        return None


def _parse_walls(words: list[str], orientation: str) -> list[Wall]:
    run = "" if words == ["-"] else "".join(words)
    return [parse_wall(run[at : at + 2] + orientation) for at in range(0, len(run), 2)]


def perft(position: Position, depth: int) -> int:
    """How many sequences of `depth` legal moves there are."""
    if depth <= 0:
        return 1
    moves = position.legal_moves()
    return len(moves) if depth == 1 else sum(perft(position.play(m), depth - 1) for m in moves)
