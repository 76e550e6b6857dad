"""Check ROS, bags, the voice, the camera's view, the port and the firmware, and give the fixes.

Stop the robot first. Exits 1 if a check fails.
"""

import argparse
import json
from collections.abc import Iterator
from dataclasses import asdict, replace
from pathlib import Path

from quoridor_commissioning import topic_camera
from quoridor_commissioning.doctor import checks, optional_parts
from quoridor_commissioning.doctor.checks import Finding, Grade
from quoridor_commissioning.saved_file import SavedFile
from quoridor_core import QuoridorError
from quoridor_core.settings import with_values
from quoridor_core.user_files import COMMAND, default_params_file


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add(
        "--camera", metavar="PATH", help="a camera, stream, topic, video or picture (the saved one)"
    )
    add("--no-gantry", action="store_true", help="check a board and a camera alone (as saved)")
    add("--port", metavar="DEVICE", help="the Arduino (the saved one)")
    add("--params", type=Path, metavar="FILE", help="the parameter file (the one set-up saved)")
    add(
        "--open-port",
        action="store_true",
        help="check the firmware though the camera shows no clear board; this can move the gantry",
    )
    add("--sim", action="store_true", help="check the simulated table, and no real device")
    add("--json", action="store_true", help="print one JSON object a check")


def run(args: argparse.Namespace) -> int:
    if args.params and not args.params.exists():
        raise QuoridorError(f"there is no parameter file {args.params}.")
    if args.sim and (args.camera or args.port):
        raise QuoridorError("--sim has its own camera and port.")
    if args.no_gantry and (args.sim or args.port or args.open_port):
        raise QuoridorError("--sim, --port and --open-port are for a gantry.")
    failed = False
    for finding in _examine(args):
        line = f"{finding.status:<8}{finding.check:<12}{finding.message}"
        print(json.dumps(asdict(finding)) if args.json else line, flush=True)
        failed |= finding.status is Grade.FAIL
    return 1 if failed else 0


def _examine(args: argparse.Namespace) -> Iterator[Finding]:
    yield (ros := checks.check_ros())
    path = args.params or default_params_file().with_stem("sim" if args.sim else "robot")
    try:
        saved = SavedFile(path, args.bringup)
    except QuoridorError as error:
        yield Finding("parameters", Grade.FAIL, f"{error} Correct it, or move the file away.")
        saved = SavedFile(args.bringup / "config" / "robot.yaml", args.bringup)
    else:
        if path.exists():
            yield Finding("parameters", Grade.OK, f"From {path}.")
        elif args.sim:
            yield Finding("parameters", Grade.OK, "The defaults.")
        else:
            setup = f"{COMMAND} setup{' --no-gantry' * args.no_gantry}"
            yield Finding("parameters", Grade.WARN, f"None are saved: run `{setup}`.")
    yield optional_parts.check_bags()
    voice = saved.given("referee") | saved.given("voice")
    language = str(voice.get("language", "en")).strip().lower()
    yield optional_parts.check_voice(language, str(voice.get("piper_voices", "")))
    if args.sim:
        yield from _simulated(saved)
        return
    camera = args.camera or saved.given("camera").get("device")
    if camera is None and ros.status is not Grade.FAIL:
        camera = next(iter(topic_camera.published()), None)
    camera = saved.camera.device if camera is None else str(camera)
    if args.no_gantry or (saved.referee.mover == "person" and not (args.port or args.open_port)):
        yield from checks.check_sight(replace(saved.camera, device=camera), saved, has_gantry=False)
        return
    yield from _devices(saved, camera, args.port or saved.driver.port, args.open_port)
    yield checks.check_udev(args.bringup / "config" / checks.UDEV_RULE)


def _simulated(saved: SavedFile) -> Iterator[Finding]:
    from quoridor_commissioning.simulated.devices import simulated_devices
    from quoridor_sim.table_settings import TableSettings

    with simulated_devices(with_values(TableSettings(), saved.given("table"))) as (camera, port):
        yield from _devices(saved, camera, port, open_port=True)


def _devices(saved: SavedFile, camera: str, device: str, open_port: bool) -> Iterator[Finding]:
    sight = list(checks.check_sight(replace(saved.camera, device=camera), saved))
    port = list(checks.check_port(device))
    yield from (*sight, *port)
    if any(finding.status is not Grade.OK for finding in port):
        yield Finding("firmware", Grade.SKIPPED, "This needs the port.")
    elif open_port or sight[-1].status is Grade.OK:
        yield checks.check_firmware(device)
    else:
        yield Finding(
            "firmware",
            Grade.SKIPPED,
            "Opening the port can move the gantry, and the camera shows no clear board. Keep "
            "clear, and add --open-port.",
        )
