"""The words in which launches.py describes a launch. None of them needs the `launch` package."""

from __future__ import annotations

import difflib
import os
import re
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from enum import Enum, auto
from pathlib import Path
from typing import Any

from quoridor_core import QuoridorError

_FLAGS = {"true": True, "false": False, "1": True, "0": False}


class OnExit(Enum):
    RESTART = auto()
    END_LAUNCH = auto()
    END_LAUNCH_IF_FAILED = auto()
    NOTHING = auto()


@dataclass(frozen=True)
class Argument:
    name: str
    default: str
    description: str


@dataclass(frozen=True)
class Node:
    package: str
    executable: str
    name: str
    parameters: Mapping[str, Any] = field(default_factory=dict)  # These beat any parameter file.
    arguments: tuple[str, ...] = ()
    on_exit: OnExit = OnExit.RESTART
    handles_frames: bool = False


class Given:
    """A launch's arguments. One that is left out leaves its parameters to the parameter files."""

    def __init__(self, arguments: Iterable[Argument], given: Mapping[str, str]) -> None:
        self._defaults = {argument.name: argument.default for argument in arguments}
        self._given = {name: value for name, value in given.items() if value}
        for name in given.keys() - self._defaults.keys():
            close = difflib.get_close_matches(name, self._defaults, n=1)
            advice = (
                f"did you mean {close[0]}?" if close else f"known: {', '.join(self._defaults)}."
            )
            raise QuoridorError(f"Unknown argument {name}; {advice}")
        if not re.fullmatch(r"/?([A-Za-z_]\w*(/[A-Za-z_]\w*)*)?", self["namespace"], re.ASCII):
            raise QuoridorError(f"Argument namespace is not a ROS name: {self['namespace']!r}.")

    def __contains__(self, name: str) -> bool:
        return name in self._given

    def __getitem__(self, name: str) -> str:
        return os.path.expanduser(self._given.get(name, self._defaults[name]))

    def flag(self, name: str) -> bool:
        if self[name].lower() not in _FLAGS:
            raise QuoridorError(f"Argument {name} must be true or false, not {self[name]!r}.")
        return _FLAGS[self[name].lower()]

    def choice(self, name: str, *choices: str) -> str:
        if self[name].lower() not in choices:
            raise QuoridorError(
                f"Argument {name} must be {' or '.join(choices)}, not {self[name]!r}."
            )
        return self[name].lower()

    def parameters(self, *names: str, **renamed: str) -> dict[str, Any]:
        """For each of these arguments that was given, the parameter of that name or of the key."""
        wanted = dict(zip(names, names, strict=True)) | renamed
        return {parameter: self[name] for parameter, name in wanted.items() if name in self}


@dataclass(frozen=True)
class Launch:
    """`nodes` gets the arguments, a scratch folder, and what the user's files say for a node."""

    name: str
    arguments: tuple[Argument, ...]
    nodes: Callable[[Given, Path, Callable[[str], Mapping[str, Any]]], list[Node]]
    uses_saved_parameters: bool = True
