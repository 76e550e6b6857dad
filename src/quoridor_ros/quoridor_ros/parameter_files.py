"""A parameter file as a whole: which values are for which node. Each node checks its own."""

from __future__ import annotations

import difflib
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from quoridor_core import QuoridorError
from quoridor_ros.yaml_files import read_yaml

OUR_NODES = (
    "camera",
    "vision",
    "solver",
    "coach",
    "driver",
    "referee",
    "web",
    "voice",
    "recorder",
    "player",
    "table",
)
_TYPO_LIKENESS = 0.8  # Less alike than this, a name is that of somebody else's node.


@dataclass(frozen=True)
class Section:
    pattern: str  # As written: `driver`, `/hall/driver`, `/**/driver` or `/**`.
    values: Mapping[str, Any]

    @property
    def node(self) -> str:
        return self.pattern.rpartition("/")[2]

    @property
    def namespace(self) -> str | None:
        """None unless it names just one."""
        named = "*" not in self.ros_pattern
        return "/" + self.pattern.rpartition("/")[0].strip("/") if named else None

    @property
    def is_for_all(self) -> bool:
        return self.node.startswith("*")

    @property
    def ros_pattern(self) -> str:
        """What ROS needs for the same meaning: a bare name of ours applies under any namespace."""
        return f"/**/{self.pattern}" if self.pattern in OUR_NODES else self.pattern

    def matches(self, node: str, namespace: str) -> bool:
        words = self.ros_pattern.strip("/").split("/")
        wild = {"**": "(/[^/]+)*", "*": "/[^/]+"}
        pattern = "".join(wild.get(word, f"/{re.escape(word)}") for word in words)
        return bool(re.fullmatch(pattern, f"{namespace.rstrip('/')}/{node}"))


@dataclass(frozen=True)
class ParameterFile:
    sections: tuple[Section, ...] = ()

    @staticmethod
    def read(path: Path) -> ParameterFile:
        """Raises QuoridorError."""
        content = read_yaml(path)
        sections = tuple(_sections(path, {} if content is None else content, ""))
        for node in {section.node for section in sections} - set(OUR_NODES):
            if close := difflib.get_close_matches(node.lower(), OUR_NODES, 1, _TYPO_LIKENESS):
                raise QuoridorError(f"{path}: unknown node {node}; did you mean {close[0]}?")
        return ParameterFile(sections)

    def values(self, node: str, namespace: str | None, shipped: ParameterFile) -> dict[str, Any]:
        """A value for all nodes is left out if `shipped` shows it to be for another of ours."""
        found: dict[str, Any] = {}
        for section in self.applying(node, namespace):
            others = shipped.only_for_others(node) if section.is_for_all else ()
            found |= {name: value for name, value in section.values.items() if name not in others}
        return found

    def applying(self, node: str, namespace: str | None) -> list[Section]:
        """The weakest first. `namespace` is None where the user has chosen none."""
        namespace = self._standing_in_for(namespace)
        sections = (section for section in self.sections if section.matches(node, namespace))
        return sorted(sections, key=lambda section: not section.is_for_all)

    def only_for_others(self, node: str) -> set[str]:
        """The names of the parameters that it gives to some node, but not to this one."""
        named = [section for section in self.sections if not section.is_for_all]
        own = {name for section in named if section.node == node for name in section.values}
        return {name for section in named for name in section.values} - own

    def _standing_in_for(self, namespace: str | None) -> str:
        """A file for one robot serves a launch with no namespace; one for the root serves any."""
        named = {s.namespace for s in self.sections if s.node in OUR_NODES and s.namespace}
        if len(named) == 1 and (namespace is None or named == {"/"}):
            return named.pop()
        return namespace or "/"


def _sections(path: Path, content: object, pattern: str) -> Iterator[Section]:
    if not isinstance(content, dict):
        where = f"{pattern.rpartition('/')[2]} is not under" if pattern else "expected"
        raise QuoridorError(f"{path}: {where} a node's name and then `ros__parameters:`.")
    for key, inner in content.items():
        if key == "ros__parameters" and pattern and isinstance(inner, dict | None):
            values = dict(_flattened(inner or {}))
            for name in (name for name, value in values.items() if value is None):
                node = pattern.rpartition("/")[2]
                raise QuoridorError(f"{path}: parameter {name} of {node} needs a plain value.")
            yield Section(pattern, values)
        else:
            joined = f"{pattern.rstrip('/')}/{str(key).lstrip('/')}" if pattern else str(key)
            yield from _sections(path, inner, joined)


def _flattened(values: Mapping[Any, Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    for name, value in values.items():
        if isinstance(value, dict):
            yield from _flattened(value, f"{prefix}{name}.")
        else:
            yield f"{prefix}{name}", value
