"""Commission a machine, step by step, and save the parameters that the robot then picks up.

The previous file is kept beside the new one. Exits 1 if a step did not pass.
"""

import argparse
import json
import shlex
import sys
from contextlib import closing, nullcontext, redirect_stdout, suppress
from pathlib import Path

import yaml

from quoridor_commissioning.saved_file import SavedFile
from quoridor_commissioning.setup.bench import Subject
from quoridor_commissioning.setup.dialogue import say
from quoridor_commissioning.setup.real_bench import RealBench
from quoridor_commissioning.setup.wizard import Wizard
from quoridor_commissioning.topic_camera import USUAL
from quoridor_core import QuoridorError
from quoridor_core.settings import with_values
from quoridor_core.user_files import COMMAND, default_params_file, write_whole
from quoridor_ros.saved_parameters import save_parameters, unused_name
from quoridor_tools.launching.aiming import aim_on_the_page


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add(
        "--camera",
        default="",
        metavar="PATH",
        help="use this camera, stream or topic without asking",
    )
    add(
        "--no-gantry",
        action="store_true",
        help="for a board and a camera alone, as the printed kit",
    )
    add("--port", default="", metavar="DEVICE", help="use this serial port without asking")
    add("--params", type=Path, metavar="FILE", help="the file to save (the robot's own)")
    add("--auto", action="store_true", help="calibrate by camera, in place of your eye")
    add("--json", action="store_true", help="with --sim: print only the result, as JSON")
    add("--sim", action="store_true", help="watch a simulated operator set up the simulated table")
    add("--machine", choices=("original", "framed", "emulated"), help="with --sim (framed)")
    add(
        "--table",
        action="append",
        default=[],
        metavar="NAME=VALUE",
        help="with --sim: how the table is built, as for `sim`",
    )


def run(args: argparse.Namespace) -> int:
    if args.sim and (args.camera or args.port):
        raise QuoridorError("--sim has its own camera and port.")
    if not args.sim and (args.machine or args.table or args.json):
        raise QuoridorError("--json, --machine and --table go with --sim.")
    if args.no_gantry and (args.sim or args.port or args.auto):
        raise QuoridorError("--sim, --port and --auto are for a gantry.")
    return _simulated(args) if args.sim else _real(args)


def _real(args: argparse.Namespace) -> int:
    saved = _open(args.params or default_params_file(), args.bringup)
    with closing(RealBench()) as bench:
        wizard = Wizard(bench, saved, args.camera, args.port)
        try:
            if args.no_gantry:
                passed = _without_a_gantry(wizard, saved)
            else:
                _save(wizard, saved, passed := wizard.run(args.auto))
        except EOFError:
            raise QuoridorError("the answers ran out, so nothing was saved.") from None
        except KeyboardInterrupt:
            print("\nStopped, and nothing was saved.", file=sys.stderr)
            raise
    if passed:
        own = f" params_file:={shlex.quote(str(saved.path))}" if args.params else ""
        own += " start_camera:=false" if wizard.camera_topic else ""
        print(f"Put the pieces back, and play: {COMMAND} robot{own}")
        if wizard.camera_topic and not wizard.camera_topic.startswith(USUAL):
            say(f"The robot reads {USUAL}: remap your camera's driver to it.")
    return 0 if passed else 1


def _without_a_gantry(wizard: Wizard, saved: SavedFile) -> bool:
    if not wizard.choose_camera():
        print("Nothing was saved.")
        return False
    device = wizard.found["camera"].get("device")
    if device and aim_on_the_page(device, saved.path):
        print(f"Saved {saved.path}.")
        return True
    _save(wizard, saved, passed := wizard.finish_without_a_gantry())
    return passed


def _simulated(args: argparse.Namespace) -> int:
    from quoridor_commissioning.simulated.bench import SimulatedBench
    from quoridor_sim.table_settings import TableSettings

    machine = {"machine": args.machine} if args.machine else {}
    table = with_values(TableSettings(), dict(map(_name_and_value, args.table)) | machine)
    path = args.params or default_params_file().with_name("sim.yaml")
    if path.resolve() == default_params_file().resolve():
        raise QuoridorError(f"{path} is for the real machine: name another file for --sim.")
    saved = _open(path, args.bringup)
    if saved.given("driver").get("port") or saved.given("camera").get("device"):
        raise QuoridorError(f"{path} names a real port or camera: name another file for --sim.")
    talk = redirect_stdout(sys.stderr) if args.json else nullcontext()
    with closing(SimulatedBench(table)) as bench, talk:
        wizard = Wizard(bench, saved)
        passed = wizard.run(args.auto)
        wizard.found["camera"].clear()
        wizard.found["driver"].pop("port", None)
        _save(wizard, saved, passed)
        worst_mm = bench.worst_error_mm(wizard.gantry.settings)
    if args.json:
        result: dict[str, object] = {"passed": passed, "error_mm": round(worst_mm, 2)}
        result |= {"machine_s": round(bench.machine_s, 1)}
        result |= {"watched": {side: round(share, 3) for side, share in wizard.watched.items()}}
        print(json.dumps({**result, "collisions": bench.gripper.collisions}))
    elif passed:
        say(f"By the simulator's own measure, the gripper is within {worst_mm:.2f} mm everywhere.")
        play = [COMMAND, "sim", "--params", str(path)]
        play += ["--machine", args.machine] if args.machine else []
        play += [word for pair in args.table for word in ("--table", pair)]
        print(f"Play on it: {shlex.join(play)}")
    return 0 if passed else 1


def _name_and_value(pair: str) -> tuple[str, object]:
    name, _, text = pair.partition("=")
    with suppress(yaml.YAMLError):
        if text:
            return name, yaml.safe_load(text)
    raise QuoridorError(f"--table takes NAME=VALUE, not {pair!r}.")


def _open(path: Path, bringup: Path) -> SavedFile:
    saved = SavedFile(path, bringup)
    # Better to learn now than after ten minutes that the folder cannot be written to.
    probe = path.with_name(f".{path.name}.probe")
    write_whole(probe, "")
    probe.unlink()
    return saved


def _save(wizard: Wizard, saved: SavedFile, passed: bool) -> None:
    print()
    text = "Save what the steps that passed have found?"
    if passed or (any(wizard.found.values()) and wizard.dialogue.confirm(Subject.SAVE_PART, text)):
        if wizard.looks:
            file = unused_name(saved.path, "gantry", "json").absolute()
            wizard.looks.save(file)
            wizard.found["vision"]["gantry_file"] = str(file)
        previous = save_parameters(saved.path, wizard.found)
        print(f"Saved {saved.path}." + (f" The previous file is {previous}." if previous else ""))
    else:
        print("Nothing was saved.")
