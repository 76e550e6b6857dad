"""Tidy random final positions, with pawns off centre, through the real reader, referee and driver.

Times are the machine's. Exits 1 if a piece was hit, other than one that slipped or fell.
"""

import argparse
import json
from statistics import mean

import cv2

from quoridor_benchmarks.tidying import FAULTS, tidy
from quoridor_core import QuoridorError
from quoridor_core.arguments import whole_number
from quoridor_sim.people.faults import parse_faults


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--positions", type=whole_number(1, 10**5), default=200, metavar="N", help="(200)")
    add("--seed", type=whole_number(0, 2**29), default=1, metavar="S", help="of the first (1)")
    add("--both-racks", action="store_true", help="on a machine that reaches the blue rack")
    add("--faults", default="none", metavar="NAME,...", help=f"all, or: {', '.join(FAULTS)}")
    add("--json", action="store_true", help="print one JSON object")


def run(args: argparse.Namespace) -> int:
    faults = FAULTS if args.faults.strip().lower() == "all" else parse_faults(args.faults)
    if not set(faults) <= set(FAULTS):
        raise QuoridorError(f"a tidy can meet only these faults: {', '.join(FAULTS)}.")
    cv2.setNumThreads(1)  # As in the vision node.
    seeds = range(args.seed, args.seed + args.positions)
    tidies = {seed: tidy(seed, args.both_racks, faults) for seed in seeds}
    results = tidies.values()
    summary = {
        "positions": args.positions,
        "mean_pieces": round(mean(each.pieces for each in results), 1),
        "mean_s": round(mean(each.seconds for each in results), 1),
        "collisions": sum(len(each.collisions) for each in results),
        "pieces_left": sum(each.left for each in results),
        "faults": sum(each.faults for each in results),
        "other_pieces_hit": sum(each.other_pieces_hit for each in results),
        "failed_seeds": [
            seed
            for seed, each in tidies.items()
            if each.other_pieces_hit or (each.collisions and not each.faults)
        ],
    }
    lines = (f"{name.replace('_', ' '):<20}{value}" for name, value in summary.items())
    print(json.dumps(summary) if args.json else "\n".join(lines))
    return 1 if summary["failed_seeds"] else 0
