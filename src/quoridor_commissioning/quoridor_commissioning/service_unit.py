"""A systemd unit that starts the robot at boot, as this user and from this install."""

import grp
import os
import pwd
import shlex
from collections.abc import Mapping, Sequence
from pathlib import Path

from ament_index_python import get_package_prefix

from quoridor_core import QuoridorError
from quoridor_ros.run import BAD_SETTINGS_STATUS

_GROUPS = ("audio", "dialout", "video")
# They say where the user's files are, and which graph the robot joins.
_KEPT_VARIABLES = ("XDG_CONFIG_HOME", "XDG_DATA_HOME", "ROS_DOMAIN_ID", "RMW_IMPLEMENTATION")
_TEMPLATE = """\
[Unit]
Description=Quoridor robot
# The sound server belongs to the user's own manager, which otherwise starts only at a login.
Wants=user@{uid}.service
After=user@{uid}.service network.target sound.target
StartLimitIntervalSec=0

[Service]
User={user}
SupplementaryGroups={groups}
WorkingDirectory={folder}
# In memory, so that the robot starts on a full disk.
RuntimeDirectory=quoridor
Environment={environment}
ExecStart=/bin/bash -c {script}
KillSignal=SIGINT
KillMode=mixed
Restart=always
RestartSec=5
# A bad parameter is no better the next time.
RestartPreventExitStatus={refused}

[Install]
WantedBy=multi-user.target
"""


def unit(arguments: Mapping[str, str]) -> str:
    """`arguments` are robot.launch.py's. Paths among them are taken from the present folder."""
    user = pwd.getpwuid(os.getuid())
    environment = {"XDG_RUNTIME_DIR": f"/run/user/{user.pw_uid}", "TMPDIR": "/run/quoridor"}
    environment |= {name: os.environ[name] for name in _KEPT_VARIABLES if os.environ.get(name)}
    script = _script([f"{name}:={value}" for name, value in arguments.items()])
    return _TEMPLATE.format(
        uid=user.pw_uid,
        user=user.pw_name,
        groups=" ".join(group.gr_name for group in grp.getgrall() if group.gr_name in _GROUPS),
        folder=_one_line(str(Path.cwd())),
        environment=" ".join(_quoted(f"{name}={value}") for name, value in environment.items()),
        script=_quoted(script).replace("$", "$$"),
        refused=BAD_SETTINGS_STATUS,
    )


def _script(arguments: Sequence[str]) -> str:
    """A checkout's own script enters its workspace, and needs only ROS to be sourced."""
    if checkout := os.environ.get("QUORIDOR_CHECKOUT"):
        program, ros = Path(checkout, "quoridor"), Path(get_package_prefix("rclpy"))
        setups = [] if ros.is_relative_to(checkout) else [_setup_file(ros)]
    else:
        prefix = Path(get_package_prefix("quoridor_bringup"))
        program, setups = prefix / "bin/quoridor", [_setup_file(prefix)]
    lines = [("source", str(setup)) for setup in setups]
    return " && ".join(map(shlex.join, [*lines, ("exec", str(program), "robot", *arguments)]))


def _setup_file(prefix: Path) -> Path:
    """Unless it merges them, colcon gives each package a prefix inside the workspace's."""
    for folder in (prefix, prefix.parent):
        if (folder / "setup.bash").exists():
            return folder / "setup.bash"
    raise QuoridorError(f"there is no setup.bash in or beside {prefix}: build with colcon again.")


def _one_line(text: str) -> str:
    if not text.isprintable():
        raise QuoridorError(f"a unit cannot hold {text!r}.")
    return text.replace("%", "%%")


def _quoted(text: str) -> str:
    return '"' + _one_line(text).replace("\\", "\\\\").replace('"', '\\"') + '"'
