"""From bringup's graph.yaml and a launch's arguments to the processes that make up the robot."""

from __future__ import annotations

import difflib
import json
import os
import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import yaml
from ament_index_python import PackageNotFoundError, get_package_prefix

from quoridor_core import QuoridorError
from quoridor_core.user_files import default_params_file
from quoridor_tools.launching import transport
from quoridor_tools.launching.parameter_files import read_parameter_file

_FLAGS = {"true": True, "false": False, "1": True, "0": False}
_Parameters = dict[str, dict[str, Any]]  # By node and name.


@dataclass(frozen=True)
class Process:
    name: str
    command: tuple[str, ...]
    env: Mapping[str, str]
    on_exit: str  # "restart", "stop" (everything else), "finish" (stop only on failure), "ignore"


class Launch:
    """One of the launches: robot, sim or replay."""

    def __init__(self, bringup: Path, name: str) -> None:
        self._config = bringup / "config"
        graph = yaml.safe_load((self._config / "graph.yaml").read_text())
        self._nodes: dict[str, dict[str, Any]] = graph["nodes"]
        self._launch: dict[str, Any] = graph["launches"][name]
        self.arguments: dict[str, dict[str, Any]] = {
            argument: {"default": "", **graph["arguments"][argument], **(own or {})}
            for argument, own in self._launch["arguments"].items()
        }

    def processes(
        self,
        given: Mapping[str, str],
        scratch: Path,
        extra: Mapping[str, Mapping[str, Any]] | None = None,
    ) -> list[Process]:
        """Each node gets one parameter file, written to `scratch`. Later sources win: robot.yaml,
        the user's file, `extra`, the launch's own values, and its arguments."""
        values = self._values(given)
        parameters = read_parameter_file(self._config / "robot.yaml", self._nodes)
        for source in (self._users_parameters(values), extra or {}):
            for node, settings in source.items():
                parameters[node].update(settings)
        self._set(parameters, self._overrides(values, scratch))
        names = [name for name in self._launch["nodes"] if self._wanted(name, values, parameters)]
        for name in names:
            self._set(parameters, _in_scratch(self._nodes[name].get("sets", {}), scratch))
        return [self._process(name, parameters[name], values, scratch) for name in names]

    def _set(self, parameters: _Parameters, changes: Iterable[tuple[str, object]]) -> None:
        for target, value in changes:
            node, parameter = target.split(".")
            for name in self._nodes if node == "*" else [node]:
                parameters[name][parameter] = value

    def _wanted(self, name: str, values: Mapping[str, str], parameters: _Parameters) -> bool:
        node = self._nodes[name]
        if "unless_false" in node:
            owner, parameter = node["unless_false"].split(".")
            return parameters[owner].get(parameter) is not False
        return "when" not in node or _flag(node["when"], values)

    def _values(self, given: Mapping[str, str]) -> dict[str, str]:
        for name in given.keys() - self.arguments.keys():
            close = difflib.get_close_matches(name, self.arguments, n=1)
            advice = (
                f"did you mean {close[0]}?" if close else f"known: {', '.join(self.arguments)}."
            )
            raise QuoridorError(f"Unknown argument {name}; {advice}")
        values = {name: given.get(name, spec["default"]) for name, spec in self.arguments.items()}
        if not re.fullmatch(r"/?([A-Za-z_]\w*(/[A-Za-z_]\w*)*)?", values["namespace"], re.ASCII):
            raise QuoridorError(f"Argument namespace is not a ROS name: {values['namespace']!r}.")
        for name, spec in self.arguments.items():
            if spec.get("required") and not values[name]:
                raise QuoridorError(f"Argument {name} is required: {spec['description']}")
        return values

    def _users_parameters(self, values: Mapping[str, str]) -> _Parameters:
        if values["params_file"]:
            return read_parameter_file(Path(values["params_file"]).expanduser(), self._nodes)
        if self._launch.get("saved_parameters") and default_params_file().exists():
            return read_parameter_file(default_params_file(), self._nodes)
        return {}

    def _overrides(self, values: Mapping[str, str], scratch: Path) -> Iterator[tuple[str, object]]:
        yield from _in_scratch(self._launch.get("parameters", {}), scratch)
        for name, spec in self.arguments.items():
            for target in spec.get("sets", ()) if values[name] else ():
                yield target, _typed(name, spec.get("type", "text"), values)

    def _process(
        self, name: str, parameters: dict[str, Any], values: Mapping[str, str], scratch: Path
    ) -> Process:
        node = self._nodes[name]
        namespace = "/" + values["namespace"].lstrip("/")
        file = scratch / f"{name}.yaml"
        if "layout" in node:
            parameters = {"use_sim_time": parameters.get("use_sim_time", False)}
        file.write_text(_as_ros_yaml(parameters))
        command = [_executable(name, node)]
        command += ["-d", str(self._config / node["layout"])] if "layout" in node else []
        if "reads" in node:
            command += [str(scratch / f"{other}.yaml") for other in node["reads"]]
        else:
            command += ["--ros-args", "-r", f"__ns:={namespace}", "--params-file", str(file)]
        env = self._env(node, scratch)
        return Process(name, tuple(command), env, node.get("on_exit", "restart"))

    def _env(self, node: Mapping[str, Any], scratch: Path) -> dict[str, str]:
        """The user's own settings stand, except that a simulation stays on this computer."""
        usual = {
            "OMP_NUM_THREADS": "1",
            "OPENBLAS_NUM_THREADS": "1",
            "RCUTILS_CONSOLE_OUTPUT_FORMAT": "[{severity}] [{name}]: {message}",
        }
        if profile := transport.profile(node.get("images", False), self._config, scratch):
            usual[transport.PROFILE_VARIABLE] = str(profile)
        if node.get("images"):
            # glibc would give each frame's memory back, and fault it in again for the next.
            usual["MALLOC_MMAP_THRESHOLD_"] = str(32 << 20)
            usual["MALLOC_TRIM_THRESHOLD_"] = str(64 << 20)
        unset = {name: value for name, value in usual.items() if name not in os.environ}
        return unset | self._launch.get("env", {})


