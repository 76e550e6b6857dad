import subprocess
import sys
from dataclasses import asdict, replace

import pytest
import yaml
from robot_harness import BRINGUP

from quoridor_core import QuoridorError
from quoridor_core.user_files import default_params_file, write_whole
from quoridor_driver.settings import DriverSettings
from quoridor_game.settings import RefereeSettings
from quoridor_ros.parameters import settings_from
from quoridor_solver.solver_node import SolverSettings
from quoridor_tools import cli
from quoridor_tools.launching.graph import Launch
from quoridor_vision import CameraSettings, VisionSettings
from quoridor_web.settings import WebSettings

SETTINGS = {
    "camera": CameraSettings(),
    "vision": VisionSettings(),
    "solver": SolverSettings(),
    "driver": DriverSettings(),
    "referee": RefereeSettings(),
    "web": WebSettings(),
}


def parameters(launch, scratch, **given):
    processes = Launch(BRINGUP, launch).processes(given, scratch)
    files = {process.name: process.command[-1] for process in processes}
    return {n: yaml.safe_load(open(f).read())["/**"]["ros__parameters"] for n, f in files.items()}


@pytest.mark.parametrize("node", SETTINGS)
def test_the_parameter_file_lists_every_parameter_at_its_default(tmp_path, node):
    listed = parameters("robot", tmp_path)[node]
    assert listed.keys() - {"format_version"} == asdict(SETTINGS[node]).keys()
    # A driver started alone has no guard to hear from. In a launch, it has.
    usual = replace(SETTINGS[node], **({"hand_guard": "auto"} if node == "driver" else {}))
    for name, value in asdict(settings_from(usual, listed)).items():
        assert value == pytest.approx(getattr(usual, name)), name


@pytest.mark.parametrize("launch", ["robot", "sim", "replay"])
def test_every_argument_is_described(launch):
    assert all(
        spec["description"].endswith(".") for spec in Launch(BRINGUP, launch).arguments.values()
    )


def test_arguments_beat_the_saved_file_which_a_simulation_ignores(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CONFIG_HOME", str(tmp_path))
    saved = "/**/referee: {ros__parameters: {level: easy, first: red}}\n"
    write_whole(default_params_file(), saved + "driver: {ros__parameters: {port: /dev/real}}\n")
    robot = parameters("robot", tmp_path, level="hard", camera="0")
    assert (robot["referee"]["level"], robot["referee"]["first"]) == ("hard", "red")
    assert (robot["driver"]["port"], robot["camera"]["device"]) == ("/dev/real", "0")
    assert parameters("sim", tmp_path)["referee"]["level"] == "medium"
    sim = parameters("sim", tmp_path, params_file=str(default_params_file()))
    assert sim["driver"]["port"] == sim["table"]["port"] == f"{tmp_path}/arduino"


@pytest.mark.parametrize("launch", ["robot", "sim"])
def test_the_guard_and_the_data_folder_reach_the_driver(tmp_path, launch):
    assert parameters(launch, tmp_path)["driver"]["hand_guard"] == "auto"
    driver = parameters(launch, tmp_path, hand_guard="off", data_dir="/srv/hall")["driver"]
    assert (driver["hand_guard"], driver["data_dir"]) == ("off", "/srv/hall")


def test_a_simulation_never_touches_the_real_robots_stop(tmp_path):
    (tmp_path / "real").write_text("driver: {ros__parameters: {data_dir: /srv/hall}}\n")
    sim = parameters("sim", tmp_path, params_file=str(tmp_path / "real"))
    assert sim["driver"]["data_dir"] == f"{tmp_path}/data"


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("refere: {ros__parameters: {level: easy}}", "unknown node refere; did you mean referee"),
        ("referee: {level: easy}", "level is not under a node's name"),
        ("referee:\n  ros__parameters:\n    level: a\n    level: b", "line 4.*given twice"),
        ("referee:\n\tros__parameters: {}", "line 2: not valid YAML"),
        ("referee: {ros__parameters: {level: }}", "level of referee needs a plain value"),
    ],
)
def test_a_bad_parameter_file_is_refused_with_the_place(tmp_path, text, words):
    (tmp_path / "mine").write_text(text)
    with pytest.raises(QuoridorError, match=words):
        parameters("robot", tmp_path, params_file=str(tmp_path / "mine"))


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("robot prot:=x", "did you mean port"),
        ("robot rviz:=maybe", "true or false"),
        ("robot namespace:=a-b", "not a ROS name"),
        ("robot params_file:=absent.yaml", "absent.yaml"),
        ("robot max", "name:=value"),
        ("sim --games 0", "--games"),
        ("sim --faults fire", "not a fault"),
        ("sim --room cave", "--room"),
        ("sim --faults stop", "need --human"),
        ("sim --level expert", "--level"),
        ("dance", "not one of"),
    ],
)
def test_bad_input_exits_2_with_one_line(capsys, line, words):
    assert cli.main(line.split(), BRINGUP) == 2
    out, error = capsys.readouterr()
    assert (out, error.count("\n")) == ("", 1)
    assert words in error


def test_what_a_native_library_prints_stays_off_standard_output():
    program = (
        "import os; from quoridor_tools import cli; from quoridor_bringup.__main__ import main;"
        "cli.main = lambda *_: (os.write(1, b'noise'), print('{}')); main()"
    )
    done = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True)
    assert (done.stdout, done.stderr) == ("{}\n", "noise")
