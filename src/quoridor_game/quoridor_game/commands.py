"""The referee's outputs. They are to be carried out in order: a Note comes before the act."""

from __future__ import annotations

from dataclasses import dataclass

from quoridor_core import Move, Place, Position
from quoridor_game.journal.entries import Entry


@dataclass(frozen=True)
class Note:
    """Add an entry to the journal, and flush it to disk."""

    entry: Entry


@dataclass(frozen=True)
class Save:
    """Keep a finished or abandoned game."""

    game_id: str
    record: str


@dataclass(frozen=True)
class Plan:
    start: Position
    moves: tuple[Move, ...]
    position: Position  # After the moves; the answer names it.
    level: str
    time_limit_s: float
    seed: int


@dataclass(frozen=True)
class Carry:
    source: Place
    target: Place


@dataclass(frozen=True)
class Home:
    vouched: bool = False  # A person has just said that only the gantry is in view.


@dataclass(frozen=True)
class Reply:
    """To the service call that is being handled."""

    success: bool
    message: str


Command = Note | Save | Plan | Carry | Home | Reply
