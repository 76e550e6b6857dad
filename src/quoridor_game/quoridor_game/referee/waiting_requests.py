"""Requests that would change the game under a moving gantry. They wait for it, in order."""

from __future__ import annotations

import math

from quoridor_game.events import Requested, Service

_PROMISES = {
    Service.NEW: "A new game follows",
    Service.UNDO: "Your move is taken back",
    Service.RESIGN: "You resign",
    Service.ADOPT_BOARD: "We play on from the table",
}
# Long enough to read why a request that waited came to nothing.
_NOTICE_S = 10.0


class WaitingRequests:
    """They are not in the journal: after a restart the game goes on as if nobody had asked."""

    def __init__(self) -> None:
        self._queue: list[Requested] = []
        self._failure, self._failed_s = "", -math.inf

    def __bool__(self) -> bool:
        return bool(self._queue)

    @staticmethod
    def can_wait(request: Requested) -> bool:
        return request.service in _PROMISES

    @property
    def first(self) -> Requested:
        return self._queue[0]

    def add(self, request: Requested) -> str:
        """Returns the reply. Whoever asks again, for want of an effect, means it once."""
        self._queue = [*(r for r in self._queue if r.service != request.service), request]
        return _promise(request)

    def pop(self) -> Requested:
        return self._queue.pop(0)

    def failed(self, why: str, now_s: float) -> None:
        self._failure, self._failed_s = f"I could not do as you asked. {why}", now_s

    def notice(self, now_s: float) -> str:
        if self._queue:
            return _promise(self._queue[-1])
        return self._failure if abs(now_s - self._failed_s) < _NOTICE_S else ""


def _promise(request: Requested) -> str:
    return f"{_PROMISES[request.service]} once the gantry has finished and I can see the board."
