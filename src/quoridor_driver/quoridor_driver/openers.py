"""Finds other programs that have a serial port open, and so would take its bytes."""

import contextlib
import os
from pathlib import Path

_PROCESSES = Path("/proc")
_MEMORY_DEVICES = 1  # The major number of /dev/null and its kin, which everyone has open.


def other_openers(device: str) -> list[str]:
    """Each as `name (pid N)`. Those of other users are seen only by root."""
    device = os.path.realpath(device)
    try:
        if os.major(os.stat(device).st_rdev) == _MEMORY_DEVICES:
            return []
    except OSError:
        return []
    found = []
    for process in _PROCESSES.glob("[0-9]*"):
        with contextlib.suppress(OSError):  # It has ended, or is not ours to look into.
            if int(process.name) != os.getpid() and _reads(process, device):
                name = (process / "comm").read_text(errors="replace").strip()
                found.append(f"{name} (pid {process.name})")
    return found


def _reads(process: Path, device: str) -> bool:
    files = {}
    for descriptor in (process / "fd").iterdir():
        with contextlib.suppress(OSError):
            files[os.readlink(descriptor)] = descriptor
    # In a container, the same name may be another device.
    if device not in files or not files[device].samefile(device):
        return False
    # Whatever serves a pty, such as the simulator or socat, keeps both its ends open.
    return not (device.startswith("/dev/pts/") and any(name.endswith("/ptmx") for name in files))
