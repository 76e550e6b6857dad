"""From a launch and its arguments to each process's parameter file and environment."""

from __future__ import annotations

import json
import os
import tempfile
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from quoridor_bringup import transport
from quoridor_bringup.description import Given, Launch, Node
from quoridor_bringup.launches import CONFIG, ROBOT
from quoridor_core.user_files import default_params_file
from quoridor_ros import live_parameters
from quoridor_ros.parameter_files import OUR_NODES, ParameterFile
from quoridor_ros.parameters import FOR_OTHERS

_MEMORY = "/dev/shm"


@dataclass(frozen=True)
class Process:
    node: Node
    namespace: str  # The launch's own, which an including launch may put under another.
    parameter_file: Path
    env: Mapping[str, str]


def scratch_folder(launch: Launch) -> tempfile.TemporaryDirectory[str]:
    """The robot's is in memory, so that it starts on a full disk. A simulation's holds bags."""
    in_memory = launch is ROBOT and "TMPDIR" not in os.environ and os.access(_MEMORY, os.W_OK)
    return tempfile.TemporaryDirectory(prefix="quoridor-", dir=_MEMORY if in_memory else None)


def processes(
    launch: Launch,
    arguments: Mapping[str, str],
    scratch: Path,
    *,
    pushed: str = "",
    inherited: Sequence[ParameterFile] = (),
    extra: ParameterFile = ParameterFile(),  # noqa: B008
) -> list[Process]:
    """`pushed` and `inherited` are an including launch's namespace and parameters. Later sources
    win: robot.yaml, `inherited`, the user's file, `extra`, and what the launch itself sets."""
    given = Given(launch.arguments, arguments)
    shipped = ParameterFile.read(CONFIG / "robot.yaml")
    files = [*inherited, _users_file(launch, given), extra]
    own = given["namespace"]
    namespace = "/" + os.path.join(pushed, own).strip("/")
    named = any(section.namespace == namespace for file in files for section in file.sections)
    chosen = namespace if pushed or named or "namespace" in given else None

    def in_files(name: str) -> dict[str, Any]:
        return {k: v for file in files for k, v in file.values(name, chosen, shipped).items()}

    inherited_names = {name for file in inherited for s in file.sections for name in s.values}
    network = transport.environment(given.choice("network", "local", "lan"))
    found = []
    for node in launch.nodes(given, scratch, in_files):
        parameters = shipped.values(node.name, chosen, shipped) | in_files(node.name)
        parameters |= node.parameters
        others = (inherited_names & shipped.only_for_others(node.name)) - parameters.keys()
        if node.name in OUR_NODES and others:
            parameters[FOR_OTHERS] = sorted(others)
        file = scratch / f"{node.name}.yaml"
        file.write_text(_as_ros_yaml(parameters))
        found.append(Process(node, own, file, _env(node, scratch) | network))
    return found


def _users_file(launch: Launch, given: Given) -> ParameterFile:
    if "params_file" in given:
        return ParameterFile.read(Path(given["params_file"]))
    if launch.uses_saved_parameters and default_params_file().exists():
        return ParameterFile.read(default_params_file())
    return ParameterFile()


def _env(node: Node, scratch: Path) -> dict[str, str]:
    """The user's own settings stand."""
    usual = {
        live_parameters.FILE_VARIABLE: f"{scratch}/{node.name}.live.json",
        "OMP_NUM_THREADS": "1",
        "OPENBLAS_NUM_THREADS": "1",
        "RCUTILS_CONSOLE_OUTPUT_FORMAT": "[{severity}] [{name}]: {message}",
        "TMPDIR": str(scratch),
    }
    if node.handles_frames:
        # glibc would give each frame's memory back, and fault it in again for the next.
        usual["MALLOC_MMAP_THRESHOLD_"] = str(32 << 20)
        usual["MALLOC_TRIM_THRESHOLD_"] = str(64 << 20)
    return {name: value for name, value in usual.items() if name not in os.environ}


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
