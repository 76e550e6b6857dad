"""A position as the page draws it."""

from typing import Any

from quoridor_core import Board, Colour, Game, Position


def paths_of(position: Position) -> dict[str, list[str]]:
    """Each begins with the pawn's own square."""
    return {
        side.value: [str(square) for square in (position.pawn(side), *position.shortest_path(side))]
        for side in Colour
    }


def position_values(position: Position) -> dict[str, Any]:
    return {
        "position": str(position),
        "board": Board.of_game(Game(position)).to_json(),
        "to_move": position.to_move.value,
        "winner": position.winner or "",
        "walls_left": {side.value: position.walls_left(side) for side in Colour},
        "legal_moves": [str(move) for move in position.legal_moves()],
        "paths": paths_of(position),
    }
