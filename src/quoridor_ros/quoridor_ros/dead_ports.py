"""Keeps a restarted node off the shared-memory port of the one that was killed.

Fast DDS 2.14 hands that port to the next process, on a new segment. A publisher that has not
noticed the death can go on writing to the old segment, and the new node then never hears from it
(eProsima/Fast-DDS, pull request 4728). A port whose lock file is held is passed over.
"""

import contextlib
import fcntl
import os
from pathlib import Path


def reserve_dead_ports(folder: Path = Path("/dev/shm")) -> list[int]:
    """Returns the descriptors that hold the locks. Unless closed, they last as long as we do."""
    dead = {}
    for lock_file in folder.glob("fastrtps_port*_el"):
        with contextlib.suppress(OSError), open(lock_file) as lock:
            fcntl.flock(lock, fcntl.LOCK_SH | fcntl.LOCK_NB)  # Fails while its owner lives.
            dead[str(lock_file).removesuffix("_el")] = os.dup(lock.fileno())
    # Ports that nobody writes to are left for Fast DDS to recycle, or they would run out.
    in_use = _mapped_files() if dead else set()
    for port in dead.keys() - in_use:
        os.close(dead.pop(port))
    return list(dead.values())


def _mapped_files() -> set[str]:
    found: set[str] = set()
    for maps in Path("/proc").glob("[0-9]*/maps"):
        with contextlib.suppress(OSError):
            lines = maps.read_text(errors="replace").splitlines()
            found.update(line.split()[5] for line in lines if "fastrtps_port" in line)
    return found
