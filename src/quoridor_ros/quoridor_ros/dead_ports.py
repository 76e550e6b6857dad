"""Keeps a restarted node off the shared-memory port of the one that was killed.

Fast DDS 2.14 hands that port to the next process, on a new segment. A publisher that has not
noticed the death can go on writing to the old segment, and the new node then never hears from it
(eProsima/Fast-DDS, pull request 4728). A port whose lock file is held is passed over.
"""

import contextlib
import fcntl
import os
from collections.abc import Iterator
from pathlib import Path

_FIRST_PORT, _PORTS_PER_DOMAIN = 7400, 250


@contextlib.contextmanager
def dead_ports_reserved(folder: Path = Path("/dev/shm")) -> Iterator[None]:
    """Create the node inside this. Only the ports of our own domain are touched."""
    domain = os.environ.get("ROS_DOMAIN_ID", "")
    first = _FIRST_PORT + _PORTS_PER_DOMAIN * (int(domain) if domain.isdecimal() else 0)
    ports = [folder / f"fastrtps_port{n}" for n in range(first, first + _PORTS_PER_DOMAIN)]
    ports = [port for port in ports if port.exists()]
    # Ports that nobody writes to are left for Fast DDS to recycle, or they would run out.
    in_use = _mapped_files() if ports else set()
    with contextlib.ExitStack() as locks:
        for port in in_use.intersection(map(str, ports)):
            with contextlib.suppress(OSError):
                lock = locks.enter_context(open(f"{port}_el"))
                fcntl.flock(lock, fcntl.LOCK_SH | fcntl.LOCK_NB)  # Fails while its owner lives.
        yield


def _mapped_files() -> set[str]:
    found: set[str] = set()
    for maps in Path("/proc").glob("[0-9]*/maps"):
        with contextlib.suppress(OSError):
            lines = maps.read_text(errors="replace").splitlines()
            found.update(line.split()[5] for line in lines if "fastrtps_port" in line)
    return found
