"""Whether anybody is still at the table."""

from __future__ import annotations

from quoridor_game.wording.sentence import Sentence, say

WARNING_S = 20  # Before a game that is left alone is ended.
LAST_CALL: tuple[Sentence, ...] = (
    say("Is anybody there?"),
    say("I will end this game in {count} seconds, unless you go on.", count=WARNING_S),
)
_NEWCOMER_AFTER_S = 30.0  # Whoever comes after so long has not heard what was last said.


class Attendance:
    def __init__(self) -> None:
        self.calls = 0  # The presses, and the arrivals at a table that had been left.
        self._active_s: float | None = None
        self._is_called = False

    def notice(self, now_s: float, active: bool, pressed: bool) -> None:
        """A call counts once the table is quiet, by when it may have been answered anyway."""
        self._is_called |= pressed or (active and self.alone_s(now_s) >= _NEWCOMER_AFTER_S)
        if self._is_called and not (active or pressed):
            self.calls, self._is_called = self.calls + 1, False
        # Simulated time is zero until its first tick, and any clock can step back.
        if active or pressed or not self._active_s or now_s < self._active_s:
            self._active_s = now_s

    def alone_s(self, now_s: float) -> float:
        return now_s - self._active_s if self._active_s else 0.0
