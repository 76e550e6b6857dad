"""Notices that this process has stood still, so that orders which waited meanwhile are dropped."""

import math
import time
from collections.abc import Callable

# A busy computer delays a process by tenths of a second. Longer is a stall.
STALL_S = 1.5
# What was sent during a stall is delivered within this long of its end. Fast DDS may drop it, and
# then sends it again only after its next heartbeat, which comes every 3 s.
_BACKLOG_S = 3.5


class StallWatch:
    """Goals and service calls carry no stamp, so their age is known only by this."""

    def __init__(self, clock: Callable[[], float] = time.monotonic) -> None:
        self._clock = clock
        self._beat_s = clock()
        self._woke_s = -math.inf

    def beat(self) -> None:
        """Call this at least twice a second, on the thread that takes the orders."""
        before_s, self._beat_s = self._beat_s, self._clock()
        if self._beat_s - before_s > STALL_S:
            self._woke_s = self._beat_s

    def order_may_be_old(self) -> bool:
        """Whether an order taken now may have been sent before or during a stall."""
        self.beat()
        return self._beat_s - self._woke_s < _BACKLOG_S
