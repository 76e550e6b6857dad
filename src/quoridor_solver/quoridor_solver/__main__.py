"""The text protocol on standard input and output."""

import os
import sys

from quoridor_solver.protocol import serve


def main() -> None:
    serve((line.decode(errors="replace") for line in sys.stdin.buffer), _write)


def _write(text: str) -> None:
    # One call for a whole line, because the search and the input loop both write.
    os.write(sys.stdout.fileno(), f"{text}\n".encode())


if __name__ == "__main__":
    main()
