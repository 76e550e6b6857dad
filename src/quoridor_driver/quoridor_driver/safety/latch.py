"""The memory of a stop. It outlives the port, the Arduino's resets and this process."""

import contextlib
import json
import os
from pathlib import Path

from quoridor_core.hazards import Hazard, Objection
from quoridor_core.user_files import write_whole

_FORMAT = 1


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

    @property
    def is_the_buttons(self) -> bool:
        """The end-turn button made this stop, and so may lift it."""
        return self.cause is not None and self.cause.hazard is Hazard.BUTTON_STOP

    def set(self, cause: Objection) -> None:
        """It holds at once. The first cause stands, unless that is the button's."""
        if self.cause is None or (self.is_the_buttons and cause != self.cause):
            self.cause, self._saved = cause, False

    def lift(self) -> None:
        if self.cause is not None:
            self.cause, self._saved = None, False

    def save(self) -> None:
        """Call this again and again: a disk that has failed is tried until it works."""
        if self._saved or self._path is None:
            return
        self._saved, self.problem = True, ""
        if self.cause is None:
            with contextlib.suppress(OSError):  # At worst, the next start asks for a Resume.
                self._path.unlink()
            return
        fields = {"format": _FORMAT, "cause": self.cause.reason, "code": self.cause.code}
        try:
            write_whole(self._path, json.dumps(fields) + "\n")
        except OSError:
            self._save_an_empty_file(self._path)

    def _save_an_empty_file(self, path: Path) -> None:
        """A full disk still has room for one, and it counts as the operator's stop."""
        try:
            path.write_bytes(b"")
        except OSError as error:
            self._saved = False
            self.problem = f"A restart would forget this stop: {path}: {error.strerror}."


def _read_cause(path: Path) -> Objection:
    """Whatever cannot be read is a stop that only the operator lifts."""
    try:
        fields = json.loads(path.read_bytes())
        is_the_buttons = fields.get("code") == Hazard.BUTTON_STOP.code
        hazard = Hazard.BUTTON_STOP if is_the_buttons else Hazard.STOPPED
        return Objection(hazard.code, str(fields["cause"]))
    except (OSError, ValueError, KeyError, AttributeError):
        return Objection.of(Hazard.STOPPED)
