"""The page's live picture, for aiming a camera during set-up."""

import os
import re
import select
import sys
import time
from pathlib import Path

from quoridor_bringup.launches import ROBOT
from quoridor_bringup.processes import processes, scratch_folder
from quoridor_commissioning.setup.dialogue import say
from quoridor_ros.parameter_files import ParameterFile, Section
from quoridor_tools.launching.supervisor import Supervisor

_NODES = ("camera", "vision", "referee", "web")
_LAST_WORD_S = 2.0  # For the page to hear that it has saved.


def aim_on_the_page(camera: str, saved_file: Path) -> bool:
    """Waits until the page has saved the colours, which gives True, or until Enter is pressed."""
    print("\n== Aiming ==")
    say(
        "Set up the starting position: red on e1, blue on e9, and the walls in their racks. Move "
        "the camera until the page has nothing more to ask. Then choose Learn the colours there, "
        "or press Enter here."
    )
    if not sys.stdin.isatty() and _has_pressed_enter(0.0):
        return False
    before = _written_ns(saved_file)
    with scratch_folder(ROBOT) as scratch:
        given = {"camera": camera, "mover": "person", "open_day": "false", "data_dir": scratch}
        given |= {"params_file": str(saved_file)} if saved_file.exists() else {}
        extra = ParameterFile((Section("web", {"saved_file": str(saved_file.absolute())}),))
        every = processes(ROBOT, given, Path(scratch), extra=extra)
        with Supervisor([each for each in every if each.node.name in _NODES], _show) as nodes:
            while _written_ns(saved_file) == before:
                if not nodes.poll():
                    raise KeyboardInterrupt
                if _has_pressed_enter(0.25):
                    return False
            time.sleep(_LAST_WORD_S)
    return True


def _show(_name: str, line: str) -> None:
    if address := re.search(r"page is at (\S+)", line):
        print(f"The live picture is at {address[1]}#camera", flush=True)
    elif line.startswith("[ERROR]"):
        say(line.partition(": ")[2])


def _has_pressed_enter(patience_s: float) -> bool:
    """One line is taken, and no more. The end of the input counts too."""
    if not select.select([sys.stdin], [], [], patience_s)[0]:
        return False
    while os.read(sys.stdin.fileno(), 1) not in (b"\n", b""):
        pass
    return True


def _written_ns(file: Path) -> int:
    return file.stat().st_mtime_ns if file.exists() else 0
