"""Keeps the bags of an open day within their share of the disk, and out of the records' way."""

import errno
import json
import shutil
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from quoridor_core import QuoridorError
from quoridor_core.user_files import read_text

MARK = "removable"  # A file in each folder that the quota may empty. Delete it to keep that bag.
KEPT_FOR_RECORDS = "The rest of the disk is kept for the games' records"
_FORMAT, _MOST_MARK_BYTES = 1, 4096
_RESERVE_BYTES = 100_000_000  # For the journal, the records and the system. Less on a tiny disk.


@dataclass(frozen=True, order=True)
class _OwnBag:
    number: int  # In the order of writing, whatever the clock said.
    marked_ns: int  # An empty mark, as release 0.2.0 left them, has only this for an order.
    folder: Path
    files: tuple[Path, ...]
    size_bytes: int


def _reserve_bytes(folder: Path) -> int:
    return min(_RESERVE_BYTES, shutil.disk_usage(folder).total // 5)


def _spare_bytes(folder: Path) -> int:
    """How much more may be recorded on its disk. Below zero, the reserve has been eaten into."""
    return shutil.disk_usage(folder).free - _reserve_bytes(folder)


def require_room(folder: Path, size_bytes: int = 0) -> None:
    """Raises OSError."""
    if size_bytes > _spare_bytes(folder):
        raise OSError(errno.ENOSPC, KEPT_FOR_RECORDS)


def mark(bag: Path) -> None:
    """Call it once the recorder has made its files there: the quota removes no others."""
    number = 1 + max((own.number for own in _own_bags(bag.parent.parent)), default=0)
    files = sorted({"metadata.yaml", *(file.name for file in bag.glob("*.mcap"))})
    facts = {"format": _FORMAT, "number": number, "folder": bag.name, "files": files}
    (bag / MARK).write_text(json.dumps(facts) + "\n")


def enforce(data_dir: Path, quota_bytes: int, in_use: Path) -> int:
    """Removes the oldest first. Returns the quota, or less if the disk has no room for that."""
    bags = sorted(_own_bags(data_dir))
    used_bytes = sum(bag.size_bytes for bag in bags)
    with suppress(OSError):
        disk = data_dir / "bags"
        # As much again as the reserve is left for what comes before the next call.
        quota_bytes = min(quota_bytes, used_bytes + _spare_bytes(disk) - _reserve_bytes(disk))
    for bag in bags:
        if used_bytes > quota_bytes and bag.folder != in_use:
            with suppress(OSError):
                for file in (*bag.files, bag.folder / MARK):
                    file.unlink()
                used_bytes -= bag.size_bytes
                bag.folder.rmdir()  # Unless it holds more, such as an incident's time and cause.
    return quota_bytes


def _own_bags(data_dir: Path) -> list[_OwnBag]:
    found: list[_OwnBag] = []
    for file in (*data_dir.glob(f"bags/*/{MARK}"), *data_dir.glob(f"incidents/*/{MARK}")):
        with suppress(OSError, QuoridorError, ValueError, LookupError, TypeError):
            found += filter(None, [_own_bag(file)])
    return found


def _own_bag(mark_file: Path) -> _OwnBag | None:
    """A bag that was copied, renamed or linked is the user's."""
    folder = mark_file.parent
    if folder.is_symlink() or mark_file.is_symlink():
        return None
    number, names = 0, [f"{folder.name}.mcap", "metadata.yaml"]
    if text := read_text(mark_file, _MOST_MARK_BYTES):
        facts = json.loads(text)
        if (facts["format"], facts["folder"]) != (_FORMAT, folder.name):
            return None
        number, names = int(facts["number"]), facts["files"]
    elif not (folder / names[0]).exists():
        return None
    files = tuple(f for f in folder.iterdir() if f.name in names and not f.is_symlink())
    size_bytes = sum(file.stat().st_size for file in files)
    return _OwnBag(number, mark_file.stat().st_mtime_ns, folder, files, size_bytes)
