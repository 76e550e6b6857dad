"""What the journal can say, and its form in JSON. docs/architecture.md lists the fields."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass, fields
from typing import Any

from quoridor_core import (
    Colour,
    Move,
    Place,
    Position,
    QuoridorError,
    parse_move,
    parse_place,
)


@dataclass(frozen=True)
class Options:
    """The players' choices. They outlive a restart unless the parameters have changed since."""

    level: str = "medium"
    first: Colour = Colour.BLUE
    level_parameter: str = ""
    first_parameter: str = ""
    red: str = "engine"  # Who chooses red's moves, from the next game on.
    red_parameter: str = ""


@dataclass(frozen=True)
class NewGame:
    id: str
    number: int
    start: Position
    options: Options
    red_name: str = ""
    blue_name: str = ""
    solutions: str = ""  # A puzzle's winning moves, with spaces between them.
    cause: str = "new_game"  # Why the game before it was given up, if it was.


@dataclass(frozen=True)
class Begun:
    start: Position


@dataclass(frozen=True)
class Moved:
    move: Move


@dataclass(frozen=True)
class Chosen:
    move: Move


@dataclass(frozen=True)
class Attempt:
    source: Place
    rack: int  # The walls in the robot's rack just before, to tell a missed wall from a lost one.
    again: bool = False  # It takes the place of the last, which had no chance.


@dataclass(frozen=True)
class Undone:
    keep: int


@dataclass(frozen=True)
class Restored:
    pass


@dataclass(frozen=True)
class Resigned:
    colour: Colour = Colour.BLUE


@dataclass(frozen=True)
class Named:
    player: str
    colour: Colour = Colour.BLUE
    for_next_game: bool = False


@dataclass(frozen=True)
class OptionsChanged:
    options: Options


Entry = (
    NewGame
    | Begun
    | Moved
    | Chosen
    | Attempt
    | Undone
    | Restored
    | Resigned
    | Named
    | OptionsChanged
)

_TYPES: dict[str, type[Entry]] = {
    "game": NewGame,
    "begin": Begun,
    "move": Moved,
    "plan": Chosen,
    "carry": Attempt,
    "undo": Undone,
    "restored": Restored,
    "resign": Resigned,
    "name": Named,
    "options": OptionsChanged,
}
_NAMES = {entry_type: name for name, entry_type in _TYPES.items()}
# By the field's annotation.
_READERS: dict[str, Callable[[Any], Any]] = {
    "str": str,
    "int": int,
    "bool": bool,
    "Colour": Colour,
    "Move": parse_move,
    "Place": parse_place,
    "Position": Position.from_text,
    "Options": lambda data: _read(Options, data),
}


def to_json(entry: Entry) -> dict[str, Any]:
    return {"type": _NAMES[type(entry)], **_written(entry)}


def from_json(data: Any) -> Entry:
    """Raises QuoridorError."""
    try:
        entry: Entry = _read(_TYPES[data["type"]], data)
    except (KeyError, TypeError, ValueError, AttributeError, OverflowError):
        raise QuoridorError(f"This is not a journal entry: {str(data)[:60]}") from None
    return entry


def _read(kind: Any, data: Mapping[str, Any]) -> Any:
    return kind(
        **{f.name: _READERS[str(f.type)](data[f.name]) for f in fields(kind) if f.name in data}
    )


def _written(value: Any) -> dict[str, Any]:
    def plain(item: Any) -> Any:
        if isinstance(item, Options):
            return _written(item)
        return item if isinstance(item, int) else str(item)

    return {field.name: plain(getattr(value, field.name)) for field in fields(value)}
