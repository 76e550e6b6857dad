"""Writes a rosbag2 bag in MCAP. rosbag2's own writer is not used: it hides a full disk."""

import itertools
import re
from collections import Counter
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import yaml
from ament_index_python.packages import get_package_share_path

from quoridor_bags.libraries import require
from quoridor_bags.topics import Topic


class BagWriter:
    """The folder must not exist yet. Every method raises OSError."""

    def __init__(self, folder: Path, namespace: str, topics: Iterable[Topic]) -> None:
        require("mcap", "rosbags")
        from mcap.writer import CompressionType, Writer
        from rosbags.typesys import Stores, get_typestore

        folder.mkdir(parents=True)
        self._path = folder / f"{folder.name}.mcap"
        self._file = self._path.open("xb")
        self._mcap = Writer(self._file, compression=CompressionType.NONE)
        self._mcap.start(profile="ros2")
        self._channels: dict[Topic, int] = {}
        self._described: dict[Topic, dict[str, Any]] = {}
        self._counts: Counter[Topic] = Counter()
        self._span_ns: tuple[int, ...] = ()
        types = get_typestore(Stores.EMPTY)
        for topic in topics:
            name, kind, offered = topic.under(namespace), topic.type_name, [_offered(topic)]
            _register(types, kind)
            definition = types.generate_msgdef(kind, ros_version=2)[0].encode()
            schema = self._mcap.register_schema(kind, "ros2msg", definition)
            profiles = {"offered_qos_profiles": yaml.safe_dump(offered)}
            self._channels[topic] = self._mcap.register_channel(name, "cdr", schema, profiles)
            self._described[topic] = {
                "name": name,
                "type": kind,
                "serialization_format": "cdr",
                "offered_qos_profiles": offered,
                "type_description_hash": types.hash_rihs01(kind),
            }

    @property
    def size_bytes(self) -> int:
        return self._file.tell()

    def write(self, topic: Topic, time_ns: int, data: bytes) -> None:
        self._mcap.add_message(self._channels[topic], time_ns, data, publish_time=time_ns)
        self._counts[topic] += 1
        self._span_ns = min((time_ns, *self._span_ns)), max((time_ns, *self._span_ns))

    def flush(self) -> None:
        """Hand what has been written to the system, where it outlives this process."""
        self._mcap.flush()

    def close(self) -> None:
        first_ns, last_ns = self._span_ns or (0, 0)
        extent = {
            "starting_time": {"nanoseconds_since_epoch": first_ns},
            "duration": {"nanoseconds": last_ns - first_ns},
            "message_count": self._counts.total(),
        }
        metadata = {
            "version": 9,
            "ros_distro": "jazzy",
            "storage_identifier": "mcap",
            "compression_format": "",
            "compression_mode": "",
            "custom_data": None,
            "relative_file_paths": [self._path.name],
            "files": [{"path": self._path.name, **extent}],
            **extent,
            "topics_with_message_count": [
                {"topic_metadata": described, "message_count": self._counts[topic]}
                for topic, described in self._described.items()
            ],
        }
        with self._file:
            self._mcap.add_metadata("rosbag2", {"serialized_metadata": yaml.safe_dump(metadata)})
            self._mcap.finish()
        text = yaml.safe_dump({"rosbag2_bagfile_information": metadata})
        self._path.with_name("metadata.yaml").write_text(text)


def unused_folder(wanted: Path) -> Path:
    """A recorder that is restarted goes on in BAG-2, beside what it wrote before."""
    later = (Path(f"{wanted}-{number}") for number in itertools.count(2))
    return next(folder for folder in itertools.chain([wanted], later) if not folder.exists())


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


def _offered(topic: Topic) -> dict[str, Any]:
    return {
        "history": "keep_last",
        "depth": 10,
        "reliability": "reliable",
        "durability": "transient_local" if topic.latched else "volatile",
        "liveliness": "automatic",
        "avoid_ros_namespace_conventions": False,
        "deadline": {"sec": 0, "nsec": 0},
        "lifespan": {"sec": 0, "nsec": 0},
        "liveliness_lease_duration": {"sec": 0, "nsec": 0},
    }
