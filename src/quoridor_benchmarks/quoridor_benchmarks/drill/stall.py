"""A node that stands still for a while, as the real ones notice it."""

from __future__ import annotations

from collections.abc import Callable

from quoridor_ros.stalls import StallWatch


class Stall:
    def __init__(self, clock: Callable[[], float]) -> None:
        self._clock, self._watch = clock, StallWatch(clock)
        self._until_s = 0.0
        self._backlog: list[Callable[[], object]] = []

    @property
    def lasts(self) -> bool:
        return self._clock() < self._until_s

    @property
    def just_ended(self) -> bool:
        return self._watch.order_may_be_old()

    def begin(self, seconds: float) -> None:
        self._until_s = self._clock() + seconds

    def deliver(self, work: Callable[[], object]) -> None:
        self._backlog.append(work)
        self.catch_up()

    def catch_up(self) -> None:
        """Call this at every step."""
        if not self.lasts:
            self._watch.beat()
            while self._backlog:
                self._backlog.pop(0)()
