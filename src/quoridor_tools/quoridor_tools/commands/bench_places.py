"""Measure how well the reader places each piece, in millimetres.

On rendered boards the error is from the truth. On real photos it is from the place found in the
plain photo, after a turn, a change of scale or a keystone warp.
"""

import argparse
import json
from pathlib import Path

import numpy as np

from quoridor_benchmarks.vision import measuring, trials
from quoridor_core.arguments import whole_number
from quoridor_sim.scene import Kind

_NEAR_MM = 1.5
_TEXT = "{set}, {piece}s: {near} of {count} within 1.5 mm; median {median_mm}, worst {worst_mm}"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--boards", type=whole_number(1, 10**6), default=200, help="to render (200)")
    add("--seed", type=whole_number(0, 2**31), default=0, help="the first board's (0)")
    add("--photos", type=Path, metavar="DIR", help="a folder of photos with a labels.json")
    add("--json", action="store_true", help="print one JSON object a line")


def run(args: argparse.Namespace) -> int:
    photos = trials.labelled_photos(args.photos) if args.photos else []
    sets = {
        "rendered": list(measuring.rendered_errors_mm(range(args.seed, args.seed + args.boards))),
        "photos": list(measuring.photo_errors_mm(photos)),
    }
    for name, errors in sets.items():
        for kind in Kind:
            if errors_mm := [error_mm for piece, error_mm in errors if piece is kind]:
                line = {
                    "set": name,
                    "piece": kind.value,
                    "count": len(errors_mm),
                    "near": sum(error_mm <= _NEAR_MM for error_mm in errors_mm),
                    "median_mm": round(float(np.median(errors_mm)), 2),
                    "worst_mm": round(max(errors_mm), 2),
                }
                print(json.dumps(line) if args.json else _TEXT.format(**line))
    return 0
