"""The doctor's checks. None writes to the port, and none changes anything."""

import importlib.util
import os
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from dataclasses import dataclass
from enum import StrEnum
from pathlib import Path

from quoridor_commissioning.devices import take_picture
from quoridor_commissioning.saved_file import SavedFile
from quoridor_commissioning.setup.dialogue import in_own_terms
from quoridor_commissioning.sides import Sides
from quoridor_core import QuoridorError, addresses
from quoridor_core.user_files import COMMAND, default_data_dir
from quoridor_driver.banner import BANNER_TIMEOUT_S, read_banner
from quoridor_driver.port import Port, find_port, require_unused
from quoridor_driver.status import Code, DriverError, Firmware
from quoridor_vision import CameraError, CameraSettings, Status, read_board, survey
from quoridor_vision.arrays import Image
from quoridor_vision.guard.memory import Memory

UDEV_RULE = "99-quoridor.rules"
_ROS_TIMEOUT_S = 60


class Grade(StrEnum):
    OK = "ok"
    WARN = "warn"
    FAIL = "fail"
    SKIPPED = "skipped"


@dataclass(frozen=True)
class Finding:
    check: str
    status: Grade
    message: str  # With the fix, unless all is well.


def check_ros() -> Finding:
    """In a process of its own, because a broken middleware aborts rather than raises."""
    command = [sys.executable, "-m", "quoridor_commissioning.doctor.ros_probe"]
    env = {**os.environ, "ROS_AUTOMATIC_DISCOVERY_RANGE": "LOCALHOST"}
    try:
        probe = subprocess.run(
            command, capture_output=True, text=True, env=env, timeout=_ROS_TIMEOUT_S, check=False
        )
        problem = (
            (probe.stderr.strip() or "it crashed").splitlines()[-1] if probe.returncode else ""
        )
    except subprocess.TimeoutExpired:
        problem = "it hangs"
    if problem:
        return Finding(
            "ros",
            Grade.FAIL,
            f"ROS 2 does not work ({problem.strip()[:200]}). Check ROS_DOMAIN_ID, "
            "RMW_IMPLEMENTATION, and that no firewall blocks UDP on loopback.",
        )
    distro = os.environ.get("ROS_DISTRO", "jazzy")
    if distro != "jazzy":
        return Finding("ros", Grade.WARN, f"This is ROS 2 {distro}: source Jazzy instead.")
    start = "`ros2 launch` or " if importlib.util.find_spec("launch") else ""
    message = f"Messages arrive over {probe.stdout.strip()}. Start with {start}`{COMMAND} robot`."
    return Finding("ros", Grade.OK, message)


def check_sight(
    settings: CameraSettings, saved: SavedFile, has_gantry: bool = True
) -> Iterator[Finding]:
    """The camera, markers, light, sides and board. `board` is OK only if nothing is in the way."""
    sides = ("sides",) if has_gantry else ()
    try:
        picture = take_picture(settings)
    except CameraError as error:
        yield Finding("camera", Grade.FAIL, in_own_terms(str(error)))
        for check in ("markers", "light", *sides, "board"):
            yield Finding(check, Grade.SKIPPED, "This needs the camera.")
        return
    height, width = picture.shape[:2]
    name = addresses.shown(settings.device)
    yield Finding("camera", Grade.OK, f"{name} gives pictures of {width}x{height}.")
    seen = survey(picture)
    coded = zip(seen.codes, seen.problems, strict=True)
    of_light = [problem for code, problem in coded if code in ("dark", "glare")]
    of_view = " ".join(problem for problem in seen.problems if problem not in of_light)
    if seen.px_per_mm is None:
        fix = f"Aim the camera at the board; `{COMMAND} setup` prints new markers."
        yield Finding("markers", Grade.FAIL, f"{of_view or 'The board is not seen.'} {fix}")
    else:
        fine = f"All four are in view, at {seen.px_per_mm:.1f} px a mm."
        yield Finding("markers", Grade.WARN if of_view else Grade.OK, of_view or fine)
    if seen.px_per_mm is None and of_light:
        yield Finding("light", Grade.FAIL, "It is too dark: add a lamp, or uncover the lens.")
    elif seen.px_per_mm is None:
        yield Finding("light", Grade.SKIPPED, "This is measured on the board's tiles.")
    else:
        fine = f"The tiles are at {seen.light:.0f} of 255."
        yield Finding("light", Grade.WARN if of_light else Grade.OK, " ".join(of_light) or fine)
    if seen.px_per_mm is None:
        for check in (*sides, "board"):
            yield Finding(check, Grade.SKIPPED, "This needs the markers.")
        return
    if has_gantry:
        yield _check_sides(picture, saved)
    reading = read_board(picture, saved.vision.colours, steady_light=False)
    board = reading.board
    if reading.status is not Status.OK:
        yield Finding("board", Grade.WARN, reading.message)
    elif not (board.red and board.blue):
        fix = f"If both are on the board, let `{COMMAND} setup` learn their colours."
        yield Finding("board", Grade.OK, f"It is clear, but a pawn is not seen. {fix}")
    else:
        yield Finding("board", Grade.OK, f"Red is on {board.red}, and blue on {board.blue}.")


