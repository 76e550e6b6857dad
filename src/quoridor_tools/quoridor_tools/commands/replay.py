"""Step a bag through today's board reader and referee, and report the first difference.

It opens no port and writes no journal. Exits 1 if a replay differs from its recording, or if a
clip is not read as its truth says.
"""

import argparse
import json
import sys
import tempfile
import time
from pathlib import Path
from typing import Any

import cv2

from quoridor_bags.files.bag import Bag
from quoridor_bags.replay import clips
from quoridor_bags.replay.recording import Score
from quoridor_bags.replay.replay import Replay, Result
from quoridor_bags.replay.rereading import Parameters
from quoridor_commissioning.saved_file import SavedFile
from quoridor_core import QuoridorError
from quoridor_core.user_files import default_params_file


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add(
        "bags", type=Path, nargs="+", metavar="BAG", help="a bag or a clip: its folder, or one file"
    )
    add("--json", action="store_true", help="print one line a game or a clip")
    add("--out", type=Path, metavar="DIR", help="for the frame that differs (a temporary folder)")
    add("--params", type=Path, metavar="FILE", help="vision parameters to use over the bag's")
    add("--namespace", help="of the robot, if the bag holds several")


def run(args: argparse.Namespace) -> int:
    if args.out and args.out.exists() and not args.out.is_dir():
        raise QuoridorError(f"--out needs a folder, and {args.out} is a file.")
    if args.params and not args.params.exists():
        raise QuoridorError(f"there is no parameter file {args.params}.")
    saved = SavedFile(args.params or default_params_file(), args.bringup)
    parameters = Parameters(saved.vision, saved.given("vision") if args.params else {})
    cv2.setNumThreads(1)  # As in the vision node.
    status = 0
    for path in args.bags:
        with Bag(path) as bag:
            if truth := clips.truth_of(bag):
                status |= _check_clip(bag, truth, parameters, args.json)
            else:
                status |= _replay(bag, parameters, args)
    return status


def _check_clip(bag: Bag, truth: clips.Truth, parameters: Parameters, as_json: bool) -> int:
    fault = clips.misreading(clips.read_again(bag, truth, parameters), truth)
    if as_json:
        print(json.dumps({"clip": str(bag.path), "passed": not fault, "message": fault}))
    else:
        print(f"{bag.path}: {f'failed. {fault}' if fault else 'passed.'}")
    return 1 if fault else 0


def _replay(bag: Bag, parameters: Parameters, args: argparse.Namespace) -> int:
    began_s = time.monotonic()
    replay = Replay(bag, parameters, args.namespace)
    result = replay.run()
    took_s = time.monotonic() - began_s
    difference = _difference(replay, result, args.out)
    for game in result.games:
        line = {**_game(game), "difference": difference}
        print(json.dumps(line) if args.json else _describe(game))
    report = [*result.notes, _verdict(result, difference, took_s)]
    print("\n".join(report), file=sys.stderr if args.json else sys.stdout)
    return 1 if difference else 0


def _difference(replay: Replay, result: Result, out: Path | None) -> dict[str, Any] | None:
    if (found := result.difference) is None:
        return None
    frame = None
    if result.frames:
        folder = out or Path(tempfile.mkdtemp(prefix="quoridor-replay-"))
        frame = str(replay.save_frame(found.time_s, folder))
    return {"kind": found.kind, "time_s": found.time_s, "message": found.message, "frame": frame}


def _game(game: Score) -> dict[str, Any]:
    first, winner = game.start.to_move.value, game.winner or None
    # Only the simulator knows its faults, and a bag holds none of its truth.
    return {"first": first, "moves": list(game.moves), "winner": winner, "faults": {}}


def _describe(game: Score) -> str:
    ending = {"": "unfinished", "draw": "a draw"}.get(game.winner, f"{game.winner} wins")
    return f"{game.start.to_move} first: {' '.join(game.moves) or 'no moves'} ({ending})"


def _verdict(result: Result, difference: dict[str, Any] | None, took_s: float) -> str:
    done = (
        f"Replayed {result.frames} frames and {result.events} events, "
        f"{result.end_s - result.start_s:.0f} s of recording, in {took_s:.1f} s."
    )
    if difference is None:
        nothing = "The bag holds no readings or moves to compare with."
        return f"{done} {'No difference.' if result.compared else nothing}"
    when_s = max(0.0, difference["time_s"] - result.start_s)
    frame = f"\nThe frame is {difference['frame']}, with an overlay." if difference["frame"] else ""
    return f"{done}\nFirst difference, {when_s:.1f} s in: {difference['message']}{frame}"
