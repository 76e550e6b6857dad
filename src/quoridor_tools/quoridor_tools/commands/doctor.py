"""Check ROS, the camera, markers, light, port, permissions and firmware, and say how to fix each.

Stop the robot first. Exits 1 if a check fails.
"""

import argparse
import json
from collections.abc import Iterator
from dataclasses import asdict, replace
from pathlib import Path

from quoridor_commissioning import checks
from quoridor_commissioning.checks import Finding, Verdict
from quoridor_commissioning.saved_file import SavedFile
from quoridor_core import QuoridorError
from quoridor_core.user_files import default_params_file
from quoridor_driver.settings import DriverSettings
from quoridor_vision import CameraSettings, VisionSettings


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--camera", metavar="PATH", help="a camera, a video or a picture (the saved one)")
    add("--port", metavar="DEVICE", help="the Arduino (the saved one)")
    add("--params", type=Path, metavar="FILE", help="the parameter file (the one set-up saved)")
    add(
        "--open-port",
        action="store_true",
        help="check the firmware though the camera shows no clear board; this can move the gantry",
    )
    add("--json", action="store_true", help="print one JSON object a check")


def run(args: argparse.Namespace) -> int:
    if args.params and not args.params.exists():
        raise QuoridorError(f"there is no parameter file {args.params}.")
    failed = False
    for finding in _examine(args):
        line = f"{finding.status:<8}{finding.check:<12}{finding.message}"
        print(json.dumps(asdict(finding)) if args.json else line, flush=True)
        failed |= finding.status is Verdict.FAIL
    return 1 if failed else 0


def _examine(args: argparse.Namespace) -> Iterator[Finding]:
    yield checks.check_ros()
    camera, vision, driver = CameraSettings(), VisionSettings(), DriverSettings()
    path = args.params or default_params_file()
    try:
        saved = SavedFile(path, args.bringup)
    except QuoridorError as error:
        yield Finding("parameters", Verdict.FAIL, f"{error} Correct it, or move the file away.")
    else:
        camera, vision, driver = saved.camera, saved.vision, saved.driver
        if path.exists():
            yield Finding("parameters", Verdict.OK, f"From {path}.")
        else:
            yield Finding("parameters", Verdict.WARN, "None are saved: run `./quoridor setup`.")

    camera = replace(camera, device=args.camera or camera.device)
    sight = list(checks.check_sight(camera, vision.colours))
    port = list(checks.check_port(args.port or driver.port))
    yield from (*sight, *port, checks.check_udev(args.bringup / "config" / checks.UDEV_RULE))
    if any(finding.status is not Verdict.OK for finding in port):
        yield Finding("firmware", Verdict.SKIPPED, "This needs the port.")
    elif args.open_port or sight[-1].status is Verdict.OK:
        yield checks.check_firmware(args.port or driver.port)
    else:
        yield Finding(
            "firmware",
            Verdict.SKIPPED,
            "Opening the port can move the gantry, and the camera shows no clear board. Keep "
            "clear, and add --open-port.",
        )
