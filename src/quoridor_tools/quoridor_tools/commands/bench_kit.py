"""Measure the board reader on the printed kit.

The PDF itself is rasterised, printed badly, joined with errors, and photographed in the simulated
rooms at up to 35 degrees. The pieces are the kit's folded ones, flat ones, or the machine's own.
"""

import argparse
import json

from quoridor_benchmarks.vision.printed_kit import PIECES, SPOILERS, photographed
from quoridor_benchmarks.vision.trials import tally
from quoridor_core.arguments import whole_number

_TEXT = "{pieces} pieces, {set}: {right} of {pictures} right, {ok_and_wrong} ok and wrong"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--boards", type=whole_number(1, 10**6), default=100, help="of each kind of pieces (100)")
    add("--pieces", choices=PIECES, action="append", help="only this kind; may be repeated")
    add("--mishaps", action="store_true", help="an arm, or a stray piece: anything but ok is right")
    add("--seed", type=whole_number(0, 2**31), default=0, help="the first board's (0)")
    add("--json", action="store_true", help="print one JSON object a line")


def run(args: argparse.Namespace) -> int:
    seeds = range(args.seed, args.seed + args.boards)
    chosen = [SPOILERS[seed % len(SPOILERS)] if args.mishaps else None for seed in seeds]
    for pieces in args.pieces or PIECES:
        result = tally(
            photographed(seed, pieces, one) for seed, one in zip(seeds, chosen, strict=True)
        )
        line = {"pieces": pieces, "set": "mishaps" if args.mishaps else "boards", **vars(result)}
        print(
            json.dumps(line) if args.json else "\n  ".join([_TEXT.format(**line), *result.misses]),
            flush=True,
        )
    return 0
