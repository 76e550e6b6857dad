"""The solver on standard input and output, UCI style. Type `uci` to list its options."""

import argparse
import os
import sys

from quoridor_solver.protocol import serve


def add_arguments(parser: argparse.ArgumentParser) -> None:
    pass


def run(arguments: argparse.Namespace) -> int:
    serve((line.decode(errors="replace") for line in sys.stdin.buffer), _write)
    return 0


def _write(text: str) -> None:
    # One call for a whole line, because the search and the input loop both write.
    os.write(sys.stdout.fileno(), f"{text}\n".encode())
