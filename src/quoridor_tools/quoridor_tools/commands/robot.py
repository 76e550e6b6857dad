"""Run the real machine, with the arguments of robot.launch.py. Ctrl-C stops it."""

import argparse
import tempfile
import time
from pathlib import Path

from quoridor_bringup.launches import ROBOT
from quoridor_bringup.processes import processes
from quoridor_core import QuoridorError
from quoridor_tools.launching.supervisor import Supervisor


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("arguments", nargs="*", metavar="name:=value")
    parser.epilog = "\n".join(f"  {a.name + ':=':<19}{a.description}" for a in ROBOT.arguments)


def run(args: argparse.Namespace) -> int:
    for word in args.arguments:
        if ":=" not in word:
            raise QuoridorError(f"{word!r} is not of the form name:=value.")
    given = dict(word.split(":=", 1) for word in args.arguments)
    with (
        tempfile.TemporaryDirectory(prefix="quoridor-") as scratch,
        Supervisor(processes(ROBOT, given, Path(scratch))) as supervisor,
    ):
        while supervisor.poll():
            time.sleep(0.25)
    return 0
