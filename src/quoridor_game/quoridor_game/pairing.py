"""Joins each frame's reading with the guard's verdict on it, which comes on another topic."""

from __future__ import annotations

from collections import deque
from dataclasses import dataclass, replace

from quoridor_core import timing
from quoridor_core.hazards import Hazard, Objection
from quoridor_game.events import Observed

# The two topics are never further out of step than the referee's queues are deep.
QUEUE_DEPTH = 5


@dataclass(frozen=True)
class StampedVerdict:
    stamp_s: float
    objection: Objection | None
    flaw: str = ""


class Pairing:
    """Both methods return the frames that are now complete, in order."""

    def __init__(self) -> None:
        self._verdicts: deque[StampedVerdict] = deque(maxlen=2 * QUEUE_DEPTH)
        self._frames: deque[Observed] = deque()

    def add_verdict(self, verdict: StampedVerdict) -> list[Observed]:
        self._verdicts.append(verdict)
        return self._complete()

    def add_frame(self, frame: Observed, has_guard: bool) -> list[Observed]:
        """With no guard on the graph, a frame goes on without a verdict."""
        if not has_guard and self._verdict_on(frame) is None:
            self._frames.clear()
            return [frame]
        self._frames.append(frame)
        return self._complete()

    def _complete(self) -> list[Observed]:
        complete = []
        while self._frames:
            verdict = self._verdict_on(self._frames[0])
            if verdict is None and len(self._frames) <= QUEUE_DEPTH:
                break
            frame = replace(self._frames.popleft(), clear=True)
            if verdict and verdict.stamp_s == frame.stamp_s:
                frame = replace(frame, flaw=verdict.flaw)
            if objection := verdict.objection if verdict else Objection.of(Hazard.NO_VERDICT):
                frame = replace(frame, clear=False, reason=objection.reason, code=objection.code)
            complete.append(frame)
        return complete

    def _verdict_on(self, frame: Observed) -> StampedVerdict | None:
        """Its own, or the next if that was lost. An earlier one may not have seen a hand yet."""
        since = (v for v in self._verdicts if 0 <= v.stamp_s - frame.stamp_s <= timing.FRAME_LIFE_S)
        return min(since, key=lambda verdict: verdict.stamp_s, default=None)
