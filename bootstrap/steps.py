"""Running set-up steps: where they keep things, how they report, and how they fail."""

from __future__ import annotations

import fcntl
import subprocess
import sys
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
CACHE = ROOT / ".cache"


class SetupError(Exception):
    """Set-up cannot go on. The message says what to do."""


def say(message: str) -> None:
    print(message, file=sys.stderr, flush=True)


def run(command: Sequence[object], failure: str, env: Mapping[str, str] | None = None) -> None:
    """Run a step with its output on standard error, which keeps `--json` output clean."""
    words = [str(word) for word in command]
    if subprocess.call(words, cwd=ROOT, env=env, stdin=subprocess.DEVNULL, stdout=sys.stderr):
        raise SetupError(failure)


def read_stamp(path: Path) -> str:
    return path.read_text() if path.is_file() else ""


def write_stamp(path: Path, text: str) -> None:
    """Record a finished step. A stamp is whole or absent, so an interrupted step runs again."""
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(path.name + ".new")
    draft.write_text(text)
    draft.replace(path)


@contextmanager
def sole_use_of_cache() -> Iterator[None]:
    CACHE.mkdir(exist_ok=True)
    with open(CACHE / "lock", "w") as lock:
        try:
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            say("Waiting for another ./quoridor to finish setting up...")
            fcntl.flock(lock, fcntl.LOCK_EX)
        yield
