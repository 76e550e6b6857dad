"""Chooses which frames a bag keeps: those behind each decision, and others at a low rate."""

import math
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass

_RING_FRAMES = 75
_RING_BYTES = 150_000_000
# Ten minutes at this rate are 102 MB, which leaves room for the other topics.
_BUDGET_BYTES_S = 170_000
_MOST_SAVED_UP_BYTES = 10 * _BUDGET_BYTES_S


@dataclass(frozen=True)
class WaitingFrame:
    stamp_s: float
    time_ns: int  # When it arrived.
    data: bytes
    compressed: bool = True
    restamped: bool = False  # With its arrival here, which is only near its arrival at vision.


class FrameRing:
    """A frame waits here until the referee has had its say. Frames are stored in order."""

    def __init__(self, rate_hz: float, store: Callable[[WaitingFrame], int]) -> None:
        """`store` writes a frame, and returns how many bytes that took."""
        self._period_s = 1 / rate_hz if rate_hz else math.inf
        self._store = store
        self._frames: deque[WaitingFrame] = deque()
        self._wanted: set[float] = set()
        self._stored_s = -math.inf
        self._left_s = -math.inf
        self._credit_bytes = float(_MOST_SAVED_UP_BYTES)

    def add(self, frame: WaitingFrame) -> None:
        self._frames.append(frame)
        if frame.stamp_s in self._wanted:  # Its event overtook it.
            self._release_until(frame)
        while len(self._frames) > _RING_FRAMES or len(self._frames) * len(frame.data) > _RING_BYTES:
            self._release()

    def keep(self, stamp_s: float, settle_s: float = 0.0) -> None:
        """With `settle_s`, also keep the earlier frame that shows this one to be still."""
        near = (f.stamp_s for f in self._frames if f.restamped and f.stamp_s <= stamp_s)
        stamp_s = max(near, default=stamp_s)
        self._wanted.add(stamp_s)
        earlier = [f.stamp_s for f in self._frames if f.stamp_s <= stamp_s - settle_s]
        self._wanted.update(earlier[-1:] if settle_s else ())
        if frame := next((f for f in self._frames if f.stamp_s == stamp_s), None):
            self._release_until(frame)

    def drain(self) -> None:
        while self._frames:
            self._release()

    def _release_until(self, last: WaitingFrame) -> None:
        while self._release() is not last:
            pass
        self._wanted = {stamp_s for stamp_s in self._wanted if stamp_s > last.stamp_s}

    def _release(self) -> WaitingFrame:
        frame = self._frames.popleft()
        earned = _BUDGET_BYTES_S * max(0.0, frame.stamp_s - self._left_s)
        self._credit_bytes = min(self._credit_bytes + earned, _MOST_SAVED_UP_BYTES)
        self._left_s = frame.stamp_s
        due = self._period_s < math.inf and abs(frame.stamp_s - self._stored_s) >= self._period_s
        if frame.stamp_s in self._wanted or (due and self._credit_bytes > 0):
            self._credit_bytes -= self._store(frame)
            self._stored_s = frame.stamp_s
        return frame
