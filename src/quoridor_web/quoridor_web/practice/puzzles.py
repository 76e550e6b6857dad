"""The puzzles that come with the page. puzzles.jsonl is what this command prints:

quoridor puzzles --count 200 --seed 1 --json
"""

import json
from functools import cache
from importlib import resources
from typing import Any

from quoridor_core import LEVELS, Colour, Position, parse_move, symmetry


@cache
def puzzles() -> list[dict[str, Any]]:
    """From the easiest. The player is always blue, as at the table."""
    lines = resources.files(__package__).joinpath("puzzles.jsonl").read_text().splitlines()
    found = [_for_blue(json.loads(line)) for line in lines]
    return sorted(found, key=lambda puzzle: LEVELS.index(puzzle["grade"]))


def _for_blue(puzzle: dict[str, Any]) -> dict[str, Any]:
    position = Position.from_text(puzzle["position"])
    solutions = [parse_move(move) for move in puzzle["solutions"]]
    if position.to_move is Colour.RED:
        position, solutions = symmetry.swapped(position), [*map(symmetry.swapped_move, solutions)]
    return {
        "position": str(position),
        "solutions": [*map(str, solutions)],
        "grade": puzzle["grade"],
    }
