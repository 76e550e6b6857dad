"""Notices that this process has stood still, so that orders which waited meanwhile are dropped."""

import math
import time
from collections.abc import Callable

from quoridor_core import timing


class StallWatch:
    """Goals and service calls carry no stamp, so their age is known only by this."""

    def __init__(self, clock: Callable[[], float] = time.monotonic) -> None:
        self._clock = clock
        self._beat_s = clock()
        self._woke_s = -math.inf

    def beat(self) -> None:
        """Call this at least twice a second, on the thread that takes the orders."""
        before_s, self._beat_s = self._beat_s, self._clock()
        if self._beat_s - before_s > timing.STALL_S:
            self._woke_s = self._beat_s

    def order_may_be_old(self) -> bool:
        """Whether an order taken now may have been sent before or during a stall."""
        self.beat()
        return self._beat_s - self._woke_s < timing.STALL_BACKLOG_S
