"""The bag that is being written, and on an open day the bags that follow it."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from quoridor_bags.files.writer import BagWriter, unused_folder
from quoridor_bags.record import quota
from quoridor_bags.topics import Topic


class BagSeries:
    """When the disk fails, `on_failure` is told, and nothing is written until the next bag."""

    def __init__(
        self, namespace: str, topics: Sequence[Topic], on_failure: Callable[[OSError], None]
    ) -> None:
        self.folder = Path()
        self.bag: BagWriter | None = None
        self._namespace, self._topics, self._on_failure = namespace, topics, on_failure

    def open(self, wanted: Path, removable: bool) -> None:
        """Raises OSError."""
        self.folder = unused_folder(wanted)
        self.bag = BagWriter(self.folder, self._namespace, self._topics)
        if removable:
            quota.mark(self.folder)

    def go_on_in(self, wanted: Path) -> None:
        self.close()
        with self._disk():
            self.open(wanted, removable=True)

    def write(self, topic: Topic, time_ns: int, data: bytes) -> None:
        with self._disk():
            if self.bag:
                self.bag.write(topic, time_ns, data)

    def flush(self) -> None:
        with self._disk():
            if self.bag:
                self.bag.flush()

    def close(self) -> None:
        with self._disk():
            if self.bag:
                self.bag.close()

    @contextmanager
    def _disk(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            self.bag = None
            self._on_failure(error)
