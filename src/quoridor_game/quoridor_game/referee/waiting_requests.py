"""Requests that would change the game under a moving gantry. They wait for it, in order."""

from __future__ import annotations

import math

from quoridor_game.events import Requested, Service
from quoridor_game.wording.sentence import Sentence, say

_PROMISES = {
    Service.NEW: say("A new game follows once the gantry has finished and I can see the board."),
    Service.UNDO: say(
        "Your move is taken back once the gantry has finished and I can see the board."
    ),
    Service.RESIGN: say("You resign once the gantry has finished and I can see the board."),
    Service.ADOPT_BOARD: say(
        "We play on from the table once the gantry has finished and I can see the board."
    ),
    Service.TIDY: say("I tidy up once the gantry has finished and I can see the board."),
}
# Long enough to read why a request that waited came to nothing.
_NOTICE_S = 10.0


class WaitingRequests:
    """They are not in the journal: after a restart the game goes on as if nobody had asked."""

    def __init__(self) -> None:
        self._queue: list[Requested] = []
        self._failure: tuple[Sentence, ...] = ()
        self._failed_s = -math.inf

    def __bool__(self) -> bool:
        return bool(self._queue)

    @staticmethod
    def can_wait(request: Requested) -> bool:
        return request.service in _PROMISES

    @property
    def ends_the_game(self) -> bool:
        return any(request.service in (Service.NEW, Service.ADOPT_BOARD) for request in self._queue)

    @property
    def first(self) -> Requested:
        return self._queue[0]

    def add(self, request: Requested) -> Sentence:
        """Returns the reply. Whoever asks again, for want of an effect, means it once."""
        self._queue = [*(r for r in self._queue if r.service != request.service), request]
        return _PROMISES[request.service]

    def pop(self) -> Requested:
        return self._queue.pop(0)

    def failed(self, why: tuple[Sentence, ...], now_s: float) -> None:
        self._failure, self._failed_s = (say("I could not do as you asked."), *why), now_s

    def notice(self, now_s: float) -> tuple[Sentence, ...]:
        if self._queue:
            return (_PROMISES[self._queue[-1].service],)
        return self._failure if abs(now_s - self._failed_s) < _NOTICE_S else ()
