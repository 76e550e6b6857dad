"""Running the robot's commands from a test."""

import contextlib
import os
import signal
import subprocess
import sys
import time
from pathlib import Path

from ament_index_python import get_package_share_directory

from quoridor_core import Position, parse_move
from quoridor_game.journal import entries
from quoridor_game.journal.journal_file import Journal

BRINGUP = Path(get_package_share_directory("quoridor_bringup"))
QUORIDOR = (sys.executable, "-m", "quoridor_tools")
PATIENCE_S = 400


def leave_a_game(folder, position, *moves, red="engine", level="greedy"):
    """A game for the next run to resume. A whole one takes minutes."""
    journal, start = Journal(folder), Position.from_text(position)
    options = entries.Options(level, start.to_move, level, start.to_move.value, red, red)
    begun = [entries.NewGame("old", 1, start, options), entries.Begun(start)]
    for entry in (*begun, *(entries.Moved(parse_move(move)) for move in moves)):
        journal.add(entry)
    journal.flush()


class Running:
    """A command in a process group of its own, as in a terminal, with its output in a file."""

    def __init__(self, command, log, stdin=subprocess.DEVNULL):
        self._log = log
        with log.open("w") as output:
            self.process = subprocess.Popen(
                command, stdout=output, stderr=output, stdin=stdin, process_group=0
            )

    def __enter__(self):
        return self

    def __exit__(self, *_):
        if self.process.poll() is None:
            self.press_ctrl_c()

    @property
    def output(self):
        return self._log.read_text()

    def wait_for(self, words):
        deadline_s = time.monotonic() + PATIENCE_S
        while words not in self.output:
            assert self.process.poll() is None, self.output
            assert time.monotonic() < deadline_s, self.output
            time.sleep(0.2)

    def children(self):
        tasks = Path(f"/proc/{self.process.pid}/task")
        return [int(pid) for task in tasks.glob("*/children") for pid in task.read_text().split()]

    def press_ctrl_c(self):
        """Returns the children that were left behind."""
        children = self.children()
        os.killpg(self.process.pid, signal.SIGINT)
        self.process.wait(PATIENCE_S)
        return [pid for pid in children if alive(pid)]


def alive(pid):
    with contextlib.suppress(OSError):
        return Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[0] != "Z"
    return False


def spin_until(sim, condition):
    deadline_s = time.monotonic() + PATIENCE_S
    while not condition():
        assert sim.spin(), "the simulation ended"
        assert time.monotonic() < deadline_s
