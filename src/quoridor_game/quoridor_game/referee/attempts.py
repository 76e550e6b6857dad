"""The robot's tries at one move, and which of them count as a miss."""

from __future__ import annotations

from contextlib import suppress
from dataclasses import replace

from quoridor_core import NotationError, Place, RackSlot, parse_place
from quoridor_game.commands import Command, Note
from quoridor_game.events import CarryEnded
from quoridor_game.journal.entries import Attempt
from quoridor_game.journal.match import Match
from quoridor_game.referee.retry import Retry

_CENTRING_S = 20.0  # How long a request to centre a piece stands, if nobody touches the table.


class Attempts:
    """The journal has each try before it starts. After a restart, its last is taken to have run."""

    def __init__(self, match: Match) -> None:
        self._last_ran = True
        self._called_off = False
        self._retry = Retry()
        self.ran = bool(match.attempts)  # The gantry may have changed the table.
        self.unchecked = self.ran  # The table has not been judged since the last try.
        self.error = ""  # The driver's, about the last.
        self.off_centre: list[Place] = []  # The piece at fault, for each try that was refused so.
        self._asks_until_s = 0.0

    def missed(self, match: Match) -> tuple[Attempt, ...]:
        """Those that had their chance: a try that was refused, lost or stopped had none."""
        had_its_chance = self._last_ran and not self._called_off
        return match.attempts if had_its_chance else match.attempts[:-1]

    def refusal(self, now_s: float) -> str:
        """The driver's reason, while it is too soon to ask again."""
        return (self.error or "The driver is not ready.") if self._retry.is_too_soon(now_s) else ""

    def to_centre(self, now_s: float) -> Place | None:
        """The piece that the person is asked to centre before the next try."""
        return self.off_centre[-1] if 0 < self._asks_until_s - now_s <= _CENTRING_S else None

    def table_stirs(self) -> None:
        self._asks_until_s = 0.0

    def begin(self, match: Match, attempt: Attempt) -> list[Command]:
        """An entry that had no chance is used again, so a slow disk cannot delay every try."""
        again = len(self.missed(match)) < len(match.attempts)
        self._last_ran, self._called_off, self.error, self.unchecked = False, False, "", True
        if again and match.attempts[-1] == attempt:
            return []
        return [Note(replace(attempt, again=again))]

    def seen_running(self, match: Match) -> None:
        if match.attempts:
            self._last_ran = self.ran = self.unchecked = True
            self._retry = Retry()

    def ended(self, match: Match, result: CarryEnded, now_s: float) -> None:
        self.error = result.error
        with suppress(NotationError):
            self.off_centre.append(place := parse_place(result.off_centre))
            # For a rack's wall, the next try takes another.
            self._asks_until_s = 0.0 if isinstance(place, RackSlot) else now_s + _CENTRING_S
        if result.called_off:
            self._called_off = True
            self._retry.refused(now_s)
        else:
            self.seen_running(match)
