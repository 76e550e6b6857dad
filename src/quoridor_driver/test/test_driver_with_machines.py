"""The driver against each simulated Arduino, in simulated time."""

import json
import math
import os
import random
import re
from dataclasses import asdict, replace
from pathlib import Path

import pytest

from quoridor_core import SQUARES, Colour, RackSlot, Square, geometry, parse_place
from quoridor_core.settings import specs
from quoridor_driver import fit_calibration
from quoridor_driver.framed import frames
from quoridor_driver.goal import Goal
from quoridor_driver.loopback import Loopback
from quoridor_driver.original import move as original_move
from quoridor_driver.settings import DriverSettings
from quoridor_driver.status import Code, DriverError, State
from quoridor_sim.gripper import Gripper
from quoridor_sim.machines import Build, emulator_problem, make_machine
from quoridor_sim.machines.rig import Contact
from quoridor_sim.scene import Kind, Piece
from quoridor_sim.table import Table

FIRMWARE = Path(__file__).parents[3] / "firmware"
MEASURED = json.loads((FIRMWARE / "test/data/original_moves.json").read_text())
TIMED_MOVES = [("pawn", *squares) for squares in (("e1", "e2"), ("e5", "f5"), ("a1", "i9"))] + [
    ("wall", f"red:{slot}", place + way)
    for slot in (0, 4, 9)
    for place in ("a1", "e4", "h8")
    for way in "hv"
]
needs_emulator = pytest.mark.skipif(bool(emulator_problem()), reason=str(emulator_problem()))
EMULATED = pytest.param("emulated", marks=needs_emulator)


class Robot(Loopback):
    def __init__(self, kind, build=None, step_s=0.02, **settings):
        self.table = Table()
        self.gripper = Gripper(self.table)
        machine = make_machine(kind, self.gripper, build)
        super().__init__(machine, DriverSettings(**settings), step_s)

    @property
    def status(self):
        return self.driver.status

    def begin(self, source, target):
        if not self.status.armed:
            self.press()
        return self.start("pawn" if len(source) == 2 else "wall", source, target)

    def carry(self, source, target):
        return self.wait(self.begin(source, target)).code


@pytest.fixture
def make():
    robots = []

    def make(kind, ready=True, **options):
        robots.append(Robot(kind, **options))
        if ready:
            robots[-1].get_ready()
        return robots[-1]

    yield make
    for robot in robots:
        robot.machine.close()


def refusal(function, *arguments):
    with pytest.raises(DriverError) as caught:
        function(*arguments)
    return caught.value.code


