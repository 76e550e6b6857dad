"""Keeps the bags of an open day within their share of the disk."""

from contextlib import suppress
from pathlib import Path

MARK = "removable"  # A file in each folder that the quota may empty. Delete it to keep that bag.


def mark(bag: Path) -> None:
    (bag / MARK).touch()


def enforce(data_dir: Path, quota_bytes: int, in_use: Path) -> None:
    """Removes the oldest first. It touches only the bags that it has marked, never a record."""
    with suppress(OSError):
        marks = [*data_dir.glob(f"bags/*/{MARK}"), *data_dir.glob(f"incidents/*/{MARK}")]
        marks.sort(key=lambda file: file.stat().st_mtime_ns, reverse=True)
        used_bytes = 0
        for bag in (file.parent for file in marks):
            files = [*bag.glob("*.mcap"), *bag.glob("metadata.yaml"), bag / MARK]
            used_bytes += sum(file.stat().st_size for file in files)
            if used_bytes > quota_bytes and bag != in_use:
                for file in files:
                    file.unlink()
                with suppress(OSError):  # An incident's time and cause stay.
                    bag.rmdir()
