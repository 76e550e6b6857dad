"""Build the firmware for the Arduino Mega 2560, or build it and flash it.

Flashing replaces the program on the Arduino, and keeps any settings that it has saved.
"""

import argparse
import sys
import tempfile
from pathlib import Path

from quoridor_commissioning.flashing import build_image, flash
from quoridor_core import QuoridorError
from quoridor_core.user_files import COMMAND
from quoridor_driver.port import find_port
from quoridor_driver.status import DriverError


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("action", choices=("build", "flash"))
    parser.add_argument(
        "--out", type=Path, metavar="DIR", help="for build: where to (default: build/firmware)"
    )
    parser.add_argument(
        "--port",
        metavar="DEVICE",
        help="for flash: the Arduino (default: the only USB serial port)",
    )


def run(args: argparse.Namespace) -> int:
    if args.port if args.action == "build" else args.out:
        raise QuoridorError("--out goes with build, and --port with flash.")
    if args.action == "build":
        print(build_image(args.out or Path("build/firmware")))
        return 0
    try:
        device = find_port(args.port or "auto")
    except DriverError as error:
        raise QuoridorError(error.message.replace("port:=", "--port ")) from None
    with tempfile.TemporaryDirectory() as folder:
        flash(build_image(Path(folder)), device)
    print(f"Flashed {device}. Next: {COMMAND} setup", file=sys.stderr)
    return 0