def _in_scratch(changes: Mapping[str, object], scratch: Path) -> Iterator[tuple[str, object]]:
    for target, value in changes.items():
        yield target, value.format(scratch=scratch) if isinstance(value, str) else value


def _executable(name: str, node: Mapping[str, Any]) -> str:
    package = node["package"]
    try:
        return str(Path(get_package_prefix(package), "lib", package, node["executable"]))
    except PackageNotFoundError:
        raise QuoridorError(
            f"Cannot start {name}: the package {package} is not installed."
        ) from None


def _flag(name: str, values: Mapping[str, str]) -> bool:
    if values[name].lower() not in _FLAGS:
        raise QuoridorError(f"Argument {name} must be true or false, not {values[name]!r}.")
    return _FLAGS[values[name].lower()]


def _typed(name: str, kind: str, values: Mapping[str, str]) -> object:
    if kind == "flag":
        return _flag(name, values)
    if kind == "number":
        try:
            return float(values[name])
        except ValueError:
            raise QuoridorError(
                f"Argument {name} must be a number, not {values[name]!r}."
            ) from None
    return os.path.expanduser(values[name])


def _as_ros_yaml(parameters: Mapping[str, Any]) -> str:
    """ROS takes any unquoted text that looks like a number or a flag for one."""

    def written(value: Any) -> str:
        if isinstance(value, list | tuple):
            if any(isinstance(item, float) for item in value):  # ROS refuses a list of two types.
                value = [float(item) if isinstance(item, int) else item for item in value]
            return f"[{', '.join(map(written, value))}]"
        return (
            str(value).lower()
            if isinstance(value, bool | int | float)
            else json.dumps(str(value), ensure_ascii=False)
        )

    lines = [
        f"    {json.dumps(str(name))}: {written(value)}\n" for name, value in parameters.items()
    ]
    return "/**:\n  ros__parameters:\n" + "".join(lines)
