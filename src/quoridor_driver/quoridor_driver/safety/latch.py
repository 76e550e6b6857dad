"""The memory of a stop. It outlives the port, the Arduino's resets and this process."""

import contextlib
import json
import os
from pathlib import Path

from quoridor_core.user_files import write_whole

_FORMAT = 1
_UNREADABLE = "The machine was stopped."


def latch_path(data_dir: Path, namespace: str) -> Path:
    """One for each namespace, so that robots which share a folder do not share a stop."""
    return data_dir / f"stop{namespace.rstrip('/').replace('/', '.')}.json"


class StopLatch:
    """The file's presence is the latch; what it holds only says why. With no path, it is kept in
    memory alone."""

    def __init__(self, path: Path | None = None) -> None:
        self._path = path
        self.cause = _read_cause(path) if path and os.path.lexists(path) else None
        self.problem = ""  # What to tell the person, if the disk does not agree.
        self._saved = True

    def set(self, cause: str) -> None:
        """It holds at once, and the first cause stands. The disk is left to `save`."""
        if self.cause is None:
            self.cause, self._saved = cause, False

    def lift(self) -> None:
        if self.cause is not None:
            self.cause, self._saved = None, False

    def save(self) -> None:
        if self._saved or self._path is None:
            return
        self._saved, self.problem = True, ""
        if self.cause is None:
            with contextlib.suppress(OSError):  # At worst, the next start asks for a Resume.
                self._path.unlink()
            return
        try:
            write_whole(self._path, json.dumps({"format": _FORMAT, "cause": self.cause}) + "\n")
        except OSError as error:
            self.problem = f"A restart would forget this stop: {self._path}: {error.strerror}."


def _read_cause(path: Path) -> str:
    try:
        return str(json.loads(path.read_bytes())["cause"])
    except (OSError, ValueError, KeyError, TypeError):
        return _UNREADABLE
