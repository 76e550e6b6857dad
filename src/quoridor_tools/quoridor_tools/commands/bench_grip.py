"""Carry pieces on crowded boards whose pawns stand up to 9 mm off centre, with aiming and without.

A piece that the robot asks to have centred is centred before the first grip.
"""

import argparse
import json

from quoridor_benchmarks.gripping import carry
from quoridor_core.arguments import whole_number


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--moves", type=whole_number(1, 10**5), default=200, metavar="N", help="of each kind (200)")
    add("--seed", type=whole_number(0, 2**29), default=1, metavar="S", help="of the first (1)")
    add("--machine", choices=("original", "framed", "emulated"), default="framed", help="(framed)")
    add("--json", action="store_true", help="print one JSON object a line")


def run(args: argparse.Namespace) -> int:
    seeds = range(args.seed, args.seed + args.moves)
    for piece in ("pawn", "wall"):
        for aiming in (True, False):
            moves = {seed: carry(seed, piece, aiming, args.machine) for seed in seeds}
            counts = {
                name: sum(getattr(move, name) for move in moves.values())
                for name in ("arrived", "asked", "collided")
            }
            misses = [seed for seed, move in moves.items() if move.collided or not move.arrived]
            line = {"piece": piece, "aiming": aiming, "moves": args.moves, **counts}
            words = ", ".join(f"{count} {name}" for name, count in counts.items())
            text = f"{args.moves} {piece}s, {'aimed' if aiming else 'not aimed'}: {words}"
            print(json.dumps({**line, "misses": misses}) if args.json else text, flush=True)
    return 0
