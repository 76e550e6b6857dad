"""Runs a file with `choose(position)` as an engine, for as much of the protocol as a match uses.

    python -m quoridor_solver.arena.entry FILE [--may-print]

Whatever goes wrong is one line, `info string error: ...`, and the end of this process.
"""

import importlib.util
import os
import sys
import traceback
from collections.abc import Callable
from contextlib import suppress
from importlib.machinery import SourceFileLoader
from pathlib import Path
from typing import TextIO

from quoridor_core import Game, Position, Square, Wall

_LONGEST_REASON = 200


class EntryError(Exception):
    pass


class Entry:
    """Takes over standard input and output, so that the file's own use of them harms nobody."""

    def __init__(self, path: Path, may_print: bool) -> None:
        self._path = path
        self.orders, self.answers = open(os.dup(0)), open(os.dup(1), "w", buffering=1)  # noqa: SIM115
        self._printed, printer = _pipe()
        os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
        os.dup2(2 if may_print else printer, 1)
        self._choose: Callable[[Position], object] | None = None

    def load(self) -> None:
        self._guarded(self._import)

    def move(self, position: Position) -> str:
        move = self._guarded(lambda: self._choose and self._choose(position))
        if not isinstance(move, Square | Wall | str) or len(str(move).split()) != 1:
            raise EntryError(f"choose returned {move!r}, which is not a move.")
        return str(move).strip()

    def _import(self) -> None:
        sys.path.append(str(self._path.parent))  # Last, as a classmate's file may be random.py.
        loader = SourceFileLoader("entry", str(self._path))
        spec = importlib.util.spec_from_file_location("entry", self._path, loader=loader)
        assert spec
        module = sys.modules["entry"] = importlib.util.module_from_spec(spec)
        loader.exec_module(module)
        self._choose = getattr(module, "choose", None)
        if not callable(self._choose):
            raise EntryError("it has no function choose(position).")

    def _guarded(self, call: Callable[[], object]) -> object:
        try:
            return call()
        except EntryError:
            raise
        except BaseException as error:  # sys.exit() is a crash like any other.
            frames = traceback.extract_tb(error.__traceback__)
            lines = [frame.lineno for frame in frames if frame.filename == str(self._path)]
            where = f" in line {lines[-1]}" if lines else ""
            raise EntryError(f"it crashed{where}: {type(error).__name__}: {error}") from None
        finally:
            self._refuse_printing()

    def _refuse_printing(self) -> None:
        with suppress(OSError, ValueError):
            sys.stdout.flush()
        with suppress(BlockingIOError):
            text = os.read(self._printed, 40).decode(errors="replace")
            raise EntryError(f"it printed {text!r}. Use sys.stderr for notes.")


def _pipe() -> tuple[int, int]:
    """Neither end waits, so that a flood of printing is an error rather than a hang."""
    ends = os.pipe()
    for end in ends:
        os.set_blocking(end, False)
    return ends


def _serve(entry: Entry, answers: TextIO) -> None:
    game = Game()
    for line in entry.orders:
        match line.split():
            case ["uci"]:
                entry.load()
                print("uciok", file=answers)
            case ["isready"]:
                print("readyok", file=answers)
            case ["position", *words]:
                game = _caught_up(game, words)
            case ["go", *_]:
                print("bestmove", entry.move(game.position), file=answers)
            case ["quit"]:
                return


def _caught_up(game: Game, words: list[str]) -> Game:
    """Only the new moves are played, as this is on the entry's time."""
    at = words.index("moves")
    start = Position.from_text(" ".join(words[1:at])) if words[0] == "text" else Position()
    moves = words[at + 1 :]
    if start != game.start or [*map(str, game.moves)] != moves[: len(game.moves)]:
        game = Game(start)
    for move in moves[len(game.moves) :]:
        game.push(move)
    return game


def main() -> None:
    entry = Entry(Path(sys.argv[1]), "--may-print" in sys.argv[2:])
    del sys.argv[1:]
    try:
        _serve(entry, entry.answers)
    except EntryError as error:
        reason = "".join(c if c.isprintable() else " " for c in str(error)[:_LONGEST_REASON])
        print("info string error:", reason, file=entry.answers)
    os._exit(0)  # Without waiting for any thread that the file has left running.


if __name__ == "__main__":
    main()
