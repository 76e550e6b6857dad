"""Building the stale packages with colcon, and entering the built workspace."""

from __future__ import annotations

import hashlib
import json
import os
import shutil
import subprocess
from pathlib import Path

from bootstrap.ros import Ros, prepend, require_build_tools
from bootstrap.steps import ROOT, SetupError, read_stamp, run, say, write_stamp

_UNBUILT_FOLDERS = ("test", "__pycache__")


def build(ros: Ros) -> dict[str, str]:
    """Bring the workspace up to date, and return the environment that has it sourced."""
    if read_stamp(ros.workspace / "identity") != ros.identity:
        shutil.rmtree(ros.workspace, ignore_errors=True)
        write_stamp(ros.workspace / "identity", ros.identity)
    folders = {path.parent.name: path.parent for path in ROOT.glob("src/*/package.xml")}
    if (ROOT / "firmware/package.xml").exists():
        folders["quoridor_firmware"] = ROOT / "firmware"
    prints = {name: _fingerprint(folder) for name, folder in folders.items()}
    stamps = ros.workspace / "stamps"
    stale = sorted(
        name
        for name in folders
        if read_stamp(stamps / name) != prints[name]
        or not (ros.workspace / "install" / name).is_dir()
    )
    if stale:
        for name in stale:
            (stamps / name).unlink(missing_ok=True)
        _colcon(ros, {name: folders[name] for name in stale})
        write_stamp(ros.workspace / "paths.json", json.dumps(_workspace_paths(ros)))
        for name in stale:
            write_stamp(stamps / name, prints[name])
    env = dict(ros.env)
    for name, paths in json.loads(read_stamp(ros.workspace / "paths.json")).items():
        prepend(env, name, paths)
    return env


def _is_pure_python(folder: Path) -> bool:
    return (folder / "setup.py").exists()


def _fingerprint(folder: Path) -> str:
    """Changes when a build is due. Python modules are linked, not copied, so edits need none."""
    facts: list[object] = []
    top_module = folder / folder.name / "__init__.py"
    for parent, children, files in os.walk(folder):
        children[:] = sorted(c for c in children if c not in _UNBUILT_FOLDERS and c[0] != ".")
        for name in sorted(files):
            path = Path(parent, name)
            if path.suffix != ".py" or name == "setup.py":
                status = path.lstat()
                facts.append((str(path), status.st_mtime_ns, status.st_size))
            elif not _is_pure_python(folder) or path == top_module:
                facts.append(str(path))
    if folder.name == "firmware":
        # It builds the image and the emulator only where their tools are installed.
        tools = ("include/simavr", "lib/avr/include", "share/arduino/hardware/arduino/avr")
        facts += [shutil.which("avr-g++"), *(Path("/usr", tool).exists() for tool in tools)]
    return hashlib.sha256(repr(facts).encode()).hexdigest()


def _colcon(ros: Ros, stale: dict[str, Path]) -> None:
    python = shutil.which("python3", path=ros.env["PATH"]) or "python3"
    require_build_tools(python)
    if not shutil.which("colcon", path=ros.env["PATH"]):
        raise SetupError("Building needs colcon: sudo apt install python3-colcon-common-extensions")
    under_way = ros.workspace / "building"
    for name, folder in stale.items():
        # Links to deleted files outlive a rebuild, as do a killed compiler's half-written files.
        if under_way.exists() or _is_pure_python(folder):
            shutil.rmtree(ros.workspace / "build" / name, ignore_errors=True)
        shutil.rmtree(ros.workspace / "install" / name, ignore_errors=True)
    first = not (ros.workspace / "paths.json").exists()
    say(f"Building {', '.join(stale)}" + (" (a few minutes, once)." if first else "."))
    cmake_args = ["--no-warn-unused-cli", "-Wno-dev", f"-DPython3_EXECUTABLE={python}"]
    if ros.is_pinned:
        cmake_args.append("-DQUORIDOR_UNITY_BUILD=ON")
    command = ["colcon", "--log-base", ros.workspace / "log", "--log-level", "error", "build"]
    command += ["--symlink-install", "--build-base", ros.workspace / "build"]
    command += ["--install-base", ros.workspace / "install", "--base-paths", "src", "firmware"]
    command += ["--packages-select", *stale, "--cmake-args", *cmake_args]
    # Setuptools warns at length about the `develop` mode that --symlink-install uses.
    env = {**ros.env, "PYTHONWARNINGS": "ignore"}
    under_way.touch()
    try:
        run(command, "The build failed (see above). Fix that, then run this again.", env)
    except SetupError:
        under_way.unlink()  # It ended by itself, so what it wrote is whole.
        raise
    under_way.unlink()


def _workspace_paths(ros: Ros) -> dict[str, list[str]]:
    """What sourcing the workspace adds to each search path; asking colcon each time is slow."""
    setup = ros.workspace / "install/local_setup.bash"
    script = 'source "$0" >&2 && env -0'
    listing = subprocess.check_output(["bash", "-c", script, str(setup)], env=ros.env)
    pairs = (os.fsdecode(entry).partition("=") for entry in listing.split(b"\0"))
    return {
        name: ours
        for name, _, value in pairs
        if name.endswith("PATH")
        and (ours := [p for p in value.split(os.pathsep) if p.startswith(str(ros.workspace))])
    }
