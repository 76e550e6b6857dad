"""Notices when something goes wrong, and keeps its time, its cause and the frames before it."""

import json
import time
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import closing
from pathlib import Path

from quoridor_bags import topics
from quoridor_bags.files.writer import BagWriter, unused_folder
from quoridor_bags.record import quota
from quoridor_bags.topics import Topic, header_stamp_ns
from quoridor_core.user_files import write_whole

FORMAT = 1
_STARTING_S = 30.0  # Nodes that come up in any order complain of each other at first.
_LASTS_S = 0.9  # So it is in two diagnostics in a row.
_APART_S = 20.0  # One trouble shows on several nodes, and may come and go.
_FRAME_PERIOD_NS, _FRAMES = 400_000_000, 12


class Troubles:
    """Which of the diagnostics amount to a new incident."""

    def __init__(self, now_s: float) -> None:
        self._since_s: dict[str, float] = {}
        self._told: set[str] = set()
        self._quiet_until_s = now_s + _STARTING_S
        self._started_s = self._quiet_until_s

    def is_incident(self, node: str, is_well: bool, now_s: float) -> bool:
        if is_well:
            self._since_s.pop(node, None)
            self._told.discard(node)
            return False
        lasted_s = now_s - self._since_s.setdefault(node, now_s)
        if node in self._told or lasted_s < _LASTS_S or now_s < self._started_s:
            return False
        self._told.add(node)
        if is_new := now_s >= self._quiet_until_s:
            self._quiet_until_s = now_s + _APART_S
        return is_new


class Incidents:
    def __init__(self, folder: Path, namespace: str) -> None:
        self._folder, self._namespace = folder, namespace
        self._frames: deque[tuple[int, Callable[[], bytes]]] = deque(maxlen=_FRAMES)
        self._readings: deque[bytes] = deque(maxlen=200)

    def see(self, stamp_ns: int, jpeg: Callable[[], bytes]) -> None:
        """`jpeg` gives the serialised frame, or nothing, and is called only for a clip."""
        if not self._frames or abs(stamp_ns - self._frames[-1][0]) >= _FRAME_PERIOD_NS:
            self._frames.append((stamp_ns, jpeg))

    def hear(self, observation: bytes) -> None:
        self._readings.append(observation)

    def keep(self, cause: str, game_id: str, settings: dict[Topic, bytes]) -> None:
        """`settings` are the reader's parameters and the camera's calibration. Raises OSError."""
        folder = unused_folder(self._folder / time.strftime("%Y-%m-%d-%H%M%S"))
        if messages := list(self._messages()):
            kinds = [*settings, topics.COMPRESSED, topics.OBSERVATION]
            with closing(BagWriter(folder, self._namespace, kinds)) as clip:
                quota.mark(folder)
                for topic, data in settings.items():
                    clip.write(topic, messages[0][1], data)
                for message in messages:
                    clip.write(*message)
        facts = {"format": FORMAT, "time_s": time.time(), "cause": cause, "game": game_id}
        write_whole(folder / "incident.json", json.dumps(facts, indent=1) + "\n")

    def _messages(self) -> Iterator[tuple[Topic, int, bytes]]:
        readings = {header_stamp_ns(data): data for data in self._readings}
        for stamp_ns, jpeg in self._frames:
            if data := jpeg():
                yield topics.COMPRESSED, max(0, stamp_ns), data
            if data and stamp_ns in readings:
                yield topics.OBSERVATION, max(0, stamp_ns), readings[stamp_ns]
