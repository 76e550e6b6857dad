"""`quoridor setup` and `quoridor doctor`, on the simulated table and on its pty."""

import json
import math
import subprocess
import threading
import time
from contextlib import closing, contextmanager

import cv2
import pytest
import rclpy
import yaml
from rclpy.parameter import Parameter
from robot_harness import BRINGUP, PATIENCE_S, QUORIDOR

from quoridor_commissioning.doctor import checks
from quoridor_commissioning.saved_file import SavedFile
from quoridor_commissioning.setup import reach
from quoridor_commissioning.setup.bench import Subject
from quoridor_commissioning.setup.dialogue import Dialogue
from quoridor_commissioning.setup.gantry import GantryCommands
from quoridor_commissioning.setup.real_bench import RealBench
from quoridor_commissioning.setup.wizard import Wizard
from quoridor_commissioning.simulated.bench import SimulatedBench
from quoridor_core import SQUARES, WALLS, geometry
from quoridor_core.user_files import default_params_file
from quoridor_driver.settings import DriverSettings
from quoridor_sim.gripper import Gripper
from quoridor_sim.machines import Build, make_machine
from quoridor_sim.machines.rig import Contact
from quoridor_sim.render import Light, Renderer, View
from quoridor_sim.scene import GantryPose, Hand, Scene
from quoridor_sim.serial_port import SerialPort
from quoridor_sim.table import Table
from quoridor_sim.table_settings import TableSettings
from quoridor_tools import cli
from quoridor_vision.camera_node import CameraNode

SMALL = {"width": 800, "height": 450}


