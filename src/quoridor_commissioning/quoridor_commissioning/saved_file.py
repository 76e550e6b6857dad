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
from quoridor_game.settings import RefereeSettings
from quoridor_ros.parameter_files import ParameterFile
from quoridor_ros.parameters import FORMAT_VERSION, is_setting, settings_from
from quoridor_solver.solver_node import SolverSettings
from quoridor_vision import CameraSettings, VisionSettings
from quoridor_voice.voice_node import VoiceSettings
from quoridor_web.settings import WebSettings

S = TypeVar("S")
_HEADING = "# Saved by `quoridor setup`, which keeps any parameters that you add.\n"


class SavedFile:
    """It need not exist yet. One that a node would refuse raises QuoridorError."""

    def __init__(self, path: Path, bringup: Path) -> None:
        self.path = path
        self._shipped = ParameterFile.read(bringup / "config" / "robot.yaml")
        self._given = ParameterFile.read(path) if path.exists() else ParameterFile()
        self.camera = self._settings("camera", CameraSettings())
        self.vision = self._settings("vision", VisionSettings())
        self.driver = self._settings("driver", DriverSettings())
        self._settings("referee", RefereeSettings())
        self._settings("solver", SolverSettings())
        self._settings("voice", VoiceSettings())
        self._settings("web", WebSettings())

    def given(self, node: str) -> dict[str, Any]:
        return {name: v for name, v in self._values(self._given, node).items() if is_setting(name)}

    def new_name(self, kind: str, extension: str) -> Path:
        """Beside the parameter file. An earlier file keeps what it names."""
        names = (self.path.with_suffix(f".{kind}-{n}.{extension}") for n in itertools.count(1))
        return next(name for name in names if not name.exists())

    def save(self, changes: Mapping[str, Mapping[str, Any]]) -> Path | None:
        """Returns where the previous file now is, if there was one."""
        sections: dict[str, dict[str, Any]] = {"/**": {"format_version": FORMAT_VERSION}}
        for section in self._given.sections:
            sections.setdefault(section.ros_pattern, {}).update(section.values)
        for node, values in changes.items():
            own = [s.ros_pattern for s in self._given.applying(node, None) if not s.is_for_all]
            sections.setdefault(own[-1] if own else f"/**/{node}", {}).update(values)
        document = {
            name: {"ros__parameters": values} for name, values in sections.items() if values
        }
        previous = None
        if self.path.exists():
            previous = self.new_name("previous", "yaml")
            shutil.copy2(self.path, previous)
        text = yaml.dump(document, Dumper=_Dumper, sort_keys=False, allow_unicode=True)
        write_whole(self.path.resolve(), _HEADING + text)
        return previous

    def _values(self, file: ParameterFile, node: str) -> dict[str, Any]:
        return file.values(node, None, self._shipped)

    def _settings(self, node: str, defaults: S) -> S:
        try:
            return settings_from(
                defaults, self._values(self._shipped, node) | self._values(self._given, node)
            )
        except SettingError as error:
            raise SettingError(f"{self.path}, {node}: {error}") from None


class _Dumper(yaml.SafeDumper):
    def ignore_aliases(self, data: object) -> bool:
        """ROS does not read YAML's aliases."""
        return True
