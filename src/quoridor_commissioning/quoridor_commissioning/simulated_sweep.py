"""A simulation's own set-up: sweeps the same gantry as its table has, for its vision node.

Its arguments are the parameter files of the table, the driver and the vision node.
"""

import io
import signal
import sys
from contextlib import closing, redirect_stdout
from dataclasses import replace
from pathlib import Path
from typing import TypeVar

import cv2

from quoridor_commissioning.setup.dialogue import Dialogue
from quoridor_commissioning.setup.gantry import GantryCommands
from quoridor_commissioning.setup.sweep import sweep
from quoridor_commissioning.simulated.bench import SimulatedBench
from quoridor_core import QuoridorError
from quoridor_core.errors import SettingError
from quoridor_driver.settings import DriverSettings
from quoridor_driver.status import DriverError, Firmware
from quoridor_ros.parameter_files import ParameterFile
from quoridor_ros.parameters import settings_from
from quoridor_ros.run import BAD_SETTINGS_STATUS, REFUSAL
from quoridor_sim.table_settings import TableSettings
from quoridor_vision import GantryLooks, PieceColours, VisionSettings

S = TypeVar("S")


def swept(bench: SimulatedBench, driver: DriverSettings, colours: PieceColours) -> GantryLooks:
    """From power on, with nobody to read what set-up says."""
    with redirect_stdout(io.StringIO()):
        gantry = GantryCommands(bench, Dialogue(bench), driver)
        gantry.connect()
        if gantry.status.firmware is Firmware.FRAMED:
            gantry.home()
        return sweep(bench, gantry, colours)


def main() -> int:
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda *_: sys.exit(0))
    signal.pthread_sigmask(signal.SIG_UNBLOCK, [signal.SIGINT])  # The launch files hold it back.
    cv2.setNumThreads(1)
    table_file, driver_file, vision_file = map(Path, sys.argv[1:4])
    try:
        table = _settings(table_file, "table", TableSettings())
        driver = _settings(driver_file, "driver", DriverSettings())
        vision = _settings(vision_file, "vision", VisionSettings())
        if table.machine == "emulated":  # The same firmware, without the wait.
            table = replace(table, machine="framed")
        with closing(SimulatedBench(table)) as bench:
            swept(bench, driver, vision.colours).save(Path(vision.gantry_file))
    except SettingError as error:
        print(f"{REFUSAL}{error}", file=sys.stderr)
        return BAD_SETTINGS_STATUS
    except (QuoridorError, DriverError) as error:
        advice = "With the table's parameter swept=false, a simulation does without."
        print(f"{REFUSAL}The sweep of the gantry failed. {error} {advice}", file=sys.stderr)
        return BAD_SETTINGS_STATUS
    return 0


def _settings(file: Path, node: str, defaults: S) -> S:
    try:
        given = ParameterFile.read(file) if file.exists() else ParameterFile()
        return settings_from(defaults, given.values(node, None, ParameterFile()))
    except SettingError as error:
        raise SettingError(f"{node}: {error}") from None