def _check_sides(picture: Image, saved: SavedFile) -> Finding:
    vision = saved.vision
    data_dir = Path(vision.data_dir or default_data_dir()).expanduser()
    try:
        looks = Memory(data_dir, "/", vision.gantry_file).looks()
        sides = Sides.in_picture(picture, looks, saved.driver, vision)
    except QuoridorError as error:
        return Finding("sides", Grade.FAIL, f"{error} Run `{COMMAND} setup` again.")
    with tempfile.NamedTemporaryFile(prefix="quoridor-sides-", suffix=".jpg", delete=False) as file:
        file.write(sides.drawing())
    guess = "" if looks else "With no sweep, this is for a gantry like the original's. "
    message = f"{sides.describe()} {guess}{file.name} shows where hands are missed."
    return Finding("sides", Grade.WARN if sides.open else Grade.OK, message)


def check_port(wanted: str) -> Iterator[Finding]:
    try:
        device = find_port(wanted)
        require_unused(device)
    except DriverError as error:
        if error.code is Code.NO_PERMISSION:
            yield Finding("port", Grade.OK, "It is there.")
            yield Finding("permissions", Grade.FAIL, error.message)
        else:
            # brltty takes the CH340 of many clones for a Braille display, and its port vanishes.
            braille = " If it is plugged in, try `sudo apt remove brltty`."
            braille = braille if error.code is Code.NO_PORT and shutil.which("brltty") else ""
            yield Finding("port", Grade.FAIL, in_own_terms(error.message) + braille)
            yield Finding("permissions", Grade.SKIPPED, "This needs the port.")
        return
    yield Finding("port", Grade.OK, f"{device} is there.")
    yield Finding("permissions", Grade.OK, f"You may read and write {device}.")


def check_udev(rule: Path, root: Path = Path("/")) -> Finding:
    folders = ("etc/udev/rules.d", "usr/lib/udev/rules.d", "lib/udev/rules.d")
    if any((root / folder / UDEV_RULE).exists() for folder in folders):
        return Finding("udev", Grade.OK, "The rule keeps ModemManager off the port.")
    if not (root / "usr/sbin/ModemManager").exists():
        return Finding("udev", Grade.OK, "ModemManager is not installed, so no rule is needed.")
    return Finding(
        "udev",
        Grade.WARN,
        "ModemManager may write to the port, which the original firmware takes for a move. Run "
        f"`sudo cp {rule} /etc/udev/rules.d/ && sudo udevadm control --reload`, and plug the "
        "Arduino in again.",
    )


def check_firmware(wanted: str) -> Finding:
    """Opening the port resets the Arduino, and the original firmware then homes."""
    banner = None
    try:
        port = Port(find_port(wanted), lambda: None)
        try:
            deadline_s = time.monotonic() + BANNER_TIMEOUT_S
            while banner is None and time.monotonic() < deadline_s:
                time.sleep(0.05)
                banner = next(filter(None, map(read_banner, port.read_lines())), None)
        finally:
            port.close()
    except DriverError as error:
        return Finding("firmware", Grade.FAIL, in_own_terms(error.message))
    if banner is None:
        return Finding(
            "firmware",
            Grade.FAIL,
            f"No known banner in {BANNER_TIMEOUT_S:g} s. If this is the robot's Arduino, run "
            f"`{COMMAND} firmware flash`.",
        )
    if banner.firmware is Firmware.ORIGINAL:
        return Finding(
            "firmware",
            Grade.OK,
            "The original. It plays, but cannot stop or be calibrated: for that, run "
            f"`{COMMAND} firmware flash`.",
        )
    return Finding("firmware", Grade.OK, f"Ours, version {banner.version or 'unknown'}.")
