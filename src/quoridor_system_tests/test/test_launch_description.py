import subprocess
import sys
from dataclasses import asdict, replace

import pytest
import yaml
from robot_harness import BRINGUP

from quoridor_bringup.launches import REPLAY, ROBOT, SIM
from quoridor_bringup.processes import processes
from quoridor_core import QuoridorError
from quoridor_core.user_files import default_params_file, write_whole
from quoridor_driver.settings import DriverSettings
from quoridor_game.settings import RefereeSettings
from quoridor_ros.parameter_files import ParameterFile, Section
from quoridor_ros.parameters import settings_from
from quoridor_sim.table_settings import TableSettings
from quoridor_solver.solver_node import SolverSettings
from quoridor_tools import cli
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


LAUNCHES = {launch.name: launch for launch in (ROBOT, SIM, REPLAY)}


def parameters(launch, scratch, options=(), **given):
    found = processes(LAUNCHES[launch], given, scratch, **dict(options))
    files = {each.node.name: yaml.safe_load(each.parameter_file.read_text()) for each in found}
    return {name: file["/**"]["ros__parameters"] or {} for name, file in files.items()}


def from_file(text, scratch, options=(), encoding="utf-8", **given):
    (scratch / "mine").write_text(text, encoding)
    return parameters("robot", scratch, options, params_file=str(scratch / "mine"), **given)


@pytest.mark.parametrize("node", SETTINGS)
def test_the_parameter_file_lists_every_parameter_at_its_default(tmp_path, node):
    listed = parameters("robot", tmp_path)[node]
    assert listed.keys() - {"format_version"} == asdict(SETTINGS[node]).keys()
    # A node started alone knows of no guard, and of no camera of ours. In a launch, it has them.
    in_a_launch = {"driver": {"hand_guard": "auto"}, "vision": {"transport": "compressed"}}
    in_a_launch["web"] = {"saved_file": str(default_params_file())}
    usual = replace(SETTINGS[node], **in_a_launch.get(node, {}))
    for name, value in asdict(settings_from(usual, listed)).items():
        assert value == pytest.approx(getattr(usual, name)), name


def test_each_default_that_is_shown_is_the_true_one(tmp_path):
    usual = parameters("robot", tmp_path)
    usual["web"]["camera"] = usual["camera"]["device"]  # It saves one only if that was given.
    shown = {a.name: a.default for a in ROBOT.arguments if a.name != "data_dir"}
    for node, values in parameters("robot", tmp_path, **shown).items():
        if node in SETTINGS:
            assert settings_from(SETTINGS[node], values) == settings_from(
                SETTINGS[node], usual[node]
            )
    shown = {a.name: a.default for a in SIM.arguments}
    table = parameters("sim", tmp_path, **shown)["table"]
    assert settings_from(TableSettings(), table) == TableSettings(port=table["port"])


TWO_ROBOTS = """
/**: {ros__parameters: {level: easy}}
solver: {ros__parameters: {threads: 2}}
/a/driver: {ros__parameters: {port: /dev/a}}
b: {driver: {ros__parameters: {port: /dev/b}}}
/*/referee: {ros__parameters: {qos_overrides: {/clock: {subscription: {depth: 3}}}}}
/a/usb_cam: {ros__parameters: {framerate: 15.0}}
"""


@pytest.mark.parametrize(("namespace", "port"), [("a", "/dev/a"), ("b", "/dev/b"), ("c", "auto")])
@pytest.mark.parametrize("pushed", [False, True])
def test_two_robots_share_a_parameter_file(tmp_path, namespace, port, pushed):
    where = {"options": {"pushed": f"/{namespace}"}} if pushed else {"namespace": namespace}
    found = from_file(TWO_ROBOTS, tmp_path, **where)
    assert (found["driver"]["port"], found["solver"]["threads"]) == (port, 2)
    assert (found["referee"]["level"], "level" in found["vision"]) == ("easy", False)
    assert found["referee"]["qos_overrides./clock.subscription.depth"] == 3


@pytest.mark.parametrize(("section", "namespace"), [("/driver", "hall"), ("/hall/driver", "")])
def test_a_file_for_one_robot_serves_that_robot_under_another_name(tmp_path, section, namespace):
    text = f"{section}: {{ros__parameters: {{port: /dev/a}}}}"
    assert from_file(text, tmp_path, namespace=namespace)["driver"]["port"] == "/dev/a"


def test_an_including_launchs_parameter_reaches_its_node_and_stops_no_other(tmp_path):
    inherited = [ParameterFile((Section("/**", {"level": "hard"}),))]
    found = parameters("robot", tmp_path, {"inherited": inherited})
    assert found["referee"]["level"] == "hard"
    assert settings_from(VisionSettings(), found["vision"] | {"level": "hard"}) == VisionSettings(
        "compressed"
    )


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_a_file_as_people_type_it_loads(tmp_path, encoding):
    text = "referee:\r\n\xa0\xa0ros__parameters:\r\n    level:\xa0EASY  # Zoé\r\n"
    text += "    think_time_s: '0.5'\r\n    data_dir: 2026-13-45\r\n"
    settings = settings_from(RefereeSettings(), from_file(text, tmp_path, (), encoding)["referee"])
    assert (settings.level, settings.think_time_s, settings.data_dir) == ("easy", 0.5, "2026-13-45")


def test_the_driver_can_be_left_out_and_frames_can_come_compressed(tmp_path):
    found = parameters("robot", tmp_path, start_driver="false", image_transport="compressed")
    assert ("driver" in found, found["vision"]["transport"]) == (False, "compressed")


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
        ("referee:\n\tros__parameters: {}", "line 2: not valid YAML.*not a tab"),
        ("referee: &a {ros__parameters: *a}", "refers to itself"),
        (
            "0: &0 [1]\n" + "".join(f"{n + 1}: &{n + 1} [{f'*{n}, ' * 9}]\n" for n in range(9)),
            "values",
        ),
        ("[" * 5000, "not valid YAML"),
        ("#" * 300_000, "larger than 256 KiB"),
        ("referee: {ros__parameters: {level: }}", "level of referee needs a plain value"),
    ],
    ids=lambda text: text[:30],
)
def test_a_bad_parameter_file_is_refused_with_the_place(tmp_path, text, words):
    with pytest.raises(QuoridorError, match=words):
        from_file(text, tmp_path)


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
        ("sim --faults stop", "need a scripted --human"),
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
        "import os; from quoridor_tools import cli; from quoridor_tools.__main__ import main;"
        "cli.main = lambda *_: (os.write(1, b'noise'), print('{}')); main()"
    )
    done = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True)
    assert (done.stdout, done.stderr) == ("{}\n", "noise")
