"""Measure the board reader: its time on one core, and its accuracy.

Accuracy is on rendered boards, each from its own random camera and light, and on real photos if
given. A picture with a hand, a coin or a misplaced piece is right if it is not read as ok.
"""

import argparse
import json
from collections.abc import Iterable, Iterator
from dataclasses import asdict
from pathlib import Path

from quoridor_benchmarks.vision import trials
from quoridor_benchmarks.vision.timing import time_reader
from quoridor_core.arguments import whole_number
from quoridor_sim.render import ROOMS

_TIMED_FRAMES = 100
_TIME_TEXT = """\
1280x720 on one core, median of {frames} frames ({exact} exact):
  plain ArUco detection {aruco_ms:6.1f} ms
  changing stream       {stream_ms:6.1f} ms  {stream_per_aruco:.2f} of ArUco
  cold frame            {cold_ms:6.1f} ms  {cold_per_aruco:.2f} of ArUco
  unchanged frame       {unchanged_ms:6.1f} ms
"""


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--boards",
        type=whole_number(1, 1_000_000),
        default=200,
        help="clean boards to render; a tenth as many have each mishap (default 200)",
    )
    parser.add_argument(
        "--seed", type=whole_number(0, 2**31), default=0, help="the first board's (default 0)"
    )
    parser.add_argument(
        "--photos", type=Path, metavar="DIR", help="a folder of photos with a labels.json"
    )
    parser.add_argument(
        "--room", choices=tuple(ROOMS), default="steady", help="of the timed frames (steady)"
    )
    parser.add_argument("--json", action="store_true", help="print one JSON object a line")


def run(arguments: argparse.Namespace) -> int:
    photos = trials.labelled_photos(arguments.photos) if arguments.photos else []
    timing = time_reader(
        arguments.seed, min(arguments.boards, _TIMED_FRAMES), ROOMS[arguments.room]
    )
    line = json.dumps({"set": "time", **timing}) if arguments.json else _TIME_TEXT.format(**timing)
    print(line, flush=True)
    for name, pictures in _sets(arguments.seed, arguments.boards, photos):
        tally = trials.tally(pictures)
        if arguments.json:
            print(json.dumps({"set": name, **asdict(tally)}), flush=True)
        else:
            share = f"{tally.right}/{tally.pictures} right"
            summary = f"{name:<26}{share:>16}, {tally.ok_and_wrong} ok and wrong"
            print(summary, *tally.misses, sep="\n    ", flush=True)
    return 0


def _sets(
    seed: int, boards: int, photos: list[trials.Trial]
) -> Iterator[tuple[str, Iterable[trials.Trial]]]:
    yield "rendered", map(trials.rendered, range(seed, seed + boards))
    seeds = range(seed, seed + max(1, boards // 10))
    for spoiler in trials.SPOILERS:
        yield f"rendered, {spoiler}", (trials.rendered(each, spoiler) for each in seeds)
    if photos:
        yield "photos", photos
        yield "photos, changed", (trial for photo in photos for trial in trials.changed(photo))
        yield "photos, painted over", (t for photo in photos for t in trials.painted(photo, seed))
