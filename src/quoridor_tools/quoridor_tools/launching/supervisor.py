"""Runs a launch's processes as children, where `launch` is not installed or not wanted."""

from __future__ import annotations

import contextlib
import ctypes
import os
import signal
import subprocess
import sys
import threading
import time
from collections.abc import Callable, Iterable
from types import TracebackType

from ament_index_python import PackageNotFoundError, get_package_prefix

from quoridor_bringup.description import OnExit
from quoridor_bringup.processes import Process
from quoridor_bringup.transport import remove_dead_segments
from quoridor_core import QuoridorError
from quoridor_ros.run import BAD_SETTINGS_STATUS, REFUSAL, RESTART_DELAY_S

_STOP_PATIENCE_S = 8.0
_PR_SET_PDEATHSIG = 1
_prctl = ctypes.CDLL(None).prctl
_ENDING_SIGNALS = (signal.SIGINT, signal.SIGTERM, signal.SIGHUP)


def show_all(name: str, line: str) -> None:
    print(line if f"{name}]" in line else f"[{name}] {line}", file=sys.stderr, flush=True)


def command(process: Process) -> list[str]:
    """What launch_ros would run."""
    node = process.node
    try:
        executable = f"{get_package_prefix(node.package)}/lib/{node.package}/{node.executable}"
    except PackageNotFoundError:
        missing = f"the package {node.package} is not installed"
        raise QuoridorError(f"Cannot start {node.name}: {missing}.") from None
    names = ["-r", f"__node:={node.name}", "-r", f"__ns:=/{process.namespace.lstrip('/')}"]
    parameters = ["--params-file", str(process.parameter_file)]
    return [executable, *node.arguments, "--ros-args", *names, *parameters]


class Supervisor:
    """A context manager for the main thread: leaving it, for whatever reason, ends every child."""

    def __init__(
        self, processes: Iterable[Process], show: Callable[[str, str], None] = show_all
    ) -> None:
        self._processes = {process.node.name: process for process in processes}
        self._commands = {name: command(each) for name, each in self._processes.items()}
        self._show = show
        self._children: dict[str, subprocess.Popen[str]] = {}
        self._readers: dict[str, threading.Thread] = {}
        self._last_words: dict[str, str] = {}
        self._restart_at_s: dict[str, float] = {}
        self._continue_at_s: dict[subprocess.Popen[str], float] = {}
        self._handlers: dict[signal.Signals, object] = {}
        self._stopping = self.interrupted = False

    def __enter__(self) -> Supervisor:
        for number in _ENDING_SIGNALS:
            self._handlers[number] = signal.signal(number, self._interrupt)
        try:
            for name in self._processes:
                self._start(name)
        except BaseException:
            self.__exit__(None, None, None)
            raise
        return self

    def __exit__(
        self, kind: type[BaseException] | None, error: BaseException | None, _: TracebackType | None
    ) -> None:
        self._stopping = True
        for child in self._children.values():
            child.terminate()
            child.send_signal(signal.SIGCONT)  # A stalled child would not hear it otherwise.
        deadline_s = time.monotonic() + _STOP_PATIENCE_S
        for name, child in self._children.items():
            with contextlib.suppress(subprocess.TimeoutExpired):
                child.wait(max(0.0, deadline_s - time.monotonic()))
            child.kill()
            child.wait()
            self._readers[name].join(1.0)
        remove_dead_segments()
        for number, handler in self._handlers.items():
            signal.signal(number, handler)  # type: ignore[arg-type]

    @property
    def pids(self) -> dict[str, int]:
        return {name: child.pid for name, child in self._children.items()}

    def kill(self, name: str) -> None:
        if name in self._children:
            self._children[name].kill()

    def stall(self, name: str, seconds: float) -> None:
        """The child stands still, as on an overloaded computer, until a later `poll`."""
        if child := self._children.get(name):
            child.send_signal(signal.SIGSTOP)
            self._continue_at_s[child] = time.monotonic() + seconds

    def poll(self) -> bool:
        """Restart what has died. Returns whether to go on; bad settings raise QuoridorError."""
        for child, at_s in list(self._continue_at_s.items()):
            if time.monotonic() >= at_s:
                del self._continue_at_s[child]
                child.send_signal(signal.SIGCONT)
        for name, child in list(self._children.items()):
            if (status := child.poll()) is None:
                continue
            del self._children[name]
            remove_dead_segments()
            self._readers[name].join(1.0)
            on_exit = self._processes[name].node.on_exit
            if status == BAD_SETTINGS_STATUS and on_exit is not OnExit.NOTHING:
                raise QuoridorError(self._last_words.get(name, f"{name} would not start."))
            if on_exit in (OnExit.END_LAUNCH, OnExit.END_LAUNCH_IF_FAILED) and status:
                raise ChildProcessError(f"{name} failed with status {status}.")
            if on_exit is OnExit.END_LAUNCH:
                return False
            if on_exit is OnExit.RESTART:
                self._show(name, f"[WARN] [{name}]: Ended with status {status}; restarting it.")
                self._restart_at_s[name] = time.monotonic() + RESTART_DELAY_S
        for name, at_s in list(self._restart_at_s.items()):
            if time.monotonic() >= at_s:
                del self._restart_at_s[name]
                self._start(name)
        return not self.interrupted

    def _interrupt(self, _number: int, _frame: object) -> None:
        self.interrupted = True

    def _start(self, name: str) -> None:
        process = self._processes[name]
        # In a group of its own a child never sees Ctrl-C. It ends even if we are killed.
        self._children[name] = child = subprocess.Popen(
            self._commands[name],
            env={**os.environ, **process.env, "PYTHONUNBUFFERED": "1"},
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            errors="replace",
            process_group=0,
            preexec_fn=lambda: _prctl(_PR_SET_PDEATHSIG, signal.SIGTERM),
        )
        self._readers[name] = threading.Thread(target=self._relay, args=(name, child), daemon=True)
        self._readers[name].start()

    def _relay(self, name: str, child: subprocess.Popen[str]) -> None:
        assert child.stdout
        with child.stdout:
            for line in filter(None, map(str.rstrip, child.stdout)):
                if line.startswith(REFUSAL):
                    self._last_words[name] = line.removeprefix(REFUSAL)
                # Nodes that are being stopped would only complain of missing each other.
                elif not (self._stopping and line.startswith(("[WARN]", "[ERROR]"))):
                    with contextlib.suppress(
                        OSError
                    ):  # A closed terminal must not block the child.
                        self._show(name, line)
