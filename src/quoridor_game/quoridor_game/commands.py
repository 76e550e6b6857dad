"""The referee's outputs. They are to be carried out in order: a Note comes before the act."""

from __future__ import annotations

from dataclasses import dataclass

from quoridor_core import Move, Place, Position
from quoridor_game.journal.entries import Entry
from quoridor_game.wording.sentence import Sentence, written


@dataclass(frozen=True)
class Note:
    """Add an entry to the journal, and flush it to disk."""

    entry: Entry


@dataclass(frozen=True)
class Save:
    """Keep a finished or abandoned game."""

    name: str
    record: str


@dataclass(frozen=True)
class Discard:
    """Remove the record of a resignation that was taken back. The journal has the game."""

    name: str


@dataclass(frozen=True)
class Plan:
    start: Position
    moves: tuple[Move, ...]
    position: Position  # After the moves; the answer names it.
    level: str
    time_limit_s: float
    seed: int
    is_hint: bool = False  # The coach answers, if there is one.


@dataclass(frozen=True)
class Carry:
    source: Place
    target: Place


@dataclass(frozen=True)
class Tidy:
    """Carry these in turn. The driver gives up at the first that it does not see land."""

    carries: tuple[Carry, ...]


@dataclass(frozen=True)
class Home:
    """Ask the driver to home. It lifts no stop."""


@dataclass(frozen=True)
class Reply:
    """To the service call that is being handled."""

    success: bool
    sentences: tuple[Sentence, ...]

    @property
    def message(self) -> str:
        """In English."""
        return written(self.sentences)


Order = Carry | Tidy | Home  # To the machine.
Command = Note | Save | Discard | Plan | Order | Reply
