"""Keeps an incident's time, its cause and the frames before it."""

import json
import time
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, suppress
from pathlib import Path

from quoridor_bags import topics
from quoridor_bags.files.writer import BagWriter, unused_folder
from quoridor_bags.record import quota
from quoridor_bags.record.troubles import Cause
from quoridor_bags.topics import Topic, header_stamp_ns
from quoridor_core import QuoridorError
from quoridor_core.user_files import write_whole

FORMAT = 1
_FRAME_PERIOD_NS, _FRAMES = 400_000_000, 12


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

    def keep(self, causes: Sequence[Cause], game_id: str, settings: dict[Topic, bytes]) -> None:
        """`settings` are the reader's parameters and the camera's calibration. Raises OSError."""
        self._folder.mkdir(parents=True, exist_ok=True)
        folder = unused_folder(self._folder / time.strftime("%Y-%m-%d-%H%M%S"))
        cause = " ".join(map(str, causes))
        facts = {"format": FORMAT, "time_s": time.time(), "cause": cause, "game": game_id}
        facts["parts"] = [{"node": each.node, "code": each.code} for each in causes]
        facts["number"] = 1 + len(list(self._folder.iterdir()))
        with suppress(OSError, QuoridorError):  # It is worth listing without its clip.
            self._keep_clip(folder, settings)
        write_whole(folder / "incident.json", json.dumps(facts, indent=1) + "\n")

    def _keep_clip(self, folder: Path, settings: dict[Topic, bytes]) -> None:
        if not (messages := list(self._messages())):
            return
        quota.require_room(self._folder, sum(len(data) for _, _, data in messages))
        kinds = [*settings, topics.COMPRESSED, topics.OBSERVATION]
        with closing(BagWriter(folder, self._namespace, kinds)) as clip:
            quota.mark(folder)
            for topic, data in settings.items():
                clip.write(topic, messages[0][1], data)
            for message in messages:
                clip.write(*message)

    def _messages(self) -> Iterator[tuple[Topic, int, bytes]]:
        readings = {header_stamp_ns(data): data for data in self._readings}
        for stamp_ns, jpeg in self._frames:
            if data := jpeg():
                yield topics.COMPRESSED, max(0, stamp_ns), data
            if data and stamp_ns in readings:
                yield topics.OBSERVATION, max(0, stamp_ns), readings[stamp_ns]
