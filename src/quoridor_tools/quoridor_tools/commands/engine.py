"""The solver on standard input and output, UCI style. Type `uci` to list its options."""

import argparse

from quoridor_solver.__main__ import main


def add_arguments(parser: argparse.ArgumentParser) -> None:
    pass


def run(arguments: argparse.Namespace) -> int:
    main()
    return 0
