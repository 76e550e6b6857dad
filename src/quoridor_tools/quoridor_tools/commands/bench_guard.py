"""Hands reach for the gripper during real moves, on random gantries and in random rooms.

Exits 1 if a hold took more than two frames, or a move was not completed.
"""

import argparse
import json
from collections import Counter
from dataclasses import asdict
from pathlib import Path
from typing import Any

import cv2
import numpy as np

from quoridor_benchmarks.guard.reaches import MOST_FRAMES, Outcome, run_series
from quoridor_core import QuoridorError
from quoridor_sim.render import ROOMS, load_hands
from quoridor_tools.arguments import whole_number

_PERCENTILES = {"least": 0, "p5": 5, "median": 50}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--reaches", type=whole_number(0, 10**6), default=40, metavar="N", help="(40)")
    add("--calm-moves", type=whole_number(0, 10**6), metavar="N", help="with no hand (a fifth)")
    add("--hands", type=Path, metavar="DIR", help="real hands, cut out, rather than drawn ones")
    add("--room", choices=tuple(ROOMS), help="(ordinary and harsh by turns)")
    add("--width", type=whole_number(640, 4000), default=960, metavar="PX", help="of frames (960)")
    add("--seed", type=whole_number(0, 2**29), default=0, help="of the first gantry")
    add("--json", action="store_true", help="a summary line, then one a reach")


def run(args: argparse.Namespace) -> int:
    calm_moves = args.reaches // 5 if args.calm_moves is None else args.calm_moves
    if not args.reaches and not calm_moves:
        raise QuoridorError("there is nothing to do: ask for some reaches or some calm moves.")
    cv2.setNumThreads(1)  # As in the vision node.
    hands = load_hands(args.hands) if args.hands else ()
    rooms = [args.room] if args.room else ["ordinary", "harsh"]
    outcome = run_series(args.reaches, calm_moves, args.seed, rooms, args.width, hands)
    summary = _summary(outcome)
    if args.json:
        print("\n".join(map(json.dumps, (summary, *map(asdict, outcome.reaches)))))
    else:
        _show(summary, outcome)
    return (
        0 if summary["in_time"] + summary["hidden"] == args.reaches and not outcome.failures else 1
    )


def _summary(outcome: Outcome) -> dict[str, Any]:
    reaches = outcome.reaches
    distances_mm = [reach.distance_mm for reach in reaches]
    return {
        "reaches": len(reaches),
        "in_time": sum(reach.in_time for reach in reaches),
        "in_time_from_first_sight": sum(
            r.held and r.frames_in_view <= MOST_FRAMES for r in reaches
        ),
        "hidden": sum(reach.hidden for reach in reaches),
        "never_held": sum(not reach.held and not reach.hidden for reach in reaches),
        "frames": dict(sorted(Counter(reach.frames for reach in reaches if reach.held).items())),
        "distance_mm": {
            name: round(np.percentile(distances_mm, share))
            for name, share in _PERCENTILES.items()
            if reaches
        },
        "moves": outcome.moves,
        "moves_completed": outcome.moves - len(outcome.failures),
        "calm_moves": outcome.calm_moves,
        "calm_moves_paused": len(outcome.needless_pauses),
        "failures": outcome.failures,
        "needless_pauses": outcome.needless_pauses,
    }


def _show(summary: dict[str, Any], outcome: Outcome) -> None:
    if outcome.reaches:
        print(f"{summary['in_time']} of {summary['reaches']} held within {MOST_FRAMES} frames.")
        print("{in_time_from_first_sight} of them, counting from first sight.".format(**summary))
        print("{hidden} stayed under or beside the gantry, and were not held.".format(**summary))
        counts = [f"{frames}: {count}" for frames, count in summary["frames"].items()]
        print("Reaches by frames: " + ", ".join([*counts, f"never: {summary['never_held']}"]))
        words = "Distance left: least {least} mm, 5th percentile {p5} mm, median {median} mm."
        print(words.format(**summary["distance_mm"]))
    print("{moves_completed} of {moves} moves completed.".format(**summary))
    print("{calm_moves_paused} of {calm_moves} calm moves paused.".format(**summary))
    for reach in outcome.reaches:
        if not reach.in_time and not reach.hidden:
            print(
                f"Station {reach.station}: {'held' if reach.held else 'not held'} after "
                f"{reach.frames} frames, from {reach.arm_deg:.0f} degrees at "
                f"{reach.speed_mm_s:.0f} mm/s."
            )
    for line in (*outcome.failures, *outcome.needless_pauses):
        print(line)
