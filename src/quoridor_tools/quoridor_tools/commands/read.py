"""Read boards from pictures, each on its own.

Exits 0 unless a file could not be opened as a picture, and goes on to the others either way.
"""

import argparse
import json
import sys
from pathlib import Path

import cv2

from quoridor_core import Board, Colour, QuoridorError
from quoridor_core.settings import with_values
from quoridor_vision import (
    PictureError,
    Reading,
    VisionSettings,
    draw_overlay,
    load_picture,
    read_board,
)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("photos", nargs="+", metavar="PHOTO", help="a JPEG or PNG file")
    parser.add_argument("--json", action="store_true", help="print one JSON object a picture")
    parser.add_argument("--overlay", type=Path, metavar="DIR", help="draw what was seen, into DIR")
    for side, whose in (("red", "robot"), ("blue", "person")):
        parser.add_argument(
            f"--{side}-hue",
            type=float,
            default=getattr(VisionSettings(), f"{side}_hue_deg"),
            metavar="DEG",
            help=f"the hue of the {whose}'s pieces (default %(default)g)",
        )


def run(arguments: argparse.Namespace) -> int:
    hues = {"red_hue_deg": arguments.red_hue, "blue_hue_deg": arguments.blue_hue}
    colours = with_values(VisionSettings(), hues).colours
    if arguments.overlay:
        if arguments.overlay.exists() and not arguments.overlay.is_dir():
            raise QuoridorError(f"--overlay needs a folder, and {arguments.overlay} is a file.")
        arguments.overlay.mkdir(parents=True, exist_ok=True)
    taken = {Path(photo).resolve() for photo in arguments.photos}
    status = 0
    for photo in arguments.photos:
        name = photo.encode(errors="backslashreplace").decode()  # a path need not be valid text
        try:
            image = load_picture(photo)
        except PictureError as error:
            status = 2
            print(f"quoridor read: {name}: {error}", file=sys.stderr)
            if arguments.json:
                failure = {"status": "error", **Board().to_json(), "message": str(error)}
                print(json.dumps({"file": photo, **failure}), flush=True)
            continue
        reading = read_board(image, colours)
        line = {"file": photo, **reading.to_json()}
        print(json.dumps(line) if arguments.json else _describe(name, reading), flush=True)
        if arguments.overlay:
            drawn = cv2.imencode(".jpg", draw_overlay(image, reading))[1]
            _overlay_path(arguments.overlay, Path(photo), taken).write_bytes(drawn.tobytes())
    return status


def _describe(name: str, reading: Reading) -> str:
    heading = f"{name}: {reading.status}. {reading.message}".rstrip()
    board = reading.board
    if board == Board() and reading.message:
        return heading
    walls = ", ".join(f"{wall} {colour}" for wall, colour in sorted(board.walls.items()))
    sides = [
        f"{side}: pawn {board.pawn(side) or 'not on the board'}, "
        f"rack slots {' '.join(map(str, sorted(board.rack(side)))) or 'all empty'}"
        for side in Colour
    ]
    return "\n".join([heading, str(board), *sides, f"walls: {walls or 'none'}", ""])


def _overlay_path(folder: Path, photo: Path, taken: set[Path]) -> Path:
    """A name that is neither one of the photos nor another photo's overlay."""
    path, number = folder / f"{photo.stem}.overlay.jpg", 1
    while path.resolve() in taken:
        number += 1
        path = folder / f"{photo.stem}-{number}.overlay.jpg"
    taken.add(path.resolve())
    return path
