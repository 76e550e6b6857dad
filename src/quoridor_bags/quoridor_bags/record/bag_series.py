"""The bag that is being written, and on an open day the bags that follow it."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path

from quoridor_bags.files.writer import BagWriter, unused_folder
from quoridor_bags.record import quota
from quoridor_bags.topics import Topic
from quoridor_core import QuoridorError


class BagSeries:
    """If it cannot record, `on_failure` is told, and nothing is written until the next bag."""

    def __init__(
        self, namespace: str, topics: Sequence[Topic], on_failure: Callable[[Exception], None]
    ) -> None:
        self.folder = Path()
        self.bag: BagWriter | None = None
        self._unflushed_bytes = 0
        self._namespace, self._topics, self._on_failure = namespace, topics, on_failure

    def open(self, wanted: Path, removable: bool) -> None:
        self.close()
        with self._disk():
            self.folder = unused_folder(wanted)
            self.folder.parent.mkdir(parents=True, exist_ok=True)
            quota.require_room(self.folder.parent)
            self.bag = BagWriter(self.folder, self._namespace, self._topics)
            if removable:
                quota.mark(self.folder)

    def write(self, topic: Topic, time_ns: int, data: bytes) -> None:
        with self._disk():
            if self.bag:
                self._unflushed_bytes += len(data)
                quota.require_room(self.folder, self._unflushed_bytes)
                self.bag.write(topic, time_ns, data)

    def flush(self) -> None:
        with self._disk():
            if self.bag:
                self.bag.flush()
        self._unflushed_bytes = 0

    def close(self) -> None:
        with self._disk():
            if self.bag:
                bag, self.bag = self.bag, None
                bag.close()

    @contextmanager
    def _disk(self) -> Iterator[None]:
        try:
            yield
        except (OSError, QuoridorError) as error:
            bag, self.bag, self._unflushed_bytes = self.bag, None, 0
            if bag:
                with suppress(OSError):
                    bag.close()
            self._on_failure(error)
