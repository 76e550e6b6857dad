"""One of the robot's nodes, which can be killed and stalled, on the drill's clock."""

from collections import deque
from collections.abc import Callable
from typing import Generic, TypeVar

from quoridor_ros.stalls import StallWatch

T = TypeVar("T")
_RESTART_S = 1.0


class Process(Generic[T]):
    def __init__(self, clock: Callable[[], float], start: Callable[[StallWatch], T]) -> None:
        self.running: T | None = None
        self._clock, self._start = clock, start
        self._wakes_s = 0.0
        self._inbox: deque[Callable[[T], object]] = deque()

    def send(self, work: Callable[[T], object]) -> None:
        """It waits through a stall, and is lost on a node that is dead."""
        if self.running:
            self._inbox.append(work)

    def run(self, last: Callable[[T], object]) -> None:
        """Does all that has been sent, and then `last`."""
        if self._clock() < self._wakes_s:
            return
        self.running = self.running or self._start(StallWatch(self._clock))
        self._inbox.append(last)
        while self._inbox and self.running:
            self._inbox.popleft()(self.running)

    def kill(self) -> None:
        self.running, self._wakes_s = None, self._clock() + _RESTART_S
        self._inbox.clear()

    def stall(self, seconds: float) -> None:
        self._wakes_s = self._clock() + seconds
