"""The text protocol on standard input and output."""

import os
import sys
from collections.abc import Iterator

from quoridor_solver.engines.protocol import MAX_LINE_CHARACTERS, serve


def main() -> None:
    serve(_lines(), _write)


def _lines() -> Iterator[str]:
    """Of a line that is too long, only enough is kept to show that it is."""
    is_rest = False
    while line := sys.stdin.buffer.readline(4 * MAX_LINE_CHARACTERS + 4):
        if not is_rest:
            yield line.decode(errors="replace")
        is_rest = not line.endswith(b"\n")


def _write(text: str) -> None:
    # One call for a whole line, because the search and the input loop both write.
    os.write(sys.stdout.fileno(), f"{text}\n".encode())


if __name__ == "__main__":
    main()