@pytest.mark.parametrize("kind", ["original", "framed"])
def test_all_155_positions_land_on_the_measured_steps(make, kind):
    def named(group, name):
        return [(name(int(key[1]), int(key[0])), steps) for key, steps in MEASURED[group].items()]

    squares = named("cells", lambda column, row: str(Square(column, row)))
    walls = named("rack_slots", lambda _, row: str(RackSlot(Colour.RED, row)))
    walls += named("walls", lambda column, row: f"{Square(column, row)}{'hv'[row % 2]}")
    assert len(squares + walls) == 155
    robot = make(kind, step_s=0.05)
    for piece in robot.table.pieces:
        robot.table.remove(piece)
    for places in (squares, walls):
        for i in range((len(places) + 1) // 2):
            (source, pick), (target, place) = places[i], places[-1 - i]
            request, lowered = robot.begin(source, target), []
            while request.code is None:
                robot.step()
                if robot.gripper.pose.height_mm < 30:
                    pins = None if kind == "original" else robot.machine.rig.readings
                    lowered.append([pins.x, pins.y] if pins else list(robot.machine.steps))
            assert (request.code, lowered[0], lowered[-1]) == (Code.NONE, pick, place)


@pytest.mark.parametrize("kind", ["original", "framed", EMULATED])
def test_t_junction_boxed_in_pawn_and_off_centre_pawn(make, kind):
    robot = make(kind)
    for name in ("c4h", "e4h"):
        robot.table.put(Piece(Kind.WALL, "blue", 0, 0), parse_place(name))
    moves = [
        ("red:0", "d4v"),
        ("red:1", "d5h"),
        ("red:9", "d1v"),
        ("red:5", "e1v"),
        ("red:2", "e2h"),
    ]
    for source, target in moves:
        assert robot.carry(source, target) is Code.NONE
        assert robot.table.at(parse_place(target)).colour == "red"
    for (dx_mm, dy_mm), path in zip(
        [(0, 2), (2, 0), (-1.4, -1.4)], ["e1 e2", "e2 e1", "e1 e2"], strict=True
    ):
        source, target = path.split()
        pawn, (x_mm, y_mm) = robot.table.pawn(Colour.RED), geometry.centre(parse_place(source))
        robot.table.remove(pawn)
        robot.table.add(replace(pawn, x_mm=x_mm + dx_mm, y_mm=y_mm + dy_mm))
        assert robot.carry(source, target) is Code.NONE
        assert robot.table.board().red == parse_place(target)
    assert (robot.gripper.collisions, robot.table.strays()) == ([], [])


@pytest.mark.parametrize("kind", ["original", "framed"])
def test_impossible_goals_are_refused_before_anything_is_sent(make, kind):
    robot = make(kind)
    robot.press()
    for goal in ["king e1 e2", "pawn e1 e0", "pawn e1 e2h", "wall e1 e2h", "wall blue:0 e2h"]:
        assert refusal(robot.start, *goal.split()) is Code.BAD_GOAL
    robot.run(1)
    assert robot.machine.moves_received == 0
    robot.begin("e1", "e2")
    assert refusal(robot.start, "pawn", "e1", "e2") is Code.BUSY


@pytest.mark.parametrize("kind", ["original", "framed"])
def test_reset_ends_the_goal_and_the_move_is_not_made_again(make, kind):
    robot = make(kind)
    request = robot.begin("e1", "e2")
    robot.run(1.2)
    robot.machine.reset()
    assert robot.wait(request).code is Code.WAS_RESET
    robot.reach(State.IDLE, State.UNHOMED, timeout_s=200)
    robot.get_ready()
    assert robot.table.board().red == Square(4, 0)
    assert robot.carry("e1", "e2") is Code.NONE and robot.table.board().red == Square(4, 1)


@pytest.mark.parametrize("kind", ["original", "framed"])
def test_dead_line_times_out_and_the_port_is_reopened_only_under_a_clear_view(make, kind):
    robot = make(kind)
    request = robot.begin("e1", "e2")
    robot.on_wire, robot.view_clear = lambda _: b"", False
    assert robot.wait(request).code is Code.NO_REPLY
    robot.on_wire = bytes
    robot.run(20)
    assert robot.status.state is State.DISCONNECTED
    robot.view_clear = True
    robot.get_ready()


@pytest.mark.parametrize("kind", ["original", "framed"])
def test_home_is_the_go_ahead_to_open_the_port_without_a_clear_view(make, kind):
    robot = make(kind, ready=False)
    robot.view_clear = False
    robot.run(5)
    assert robot.status.state is State.DISCONNECTED
    assert robot.driver.home(robot.now_s).code is Code.NONE
    robot.run_until(lambda: robot.status.state in (State.IDLE, State.UNHOMED))
    assert robot.status.state is State.IDLE
    robot.machine.reset()  # The go-ahead is used up.
    robot.run(10)
    assert robot.status.state is (State.UNHOMED if kind == "framed" else State.IDLE)


@pytest.mark.parametrize(
    ("kind", "protocol", "heard"),
    [("original", "framed", True), ("original", "auto", False), ("framed", "auto", False)],
)
def test_nothing_is_written_to_a_firmware_that_is_not_known_to_be_ours(make, kind, protocol, heard):
    robot = make(kind, ready=False, protocol=protocol)
    robot.on_wire = lambda data: data if heard else data.swapcase()
    robot.run_until(lambda: robot.status.error_code is Code.UNKNOWN_FIRMWARE)
    robot.run(30)
    assert robot.written == []


@pytest.mark.parametrize("kind", ["original", "framed"])
def test_protocol_parameter_does_without_a_banner(make, kind):
    robot = make(kind, ready=False, protocol=kind)
    robot.on_wire = lambda data: data if robot.now_s > 4 else b""
    robot.get_ready()
    assert robot.carry("e1", "e2") is Code.NONE


# The original firmware.


def test_original_is_written_one_whole_command_and_only_after_a_press(make):
    robot = make("original")
    assert refusal(robot.start, "pawn", "e1", "e2") is Code.NOT_ARMED
    assert refusal(robot.driver.session.stop) is Code.UNSUPPORTED
    assert robot.carry("red:3", "e3v") is Code.NONE
    assert refusal(robot.start, "pawn", "e1", "e2") is Code.NOT_ARMED
    assert robot.written == [b"<38><24><WALL><HORIZONTAL><VERTICAL>"]


def test_forecast_never_ends_before_the_measured_move_nor_long_after():
    for move, measured in zip(TIMED_MOVES, MEASURED["moves"], strict=True):
        start = original_move.Waypoint(gripper=180 if measured["first_move_after_boot"] else 130)
        goal = Goal.parse(*move)
        assert original_move.command(goal).decode() == measured["sent"]
        late_s = original_move.forecast(goal, start)[-1].time_s - measured["motion_ms"] / 1000
        assert 0 < late_s < 0.4


def test_press_after_the_echo_proves_that_the_move_has_ended(make):
    robot = make("original")
    request = robot.begin("e1", "e2")
    robot.run(2)
    robot.machine.advance(15)
    robot.press()
    assert request.code is Code.NONE and robot.status.armed


@pytest.mark.parametrize(("heard", "code"), [(b"<15>", Code.BAD_ECHO), (b"<94>", Code.REFUSED)])
def test_damaged_command_is_found_out_by_its_echo(make, heard, code):
    robot = make("original")
    robot.on_wire = lambda data: data.replace(b"<14>", heard)
    assert robot.carry("e1", "e2") is code
    assert not robot.machine.moving


def test_command_written_into_a_booting_original_is_cleared_before_the_next_press(make):
    robot = make("original")
    robot.press()
    robot.machine.reset()
    assert robot.carry("e1", "e2") is Code.WAS_RESET
    robot.get_ready()
    robot.press()
    robot.run(15)
    assert robot.table.board().red == Square(4, 0)


def test_original_that_never_finds_its_switch_is_reported(make):
    robot = make("original", ready=False, step_s=0.5)
    robot.machine.steps = (-50000, 0)
    robot.reach(State.STOPPED, timeout_s=700)
    assert robot.status.error_code is Code.HOMING_FAILED


# Our firmware.


def test_driver_and_firmware_agree_on_every_setting():
    source = (FIRMWARE / "quoridor_firmware/src/settings.h").read_text()
    rows = re.findall(r"X\((\w+), (-?\d+), (-?\d+), (-?\d+),", source)
    table = {name: tuple(map(int, numbers)) for name, *numbers in rows}
    sent = DriverSettings().for_firmware() | {"curtain": DriverSettings().curtain}
    assert sent == {name: row[0] for name, row in table.items()}
    for name, spec in specs(DriverSettings).items():
        if name in table and spec.low is not None:
            assert (spec.low, spec.high) == table[name][1:], name


def test_reconnecting_rewrites_no_setting(make):
    robot = make("framed")
    before = robot.machine.rig.readings.eeprom_writes
    robot.machine.reset()
    robot.reach(State.UNHOMED)
    assert robot.machine.rig.readings.eeprom_writes == before + 1  # The session number.


def test_our_firmware_can_stand_in_for_the_original(make):
    robot = make("framed", legacy_host=True)
    robot.driver = Loopback(robot.machine, DriverSettings(protocol="original")).driver
    robot.run(6)
    assert robot.carry("red:0", "e3v") is Code.NONE and robot.table.at(parse_place("e3v"))


@pytest.mark.parametrize("cause", ["stop", "reset"])
@pytest.mark.parametrize(("source", "target"), [("e1", "e2"), ("red:1", "d1v")])
def test_homing_recovers_from_any_moment_of_a_move_and_loses_no_piece(make, cause, source, target):
    held = 0
    for tenths in range(1, 105, 2):
        robot = make("framed")
        robot.table.put(Piece(Kind.WALL, "blue", 0, 0), parse_place("e1h"))
        robot.begin(source, target)
        robot.run(tenths / 10)
        if cause == "stop":
            assert robot.wait(robot.driver.session.stop()).code is Code.NONE
        else:
            robot.machine.reset()
        robot.reach(State.STOPPED, State.UNHOMED)
        robot.wait(robot.driver.session.home())
        robot.reach(State.IDLE, State.HOLDING)
        taken = None
        if robot.status.state is State.HOLDING:
            steps = robot.machine.rig.readings.steps
            held += (taken := robot.gripper.take_held()) is not None
            robot.press()
            robot.run(3)
            assert (robot.machine.rig.readings.steps, robot.driver.take_presses()) == (steps, 1)
            robot.wait(robot.driver.session.home())
            robot.reach(State.IDLE)
        assert len(robot.table.pieces) + (taken is not None) == 23, tenths
        assert (robot.gripper.collisions, robot.table.strays()) == ([], []), tenths
        assert robot.driver.take_presses() == 0
    assert held > 10


@pytest.mark.parametrize(
    ("contact", "code"), [(Contact.DEAD, Code.HOMING_FAILED), (Contact.STUCK, Code.SWITCH_STUCK)]
)
def test_failed_homing_has_its_code_and_names_the_switch(make, contact, code):
    robot = make("framed")
    robot.machine.rig.set_inputs(y_switch=contact)
    robot.wait(robot.driver.session.home())
    robot.reach(State.STOPPED)
    assert robot.status.error_code is code and "Y end switch" in robot.status.message
    assert robot.status.y_switch == (contact is Contact.STUCK)


def test_stop_overtakes_a_move_that_is_still_on_the_wire(make):
    robot = make("framed")
    request = robot.begin("e1", "e2")
    robot.step()
    robot.wait(robot.driver.session.stop())
    robot.run(3)
    assert request.code is Code.STOPPED and robot.status.state is State.STOPPED
    assert robot.machine.rig.readings.x > -50


def test_jogging_to_four_places_calibrates_a_machine_that_is_built_askew(make):
    robot = make("framed", build=Build(5, -5, 1.02, 0.98, 0.01))
    points = [geometry.centre(parse_place(name)) for name in ("a1", "i1", "a9", "red:4")]
    steps = []
    for x_mm, y_mm in points:
        robot.wait(robot.driver.session.jog(x_mm, y_mm, False))
        for _ in range(2):
            pose = robot.gripper.pose
            robot.wait(robot.driver.session.jog(x_mm - pose.x_mm, y_mm - pose.y_mm, True))
        steps.append((robot.status.x_steps, robot.status.y_steps))
    robot.driver.change_settings(DriverSettings(**asdict(fit_calibration(points, steps))))
    robot.wait(robot.driver.session.jog(252, 252, False))
    assert math.dist((robot.gripper.pose.x_mm, robot.gripper.pose.y_mm), (252, 252)) < 0.5
    assert refusal(robot.driver.session.jog, math.nan, 0, False) is Code.BAD_GOAL
    assert refusal(robot.driver.session.jog, 400, 0, False) is Code.BAD_GOAL


def test_lost_button_event_is_made_good_by_the_next_status(make):
    robot = make("framed")
    robot.on_wire = lambda data: data.replace(b"N", b"n")
    robot.press()
    robot.run(2)
    assert robot.driver.take_presses() == 1


def test_firmware_of_a_later_protocol_is_left_alone(make):
    robot = make("framed", ready=False, step_s=1)
    banner = frames.encode("0 BOOT quoridor-firmware 9.0.0 protocol 2")
    robot.on_wire = lambda data: banner if data else b""
    robot.run(3)
    assert robot.status.error_code is Code.UNKNOWN_FIRMWARE and robot.written == []


def test_moves_over_a_line_that_damages_one_byte_in_100(make):
    robot, rng, damaged = make("framed", ready=False, step_s=0.05), random.Random(1), [0, 0]

    def noise(data):
        out = bytearray()
        for byte in data:
            bad = rng.random() < 0.01
            damaged[bad] += 1
            out.extend(
                rng.choice([(), (byte ^ 1 << rng.randrange(8),), (byte, byte)]) if bad else (byte,)
            )
        return bytes(out)

    robot.on_wire = noise
    for piece in set(robot.table.pieces) - {robot.table.pawn(Colour.RED)}:
        robot.table.remove(piece)
    failed = 0
    for _ in range(int(os.environ.get("QUORIDOR_NOISY_MOVES", "100"))):
        robot.get_ready()
        source = robot.table.board().red
        target = rng.choice([square for square in SQUARES if square != source])
        request, visits = robot.begin(str(source), str(target)), []
        while request.code is None or robot.machine.moving:
            robot.step()
            pose = robot.gripper.pose
            if pose.height_mm < 30 and visits[-1:] != [
                here := (round(pose.x_mm), round(pose.y_mm))
            ]:
                visits.append(here)
        whole = [geometry.centre(source), geometry.centre(target)]
        assert visits == whole or (request.code and visits == [])
        failed += request.code is not Code.NONE
    print(f"{failed} moves failed; {damaged[1]} of {sum(damaged)} bytes were damaged")
    assert failed <= 10 and robot.gripper.collisions == []
    assert damaged[1] / sum(damaged) == pytest.approx(0.01, rel=0.05)
