"""Keeps Fast DDS off shared memory. Other middlewares take no notice of any of this."""

import fcntl
from contextlib import suppress
from pathlib import Path

from quoridor_bringup.launches import CONFIG

PROFILE_VARIABLE, PROFILE = "FASTRTPS_DEFAULT_PROFILES_FILE", CONFIG / "fastdds.xml"


def remove_dead_segments(folder: Path = Path("/dev/shm")) -> None:
    """What `fastdds shm clean` does. Call it when a node has been killed.

    With discovery kept to localhost, ROS gives each process a segment whatever its profile says.
    Its owner holds the lock file beside it for as long as it lives.
    """
    for segment in folder.glob("fastrtps_" + "[0-9a-f]" * 16):
        lock = Path(f"{segment}_el")
        with suppress(OSError), lock.open() as held:
            fcntl.flock(held, fcntl.LOCK_EX | fcntl.LOCK_NB)
            segment.unlink()
            lock.unlink()
