"""An engine in a process of its own, driven through the text protocol."""

import contextlib
import os
import select
import shlex
import signal
import subprocess
import sys
import time
from pathlib import Path

from quoridor_core import LEVELS, Game, Position, QuoridorError
from quoridor_core.notation import quoted

_MAX_LINE_BYTES = 1 << 20


class ContestantError(QuoridorError):
    """It did not start, has died, or has stopped answering."""


class SilenceError(ContestantError):
    """It has not answered in time."""


class Contestant:
    """`name` is a level with any options (`max,Threads=2`), or else a command line."""

    start_patience_s = 30.0
    notes: int | None = None  # Where its standard error goes; ours, by default.

    def __init__(self, name: str) -> None:
        self.name = name
        self.slowest_s = self.latest_s = 0.0
        self._process: subprocess.Popen[bytes] | None = None
        self._unread = b""
        level, *options = name.split(",")
        self._ours = level in LEVELS
        self._options: dict[str, str] = {}
        if self._ours:
            self._command = [sys.executable, "-m", "quoridor_solver"]
            for option in [f"Level={level}", *options]:
                key, _, value = option.partition("=")
                self._options[key] = value
            return
        try:
            self._command = shlex.split(name)
        except ValueError as error:
            raise QuoridorError(f"Cannot read the command {quoted(name)}: {error}.") from None
        if not self._command:
            raise QuoridorError("A player is a level or a command, and cannot be empty.")

    def new_game(self, seed: int) -> None:
        if self._process is None:
            self._start()
        self._send("ucinewgame")
        for key, value in ({"Seed": str(seed)} | self._options if self._ours else {}).items():
            self._send(f"setoption name {key} value {value}")
        self._send("isready")
        self._expect("readyok", self.start_patience_s)

    def choose(self, game: Game, go: str, patience_s: float) -> str:
        """What it gave as its best move, which need not be a move at all."""
        start = "startpos" if game.start == Position() else f"text {game.start}"
        self._send(" ".join(["position", start, "moves", *map(str, game.moves)]))
        started = time.monotonic()
        self._send(go)
        try:
            words = self._expect("bestmove", patience_s)
        finally:
            self.latest_s = time.monotonic() - started
            self.slowest_s = max(self.slowest_s, self.latest_s)
        return words[0] if words else ""

    def close(self, patience_s: float = 1.0) -> None:
        """It is started again by the next `new_game`."""
        if process := self._process:
            with contextlib.suppress(ContestantError, subprocess.TimeoutExpired):
                self._send("quit")
                process.wait(patience_s)
            with contextlib.suppress(ProcessLookupError), process:
                os.killpg(process.pid, signal.SIGKILL)
        self._process, self._unread = None, b""

    def _start(self) -> None:
        try:
            # Its own group: Ctrl-C is ours to handle, and a wrapper's children end with it.
            pipe = subprocess.PIPE
            self._process = subprocess.Popen(
                self._command,
                bufsize=0,
                stdin=pipe,
                stdout=pipe,
                stderr=self.notes,
                process_group=0,
            )
        except OSError as error:
            raise ContestantError(
                f"{quoted(self.name)} is not a level ({', '.join(LEVELS)}) and cannot be run as "
                f"a command: {error.strerror}."
            ) from None
        self._send("uci")
        self._expect("uciok", self.start_patience_s)

    def _send(self, line: str) -> None:
        assert self._process and self._process.stdin
        try:
            self._process.stdin.write(f"{line}\n".encode())
        except BrokenPipeError:
            raise ContestantError(f"{quoted(self.name)} has exited.") from None

    def _expect(self, keyword: str, patience_s: float) -> list[str]:
        assert self._process and self._process.stdout
        output, deadline = self._process.stdout, time.monotonic() + patience_s
        while True:
            line, newline, rest = self._unread.partition(b"\n")
            if newline:
                self._unread, words = rest, line.decode(errors="replace").split()
                if words[:1] == [keyword]:
                    return words[1:]
                if words[:3] == ["info", "string", "error:"]:
                    raise ContestantError(f"{quoted(self.name)} says: {' '.join(words[3:])}")
                continue
            left_s = deadline - time.monotonic()
            if left_s <= 0 or not select.select([output], [], [], left_s)[0]:
                raise SilenceError(f"{quoted(self.name)} gave no {keyword} in {patience_s:g} s.")
            if not (more := os.read(output.fileno(), 65536)):
                raise ContestantError(f"{quoted(self.name)} exited without giving {keyword}.")
            self._unread = self._unread[-_MAX_LINE_BYTES:] + more


class FileContestant(Contestant):
    """A Python file with `choose(position)`."""

    start_patience_s = 10.0

    def __init__(self, path: Path, may_print: bool = False) -> None:
        if not path.is_file():
            raise QuoridorError(f"There is no file {path}.")
        command = [sys.executable, "-B", "-P", "-m", "quoridor_solver.arena.entry"]
        super().__init__(shlex.join([*command, str(path.resolve()), *["--may-print"] * may_print]))
        self.name = "".join(letter if letter.isprintable() else "?" for letter in path.stem)


def contestant_named(name: str) -> Contestant:
    """A level, a Python file, or a command. A file that can be run as it is, and has no `choose`,
    is a command."""
    path = Path(name).expanduser()
    if path.suffix.lower() != ".py" or not os.path.isfile(path):
        return Contestant(name)
    is_command = os.access(path, os.X_OK) and (code := path.read_bytes()).startswith(b"#!")
    speaks_for_itself = is_command and (b"choose" not in code or b"bestmove" in code)
    return Contestant(name) if speaks_for_itself else FileContestant(path)
