"""Install libraries that ROS does not bring, for this user alone. It needs no sudo.

bags   mcap and rosbags, to record and replay
pdf    pypdfium2, to show the printed kit in a simulation
piper  Piper, the better voice. It is under the GPL, unlike this project
"""

import argparse

from quoridor_ros import extras

_EXTRAS = {extra.name: extra for extra in (extras.BAGS, extras.PDF, extras.PIPER)}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("names", nargs="+", choices=tuple(_EXTRAS))


def run(args: argparse.Namespace) -> int:
    for extra in map(_EXTRAS.__getitem__, args.names):
        if not extra.is_installed():
            extra.install()
        print(f"{extra.name} is installed.")
    return 0
