"""The present game on disk: a header line, then one entry a line, each with a checksum."""

from __future__ import annotations

import itertools
import json
import os
import zlib
from pathlib import Path
from typing import Any

from quoridor_core import QuoridorError
from quoridor_core.user_files import write_whole
from quoridor_game.journal.entries import Entry, NewGame, from_json, to_json
from quoridor_game.journal.match import Match

FORMAT = 3  # Each has every entry of the one before, and whatever it adds has a default.
_HEADERS = [{"type": "journal", "format": number} for number in range(1, FORMAT + 1)]
_Json = dict[str, Any]


class Journal:
    def __init__(self, folder: Path) -> None:
        self.path = folder / "journal.jsonl"
        self._entries: list[Entry] = []
        self._on_disk: int | None = None  # How many entries the file holds, if it can be added to.
        self._must_set_aside = False
        self._match = Match()

    def load(self) -> tuple[list[Entry], str]:
        """The entries up to the first bad one, and a sentence about any damage."""
        try:
            lines = self.path.read_bytes().splitlines()
        except (FileNotFoundError, NotADirectoryError):
            return [], ""
        except OSError as error:
            self._must_set_aside = True
            return [], f"The journal {self.path} cannot be read ({error.strerror})."
        for number, line in enumerate(lines, start=1):
            entry = _parse(line)
            if entry is None and number == len(lines) and number > 1:
                break  # Torn by a power cut. Nothing was done on the strength of it.
            if not (entry in _HEADERS if number == 1 else self._accept(entry)):
                self._must_set_aside = True
                return list(self._entries), (
                    f"The journal {self.path} is damaged at line {number}, or from a later "
                    "release. It is set aside as journal.damaged-N.jsonl."
                )
        return list(self._entries), ""

    def add(self, entry: Entry) -> None:
        """A new game replaces the old one. Nothing is on disk until `flush`."""
        if isinstance(entry, NewGame):
            self._entries, self._on_disk = [], None
        self._entries.append(entry)

    def flush(self) -> None:
        """Raises OSError if it cannot; a later flush then writes everything anew."""
        if self._must_set_aside:
            self._set_aside()
        written, self._on_disk = self._on_disk, None
        if written is None or not self.path.exists():
            write_whole(self.path, _line(_HEADERS[-1]) + _lines(self._entries))
        elif written < len(self._entries):
            with self.path.open("a") as file:
                file.write(_lines(self._entries[written:]))
                file.flush()
                os.fsync(file.fileno())
        self._on_disk = len(self._entries)

    def _accept(self, data: _Json | None) -> bool:
        try:
            entry = from_json(data)
            self._match = self._match.after(entry)
        except QuoridorError:
            return False
        self._entries.append(entry)
        return True

    def _set_aside(self) -> None:
        names = (self.path.with_name(f"journal.damaged-{n}.jsonl") for n in itertools.count(1))
        if self.path.exists():
            self.path.rename(next(name for name in names if not name.exists()))
        self._must_set_aside = False


def _checksum(entry: _Json) -> int:
    return zlib.crc32(json.dumps(entry, sort_keys=True).encode())


def _lines(entries: list[Entry]) -> str:
    return "".join(_line(to_json(entry)) for entry in entries)


def _line(entry: _Json) -> str:
    return json.dumps({**entry, "crc": _checksum(entry)}) + "\n"


def _parse(line: bytes) -> _Json | None:
    try:
        entry = json.loads(line)
    except (ValueError, RecursionError):
        return None
    return entry if isinstance(entry, dict) and entry.pop("crc", None) == _checksum(entry) else None
