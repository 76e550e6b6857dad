"""Checks on a parameter file as a whole. Each node checks its own parameters when it starts."""

from __future__ import annotations

import difflib
from collections.abc import Collection
from pathlib import Path
from typing import Any

import yaml

from quoridor_core import QuoridorError


class _Loader(yaml.SafeLoader):
    def construct_mapping(self, node: yaml.MappingNode, deep: bool = False) -> dict[Any, Any]:
        """A key given twice would silently lose its first value."""
        keys = [key.value for key, _ in node.value]
        for at, (key, _) in enumerate(node.value):
            if key.value in keys[:at]:
                problem = f"{key.value} is given twice"
                raise yaml.MarkedYAMLError(problem=problem, problem_mark=key.start_mark)
        return super().construct_mapping(node, deep)


def read_parameter_file(path: Path, nodes: Collection[str]) -> dict[str, dict[str, Any]]:
    """The parameters for each node, in whatever namespace the file names it."""
    try:
        content = yaml.load(path.read_bytes(), _Loader)
    except OSError as error:
        raise QuoridorError(f"Cannot read the parameter file {path}: {error.strerror}.") from None
    except yaml.MarkedYAMLError as error:
        line = error.problem_mark.line + 1 if error.problem_mark else "?"
        raise QuoridorError(f"{path}, line {line}: not valid YAML ({error.problem}).") from None
    except yaml.YAMLError:
        raise QuoridorError(f"{path} is not a UTF-8 text file.") from None
    found: dict[str, dict[str, Any]] = {node: {} for node in nodes}
    sections = _sections(path, {} if content is None else content, "")
    for name, values in sorted(sections, key=lambda section: not section[0].endswith("*")):
        node = name.rpartition("/")[2]
        if node not in (*nodes, "*", "**"):
            close = difflib.get_close_matches(node, nodes, n=1)
            advice = f"did you mean {close[0]}?" if close else f"there are {', '.join(nodes)}."
            raise QuoridorError(f"{path}: unknown node {node}; {advice}")
        for key, value in values.items():
            if value is None or isinstance(value, dict):
                raise QuoridorError(f"{path}: parameter {key} of {node} needs a plain value.")
        for each in nodes if node.endswith("*") else [node]:
            found[each].update(values)
    return found


def _sections(path: Path, content: object, name: str) -> list[tuple[str, dict[str, Any]]]:
    if not isinstance(content, dict):
        where = f"{name.rpartition('/')[2]} is not under" if name else "expected"
        raise QuoridorError(f"{path}: {where} a node's name and then `ros__parameters:`.")
    sections = []
    for key, inner in content.items():
        if key == "ros__parameters" and name and isinstance(inner, dict | None):
            sections.append((name, inner or {}))
        else:
            sections += _sections(path, inner, f"{name}/{key}")
    return sections
