"""Keeps the accepted table, and the looks from the robot's own sweep, across restarts."""

import zlib
from pathlib import Path
from typing import Any

from quoridor_vision.guard import files
from quoridor_vision.guard.gantry_looks import GantryLooks
from quoridor_vision.guard.view import Picture

_FORMAT = 1


class Memory:
    """Reading raises QuoridorError, and writing OSError."""

    def __init__(self, data_dir: Path, namespace: str, gantry_file: str) -> None:
        suffix = f"{namespace.rstrip('/').replace('/', '.')}.json"
        self._table_path = data_dir / f"table{suffix}"
        self._is_from_setup = bool(gantry_file)
        self._looks_path = (
            Path(gantry_file).expanduser() if gantry_file else data_dir / f"gantry{suffix}"
        )

    def looks(self) -> GantryLooks | None:
        """Whoever names a file expects motion to be watched, so that one must be there."""
        is_expected = self._is_from_setup or self._looks_path.exists()
        return GantryLooks.load(self._looks_path) if is_expected else None

    def table(self, looks: GantryLooks | None) -> Picture | None:
        """One that was accepted with other looks is from before set-up last ran, and gives way."""

        def parse(fields: dict[str, Any]) -> Picture | None:
            return files.picture_of(fields) if fields["looks"] == _checksum(looks) else None

        stored = files.read(self._table_path, _FORMAT, parse) if self._table_path.exists() else None
        return stored or (looks.table if looks else None)

    def keep_looks(self, looks: GantryLooks) -> None:
        looks.save(self._looks_path)

    def keep_table(self, table: Picture, looks: GantryLooks | None) -> None:
        fields = {"looks": _checksum(looks), **files.picture_fields(table)}
        files.write(self._table_path, _FORMAT, fields)


def _checksum(looks: GantryLooks | None) -> int:
    return zlib.crc32(looks.table.image.tobytes()) if looks else 0
