"""Writes a rosbag2 MCAP bag: through rosbag2 where it is installed, else through rosbags."""

import importlib.util
import re
from collections.abc import Iterable
from pathlib import Path
from typing import Any, Protocol

from ament_index_python.packages import get_package_share_path

from quoridor_bags.topics import Topic
from quoridor_core import QuoridorError

_DEPTH = 10


class BagWriter(Protocol):
    def write(self, topic: Topic, time_ns: int, data: bytes) -> None: ...

    def flush(self) -> None:
        """Hand what has been written to the system, where it outlives this process."""

    def close(self) -> None: ...


def create_bag(folder: Path, namespace: str, topics: Iterable[Topic]) -> BagWriter:
    """The folder must not exist yet."""
    if importlib.util.find_spec("rosbag2_py"):
        return _Rosbag2(folder, namespace, topics)
    if importlib.util.find_spec("rosbags"):
        return _Rosbags(folder, namespace, topics)
    raise QuoridorError(
        "Recording needs rosbag2 (sudo apt install ros-jazzy-rosbag2) or rosbags "
        "(pip install rosbags)."
    )


class _Rosbag2:
    def __init__(self, folder: Path, namespace: str, topics: Iterable[Topic]) -> None:
        import rosbag2_py
        from rosbag2_py._storage import QoS

        self._namespace = namespace
        self._writer = rosbag2_py.SequentialWriter()
        storage = rosbag2_py.StorageOptions(uri=str(folder), storage_id="mcap")
        try:
            self._writer.open(storage, rosbag2_py.ConverterOptions("cdr", "cdr"))
        except RuntimeError as error:
            raise QuoridorError(f"rosbag2 cannot create {folder}: {error}") from None
        for number, topic in enumerate(topics):
            offered = QoS(_DEPTH).transient_local() if topic.latched else QoS(_DEPTH)
            name = topic.under(namespace)
            self._writer.create_topic(
                rosbag2_py.TopicMetadata(number, name, topic.type_name, "cdr", [offered])
            )

    def write(self, topic: Topic, time_ns: int, data: bytes) -> None:
        try:
            self._writer.write(topic.under(self._namespace), data, time_ns)
        except RuntimeError as error:
            raise OSError(str(error)) from None

    def flush(self) -> None:
        """rosbag2 offers no way to: it writes each chunk as it fills."""

    def close(self) -> None:
        self._writer.close()


class _Rosbags:
    def __init__(self, folder: Path, namespace: str, topics: Iterable[Topic]) -> None:
        from rosbags.rosbag2 import StoragePlugin, Writer
        from rosbags.typesys import Stores, get_typestore

        store = get_typestore(Stores.EMPTY)
        self._writer: Any = Writer(folder, version=9, storage_plugin=StoragePlugin.MCAP)
        self._writer.open()
        self._connections = {}
        for topic in topics:
            _register(store, topic.type_name)
            self._connections[topic] = self._writer.add_connection(
                topic.under(namespace),
                topic.type_name,
                typestore=store,
                offered_qos_profiles=[_offered(topic)],
            )

    def write(self, topic: Topic, time_ns: int, data: bytes) -> None:
        self._writer.write(self._connections[topic], time_ns, data)

    def flush(self) -> None:
        # Left alone, rosbags holds back a megabyte, which can be most of a turn.
        storage = self._writer.storage
        if storage.chunk.msgs:
            storage.close_chunk()
        storage.bio.flush()

    def close(self) -> None:
        self._writer.close()


def _register(store: Any, type_name: str) -> None:
    """Teach rosbags a type, and those inside it, from the installed definitions."""
    from rosbags.typesys import get_types_from_msg

    if type_name in store.fielddefs:
        return
    definition = get_package_share_path(type_name.split("/")[0]) / "msg"
    text = (definition / f"{type_name.rsplit('/')[-1]}.msg").read_text()
    types = get_types_from_msg(text, type_name)
    for inner in re.findall(r"\w+/msg/\w+", repr(types[type_name])):
        _register(store, inner)
    store.register(types)


def _offered(topic: Topic) -> Any:
    from rosbags import interfaces as bags

    unlimited = bags.QosTime(0, 0)
    return bags.Qos(
        bags.QosHistory.KEEP_LAST,
        _DEPTH,
        bags.QosReliability.RELIABLE,
        bags.QosDurability.TRANSIENT_LOCAL if topic.latched else bags.QosDurability.VOLATILE,
        unlimited,
        unlimited,
        bags.QosLiveliness.AUTOMATIC,
        unlimited,
        avoid_ros_namespace_conventions=False,
    )
