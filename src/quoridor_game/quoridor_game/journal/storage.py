"""The referee's folder: the journal, and a record of each game. A full disk never stops play."""

from __future__ import annotations

import fcntl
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
        self.resumed, self.damage = self._journal.load()
        self.problem = self._diverted = ""

    def record_path(self, name: str) -> Path:
        return self._folder / "games" / f"{Path(name).name}.txt"

    def take(self, command: Note | Save | Discard) -> None:
        if isinstance(command, Note):
            self._journal.add(command.entry)
        elif isinstance(command, Discard):
            self._unsaved.pop(self.record_path(command.name), None)
            with suppress(OSError):
                self.record_path(command.name).unlink()
        elif not _already_holds(path := self.record_path(command.name), command.record):
            record = Record.from_text(command.record)
            self._unsaved[path] = str(
                replace(record, tags={"Date": str(date.today()), **record.tags})
            )
        self.flush()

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
        if self._lock is not None:
            os.close(self._lock)
            self._lock = None


def _already_holds(path: Path, record: str) -> bool:
    """A restart saves the last game again, and must keep its date and anyone's notes in it."""
    try:
        kept, new = Record.load(path), Record.from_text(record)
    except QuoridorError:
        return False
    named = new.tags["Blue"] in ("person", kept.tags.get("Blue"))
    return (
        named
        and kept.game.moves == new.game.moves
        and kept.tags.get("Result") == new.tags["Result"]
    )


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
