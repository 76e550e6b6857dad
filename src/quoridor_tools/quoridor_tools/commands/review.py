"""Analyse a game: a plot of the chances, the turning points and the better moves.

For a position on its own, it gives the chance and the best line.
"""

import argparse
import json
import os
import sys
from pathlib import Path

from quoridor_bags.files.bag import Bag, looks_like_a_bag
from quoridor_core import Game, Position, QuoridorError, Record
from quoridor_core.arguments import whole_number
from quoridor_solver.coach.review import MoveReview, Review, review_game
from quoridor_solver.coach.review_plot import svg_plot, text_plot
from quoridor_solver.engines.engine import Limits

_LINE_PLIES = 5


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "game", metavar="GAME", help="a game record, a bag, or a position in quotes"
    )
    parser.add_argument(
        "--nodes",
        type=whole_number(100, 10**10),
        default=50_000,
        metavar="N",
        help="how far to search each position (default: %(default)s)",
    )
    parser.add_argument("--plot", type=Path, metavar="FILE.svg", help="also draw the plot there")
    parser.add_argument("--json", action="store_true", help="print one JSON object a move")


def run(arguments: argparse.Namespace) -> int:
    if arguments.plot and arguments.plot.suffix.lower() != ".svg":
        raise QuoridorError(f"The plot is drawn as SVG, so {arguments.plot} must end in .svg.")
    game = _game(arguments.game)

    def show_progress(done: int) -> None:
        if sys.stderr.isatty():
            print(f"{done} of {len(game.moves)} moves", end="\r", file=sys.stderr)

    review = review_game(game, Limits(nodes=arguments.nodes), show_progress)
    if not game.moves:
        _print_position(game.position, review, arguments.json)
    elif arguments.json:
        for verdict, red_chance in zip(review.verdicts, review.red_chances[1:], strict=True):
            print(json.dumps(_as_json(verdict, red_chance)))
    else:
        _print(review)
    if arguments.plot:
        arguments.plot.write_text(svg_plot(review))
    return 0


def _game(name: str) -> Game:
    path = Path(name)
    if name.count("/") == 4 and " " in name and not os.path.lexists(name) and not path.suffix:
        return Game(Position.from_text(name))
    if not looks_like_a_bag(path):
        return Record.load(path).game
    from quoridor_bags.replay.recording import (
        last_game,  # Only a bag needs ROS, which is slow to import.
    )

    with Bag(path) as bag:
        return last_game(bag)


def _as_json(verdict: MoveReview, red_chance: float) -> dict[str, object]:
    return {
        "number": verdict.number,
        "colour": verdict.colour,
        "move": str(verdict.played),
        "best": str(verdict.best_line[0]),
        "red_win_chance": round(red_chance, 3),
        "turning_point": verdict.is_turning_point,
        "reason": verdict.reason.written() if verdict.is_turning_point else None,
    }


def _print_position(position: Position, review: Review, as_json: bool) -> None:
    line, red_chance = [*map(str, review.best_line[:_LINE_PLIES])], review.red_chances[0]
    if as_json:
        facts = {"position": str(position), "colour": position.to_move, "line": line}
        best = line[0] if line else None
        print(json.dumps({**facts, "best": best, "red_win_chance": round(red_chance, 3)}))
    elif line:
        print(f"Red's chance of winning is {red_chance:.0%}.")
        print(f"Best for {position.to_move}: {' '.join(line)}")
    else:
        print(f"The game is over: {position.winner} has won.")


def _print(review: Review) -> None:
    print(text_plot(review), end="\n\n")
    turning_points = [verdict for verdict in review.verdicts if verdict.is_turning_point]
    print("Turning points" if turning_points else "No move threw much away.")
    for verdict in turning_points:
        better, *then = verdict.best_line[:_LINE_PLIES]
        print(
            f"{verdict.number:>3}. {verdict.colour} played {verdict.played}, and went from "
            f"{verdict.before:.0%} to {verdict.after:.0%}. Better: {better}"
            + (f" (then {' '.join(map(str, then))})" if then else "")
        )
        print(f"     {verdict.reason.written()}")
