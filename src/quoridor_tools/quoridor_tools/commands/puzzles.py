"""Make puzzles from the engine's own games.

Each is a win that the endgame solver has proven, with one or two winning moves, which the obvious
step throws away. Its grade is the weakest level that finds it.
"""

import argparse
import json
from itertools import islice

from quoridor_core import Board
from quoridor_core.arguments import whole_number
from quoridor_solver.coach.puzzles import puzzles


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--count", type=whole_number(1, 10_000), default=5, metavar="N", help="default: 5"
    )
    parser.add_argument(
        "--seed", type=whole_number(0, 2**32 - 1), default=1, metavar="S", help="fixes the games"
    )
    parser.add_argument("--json", action="store_true", help="print one JSON object a puzzle")


def run(arguments: argparse.Namespace) -> int:
    for number, puzzle in enumerate(islice(puzzles(arguments.seed), arguments.count), start=1):
        if arguments.json:
            print(json.dumps(puzzle.to_json()), flush=True)
            continue
        position = puzzle.game.position
        print(f"Puzzle {number} ({puzzle.grade}): {position.to_move} moves and wins.")
        print(Board.of_game(puzzle.game))
        print(f"Walls left: red {position.red_walls_left}, blue {position.blue_walls_left}.")
        print(f"Position: {position}")
        print(f"Solution: {' or '.join(map(str, puzzle.solutions))}\n", flush=True)
    return 0
