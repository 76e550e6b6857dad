"""A launch as a LaunchDescription. Only the launch files import this."""

from __future__ import annotations

import atexit
import sys
from pathlib import Path
from typing import Any

from launch.actions import DeclareLaunchArgument, GroupAction, OpaqueFunction, Shutdown
from launch_ros.actions import Node

from launch import LaunchContext, LaunchDescription
from quoridor_bringup.description import Launch, OnExit
from quoridor_bringup.processes import Process, processes, scratch_folder
from quoridor_bringup.transport import remove_dead_segments
from quoridor_ros.parameter_files import ParameterFile, Section
from quoridor_ros.run import BAD_SETTINGS_STATUS, RESTART_DELAY_S


def describe(launch: Launch) -> LaunchDescription:
    def start(context: LaunchContext) -> list[Node]:
        scratch = scratch_folder(launch)
        atexit.register(scratch.cleanup)
        settings = context.launch_configurations
        # The command line's arguments are checked whole; an including file may have its own.
        typed = [word.partition(":=")[0] for word in context.argv if ":=" in word]
        own_command_line = any(word.endswith(f"{launch.name}.launch.py") for word in sys.argv)
        names = [*(each.name for each in launch.arguments), *(typed if own_command_line else ())]
        found = processes(
            launch,
            {name: settings.get(name, "") for name in names},
            Path(scratch.name),
            pushed=settings.get("ros_namespace", ""),
            inherited=[_inherited(each) for each in settings.get("global_params", ())],
        )
        return [_node(process) for process in found]

    declarations = [
        DeclareLaunchArgument(each.name, default_value=each.default, description=each.description)
        for each in launch.arguments
    ]
    # The defaults are kept to their group: as arguments, they would beat the parameter files.
    return LaunchDescription([GroupAction(declarations), OpaqueFunction(function=start)])


def _inherited(given: tuple[str, Any] | str) -> ParameterFile:
    """Of a SetParameter, or a SetParametersFromFile."""
    if isinstance(given, tuple):
        return ParameterFile((Section("/**", dict([given])),))
    return ParameterFile.read(Path(given))


def _node(process: Process) -> Node:
    node = process.node

    def ended(event: Any, context: LaunchContext) -> Shutdown | None:
        remove_dead_segments()
        if context.is_shutdown or node.on_exit is OnExit.NOTHING:
            return None
        restarts = node.on_exit is OnExit.RESTART and event.returncode != BAD_SETTINGS_STATUS
        if event.returncode and not restarts:
            # Only an exception makes `ros2 launch` exit with a status other than 0.
            raise RuntimeError(f"{node.name} has failed: see its last words above.")
        return (
            Shutdown(reason=f"{node.name} has ended") if node.on_exit is OnExit.END_LAUNCH else None
        )

    return Node(
        package=node.package,
        executable=node.executable,
        name=node.name,
        exec_name=node.name,
        namespace=process.namespace or None,
        parameters=[str(process.parameter_file)],
        arguments=list(node.arguments),
        additional_env=dict(process.env),
        # Our nodes let SIGINT in once they can take it quietly. Others would never do so.
        prefix="env --block-signal=INT" if node.package.startswith("quoridor_") else None,
        output="screen",
        respawn=node.on_exit is OnExit.RESTART,
        respawn_delay=RESTART_DELAY_S,
        on_exit=ended,
    )
