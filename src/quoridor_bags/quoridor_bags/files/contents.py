"""Which of a bag's topics are the robot's, under whatever namespace it ran."""

from collections import Counter
from dataclasses import dataclass
from typing import Any

from rclpy.serialization import deserialize_message

from quoridor_bags import topics
from quoridor_bags.files.bag import Bag
from quoridor_bags.files.mcap_file import Message
from quoridor_bags.topics import Topic
from quoridor_core import QuoridorError

_ROBOT = (topics.EVENTS, topics.STATE, topics.OBSERVATION)
_OTHERS = (
    topics.VERDICT,
    topics.BUTTON,
    topics.MACHINE,
    topics.MARKERS,
    topics.CAMERA_INFO,
    topics.PARAMETERS,
)


@dataclass(frozen=True)
class Contents:
    namespace: str
    topics: dict[tuple[str, str], Topic]  # By name and type in the bag. At most one is of frames.

    def topic_of(self, message: Message) -> Topic | None:
        return self.topics.get((message.topic, message.type_name))


def list_contents(bag: Bag, namespace: str | None = None) -> Contents:
    counts = Counter((message.topic, message.type_name) for message in bag.messages())
    found = _namespaces(counts, _ROBOT) or _namespaces(counts, topics.CAMERAS)
    if namespace is None:
        if len(found) > 1:
            raise QuoridorError(
                f"{bag.path} holds several robots ({', '.join(found)}): choose one by namespace."
            )
        namespace = found[0] if found else "/"
    elif (namespace := f"/{namespace.strip('/')}") not in found:
        raise QuoridorError(
            f"{bag.path} holds no robot under {namespace} (found: {', '.join(found) or 'none'})."
        )
    chosen = {
        (topic.under(namespace), topic.type_name): topic
        for topic in (*_ROBOT, *_OTHERS, *topics.FOR_VIEWING)
    }
    cameras = {(topic.under(namespace), topic.type_name): topic for topic in topics.CAMERAS}
    if not cameras.keys() & counts.keys() and len(found) < 2:  # A stock driver's own names.
        cameras = {
            (name, type_name): topic
            for name, type_name in counts
            for topic in topics.CAMERAS
            if type_name == topic.type_name and "debug_image" not in name
        }
    if fullest := max(cameras, key=lambda key: counts[key], default=None):
        chosen[fullest] = cameras[fullest]
    chosen = {key: topic for key, topic in chosen.items() if counts[key]}
    if not set(chosen.values()) & {*topics.CAMERAS, topics.EVENTS}:
        raise QuoridorError(f"{bag.path} holds neither camera frames nor game/events.")
    return Contents(namespace, chosen)


def unpack(message: Message, topic: Topic) -> Any:
    """None if the bytes are not a message of that type."""
    try:
        return deserialize_message(message.data, topic.message_type)
    except Exception:  # rclpy's error depends on its release, and on where the bytes go wrong.
        return None


def _namespaces(counts: Counter[tuple[str, str]], sought: tuple[Topic, ...]) -> list[str]:
    return sorted(
        {
            name.removesuffix(f"/{topic.name}") or "/"
            for name, type_name in counts
            for topic in sought
            if name.endswith(f"/{topic.name}") and type_name == topic.type_name
        }
    )
