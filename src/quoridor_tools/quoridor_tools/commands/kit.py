"""Write a board and pieces to print, at true size: board.pdf and pieces.pdf.

The board needs only black ink. The pieces need red and blue, and go on A4 or Letter card.
"""

import argparse
from pathlib import Path

from quoridor_core import QuoridorError
from quoridor_core.user_files import COMMAND
from quoridor_kit import PAPERS, board_pdf, pieces_pdf


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--paper", type=str.lower, choices=PAPERS, default="a4", help="default: a4")
    parser.add_argument("--out", type=Path, default=Path("kit"), metavar="DIR", help="default: kit")


def run(arguments: argparse.Namespace) -> int:
    files = {
        arguments.out / "board.pdf": board_pdf(arguments.paper),
        arguments.out / "pieces.pdf": pieces_pdf(arguments.paper),
    }
    for path in files:
        if path.exists() and b"/Title (Quoridor " not in path.read_bytes():
            raise QuoridorError(
                f"{path} is not from a kit, so it is left alone: use another --out."
            )
    arguments.out.mkdir(parents=True, exist_ok=True)
    for path, data in files.items():
        path.write_bytes(data)
    print(f"Wrote {' and '.join(map(str, files))}. Print both at 100%, not fitted to the page.")
    print(f"Then run: {COMMAND} setup --no-gantry")
    return 0
