"""Python libraries that rosdep cannot install. The robot plays without them.

Ubuntu lets pip install only into a virtual environment, so they have one of their own. It is
searched last, and so never hides the numpy or the OpenCV with which ROS was built.
"""

import importlib.util
import site
import subprocess
import sys
import sysconfig
from dataclasses import dataclass
from pathlib import Path

from quoridor_core import QuoridorError
from quoridor_core.user_files import COMMAND, default_data_dir


@dataclass(frozen=True)
class Extra:
    name: str
    modules: tuple[str, ...]
    requirements: tuple[str, ...]

    @property
    def advice(self) -> str:
        return f"run `{COMMAND} install {self.name}`"

    def is_installed(self) -> bool:
        """If so, its modules can be imported from now on."""
        libraries = sysconfig.get_path("purelib", "venv", {"base": str(folder())})
        if libraries not in sys.path and Path(libraries).is_dir():
            site.addsitedir(libraries)
        importlib.invalidate_caches()
        return all(map(importlib.util.find_spec, self.modules))

    def install(self) -> None:
        """Raises ChildProcessError."""
        venv = [sys.executable, "-m", "venv", "--system-site-packages", str(folder())]
        if subprocess.call(venv):
            raise ChildProcessError(f"cannot make {folder()}: run `sudo apt install python3-venv`.")
        if subprocess.call([folder() / "bin/python", "-m", "pip", "install", *self.requirements]):
            raise ChildProcessError("the download failed. Check the network and the free disk.")


BAGS = Extra("bags", ("mcap", "rosbags"), ("mcap>=1.6,<2", "rosbags>=0.11,<1"))
PDF = Extra("pdf", ("pypdfium2",), ("pypdfium2>=4,<6",))  # To show the printed kit in a simulation.
PIPER = Extra("piper", ("piper",), ("piper-tts>=1.3,<2",))


def folder() -> Path:
    return default_data_dir() / "python"


def require_bags() -> None:
    if not BAGS.is_installed():
        raise QuoridorError(f"Bags need the libraries mcap and rosbags: {BAGS.advice}.")
