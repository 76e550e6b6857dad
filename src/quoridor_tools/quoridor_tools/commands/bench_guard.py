"""Hands reach for the gripper during real moves, on random gantries and in random rooms.

Exits 1 if the gantry went on with a hand still there, or a move failed.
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
from quoridor_core.arguments import whole_number
from quoridor_core.hazards import SIDES
from quoridor_sim.render import ROOMS, load_hands
from quoridor_sim.table_settings import TableSettings

_PERCENTILES = {"least": 0, "p5": 5, "median": 50}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--reaches", type=whole_number(0, 10**6), default=40, metavar="N", help="(40)")
    add("--calm-moves", type=whole_number(0, 10**6), metavar="N", help="with no hand (a fifth)")
    add("--hands", type=Path, metavar="DIR", help="real hands, cut out, rather than drawn ones")
    add("--room", choices=tuple(ROOMS), help="(ordinary and harsh by turns)")
    add("--width", type=whole_number(640, 4000), default=960, metavar="PX", help="of frames (960)")
    add("--camera-mm", type=whole_number(350, 1000), default=450, metavar="N", help="up (450)")
    add("--curtain", action="store_true", help="with a light curtain round the machine")
    add("--screened", action="append", default=[], choices=SIDES, help="a side with a panel")
    add("--seed", type=whole_number(0, 2**29), default=0, help="of the first gantry")
    add("--json", action="store_true", help="a summary line, then one a reach")


def run(args: argparse.Namespace) -> int:
    calm_moves = args.reaches // 5 if args.calm_moves is None else args.calm_moves
    if not args.reaches and not calm_moves:
        raise QuoridorError("there is nothing to do: ask for some reaches or some calm moves.")
    if args.reaches and set(args.screened) == set(SIDES):
        raise QuoridorError("no hand can reach in with every side screened: leave one open.")
    cv2.setNumThreads(1)  # As in the vision node.
    hands = load_hands(args.hands) if args.hands else ()
    rooms = [args.room] if args.room else ["ordinary", "harsh"]
    built = TableSettings(
        seed=args.seed,
        width=args.width,
        height=args.width * 9 // 16,
        camera_mm=args.camera_mm,
        curtain=args.curtain,
        screened_sides=",".join(args.screened),
    )
    outcome = run_series(args.reaches, calm_moves, built, rooms, hands)
    summary = _summary(outcome)
    if args.json:
        print("\n".join(map(json.dumps, (summary, *map(asdict, outcome.reaches)))))
    else:
        _show(summary, outcome)
    return 1 if summary["let_pass"] or outcome.failures else 0


def _summary(outcome: Outcome) -> dict[str, Any]:
    reaches = outcome.reaches
    distances_mm = [reach.distance_mm for reach in reaches]
    return {
        "reaches": len(reaches),
        "held": sum(reach.held_early for reach in reaches),
        "visible": sum(reach.visible_early for reach in reaches),
        "let_pass": sum(reach.let_pass for reach in reaches),
        "sides": {side: _of_a_side(outcome, side) for side in SIDES},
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
        "moves_completed": outcome.moves - len(outcome.failures) - outcome.given_up,
        "moves_given_up": outcome.given_up,
        "calm_moves": outcome.calm_moves,
        "calm_moves_paused": len(outcome.needless_pauses),
        "failures": outcome.failures,
        "needless_pauses": outcome.needless_pauses,
    }


def _of_a_side(outcome: Outcome, side: str) -> dict[str, Any]:
    """`expected` is the share that `setup` would give, on average."""
    reaches = [reach for reach in outcome.reaches if reach.side == side]
    claims = [watched[side] for watched in outcome.watched if watched]
    return {
        "reaches": len(reaches),
        "held": sum(reach.held_early for reach in reaches),
        "expected": round(float(np.mean(claims)), 3) if claims else None,
    }


def _show(summary: dict[str, Any], outcome: Outcome) -> None:
    if outcome.reaches:
        print("{held} of {reaches} held before the hand was 50 mm away.".format(**summary))
        print("{visible} showed anywhere in the picture by then.".format(**summary))
        for side, of_it in summary["sides"].items():
            expected = (
                "" if of_it["expected"] is None else f"; setup expects {of_it['expected']:.0%}"
            )
            print(f"  From the {side} side: {of_it['held']} of {of_it['reaches']}{expected}.")
        print("{let_pass} were held, and then let pass.".format(**summary))
        print(f"{summary['in_time']} held within {MOST_FRAMES} frames of showing in the zone.")
        print("{in_time_from_first_sight} of them, counting from first sight.".format(**summary))
        print("{hidden} stayed under or beside the gantry, and were not held.".format(**summary))
        counts = [f"{frames}: {count}" for frames, count in summary["frames"].items()]
        print("Reaches by frames: " + ", ".join([*counts, f"never: {summary['never_held']}"]))
        words = "Distance left: least {least} mm, 5th percentile {p5} mm, median {median} mm."
        print(words.format(**summary["distance_mm"]))
    print(
        "{moves_completed} of {moves} moves completed, and {moves_given_up} given up.".format(
            **summary
        )
    )
    print("{calm_moves_paused} of {calm_moves} calm moves paused.".format(**summary))
    for reach in outcome.reaches:
        if reach.let_pass or (reach.visible_early and not reach.held_early):
            ending = "let pass" if reach.let_pass else "held late" if reach.held else "not held"
            print(
                f"Station {reach.station}: {ending} after "
                f"{reach.frames} frames, from {reach.arm_deg:.0f} degrees at "
                f"{reach.speed_mm_s:.0f} mm/s."
            )
    for line in (*outcome.failures, *outcome.needless_pauses):
        print(line)
