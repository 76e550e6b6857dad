"""Changing the user's parameter file. Whatever else it holds is kept, and so is the old file."""

import itertools
import shutil
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import yaml

from quoridor_core.user_files import write_whole
from quoridor_ros.parameter_files import ParameterFile
from quoridor_ros.parameters import FORMAT_VERSION

_HEADING = "# Saved by `quoridor setup`, which keeps any parameters that you add.\n"


def unused_name(path: Path, kind: str, extension: str) -> Path:
    """Beside the parameter file. An earlier file keeps what it names."""
    names = (path.with_suffix(f".{kind}-{n}.{extension}") for n in itertools.count(1))
    return next(name for name in names if not name.exists())


def save_parameters(path: Path, changes: Mapping[str, Mapping[str, Any]]) -> Path | None:
    """`changes` are by node. Returns where the previous file now is, if there was one."""
    given = ParameterFile.read(path) if path.exists() else ParameterFile()
    sections: dict[str, dict[str, Any]] = {"/**": {"format_version": FORMAT_VERSION}}
    for section in given.sections:
        sections.setdefault(section.ros_pattern, {}).update(section.values)
    for node, values in changes.items():
        own = [s.ros_pattern for s in given.applying(node, None) if not s.is_for_all]
        sections.setdefault(own[-1] if own else f"/**/{node}", {}).update(values)
    document = {name: {"ros__parameters": values} for name, values in sections.items() if values}
    previous = None
    if path.exists():
        shutil.copy2(path, previous := unused_name(path, "previous", "yaml"))
    text = yaml.dump(document, Dumper=_Dumper, sort_keys=False, allow_unicode=True)
    write_whole(path.resolve(), _HEADING + text, private=True)  # It may hold passwords.
    return previous


class _Dumper(yaml.SafeDumper):
    def ignore_aliases(self, data: object) -> bool:
        """ROS does not read YAML's aliases."""
        return True
