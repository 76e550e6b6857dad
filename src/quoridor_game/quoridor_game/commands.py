"""The referee's outputs. They are to be carried out in order: a Note comes before the act."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

from quoridor_core import Place


@dataclass(frozen=True)
class Note:
    """Add an entry to the journal, and flush it to disk."""

    entry: dict[str, Any]


@dataclass(frozen=True)
class Save:
    """Keep a finished or abandoned game."""

    game_id: str
    record: str


@dataclass(frozen=True)
class Plan:
    start: str
    moves: tuple[str, ...]
    position: str  # After the moves; the answer names it.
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
