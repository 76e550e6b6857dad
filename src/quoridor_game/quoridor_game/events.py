"""The referee's inputs, and their form on game/events."""

from __future__ import annotations

import json
from dataclasses import asdict, dataclass, field, fields
from typing import Any

from quoridor_core import Board, QuoridorError

FORMAT = 1


@dataclass(frozen=True)
class Started:
    """Always the first. It carries all that the referee knows, so a recording can begin with it."""

    settings: dict[str, Any] = field(default_factory=dict)
    journal: list[dict[str, Any]] = field(default_factory=list)
    name: str = "game"  # The games that begin from now on are named after this.


@dataclass(frozen=True)
class SettingsChanged:
    settings: dict[str, Any]  # Only those that changed.


@dataclass(frozen=True)
class Observed:
    """A camera frame, read. The only input that is not published on game/events."""

    stamp_s: float
    status: str
    still: bool
    board: Board
    message: str = ""
    doubts: tuple[str, ...] = ()
    clear: bool | None = None  # The guard's verdict on it; None where there is no guard.
    reason: str = ""


@dataclass(frozen=True)
class FrameUsed:
    """Published in an Observed's stead: which frame mattered, when, and what it was read as."""

    stamp_s: float
    status: str
    still: bool
    board: dict[str, Any]
    clear: bool | None = None
    reason: str = ""


@dataclass(frozen=True)
class Pressed:
    stamp_s: float


@dataclass(frozen=True)
class MachineReported:
    state: str = "absent"  # MachineStatus's, or "absent" while the driver is silent.
    needs_press: bool = False
    armed: bool = False
    message: str = ""
    by_accident: bool = False  # It stopped for a lost link or a reset, not a person or a switch.
    not_clear: bool = False  # In motion: it has paused for the guard, or warns that it cannot.


@dataclass(frozen=True)
class Planned:
    position: str  # The one that the move is for.
    move: str  # Empty if the solver failed.
    win_chance: float = -1.0
    message: str = ""
    thinking_s: float = 0.0


@dataclass(frozen=True)
class CarryEnded:
    error: str = ""  # The driver's message. Success is for the camera to judge.
    called_off: bool = False  # It was refused, dropped or stopped, which is no fault of the grip.


@dataclass(frozen=True)
class StorageReported:
    problem: str  # Empty once it is over.


@dataclass(frozen=True)
class Tick:
    """Time has passed."""


@dataclass(frozen=True)
class Requested:
    """A service call: new, undo, hint, resign, set_level or adopt_board."""

    service: str
    argument: str = ""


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
    | Tick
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
    "tick": Tick,
    "request": Requested,
}
_NAMES = {event_type: kind for kind, event_type in _KINDS.items()}


def encode(event: Event) -> tuple[str, str]:
    """GameEvent's `kind` and `data`."""
    return _NAMES[type(event)], json.dumps(asdict(event))


def decode(format_version: int, kind: str, data: str) -> Event:
    if format_version != FORMAT:
        raise QuoridorError(f"Game events of format {format_version} need a later release.")
    try:
        event_type, values = _KINDS[kind], json.loads(data)
        return event_type(
            **{f.name: values[f.name] for f in fields(event_type) if f.name in values}
        )
    except (KeyError, TypeError, ValueError):
        raise QuoridorError(f"A game event of kind {kind!r} cannot be read.") from None
