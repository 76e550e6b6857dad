"""Play a round robin between the Python files in a folder. Each has `choose(position)`.

Entries are not sandboxed: they run as you, so read them first.
"""

import argparse
import itertools
import math
import sys
from contextlib import closing
from pathlib import Path

from tqdm import tqdm

from quoridor_core import QuoridorError
from quoridor_core.arguments import whole_number
from quoridor_solver.arena.tournament import as_csv, entrants_in, round_robin, standings


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("folder", type=Path, metavar="FOLDER")
    add("--games", type=whole_number(1, 1000), default=2, metavar="N", help="a pair; default: 2")
    add("--movetime", type=whole_number(1, 10**6), default=1000, metavar="MS", help="default: 1000")
    add(
        "--seed", type=whole_number(0, 2**32 - 1), default=1, metavar="S", help="fixes the openings"
    )
    add("--csv", type=Path, metavar="FILE", help="save the standings, for a spreadsheet")
    add(
        "--records",
        type=Path,
        metavar="DIR",
        help="a new folder for the games; by default games-N, beside the CSV or else in FOLDER",
    )


def run(arguments: argparse.Namespace) -> int:
    entrants = entrants_in(arguments.folder)
    if table := arguments.csv:
        if table.suffix.lower() == ".py":
            raise QuoridorError(f"{table} would be taken for an entry: name a .csv file.")
        table.parent.mkdir(parents=True, exist_ok=True)
        table.open("a").close()  # It is better to fail now than after the games.
    records = _new_folder(arguments.records, table.parent if table else arguments.folder)
    print("Entries are not sandboxed: they run with your rights.", file=sys.stderr)
    total = arguments.games * math.comb(len(entrants), 2)
    games = round_robin(entrants, arguments.games, arguments.movetime, arguments.seed)
    try:
        with closing(games), tqdm(games, total=total, unit="game") as progress:
            for number, (first, second, played) in enumerate(progress, start=1):
                record = played.record(first.player.name, second.player.name)
                (records / f"game-{number:04}.txt").write_text(str(record), "utf-8")
    finally:  # An interrupted tournament still has standings.
        rows = standings(entrants)
        if table:
            table.write_text(as_csv(rows), "utf-8-sig", newline="")  # Excel goes by that mark.
        _print(rows)
        print(f"The games are in {records}.")
    return 0


def _new_folder(named: Path | None, beside: Path) -> Path:
    unused = (beside / f"games-{number}" for number in itertools.count(1))
    folder = named or next(path for path in unused if not path.exists())
    if any(folder.glob("game-*.txt")):
        raise QuoridorError(f"{folder} already holds games: name a new folder.")
    folder.mkdir(parents=True, exist_ok=True)
    return folder


def _print(rows: list[dict[str, str]]) -> None:
    columns = [name for name in rows[0] if name != "reason"]
    lines = [columns, *([row[name] for name in columns] for row in rows)]
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    for line in lines:
        print(
            "  ".join(cell.ljust(width) for cell, width in zip(line, widths, strict=True)).rstrip()
        )
    for row in rows:
        if row["reason"]:
            print(f"{row['player']} forfeited {row['forfeits']}: {row['reason']}")


def main() -> None:
    """As `quoridor-tournament`, where there is no ROS."""
    parser = argparse.ArgumentParser(description=__doc__)
    add_arguments(parser)
    try:
        run(parser.parse_args())
    except (QuoridorError, OSError) as error:
        parser.exit(2, f"{parser.prog}: {error}\n")
    except KeyboardInterrupt:
        parser.exit(130)
