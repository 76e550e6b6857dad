"""A launch of graph.yaml as a LaunchDescription. Only the launch files import this."""

from __future__ import annotations

import atexit
import shutil
import sys
import tempfile
from pathlib import Path
from typing import Any

from ament_index_python import get_package_share_path
from launch.actions import DeclareLaunchArgument, ExecuteProcess, OpaqueFunction, Shutdown

from launch import LaunchContext, LaunchDescription
from quoridor_ros.run import BAD_SETTINGS_STATUS
from quoridor_tools.launching.graph import Launch, Process
from quoridor_tools.launching.supervisor import RESTART_DELAY_S


def describe(name: str) -> LaunchDescription:
    launch = Launch(get_package_share_path("quoridor_bringup"), name)

    def start(context: LaunchContext) -> list[ExecuteProcess]:
        scratch = tempfile.mkdtemp(prefix="quoridor-")
        atexit.register(shutil.rmtree, scratch, ignore_errors=True)
        # The command line's arguments are checked whole; an including file may have its own.
        typed = [word.partition(":=")[0] for word in context.argv if ":=" in word]
        own_command_line = any(word.endswith(f"{name}.launch.py") for word in sys.argv)
        names = [*launch.arguments, *(typed if own_command_line else ())]
        given = {each: context.launch_configurations.get(each, "") for each in names}
        return [_action(process) for process in launch.processes(given, Path(scratch))]

    arguments = [
        DeclareLaunchArgument(
            argument, default_value=spec["default"], description=spec["description"]
        )
        for argument, spec in launch.arguments.items()
    ]
    return LaunchDescription([*arguments, OpaqueFunction(function=start)])


def _action(process: Process) -> ExecuteProcess:
    def ended(event: Any, context: LaunchContext) -> Shutdown | None:
        refused = event.returncode == BAD_SETTINGS_STATUS and process.on_exit != "ignore"
        failed = event.returncode != 0 and process.on_exit == "finish"
        if (refused or failed or process.on_exit == "stop") and not context.is_shutdown:
            return Shutdown(reason=f"{process.name} has ended")
        return None

    # Our nodes let SIGINT in once they can take it quietly. RViz would never do so.
    guard = [] if process.on_exit == "ignore" else ["env", "--block-signal=INT"]
    return ExecuteProcess(
        cmd=[*guard, *process.command],
        name=process.name,
        additional_env=dict(process.env),
        output="screen",
        respawn=process.on_exit == "restart",
        respawn_delay=RESTART_DELAY_S,
        on_exit=ended,
    )
