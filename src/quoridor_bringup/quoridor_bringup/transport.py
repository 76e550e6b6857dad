"""Who can join the robot's graph, and how Fast DDS is kept off shared memory."""

import fcntl
import os
from contextlib import suppress
from pathlib import Path

from quoridor_bringup.launches import CONFIG

PROFILE_VARIABLE = "FASTRTPS_DEFAULT_PROFILES_FILE"
# Each of these could lead the graph to another computer.
_WAYS_OUT = (
    "ROS_STATIC_PEERS",
    "ROS_DISCOVERY_SERVER",
    "FASTDDS_ENVIRONMENT_FILE",
    "CYCLONEDDS_URI",
)


def environment(network: str) -> dict[str, str]:
    """`local` holds whatever the user's environment says. On a `lan`, their own profile stands."""
    if network == "local":
        return dict.fromkeys(_WAYS_OUT, "") | {
            "ROS_AUTOMATIC_DISCOVERY_RANGE": "LOCALHOST",
            PROFILE_VARIABLE: str(CONFIG / "fastdds_local.xml"),
            "SKIP_DEFAULT_XML_FILE": "1",  # One that lies in the present folder.
        }
    return {
        "ROS_AUTOMATIC_DISCOVERY_RANGE": "SUBNET",
        "ROS_LOCALHOST_ONLY": "",
        PROFILE_VARIABLE: os.environ.get(PROFILE_VARIABLE) or str(CONFIG / "fastdds_lan.xml"),
    }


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
