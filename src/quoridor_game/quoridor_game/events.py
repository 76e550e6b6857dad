"""The referee's inputs, and their form on game/events."""

from __future__ import annotations

import json
from collections.abc import Callable
from dataclasses import dataclass, field, fields
from enum import StrEnum
from typing import Any

from quoridor_core import Board, QuoridorError
from quoridor_game.journal import entries

FORMAT = 1


class Seen(StrEnum):
    """BoardObservation's `status`."""

    OK = "ok"
    UNSURE = "unsure"
    OBSTRUCTED = "obstructed"
    NO_BOARD = "no_board"

    @classmethod
    def _missing_(cls, value: object) -> Seen:
        return cls.OBSTRUCTED  # Another reader's own word is nothing to move on.


class Machine(StrEnum):
    """MachineStatus's `state`."""

    ABSENT = "absent"  # The driver is silent, or says something else.
    DISCONNECTED = "disconnected"
    CONNECTING = "connecting"
    UNHOMED = "unhomed"
    HOMING = "homing"
    HOLDING = "holding"
    IDLE = "idle"
    MOVING = "moving"
    STOPPED = "stopped"

    @classmethod
    def _missing_(cls, value: object) -> Machine:
        return cls.ABSENT


class Service(StrEnum):
    """Each is offered under game/. game/start is NEW too."""

    NEW = "new"
    UNDO = "undo"
    HINT = "hint"
    RESIGN = "resign"
    SET_LEVEL = "set_level"
    ADOPT_BOARD = "adopt_board"
    TIDY = "tidy"
    SET_PLAYER = "set_player"
    SET_RED_PLAYER = "set_red_player"
    CHOOSE_MOVE = "choose_move"


@dataclass(frozen=True)
class Started:
    """Always the first. It carries all that the referee knows, so a recording can begin with it."""

    settings: dict[str, Any] = field(default_factory=dict)
    journal: list[entries.Entry] = field(default_factory=list)
    name: str = "game"  # The games that begin from now on are named after this.


@dataclass(frozen=True)
class SettingsChanged:
    settings: dict[str, Any]  # Only those that changed.


@dataclass(frozen=True)
class Observed:
    """A camera frame, read. The only input that is not published on game/events."""

    stamp_s: float
    status: Seen
    still: bool
    board: Board
    message: str = ""
    doubts: tuple[str, ...] = ()
    clear: bool | None = None  # The guard's verdict on it; None where there is no guard.
    reason: str = ""
    code: str = ""  # Of that reason.
    flaw: str = ""  # The code of `message`.


@dataclass(frozen=True)
class FrameUsed:
    """Published in an Observed's stead: which frame mattered, when, and what it was read as."""

    stamp_s: float
    status: Seen
    still: bool
    board: dict[str, Any]
    clear: bool | None = None
    reason: str = ""
    code: str = ""


@dataclass(frozen=True)
class Pressed:
    stamp_s: float


@dataclass(frozen=True)
class MachineReported:
    state: Machine = Machine.ABSENT
    needs_press: bool = False
    armed: bool = False
    message: str = ""
    by_accident: bool = False  # It stopped for a lost link or a reset, not a person or a switch.
    not_clear: bool = False  # In motion: it has paused for the guard, or warns that it cannot.
    can_tidy: bool = False
    why: str = ""  # The driver's code for why the gantry may not move.
    moves_on: bool = False  # It does all the same, as it cannot pause.


@dataclass(frozen=True)
class Planned:
    position: str  # The one that the move is for.
    move: str  # Empty if the solver failed.
    win_chance: float = -1.0
    message: str = ""
    thinking_s: float = 0.0
    reason: str = ""  # For a hint: the coach's sentence, in the players' language.


@dataclass(frozen=True)
class CarryEnded:
    error: str = ""  # The driver's message. Success is for the camera to judge.
    called_off: bool = False  # It was refused, dropped or stopped, which is no fault of the grip.
    off_centre: str = ""  # The place of a piece that has to be centred first.
    missed: str = ""  # Where the piece came from, at which a tidy ended early.


@dataclass(frozen=True)
class StorageReported:
    problem: str  # Empty once it is over.


@dataclass(frozen=True)
class CameraSilent:
    """The vision node lives, and gets no frames. It says so each second."""


@dataclass(frozen=True)
class Tick:
    """Time has passed."""


@dataclass(frozen=True)
class TimeSkipped:
    """The clock was stepped, or the referee stood still. Nobody has waited for that time."""

    seconds: float


@dataclass(frozen=True)
class Requested:
    service: Service
    argument: str = ""
    # What game/start and game/choose_move are given besides.
    red: str = ""
    position: str = ""
    solutions: str = ""


Event = (
    Started
    | SettingsChanged
    | Observed
    | FrameUsed
    | Pressed
    | MachineReported
    | Planned
    | CarryEnded
    | StorageReported
    | CameraSilent
    | Tick
    | TimeSkipped
    | Requested
)

_KINDS: dict[str, type[Event]] = {
    "started": Started,
    "settings": SettingsChanged,
    "frame": FrameUsed,
    "press": Pressed,
    "machine": MachineReported,
    "planned": Planned,
    "carried": CarryEnded,
    "storage": StorageReported,
    "camera_silent": CameraSilent,
    "tick": Tick,
    "time_skipped": TimeSkipped,
    "request": Requested,
}
_NAMES = {event_type: kind for kind, event_type in _KINDS.items()}
_READERS: dict[str, Callable[[Any], Any]] = {
    "status": Seen,
    "state": Machine,
    "service": Service,
    "journal": lambda journal: [entries.from_json(entry) for entry in journal],
}


def encode(event: Event) -> tuple[str, str]:
    """GameEvent's `kind` and `data`."""
    return _NAMES[type(event)], json.dumps(vars(event), default=entries.to_json)


def decode(format_version: int, kind: str, data: str) -> Event:
    if format_version != FORMAT:
        raise QuoridorError(f"Game events of format {format_version} need a later release.")
    try:
        event_type, values = _KINDS[kind], json.loads(data)
        values |= {name: read(values[name]) for name, read in _READERS.items() if name in values}
        return event_type(
            **{f.name: values[f.name] for f in fields(event_type) if f.name in values}
        )
    except (KeyError, TypeError, ValueError, RecursionError):
        raise QuoridorError(f"A game event of kind {kind!r} cannot be read.") from None
