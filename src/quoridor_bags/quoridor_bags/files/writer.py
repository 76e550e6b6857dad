"""Writes a rosbag2 bag in MCAP. rosbag2's own writer is not used: it hides a full disk."""

import itertools
import os
import re
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from ament_index_python.packages import get_package_share_path

from quoridor_bags.topics import Topic
from quoridor_ros.extras import require_bags


class BagWriter:
    """The folder must not exist yet. Every method raises OSError."""

    def __init__(self, folder: Path, namespace: str, topics: Iterable[Topic]) -> None:
        require_bags()
        from rosbags.rosbag2 import StoragePlugin, Writer
        from rosbags.typesys import Stores, get_typestore

        self._bag: Any = Writer(folder, version=9, storage_plugin=StoragePlugin.MCAP)
        self._bag.open()
        self._connections = {}
        types = get_typestore(Stores.EMPTY)
        for topic in topics:
            _register(types, topic.type_name)
            self._connections[topic] = self._bag.add_connection(
                topic.under(namespace),
                topic.type_name,
                typestore=types,
                offered_qos_profiles=[_offered(topic)],
            )

    @property
    def size_bytes(self) -> int:
        return int(self._bag.storage.bio.tell())

    def write(self, topic: Topic, time_ns: int, data: bytes) -> None:
        self._bag.write(self._connections[topic], time_ns, data)

    def flush(self) -> None:
        """Hand what has been written to the system, where it outlives this process."""
        if self._bag.storage.chunk.msgs:
            self._bag.storage.close_chunk()
        self._bag.storage.bio.flush()

    def close(self) -> None:
        self._bag.close()


def unused_folder(wanted: Path) -> Path:
    """A recorder that is restarted goes on in BAG-2, beside what it wrote before."""
    later = (Path(f"{wanted}-{number}") for number in itertools.count(2))
    return next(
        folder for folder in itertools.chain([wanted], later) if not os.path.lexists(folder)
    )


def _register(types: Any, type_name: str) -> None:
    """Teach rosbags a type, and those inside it, from the installed definitions."""
    from rosbags.typesys import get_types_from_msg

    if type_name in types.fielddefs:
        return
    definition = get_package_share_path(type_name.split("/")[0]) / "msg"
    text = (definition / f"{type_name.rsplit('/')[-1]}.msg").read_text()
    found = get_types_from_msg(text, type_name)
    for inner in re.findall(r"\w+/msg/\w+", repr(found[type_name])):
        _register(types, inner)
    types.register(found)


def _offered(topic: Topic) -> Any:
    from rosbags import interfaces as qos

    kept = qos.QosDurability.TRANSIENT_LOCAL if topic.latched else qos.QosDurability.VOLATILE
    never = qos.QosTime(0, 0)
    return qos.Qos(
        history=qos.QosHistory.KEEP_LAST,
        depth=10,
        reliability=qos.QosReliability.RELIABLE,
        durability=kept,
        deadline=never,
        lifespan=never,
        liveliness=qos.QosLiveliness.AUTOMATIC,
        liveliness_lease_duration=never,
        avoid_ros_namespace_conventions=False,
    )
