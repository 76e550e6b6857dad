"""The robot's tries at one move, and which of them count as a miss."""

from __future__ import annotations

from quoridor_core import Place
from quoridor_game.events import CarryEnded
from quoridor_game.journal.match import Attempt
from quoridor_game.referee.context import Context

# A driver that refuses what the referee thinks safe is not asked again at every frame.
_RETRY_S = 1.0


class Attempts:
    """The journal has each try before it starts. After a restart, its last is taken to have run."""

    def __init__(self, context: Context) -> None:
        self._context = context
        self._last_ran = True
        self._called_off_s: float | None = None
        self.ran = bool(context.match.attempts)  # The gantry may have changed the table.
        self.unchecked = self.ran  # The table has not been judged since the last try.
        self.error = ""  # The driver's, about the last.

    @property
    def missed(self) -> list[Attempt]:
        """Those that had their chance: a try that was refused, lost or stopped had none."""
        attempts = self._context.match.attempts
        return attempts if self._last_ran and self._called_off_s is None else attempts[:-1]

    @property
    def refusal(self) -> str:
        """The driver's reason, while it is too soon to ask again."""
        since_s = self._called_off_s
        recent = since_s is not None and abs(self._context.now_s - since_s) < _RETRY_S
        return (self.error or "The driver is not ready.") if recent else ""

    def begin(self, attempt: Attempt) -> None:
        """An entry that had no chance is used again, so a slow disk cannot delay every try."""
        attempts = self._context.match.attempts
        again = len(self.missed) < len(attempts)
        if not (again and attempts[-1] == attempt):
            entry = {"source": str(attempt.source), "rack": attempt.walls_in_rack}
            self._context.note("carry", **entry, **({"again": True} if again else {}))
        self._last_ran, self._called_off_s, self.error, self.unchecked = False, None, "", True

    def seen_running(self) -> None:
        if self._context.match.attempts:
            self._last_ran = self.ran = self.unchecked = True

    def ended(self, result: CarryEnded) -> None:
        self.error = result.error
        if result.called_off:
            self._called_off_s = self._context.now_s
        else:
            self.seen_running()

    def times_missed(self, source: Place) -> int:
        return sum(attempt.source == source for attempt in self.missed)
