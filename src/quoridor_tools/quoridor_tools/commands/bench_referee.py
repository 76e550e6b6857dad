"""Seeded games with every kind of fault against the real referee, driver and firmware, in process.

Exits 1 unless all are sound. `--seed S --games 1 --trace` replays one exactly.
"""

import argparse
import json
import sys
from collections import Counter
from functools import partial

from quoridor_benchmarks.drill.game import Drill
from quoridor_core.arguments import whole_number


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--games", type=whole_number(1, 10**7), default=200, metavar="N")
    parser.add_argument("--seed", type=whole_number(0, 2**30), default=0, help="of the first game")
    parser.add_argument("--trace", action="store_true", help="show every event and command")
    parser.add_argument(
        "--open-day", action="store_true", help="visitors at one table, who go by the voice alone"
    )
    parser.add_argument("--json", action="store_true")


def run(args: argparse.Namespace) -> int:
    faults: Counter[str] = Counter()
    killed_in: Counter[str] = Counter()
    failed, abandoned = [], 0
    trace = partial(print, file=sys.stderr) if args.trace else None
    drill = Drill(args.seed, trace, args.open_day)
    for seed in range(args.seed, args.seed + args.games):
        if seed > args.seed and not args.open_day:
            drill.close()
            drill = Drill(seed, trace)
        result = drill.play()
        faults.update(result.get("faults", {}))
        killed_in.update(drill.robot.killed_in)
        abandoned += result.get("abandoned", False)
        sound = result["sound"] or result.get("abandoned")
        if result["breaches"] or result.get("operator_calls") or not sound:
            failed.append(seed)
            print(f"Seed {seed}: {result['breaches'] or result}", file=sys.stderr)
    drill.close()
    if args.json:
        counts = {"faults": faults, "referee_killed_in": killed_in, "abandoned": abandoned}
        print(json.dumps({"games": args.games, "failed_seeds": failed, **counts}))
    else:
        left = f", or abandoned ({abandoned})" if args.open_day else ""
        print(f"{args.games - len(failed)} of {args.games} games sound{left}.")
        for title, counter in (("Faults met", faults), ("Referee killed in", killed_in)):
            print(f"{title}: " + ", ".join(f"{name} {n}" for name, n in sorted(counter.items())))
    return 1 if failed else 0
