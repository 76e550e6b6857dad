"""Measure the board reader on real photos, as a webcam would stream them from a real room.

Exits 1 if a stream could not be played on, a sliding pawn or a hand went unnoticed, or a board
was misread without the light being blamed.
"""

import argparse
import json
from collections.abc import Iterable, Iterator
from pathlib import Path

import cv2

from quoridor_benchmarks.vision import bad_light, filmed_arms, resting_hands, streams
from quoridor_benchmarks.vision.streams import Case, Webcam
from quoridor_benchmarks.vision.trials import labelled_photos
from quoridor_core.arguments import whole_number
from quoridor_sim.render import load_hands

_HANDS_A_ROUND = 400


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--photos", type=Path, metavar="DIR", required=True, help="with a labels.json")
    add("--hands", type=Path, metavar="DIR", help="real hands, cut out, to lay on the photos")
    add("--video", type=Path, metavar="FILE", help="of hands over a chess board, likewise")
    add(
        "--rounds",
        type=whole_number(1, 10_000),
        default=1,
        metavar="N",
        help=f"each has one stream of each kind a photo, and {_HANDS_A_ROUND} hands (1)",
    )
    add("--seed", type=whole_number(0, 2**20), default=0, help="of the first round (0)")
    add("--json", action="store_true", help="print one JSON object a line")


def run(args: argparse.Namespace) -> int:
    cv2.setNumThreads(1)  # As in the vision node.
    failed = False
    for name, results in _sets(args):
        cases = list(results)
        misses = [f"{case.name}: {case.miss}" for case in cases if case.miss]
        failed |= any(case.miss and not case.excused for case in cases)
        right = len(cases) - len(misses)
        if args.json:
            line = json.dumps({"set": name, "cases": len(cases), "right": right, "misses": misses})
        else:
            line = "\n    ".join([f"{name:<32}{right:>6}/{len(cases)} right", *misses])
        print(line, flush=True)
    return int(failed)


def _sets(args: argparse.Namespace) -> Iterator[tuple[str, Iterable[Case]]]:
    hands = load_hands(args.hands) if args.hands else []
    film = filmed_arms.Film.load(args.video) if args.video else None
    webcams = [Webcam.of(photo) for photo in labelled_photos(args.photos)]
    rounds = range(args.seed, args.seed + args.rounds)
    runs = list(enumerate(webcams * args.rounds, args.seed * len(webcams)))
    for name, room in streams.DISTURBANCES.items():
        at_rest = (streams.at_rest(webcam.with_clutter(seed), room, seed) for seed, webcam in runs)
        yield f"at rest, {name}", at_rest
        slides = (streams.sliding(webcam, room, seed) for seed, webcam in runs)
        yield f"a sliding pawn, {name}", filter(None, slides)
    for name, light in bad_light.LIGHTS.items():
        yield name, (c for seed, webcam in runs for c in bad_light.read_in(light, webcam, seed))
    if hands and webcams:
        seeds = range(rounds.start * _HANDS_A_ROUND, rounds.stop * _HANDS_A_ROUND)
        outcomes = [resting_hands.rest_a_hand(webcams, hands, seed) for seed in seeds]
        yield "a resting hand", (outcome.noticed for outcome in outcomes)
        yield "clear once it has left", filter(None, (outcome.cleared for outcome in outcomes))
    if film:
        for name, cases in (
            ("a filmed arm", filmed_arms.arms),
            ("a filmed shadow", filmed_arms.shadows),
        ):
            yield (
                name,
                (c for seed, webcam in runs[: len(webcams)] for c in cases(webcam, film, seed)),
            )
