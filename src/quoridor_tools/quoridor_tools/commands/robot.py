"""Run the real machine, with the arguments of robot.launch.py. Ctrl-C stops it."""

import argparse
import time
from pathlib import Path

from quoridor_bringup.launches import ROBOT
from quoridor_bringup.processes import processes, scratch_folder
from quoridor_core.arguments import launch_arguments
from quoridor_tools.launching.supervisor import Supervisor


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("arguments", nargs="*", metavar="name:=value")
    parser.epilog = "\n".join(f"  {a.name + ':=':<19}{a.description}" for a in ROBOT.arguments)


def run(args: argparse.Namespace) -> int:
    given = launch_arguments(args.arguments)
    with (
        scratch_folder(ROBOT) as scratch,
        Supervisor(processes(ROBOT, given, Path(scratch))) as supervisor,
    ):
        while supervisor.poll():
            time.sleep(0.25)
    return 0
