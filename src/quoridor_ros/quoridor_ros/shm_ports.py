"""Guards a restarted node against two ways in which Fast DDS 2.14 can leave it deaf.

Its predecessor's shared-memory port is handed to it while publishers still send to the dead one.
A port is a segment in /dev/shm, and beside it a lock file that its listener holds.
"""

import contextlib
import fcntl
import os
from collections.abc import Iterator
from pathlib import Path

_FOLDER = Path("/dev/shm")
_LOCK_SUFFIX = "_el"
_FIRST_PORT, _PORTS_PER_DOMAIN = 7400, 250
_CHECK_PERIOD_S = 1.0
_STRIKES = 3  # A port that Fast DDS itself has condemned is replaced sooner than this.


@contextlib.contextmanager
def dead_ports_reserved(folder: Path = _FOLDER) -> Iterator[None]:
    """Create the node inside this, so that it passes over ports that others still have open.

    They could go on writing to the old segment for ever (eProsima/Fast-DDS, pull request 4728).
    Ports that nobody has open are left for Fast DDS to recycle, or they would run out.
    """
    in_use = {file for maps in Path("/proc").glob("[0-9]*/maps") for file, _ in _mapped(maps)}
    with contextlib.ExitStack() as locks:
        for port in in_use & _ports_of_our_domain(folder):
            with contextlib.suppress(OSError):
                lock = os.open(port + _LOCK_SUFFIX, os.O_RDONLY | os.O_CREAT, 0o666)
                locks.callback(os.close, lock)
                fcntl.flock(lock, fcntl.LOCK_SH | fcntl.LOCK_NB)  # Fails while its owner lives.
        yield


class PortWatch:
    """Notices that this process listens on a segment that no publisher can open any more.

    Each message to a dead port creates its segment and deletes it again. A node that takes the
    port at that moment can have its own segment deleted, and Fast DDS never finds out.
    """

    def __init__(self, folder: Path = _FOLDER) -> None:
        self._ports = _ports_of_our_domain(folder)
        self._inodes = self._listened_to()
        self._due_s = 0.0
        self._strikes = 0

    def deaf(self, now_s: float) -> bool:
        if now_s >= self._due_s:
            self._due_s = now_s + _CHECK_PERIOD_S
            if not self._reachable():
                self._inodes = self._listened_to()
            self._strikes = 0 if self._reachable() else self._strikes + 1
        return self._strikes >= _STRIKES

    def _reachable(self) -> bool:
        try:
            return all(os.stat(port).st_ino in inodes for port, inodes in self._inodes.items())
        except FileNotFoundError:
            return False

    def _listened_to(self) -> dict[str, set[int]]:
        """For each port whose lock file we have open, the segments of that name that we map."""
        held = set()
        for descriptor in Path("/proc/self/fd").glob("*"):
            with contextlib.suppress(OSError):
                held.add(os.readlink(descriptor))
        mapped = _mapped(Path("/proc/self/maps"))
        return {
            port: {inode for file, inode in mapped if file == port}
            for port in self._ports
            if port + _LOCK_SUFFIX in held
        }


def _ports_of_our_domain(folder: Path) -> set[str]:
    domain = os.environ.get("ROS_DOMAIN_ID", "")
    first = _FIRST_PORT + _PORTS_PER_DOMAIN * (int(domain) if domain.isdecimal() else 0)
    return {str(folder / f"fastrtps_port{n}") for n in range(first, first + _PORTS_PER_DOMAIN)}


def _mapped(maps: Path) -> set[tuple[str, int]]:
    """The path and inode of each port's segment in a process, deleted ones included."""
    try:
        lines = maps.read_text(errors="replace").splitlines()
    except OSError:
        return set()
    rows = (line.split() for line in lines if "fastrtps_port" in line)
    return {(row[5], int(row[4])) for row in rows}
