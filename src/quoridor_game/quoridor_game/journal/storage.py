"""The referee's folder: the journal, and a record of each game. A full disk never stops play."""

from __future__ import annotations

import fcntl
import itertools
import os
from contextlib import suppress
from dataclasses import replace
from datetime import date
from pathlib import Path

from quoridor_core import QuoridorError, Record
from quoridor_core.user_files import write_whole
from quoridor_game.commands import Discard, Note, Save
from quoridor_game.journal.journal_file import Journal


class Storage:
    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._lock = _lock(folder)
        self._journal = Journal(folder)
        self._unsaved: dict[Path, str] = {}
        self._paths: dict[str, Path] = {}  # By name, the file that holds what was last saved.
        self.resumed, self.damage = self._journal.load()
        self.problem = self._diverted = ""

    def record_path(self, name: str) -> Path:
        return self._paths.get(name) or self._folder / "games" / f"{Path(name).name}.txt"

    def take(self, command: Note | Save | Discard) -> None:
        if isinstance(command, Note):
            self._journal.add(command.entry)
        elif isinstance(command, Save):
            self._save(command.name, Record.from_text(command.record))
        elif path := self._paths.pop(command.name, None):
            self._unsaved.pop(path, None)
            with suppress(OSError):
                path.unlink()
        self.flush()

    def _save(self, name: str, new: Record) -> None:
        """A damaged journal can bring back the beginning of a game that has a record already.
        So a file is replaced only by all that it holds, and another game gets another name."""
        self._paths.pop(name, None)
        usual = self.record_path(name)
        for number in itertools.count(1):
            path = usual.with_stem(f"{usual.stem}_{number}") if number > 1 else usual
            if not (path in self._unsaved or os.path.lexists(path)):
                break
            if (kept := self._kept_in(path)) is None:
                continue
            if _is_the_same(kept, new):  # As after a restart. It keeps its date, and any notes.
                self._paths[name] = path
                if _has_a_new_name(new, kept):
                    break
                return
            if _leads_to(kept, new):
                break
            if _leads_to(new, kept):
                return
        self._paths[name] = path
        self._unsaved[path] = str(replace(new, tags={"Date": str(date.today()), **new.tags}))

    def _kept_in(self, path: Path) -> Record | None:
        try:
            text = self._unsaved.get(path)
            return Record.from_text(text) if text else Record.load(path)
        except QuoridorError:
            return None

    def flush(self) -> None:
        """Records first: a game leaves the journal only once it is kept elsewhere."""
        try:
            for path, text in list(self._unsaved.items()):
                self._keep(path, text)
                del self._unsaved[path]
            self._journal.flush()
        except OSError as error:
            self.problem = (
                f"I cannot save games in {self._folder} ({error.strerror}). Play goes on, "
                "but a restart would lose this game."
            )
        else:
            self.problem = self._diverted

    def _keep(self, path: Path, text: str) -> None:
        """Beside the journal, if need be, so that trouble with games/ does not hold that up."""
        try:
            write_whole(path, text)
            self._diverted = ""
        except OSError as error:
            write_whole(self._folder / path.name, text)
            self._diverted = (
                f"I cannot save games in {path.parent} ({error.strerror}), "
                f"so I put them in {self._folder}."
            )

    def close(self) -> None:
        if self._unsaved:
            self.flush()
        if self._lock is not None:
            os.close(self._lock)
            self._lock = None


def _is_the_same(a: Record, b: Record) -> bool:
    same_moves = (a.game.start, a.game.moves) == (b.game.start, b.game.moves)
    return same_moves and a.tags.get("Result") == b.tags.get("Result")


def _has_a_new_name(new: Record, kept: Record) -> bool:
    people = ("Blue", "Red") if "RedBy" in new.tags else ("Blue",)
    return any(new.tags.get(tag, "person") not in ("person", kept.tags.get(tag)) for tag in people)


def _leads_to(earlier: Record, later: Record) -> bool:
    """Whether the one is unfinished, and the other holds all of it."""
    moves = earlier.game.moves
    is_unfinished = earlier.tags.get("Result") in ("unfinished", "abandoned")
    same_start = earlier.game.start == later.game.start
    return is_unfinished and same_start and later.game.moves[: len(moves)] == moves


def _lock(folder: Path) -> int | None:
    try:
        folder.mkdir(parents=True, exist_ok=True)
        handle = os.open(folder, os.O_RDONLY)
    except OSError:
        return None  # The first flush reports it.
    try:
        fcntl.flock(handle, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except BlockingIOError:
        os.close(handle)
        raise QuoridorError(
            f"Another referee is using {folder}. Stop it, or give this one its own data_dir."
        ) from None
    return handle
