"""What stands on the table, legal or not."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from quoridor_core.game import Game
from quoridor_core.notation import SIZE, Colour, Orientation, Square, Wall, parse_square, parse_wall


@dataclass(frozen=True)
class Board:
    """A pawn off the board is None. A wall's colour is "red", "blue" or "other"."""

    red: Square | None = None
    blue: Square | None = None
    walls: Mapping[Wall, str] = field(default_factory=dict)
    red_rack: frozenset[int] = frozenset()
    blue_rack: frozenset[int] = frozenset()

    def pawn(self, colour: Colour) -> Square | None:
        return self.red if colour == Colour.RED else self.blue

    def rack(self, colour: Colour) -> frozenset[int]:
        return self.red_rack if colour == Colour.RED else self.blue_rack

    def same_places(self, other: Board) -> bool:
        """Whether the pawns and walls stand alike, whatever the walls' colours and the racks."""
        same_pawns = (self.red, self.blue) == (other.red, other.blue)
        return same_pawns and self.walls.keys() == other.walls.keys()

    @staticmethod
    def of_game(game: Game) -> Board:
        """The present position, each wall in the colour of who placed it, with empty racks."""
        return Board(game.position.red, game.position.blue, game.wall_colours)

    def to_json(self) -> dict[str, Any]:
        """The form that `read --json` prints."""
        return {
            "red": str(self.red) if self.red else None,
            "blue": str(self.blue) if self.blue else None,
            "walls": {str(wall): str(colour) for wall, colour in sorted(self.walls.items())},
            "racks": {colour.value: sorted(self.rack(colour)) for colour in Colour},
        }

    @staticmethod
    def from_json(data: Mapping[str, Any]) -> Board:
        return Board(
            parse_square(data["red"]) if data["red"] else None,
            parse_square(data["blue"]) if data["blue"] else None,
            {parse_wall(place): colour for place, colour in data["walls"].items()},
            frozenset(data["racks"]["red"]),
            frozenset(data["racks"]["blue"]),
        )

    def __str__(self) -> str:
        """A drawing for the terminal, with rank 9 at the top."""
        canvas = [[" "] * (4 * SIZE - 1) for _ in range(2 * SIZE - 1)]
        for row in range(SIZE):
            for column in range(SIZE):
                square = Square(column, row)
                mark = "R" if square == self.red else "B" if square == self.blue else "."
                canvas[2 * row][4 * column + 1] = mark
        for wall in self.walls:
            y, x = 2 * wall.row + 1, 4 * wall.column + 3
            if wall.orientation == Orientation.HORIZONTAL:
                canvas[y][x - 3 : x + 4] = "======="
            else:
                canvas[y - 1][x] = canvas[y][x] = canvas[y + 1][x] = "|"
        lines = [
            f"{y // 2 + 1 if y % 2 == 0 else ' '} {''.join(cells)}".rstrip()
            for y, cells in enumerate(canvas)
        ]
        return "\n".join([*reversed(lines), "   " + "   ".join("abcdefghi")])