@pytest.fixture(autouse=True)
def own_config(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CONFIG_HOME", str(tmp_path / "config"))


def setup(*flags):
    return cli.main(["setup", *map(str, flags)], BRINGUP)


def run_wizard(bench, tmp_path):
    with closing(bench):
        wizard = Wizard(bench, SavedFile(tmp_path / "robot.yaml", BRINGUP))
        return wizard.run(), wizard.found["driver"]


def test_a_wrongly_built_machine_ends_within_a_millimetre(tmp_path):
    table = ["offset_x_mm=-5", "offset_y_mm=5", "scale=0.98", "skew=0.01"]
    assert setup("--sim", *(f"--table={pair}" for pair in table)) == 0
    assert not default_params_file().exists()
    driver = SavedFile(default_params_file().with_name("sim.yaml"), BRINGUP).driver
    for place in (*SQUARES, *WALLS):
        x_steps, y_steps = driver.to_steps(*geometry.centre(place))
        x_mm, y_mm = (-435 - x_steps) * 264 / 2660, (y_steps - 210) * 264 / 2660
        reached = (0.98 * x_mm + 0.01 * y_mm - 5, 0.98 * y_mm + 5)
        assert math.dist(reached, geometry.centre(place)) < 1


def test_by_camera_alone_a_machine_far_out_ends_within_a_millimetre(capsys, monkeypatch):
    monkeypatch.delattr(SimulatedBench, "_nudge")  # The operator's eye.
    table = ["offset_x_mm=-8", "offset_y_mm=8", "scale=0.97", "turn_deg=1", "x_length_steps=3800"]
    assert setup("--auto", "--sim", "--json", *(f"--table={pair}" for pair in table)) == 0
    result = json.loads(capsys.readouterr().out)
    assert (result["error_mm"] < 1, result["machine_s"] < 300, result["collisions"]) == (
        True,
        True,
        [],
    )
    saved = SavedFile(default_params_file().with_name("sim.yaml"), BRINGUP)
    assert saved.driver.x_steps_per_mm == pytest.approx(2660 / 264 / 0.97, rel=0.005)
    assert 0.1 < saved.driver.y_backlash_mm < 1
    assert saved.given("referee") == {"blue_rack_in_reach": True}


@pytest.mark.parametrize(
    ("length", "answer", "in_reach"),
    [(3430, "yes", False), (3600, "no", False), (3600, "yes", True)],
)
def test_the_blue_rack_is_tried_only_with_room_and_leave(length, answer, in_reach, monkeypatch):
    attend = SimulatedBench._attend_to
    monkeypatch.setattr(
        SimulatedBench, "_attend_to", lambda *a: answer if a[1] is Subject.GO_BEYOND else attend(*a)
    )
    with closing(SimulatedBench(TableSettings(x_length_steps=length))) as bench:
        gantry = GantryCommands(bench, dialogue := Dialogue(bench), DriverSettings())
        gantry.connect()
        gantry.home()
        reach.check_reach(gantry, dialogue)
        assert reach.reaches_blue_rack(gantry) == in_reach
        assert (gantry.settings.x_travel_steps > 3150) == in_reach
        assert bench.machine.rig.readings.stalled_steps == 0


def test_wrong_wiring_is_found_without_a_crash(tmp_path):
    wiring = Build(servo_pins=(5, 11, 6), x_reversed=True, y_reversed=True, switches_low=True)
    bench = SimulatedBench(TableSettings(**SMALL), wiring)
    passed, found = run_wizard(bench, tmp_path)
    assert passed
    assert found["servo_pins"] == (5, 11, 6)
    assert all(found[n] for n in ("x_reversed", "y_reversed", "x_switch_low", "y_switch_low"))
    assert (bench.machine.rig.readings.stalled_steps, bench.gripper.collisions) == (0, [])


def test_a_dead_switch_is_named_and_nothing_moves(tmp_path, capsys):
    class Unplugged(SimulatedBench):
        def tick(self):
            self.machine.rig.set_inputs(y_switch=Contact.DEAD)
            super().tick()

    bench = Unplugged(TableSettings(**SMALL))
    assert not run_wizard(bench, tmp_path)[0]
    assert "The Y end switch reads the same" in capsys.readouterr().out
    assert bench.machine.rig.readings.steps == 0


def test_slips_of_the_operator_are_caught_and_a_step_can_be_repeated(tmp_path, capsys):
    class Careless(SimulatedBench):
        tries = 0

        def __init__(self, settings):
            super().__init__(settings)
            self.slips = ["left a bit", "x+500", "down", "x+6", ""]

        def answer(self, question):
            if question.about == "i9" and self.slips:
                return self.slips.pop(0)
            if question.subject is Subject.TRY_AGAIN and self.tries < 2:
                self.tries += 1
                if self.tries == 1:
                    self.gripper.miss_next_grip()
                return "y"
            return super().answer(question)

    assert run_wizard(Careless(TableSettings(**SMALL)), tmp_path)[0]
    said = " ".join(capsys.readouterr().out.split())
    assert said.count("One move is at most 50 mm") == 2
    assert "The four places disagree" in said
    assert "The pawn did not arrive on e2" in said


def test_a_rack_beyond_reach_fails_and_saves_nothing(tmp_path, capsys):
    assert setup("--sim", "--table=offset_x_mm=12", "--params", tmp_path / "far.yaml") == 1
    assert "The gripper cannot reach red:9." in capsys.readouterr().out
    assert not (tmp_path / "far.yaml").exists()


def test_the_original_firmware_gets_colours_and_a_trial_and_other_parameters_stay(tmp_path, capsys):
    file = tmp_path / "mine.yaml"
    before = "referee:\n  ros__parameters: {level: hard}  # mine\n"
    before += "/**/vision:\n  ros__parameters: {settle_s: 0.5, red_hue_deg: 90}\n"
    file.write_text(before)
    assert setup("--sim", "--machine", "original", "--params", file) == 0
    said = " ".join(capsys.readouterr().out.split())
    assert "need our firmware" in said
    assert "The camera sees the pawn on e2" in said
    assert (tmp_path / "mine.previous-1.yaml").read_text() == before
    saved = {name: v["ros__parameters"] for name, v in yaml.safe_load(file.read_text()).items()}
    assert saved.keys() == {"/**", "/**/vision", "/**/driver", "/**/referee"}
    assert (saved["/**"], saved["/**/referee"]) == ({"format_version": 1}, {"level": "hard"})
    assert saved["/**/vision"]["settle_s"] == 0.5
    assert abs(math.remainder(saved["/**/vision"]["red_hue_deg"], 360)) < 10


def test_bad_input_changes_no_file(tmp_path, capsys):
    real, broken = tmp_path / "real.yaml", tmp_path / "broken.yaml"
    real.write_text("driver:\n  ros__parameters: {port: /dev/ttyACM0}\n")
    broken.write_text("driver:\n  ros__parameters: {lift_up: 999}\n")
    cases = {
        "is for the real machine": ["--sim", "--params", default_params_file()],
        "names a real port": ["--sim", "--params", real],
        "lift_up must be from 0 to 180": ["--sim", "--params", broken],
        "did you mean scale": ["--sim", "--table", "scal=1"],
        "takes NAME=VALUE": ["--sim", "--table", "scale"],
        "go with --sim": ["--machine", "original"],
    }
    for words, flags in cases.items():
        assert setup(*flags) == 2
        assert words in capsys.readouterr().err
    assert sorted(tmp_path.iterdir()) == [broken, real]


@contextmanager
def arduino(kind, link):
    machine = make_machine(kind, Gripper(Table()))
    port, done = SerialPort(link, machine), threading.Event()

    def run():
        then_s = time.monotonic()
        while not done.wait(0.02):
            port.pump()
            machine.advance(min(0.1, -then_s + (then_s := time.monotonic())))

    thread = threading.Thread(target=run)
    thread.start()
    try:
        yield port, machine
    finally:
        done.set()
        thread.join()
        port.close()
        machine.close()


def photo(path, hand=None, exposure=1.0):
    renderer = Renderer(View(**SMALL), Light(exposure=exposure))
    cv2.imwrite(str(path), renderer.render(Scene(Table().pieces, hand, GantryPose())))
    return path


def test_a_person_at_the_terminal_can_retry_give_up_and_save_part(tmp_path):
    camera, link = photo(tmp_path / "view.png"), tmp_path / "arduino"
    answers = ["/absent", "", camera, link, "", "", "", "", "", "what", "n", "y"]
    with arduino("framed", link):
        done = subprocess.run(
            [*QUORIDOR, "setup"],
            input="".join(f"{answer}\n" for answer in answers),
            capture_output=True,
            text=True,
            timeout=PATIENCE_S,
        )
    said = " ".join(done.stdout.split())
    assert (done.returncode, done.stderr) == (1, "")
    for words in ("No camera at /absent", "our firmware", "X end switch reads the same", "or no."):
        assert words in said
    saved = SavedFile(default_params_file(), BRINGUP)
    assert (saved.camera.device, saved.given("driver")) == (str(camera), {"port": str(link)})
    assert "<svg" in default_params_file().with_name("markers.svg").read_text()


@pytest.fixture
def doctor(capsys, monkeypatch):
    def run(camera, port, *flags, with_ros=False):
        if not with_ros:
            monkeypatch.setattr(checks, "check_ros", lambda: checks.Finding("ros", "ok", ""))
        flags = ["--json", "--camera", str(camera), "--port", str(port), *flags]
        status = cli.main(["doctor", *flags], BRINGUP)
        lines = map(json.loads, capsys.readouterr().out.splitlines())
        return status, {line["check"]: (line["status"], line["message"]) for line in lines}

    return run


@pytest.mark.parametrize(("kind", "words"), [("framed", "Ours"), ("original", "The original")])
def test_the_doctor_passes_a_sound_machine_and_writes_nothing(doctor, tmp_path, kind, words):
    with arduino(kind, tmp_path / "arduino") as (port, machine):
        written = []
        machine.write = written.append
        status, found = doctor(photo(tmp_path / "a.png"), port.link_path, with_ros=kind == "framed")
    assert status == 0
    for check in ("ros", "camera", "markers", "light", "board", "port", "permissions", "firmware"):
        assert found[check][0] == "ok"
    assert found["firmware"][1].startswith(words)
    assert not any(written)


def test_the_doctor_does_not_open_the_port_under_a_hand(doctor, tmp_path):
    with arduino("original", tmp_path / "arduino") as (port, _):
        camera = photo(tmp_path / "a.png", Hand(130, 130))
        assert doctor(camera, port.link_path)[1]["firmware"][0] == "skipped"
        assert port.resets == 0
        assert doctor(camera, port.link_path, "--open-port")[1]["firmware"][0] == "ok"


def test_the_doctor_says_how_to_fix_what_fails(doctor, tmp_path, monkeypatch):
    monkeypatch.setenv("RMW_IMPLEMENTATION", "rmw_absent")
    default_params_file().parent.mkdir(parents=True)
    default_params_file().write_text("driver: [")
    status, found = doctor(tmp_path / "no_camera", tmp_path / "no_port", with_ros=True)
    assert status == 1
    fixes = {"ros": "RMW_", "parameters": "line 1", "camera": "--camera PATH", "port": "--port"}
    for check, words in fixes.items():
        assert found[check][0] == "fail"
        assert words in found[check][1]
    dim = doctor(photo(tmp_path / "dim.png", exposure=0.25), tmp_path / "no_port")[1]
    assert dim["light"][0] != "ok"
    assert "add a lamp" in dim["light"][1]


def test_the_doctor_passes_the_simulated_table(capsys):
    assert cli.main(["doctor", "--sim", "--json"], BRINGUP) == 0
    found = [json.loads(line) for line in capsys.readouterr().out.splitlines()]
    (sides,) = (line for line in found if line["status"] != "ok")
    assert (sides["check"], sides["status"]) == ("sides", "warn")
    assert "Screen the robot side, or raise the camera" in sides["message"]
    assert found[-1]["message"].startswith("Ours")


@pytest.mark.parametrize("topic", ["/camera/image_raw", "/usb_cam/image_raw/compressed"])
def test_a_camera_that_is_only_a_topic_is_examined_and_set_up(doctor, tmp_path, topic):
    context = rclpy.Context()
    context.init()
    device = Parameter("device", value=str(photo(tmp_path / "a.png")))
    remap = ["--ros-args", "-r", "camera/image_raw/compressed:=/usb_cam/image_raw/compressed"]
    camera = CameraNode(context=context, parameter_overrides=[device], cli_args=remap)
    try:
        assert doctor(topic, tmp_path / "no_port")[1]["board"] == (
            "ok",
            "Red is on e1, and blue on e9.",
        )
        with closing(RealBench()) as bench:
            wizard = Wizard(bench, SavedFile(tmp_path / "robot.yaml", BRINGUP), camera=topic)
            wizard._camera()
    finally:
        camera.destroy_node()
        context.shutdown()
    assert (wizard.camera_topic, wizard.found["camera"]) == (topic, {})
    assert ("transport" in wizard.found["vision"]) == topic.endswith("compressed")


def test_the_udev_rule_is_asked_for_only_where_modem_manager_is(tmp_path):
    rule = BRINGUP / "config" / checks.UDEV_RULE
    assert 'ENV{ID_MM_DEVICE_IGNORE}="1"' in rule.read_text()
    for made, status in (
        ("usr/sbin/ModemManager", "warn"),
        (f"etc/udev/rules.d/{rule.name}", "ok"),
    ):
        (tmp_path / made).parent.mkdir(parents=True)
        (tmp_path / made).touch()
        assert checks.check_udev(rule, tmp_path).status == status
    assert checks.check_udev(rule, tmp_path / "bare").status == "ok"
