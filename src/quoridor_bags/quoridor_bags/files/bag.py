"""A rosbag2 bag on disk: MCAP or SQLite, split or not, compressed or not, whole or not."""

import re
import sqlite3
import tempfile
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path
from typing import Self

from quoridor_bags.files.mcap_file import MAGIC, Message, read_mcap
from quoridor_bags.files.unpacking import ZSTD_MAGIC, DamageError, Unpacker
from quoridor_core import QuoridorError
from quoridor_ros.extras import require_bags

_SUFFIXES = (".mcap", ".db3", ".mcap.zstd", ".db3.zstd")
_SQLITE_MAGIC = b"SQLite format 3\0"


class Bag:
    """metadata.yaml is written last, so a crash leaves none, and it is never read here."""

    def __init__(self, path: Path) -> None:
        """`path` is the bag's folder, or one file of it."""
        require_bags()
        self.path = path
        self.cut: set[str] = set()  # The files that have been found to end early.
        self._scratch = tempfile.TemporaryDirectory(prefix="quoridor-bag-")
        try:
            self._files = [self._unpacked(file) for file in _files_of(path)]
        except BaseException:
            self.close()
            raise

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._scratch.cleanup()

    def messages(self) -> Iterator[Message]:
        """In the order written, each file as far as it goes."""
        for file in self._files:
            start = _start_of(file)
            if not start.startswith((MAGIC, _SQLITE_MAGIC)):
                self.cut.add(file.name)
                continue
            unpacker = Unpacker(file)
            stored = read_mcap(file, unpacker) if start.startswith(MAGIC) else _read_sqlite(file)
            try:
                for message in stored:
                    if message.data.startswith(ZSTD_MAGIC):
                        message = message._replace(data=unpacker.whole(message.data))
                    yield message
            except DamageError:
                self.cut.add(file.name)

    def _unpacked(self, file: Path) -> Path:
        if not _start_of(file).startswith(ZSTD_MAGIC):
            return file
        copy = Path(self._scratch.name, file.stem)
        with file.open("rb") as packed, copy.open("wb") as plain:
            plain.writelines(Unpacker(file).pieces(packed))
        return copy


def looks_like_a_bag(path: Path) -> bool:
    return path.is_dir() or path.name.endswith((*_SUFFIXES, "metadata.yaml"))


def _files_of(path: Path) -> list[Path]:
    if not path.exists():
        raise QuoridorError(f"there is no bag at {path}.")
    if path.name == "metadata.yaml":
        path = path.parent
    files = [path]
    if path.is_dir():
        files = [file for file in path.iterdir() if file.name.endswith(_SUFFIXES)]
        # A crash while compressing leaves both forms, and only the plain one is whole.
        files = [file for file in files if file.with_suffix("") not in files]
    files = [file for file in files if file.is_file()]
    if not any(_start_of(file).startswith((MAGIC, _SQLITE_MAGIC, ZSTD_MAGIC)) for file in files):
        raise QuoridorError(f"{path} is not a bag: it has no MCAP or SQLite data.")
    return sorted(files, key=lambda file: [int(n) for n in re.findall(r"\d+", file.name)])


def _start_of(file: Path) -> bytes:
    with file.open("rb") as opened:
        return opened.read(len(_SQLITE_MAGIC))


def _read_sqlite(path: Path) -> Iterator[Message]:
    """rosbags counts every row on opening, and so refuses a database that is cut off."""
    try:
        with closing(sqlite3.connect(f"{path.resolve().as_uri()}?mode=ro", uri=True)) as database:
            # Without this, SQLite refuses a whole file that is shorter than its header says.
            database.execute("PRAGMA writable_schema = ON")
            rows = database.execute("SELECT id, name, type FROM topics")
            topics = {number: (name, type_name) for number, name, type_name in rows}
            rows = database.execute("SELECT topic_id, timestamp, data FROM messages ORDER BY id")
            for number, time_ns, data in rows:
                yield Message(*topics[number], int(time_ns), bytes(data))
    except (sqlite3.Error, KeyError, TypeError, ValueError):
        raise DamageError from None
