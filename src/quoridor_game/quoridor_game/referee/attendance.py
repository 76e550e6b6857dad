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
        self.is_awaited = False  # The robot could play on, if the person did their part.
        self.awaited_s = 0.0  # For how long that has been so, since anything last happened.
        self._noticed_s = self._alone_s = 0.0
        self._is_called = False

    def notice(self, now_s: float, active: bool, pressed: bool) -> None:
        """A call counts once the table is quiet, by when it may have been answered anyway."""
        # Simulated time is zero until its first tick.
        passed_s = now_s - self._noticed_s if self._noticed_s else 0.0
        self._noticed_s = now_s
        self._alone_s += passed_s
        self.awaited_s += passed_s if self.is_awaited else 0.0
        self._is_called |= pressed or (active and self._alone_s >= _NEWCOMER_AFTER_S)
        if active or pressed:
            self._alone_s = self.awaited_s = 0.0
        elif self._is_called:
            self.calls, self._is_called = self.calls + 1, False
