"""Play the level adaptive against four other levels, and against models of a novice."""

import argparse
import json

from quoridor_benchmarks.novices import NOVICES, games
from quoridor_core.arguments import whole_number
from quoridor_solver.arena.rating import score_of

_OPPONENTS = ("beginner", "easy", "greedy", "medium", *NOVICES)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--games", type=whole_number(2, 10**5), default=200, metavar="N", help="against each (200)")
    add("--seed", type=whole_number(0, 2**29), default=1, metavar="S", help="of the openings (1)")
    add("--json", action="store_true", help="print one JSON object an opponent")


def run(args: argparse.Namespace) -> int:
    for opponent in _OPPONENTS:
        played = games("adaptive", opponent, args.games, args.seed)
        points = [float(g.position.winner is c) if g.position.winner else 0.5 for g, c in played]
        score = score_of(points)
        line = {"opponent": opponent, "games": len(points), "score": round(score.mean, 3)}
        text = f"{opponent:<10}{score.mean:6.1%} ({score.low:.1%} to {score.high:.1%})"
        print(json.dumps(line) if args.json else text, flush=True)
    return 0
