"""What each release offered must still be there, and what it stored must still open.

The files under data/release_* were made by those releases. Never edit them to pass a test. The
journal, bag and EEPROM of 0.1.0, and the gantry's looks of 0.2.0, are opened by the tests of the
referee, of `replay`, of the firmware and of the guard.
"""

import json
import os
import re
from functools import reduce
from pathlib import Path

import pytest
import surface
from ament_index_python import get_package_prefix
from robot_harness import BRINGUP

from quoridor_bringup.launches import REPLAY, ROBOT, SIM
from quoridor_commissioning.saved_file import SavedFile
from quoridor_core import Record
from quoridor_driver.safety.latch import StopLatch
from quoridor_game.journal.journal_file import Journal
from quoridor_game.journal.match import Match
from quoridor_tools import cli
from quoridor_web.incidents import Incidents

FIRST, SECOND = (Path(__file__).parent / f"data/release_0.{minor}.0" for minor in (1, 2))
SURFACES = {data.name: json.loads((data / "surface.json").read_text()) for data in (FIRST, SECOND)}
# The changelog gives the upgrade step for each.
WITHDRAWN = {"quoridor_tools/player_node", "quoridor_tools/recorder_node"}
NEVER_DOCUMENTED = {"vision.GantryLooks.best_fit", "subscribes /game/player std_msgs/msg/String"}


@pytest.fixture(params=SURFACES)
def released(request):
    return SURFACES[request.param]


def takes_the_same_calls(old, new):
    kept = all(b in (a, f"{a}=") for a, b in zip(old, new, strict=False))
    return kept and len(new) >= len(old) and all(name.endswith("=") for name in new[len(old) :])


def test_every_python_name_takes_the_same_calls(released):
    now, old = surface.python_names(), released["python"]
    old = {name: calls for name, calls in old.items() if name not in NEVER_DOCUMENTED}
    assert [n for n in old if n not in now or not takes_the_same_calls(old[n], now[n])] == []


def test_every_command_keeps_its_flags(released):
    now = surface.flags(BRINGUP)
    assert [
        (c, f) for c, flags in released["flags"].items() for f in flags if f not in now[c]
    ] == []


def test_every_interface_keeps_exactly_its_fields(released):
    now = surface.interfaces(Path(__file__).parents[2])
    for name, old in released["interfaces"].items():
        assert now[name]["fields"] == old["fields"], name
        assert set(now[name]["constants"]) >= set(old["constants"]), name


@pytest.mark.parametrize("node", surface.NODES)
def test_every_node_keeps_its_parameters_topics_and_services(node, tmp_path):
    offered = {line for release in SURFACES.values() for line in release["nodes"].get(node, ())}
    assert offered and offered - set(surface.node(node, tmp_path)) - NEVER_DOCUMENTED == set()


@pytest.mark.parametrize("launch", [ROBOT, SIM, REPLAY], ids=lambda launch: launch.name)
def test_every_launch_keeps_its_arguments(launch, released):
    assert set(released["launch_arguments"][launch.name]) <= {a.name for a in launch.arguments}
    assert (BRINGUP / "launch" / f"{launch.name}.launch.py").exists()


def test_every_executable_keeps_its_name(released):
    for name in set(released["executables"]) - WITHDRAWN:
        assert os.access(Path(get_package_prefix(name.split("/")[0]), "lib", name), os.X_OK), name


def test_every_package_has_the_changelogs_version():
    root = Path(__file__).parents[3]
    latest = re.search(r"^## (\S+)", (root / "CHANGELOG.md").read_text(), re.MULTILINE)[1]
    for path in [*root.glob("src/*/package.xml"), *root.glob("src/*/setup.py")]:
        assert re.search(rf'version(>|="){latest}', path.read_text()), path


def test_the_parameters_that_set_up_saved_open():
    saved = SavedFile(FIRST / "robot.yaml", BRINGUP)
    assert (saved.driver.x_offset_steps, saved.driver.servo_pins) == (-404, (11, 6, 5))
    assert saved.vision.blue_hue_deg == 220


def test_a_game_record_opens_whole():
    assert str(Record.load(FIRST / "record.txt")) == (FIRST / "record.txt").read_text("utf-8")


def test_a_journal_of_format_2_opens_whole():
    entries, damage = Journal(SECOND).load()
    match = reduce(Match.after, entries, Match())
    assert (damage, match.names["blue"]) == ("", "Zoë")
    assert list(map(str, match.game.moves)) == ["e8", "e2"]


def test_a_stop_still_stands_and_only_the_operator_lifts_it():
    latch = StopLatch(SECOND / "stop.json")
    assert (latch.cause.reason, latch.is_the_buttons) == ("The machine was told to stop.", False)


def test_a_clip_still_passes_and_an_incident_is_still_listed_and_replayed():
    (incident,) = Incidents(SECOND).latest()
    assert incident["cause"] == "vision: There is too little light to see a hand."
    for bag in (SECOND / "clip", SECOND / "incidents" / incident["clip"]):
        assert cli.main(["replay", str(bag)], BRINGUP) == 0
