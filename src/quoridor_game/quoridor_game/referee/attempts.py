"""The robot's tries at one move, and which of them count as a miss."""

from __future__ import annotations

from dataclasses import replace

from quoridor_game.commands import Command, Note
from quoridor_game.events import CarryEnded
from quoridor_game.journal.entries import Attempt
from quoridor_game.journal.match import Match

# A driver that refuses what the referee thinks safe is not asked again at every frame.
_RETRY_S = 1.0


class Attempts:
    """The journal has each try before it starts. After a restart, its last is taken to have run."""

    def __init__(self, match: Match) -> None:
        self._last_ran = True
        self._called_off_s: float | None = None
        self.ran = bool(match.attempts)  # The gantry may have changed the table.
        self.unchecked = self.ran  # The table has not been judged since the last try.
        self.error = ""  # The driver's, about the last.

    def missed(self, match: Match) -> tuple[Attempt, ...]:
        """Those that had their chance: a try that was refused, lost or stopped had none."""
        had_its_chance = self._last_ran and self._called_off_s is None
        return match.attempts if had_its_chance else match.attempts[:-1]

    def refusal(self, now_s: float) -> str:
        """The driver's reason, while it is too soon to ask again."""
        recent = self._called_off_s is not None and abs(now_s - self._called_off_s) < _RETRY_S
        return (self.error or "The driver is not ready.") if recent else ""

    def begin(self, match: Match, attempt: Attempt) -> list[Command]:
        """An entry that had no chance is used again, so a slow disk cannot delay every try."""
        again = len(self.missed(match)) < len(match.attempts)
        self._last_ran, self._called_off_s, self.error, self.unchecked = False, None, "", True
        if again and match.attempts[-1] == attempt:
            return []
        return [Note(replace(attempt, again=again))]

    def seen_running(self, match: Match) -> None:
        if match.attempts:
            self._last_ran = self.ran = self.unchecked = True

    def ended(self, match: Match, result: CarryEnded, now_s: float) -> None:
        self.error = result.error
        if result.called_off:
            self._called_off_s = now_s
        else:
            self.seen_running(match)
