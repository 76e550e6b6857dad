"""The parameter file that set-up saves and the launch files pick up."""

import itertools
import shutil
from collections.abc import Mapping
from pathlib import Path
from typing import Any, TypeVar

import yaml

from quoridor_core.errors import SettingError
from quoridor_core.user_files import write_whole
from quoridor_driver.settings import DriverSettings
from quoridor_ros.parameters import FORMAT_VERSION, is_setting, settings_from
from quoridor_tools.launching.parameter_files import read_parameter_file
from quoridor_vision import CameraSettings, VisionSettings

S = TypeVar("S")
_HEADING = "# Saved by `quoridor setup`, which keeps any parameters that you add.\n"


class SavedFile:
    """It need not exist yet. One that a node would refuse raises QuoridorError."""

    def __init__(self, path: Path, bringup: Path) -> None:
        self.path = path
        config = bringup / "config"
        nodes = yaml.safe_load((config / "graph.yaml").read_text())["nodes"]
        self._shipped = read_parameter_file(config / "robot.yaml", nodes)
        self._given = read_parameter_file(path, nodes) if path.exists() else {}
        self.camera = self._settings("camera", CameraSettings())
        self.vision = self._settings("vision", VisionSettings())
        self.driver = self._settings("driver", DriverSettings())

    def given(self, node: str) -> dict[str, Any]:
        return {name: v for name, v in self._given.get(node, {}).items() if is_setting(name)}

    def new_name(self, kind: str, extension: str) -> Path:
        """Beside the parameter file. An earlier file keeps what it names."""
        names = (self.path.with_suffix(f".{kind}-{n}.{extension}") for n in itertools.count(1))
        return next(name for name in names if not name.exists())

    def save(self, changes: Mapping[str, Mapping[str, Any]]) -> Path | None:
        """Returns where the previous file now is, if there was one."""
        sections = {"/**": {"format_version": FORMAT_VERSION}}
        for node in dict.fromkeys([*changes, *self._given]):
            values = {**self._given.get(node, {}), **changes.get(node, {})}
            values.pop("format_version", None)
            if values:
                sections[f"/**/{node}"] = values
        document = {name: {"ros__parameters": values} for name, values in sections.items()}
        previous = None
        if self.path.exists():
            previous = self.new_name("previous", "yaml")
            shutil.copy2(self.path, previous)
        text = yaml.dump(document, Dumper=_Dumper, sort_keys=False, allow_unicode=True)
        write_whole(self.path.resolve(), _HEADING + text)
        return previous

    def _settings(self, node: str, defaults: S) -> S:
        try:
            return settings_from(defaults, {**self._shipped[node], **self._given.get(node, {})})
        except SettingError as error:
            raise SettingError(f"{self.path}, {node}: {error}") from None


class _Dumper(yaml.SafeDumper):
    def ignore_aliases(self, data: object) -> bool:
        """ROS does not read YAML's aliases."""
        return True
