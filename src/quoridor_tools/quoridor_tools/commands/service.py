"""Write a systemd unit that starts the robot at boot, as this user and from this install.

It takes the arguments of robot.launch.py. open_day is true unless you say otherwise.
"""

import argparse
import os
import shlex
from pathlib import Path

from quoridor_bringup.launches import ROBOT
from quoridor_bringup.processes import processes, scratch_folder
from quoridor_commissioning.service_unit import unit
from quoridor_core import QuoridorError
from quoridor_core.arguments import launch_arguments
from quoridor_core.user_files import default_params_file, write_whole


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("arguments", nargs="*", metavar="name:=value")
    parser.add_argument(
        "--out", type=Path, metavar="FILE", help="(quoridor.service, beside your parameter file)"
    )


def run(args: argparse.Namespace) -> int:
    if os.getuid() == 0 and "SUDO_USER" in os.environ:
        raise QuoridorError("run this without sudo, or the robot would run as root.")
    arguments = {"open_day": "true"} | launch_arguments(args.arguments)
    with scratch_folder(ROBOT) as scratch:
        processes(ROBOT, arguments, Path(scratch))  # A mistake is told now, and not at boot.
    path = (args.out or default_params_file().with_name("quoridor.service")).absolute()
    write_whole(path, unit(arguments))
    print(f"Wrote {path}. To have the robot start at boot, run:\n")
    print(f"  sudo cp {shlex.quote(str(path))} /etc/systemd/system/quoridor.service")
    print("  sudo systemctl daemon-reload && sudo systemctl enable quoridor")
    print('  sudo usermod -aG audio "$USER"')
    return 0
