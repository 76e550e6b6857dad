"""The parameter file that set-up saves and the launch files pick up."""

from pathlib import Path
from typing import Any, TypeVar

from quoridor_core.errors import SettingError
from quoridor_driver.settings import DriverSettings
from quoridor_game.settings import RefereeSettings
from quoridor_ros.parameter_files import ParameterFile
from quoridor_ros.parameters import is_setting, settings_from
from quoridor_solver.solver_node import SolverSettings
from quoridor_vision import CameraSettings, VisionSettings
from quoridor_voice.voice_node import VoiceSettings
from quoridor_web.settings import WebSettings

S = TypeVar("S")


class SavedFile:
    """It need not exist yet. One that a node would refuse raises QuoridorError."""

    def __init__(self, path: Path, bringup: Path) -> None:
        self.path = path
        self._shipped = ParameterFile.read(bringup / "config" / "robot.yaml")
        self._given = ParameterFile.read(path) if path.exists() else ParameterFile()
        self.camera = self._settings("camera", CameraSettings())
        self.vision = self._settings("vision", VisionSettings())
        self.driver = self._settings("driver", DriverSettings())
        self.referee = self._settings("referee", RefereeSettings())
        self._settings("solver", SolverSettings())
        self._settings("voice", VoiceSettings())
        self._settings("web", WebSettings())

    def given(self, node: str) -> dict[str, Any]:
        return {name: v for name, v in self._values(self._given, node).items() if is_setting(name)}

    def _values(self, file: ParameterFile, node: str) -> dict[str, Any]:
        return file.values(node, None, self._shipped)

    def _settings(self, node: str, defaults: S) -> S:
        try:
            return settings_from(
                defaults, self._values(self._shipped, node) | self._values(self._given, node)
            )
        except SettingError as error:
            raise SettingError(f"{self.path}, {node}: {error}") from None
