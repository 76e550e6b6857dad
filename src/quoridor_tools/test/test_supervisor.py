import sys
import time
from pathlib import Path

from quoridor_bringup.description import Node
from quoridor_bringup.processes import Process
from quoridor_tools.launching import supervisor as supervising
from quoridor_tools.launching.supervisor import Supervisor

SLEEPER = """
import signal, sys
signal.signal(signal.SIGTERM, lambda *_: sys.exit("Goodbye."))
print("Ready.")
while True:
    signal.pause()
"""


def test_a_stall_ends_by_itself_and_does_not_keep_a_child_from_ending_in_good_order(monkeypatch):
    lines = []
    monkeypatch.setattr(supervising, "command", lambda _: [sys.executable, "-c", SLEEPER])
    child = Process(Node("none", "none", "sleeper"), "", Path(), {})
    with Supervisor([child], lambda _, line: lines.append(line)) as supervisor:
        stat = Path(f"/proc/{supervisor.pids['sleeper']}/stat")

        def stalled():
            return stat.read_text().rpartition(")")[2].split()[0] == "T"

        def wait_until(done):
            deadline_s = time.monotonic() + 120
            while not done():
                assert time.monotonic() < deadline_s
                time.sleep(0.01)

        wait_until(lambda: lines)
        supervisor.stall("sleeper", 0.1)
        wait_until(stalled)
        wait_until(lambda: supervisor.poll() and not stalled())
        supervisor.stall("sleeper", 1000)
        wait_until(stalled)
    assert lines == ["Ready.", "Goodbye."]
