"""Requests that would change the game under a moving gantry. They wait for it, in order."""

from __future__ import annotations

import math
from collections.abc import Callable

from quoridor_core import QuoridorError
from quoridor_game.events import Requested

_PROMISES = {
    "new": "A new game follows",
    "undo": "Your move is taken back",
    "resign": "You resign",
    "adopt_board": "We play on from the table",
}
# Long enough to read why a request that waited came to nothing.
_NOTICE_S = 10.0


class WaitingRequests:
    """They are not in the journal: after a restart the game goes on as if nobody had asked."""

    def __init__(
        self, must_wait: Callable[[str], bool], serve: Callable[[Requested], object]
    ) -> None:
        self._must_wait, self._serve = must_wait, serve
        self._queue: list[Requested] = []
        self._failure, self._failed_s = "", -math.inf

    def __bool__(self) -> bool:
        return bool(self._queue)

    def is_for(self, request: Requested) -> bool:
        return request.service in _PROMISES and (bool(self) or self._must_wait(request.service))

    def add(self, request: Requested) -> str:
        """Returns the reply. Whoever asks again, for want of an effect, means it once."""
        self._queue = [*(r for r in self._queue if r.service != request.service), request]
        return _promise(request)

    def serve_next(self, now_s: float) -> bool:
        """Returns whether there was one whose time had come."""
        if not self._queue or self._must_wait(self._queue[0].service):
            return False
        try:
            self._serve(self._queue.pop(0))
        except QuoridorError as error:
            self._failure, self._failed_s = f"I could not do as you asked. {error}", now_s
        return True

    def notice(self, now_s: float) -> str:
        if self._queue:
            return _promise(self._queue[-1])
        return self._failure if abs(now_s - self._failed_s) < _NOTICE_S else ""


def _promise(request: Requested) -> str:
    return f"{_PROMISES[request.service]} once the gantry has finished and I can see the board."
