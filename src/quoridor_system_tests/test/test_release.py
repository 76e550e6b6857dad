"""What release 0.1.0 offered must still be there, and what it stored must still open.

The files under data/release_0.1.0 were made by that release. Never edit them to pass a test. Its
journal, bag and EEPROM are opened by the tests of the referee, of `replay` and of the firmware.
"""

import json
import os
from pathlib import Path

import pytest
import surface
from ament_index_python import get_package_prefix
from robot_harness import BRINGUP

from quoridor_bringup.launches import REPLAY, ROBOT, SIM
from quoridor_commissioning.saved_file import SavedFile
from quoridor_core import Record

DATA = Path(__file__).parent / "data" / "release_0.1.0"
RELEASED = json.loads((DATA / "surface.json").read_text())


def takes_the_same_calls(old, new):
    kept = all(b in (a, f"{a}=") for a, b in zip(old, new, strict=False))
    return kept and len(new) >= len(old) and all(name.endswith("=") for name in new[len(old) :])


def test_every_python_name_takes_the_same_calls():
    now, old = surface.python_names(), RELEASED["python"]
    assert [n for n in old if n not in now or not takes_the_same_calls(old[n], now[n])] == []


def test_every_command_keeps_its_flags():
    now = surface.flags(BRINGUP)
    assert [
        (c, f) for c, flags in RELEASED["flags"].items() for f in flags if f not in now[c]
    ] == []


def test_every_interface_keeps_exactly_its_fields():
    now = surface.interfaces(Path(__file__).parents[2])
    for name, old in RELEASED["interfaces"].items():
        assert now[name]["fields"] == old["fields"], name
        assert set(now[name]["constants"]) >= set(old["constants"]), name


@pytest.mark.parametrize("node", RELEASED["nodes"])
def test_every_node_keeps_its_parameters_topics_and_services(node, tmp_path):
    assert set(RELEASED["nodes"][node]) - set(surface.node(node, tmp_path)) == set()


@pytest.mark.parametrize("launch", [ROBOT, SIM, REPLAY], ids=lambda launch: launch.name)
def test_every_launch_keeps_its_arguments(launch):
    assert set(RELEASED["launch_arguments"][launch.name]) <= {a.name for a in launch.arguments}
    assert (BRINGUP / "launch" / f"{launch.name}.launch.py").exists()


@pytest.mark.parametrize("name", RELEASED["executables"])
def test_every_executable_keeps_its_name(name):
    assert os.access(Path(get_package_prefix(name.split("/")[0]), "lib", name), os.X_OK)


def test_the_parameters_that_set_up_saved_open():
    saved = SavedFile(DATA / "robot.yaml", BRINGUP)
    assert (saved.driver.x_offset_steps, saved.driver.servo_pins) == (-404, (11, 6, 5))
    assert saved.vision.blue_hue_deg == 220


def test_a_game_record_opens_whole():
    assert str(Record.load(DATA / "record.txt")) == (DATA / "record.txt").read_text("utf-8")
