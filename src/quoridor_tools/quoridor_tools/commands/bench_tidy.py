"""Tidy random final positions with our firmware, in one trip and piece by piece.

Times are the machine's. Exits 1 after a collision, or if a piece is left.
"""

import argparse
import json
from statistics import mean

from quoridor_benchmarks.tidying import tidy
from quoridor_tools.arguments import whole_number


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--positions", type=whole_number(1, 10**5), default=200, metavar="N", help="(200)")
    add("--seed", type=whole_number(0, 2**29), default=1, metavar="S", help="of the first (1)")
    add("--both-racks", action="store_true", help="on a machine that reaches the blue rack")
    add("--json", action="store_true", help="print one JSON object")


def run(args: argparse.Namespace) -> int:
    seeds = range(args.seed, args.seed + args.positions)
    together, singly = (
        [tidy(s, args.both_racks, single) for s in seeds] for single in (False, True)
    )
    summary = {
        "positions": args.positions,
        "mean_pieces": round(mean(each.pieces for each in together), 1),
        "mean_s": round(mean(each.seconds for each in together), 1),
        "one_by_one_mean_s": round(mean(each.seconds for each in singly), 1),
        "collisions": sum(len(each.collisions) for each in together),
        "pieces_left": sum(each.left for each in together),
    }
    lines = (f"{name.replace('_', ' '):<20}{value}" for name, value in summary.items())
    print(json.dumps(summary) if args.json else "\n".join(lines))
    return 1 if summary["collisions"] or summary["pieces_left"] else 0
