"""Time the firmware's real image, in the emulator, over 21 moves that the original was timed on.

Each time runs from the first byte of the command until the gantry is back at rest, in emulated
time and with the default settings. The peak rates are measured on the pins.
"""

import argparse
import json
from statistics import mean
from typing import Any

from quoridor_benchmarks.motion import MOVES, ORIGINAL_MS, least_ms, time_moves


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--json", action="store_true", help="a summary line, then one a move")


def run(args: argparse.Namespace) -> int:
    timings = time_moves()
    summary = {
        "mean_ms": round(timings.mean_ms, 1),
        "peak_steps_s": round(timings.peak_steps_s, 1),
        "peak_servo_units_s": round(timings.peak_servo_units_s, 1),
        "original_mean_ms": round(mean(ORIGINAL_MS), 1),
        "least_mean_ms": round(mean(least_ms(*move) for move in MOVES), 1),
        "rehoming_ms": round(timings.rehoming_ms, 1),
    }
    moves: list[dict[str, Any]] = [
        {"piece": piece, "source": source, "target": target, "ms": round(ms, 1), "original_ms": was}
        for (piece, source, target), ms, was in zip(
            MOVES, timings.moves_ms, ORIGINAL_MS, strict=True
        )
    ]
    if args.json:
        print("\n".join(json.dumps(line) for line in (summary, *moves)))
        return 0
    print(f"{'move':<20}{'ms':>7}{'original':>10}")
    for move in moves:
        print("{piece} {source:<6}to {target:<6}{ms:>7.0f}{original_ms:>10.0f}".format(**move))
    print(f"{'mean':<20}{timings.mean_ms:>7.0f}{mean(ORIGINAL_MS):>10.0f}")
    print(
        f"\nThat is {timings.mean_ms / mean(ORIGINAL_MS):.1%} of the original's time, at up to "
        f"{timings.peak_steps_s:.0f} steps/s and {timings.peak_servo_units_s:.1f} servo units/s.\n"
        f"Those speeds allow no less than {summary['least_mean_ms']:.0f} ms.\n"
        f"After the idle motors have been released, homing adds {timings.rehoming_ms:.0f} ms."
    )
    return 0
