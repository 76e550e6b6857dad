"""The gate, the pause and the stop latch, against the simulated Arduinos, in simulated time."""

import errno
import math
import re

import pytest

from quoridor_core import Square, geometry, parse_place
from quoridor_core.hazards import SIDES, Hazard, Objection, Verdict
from quoridor_driver.aiming.aimer import Aimer
from quoridor_driver.framed import frames
from quoridor_driver.goal import Goal
from quoridor_driver.loopback import Loopback
from quoridor_driver.safety import latch
from quoridor_driver.safety.gate import Gate
from quoridor_driver.safety.interlock import Interlock
from quoridor_driver.safety.latch import StopLatch, latch_path
from quoridor_driver.settings import DriverSettings
from quoridor_driver.status import Code, DriverError, State
from quoridor_ros.stalls import StallWatch
from quoridor_sim.gripper import Gripper
from quoridor_sim.machines import make_machine
from quoridor_sim.machines.rig import Contact
from quoridor_sim.table import Table

CLEAR, SILENT = "", None
NO_VERDICT = Hazard.NO_VERDICT
BOTH = pytest.mark.parametrize("kind", ["original", "framed"])
AT_REST = (-30, 30)


def as_version(version, data):
    """On the wire, this turns our firmware into an earlier one, which knew fewer words."""
    unknown = {"0.1.0": "GUARD|HOLD$|RESUME|curtain", "0.2.0": "curtain"}[version]

    def rewrite(frame):
        payload = re.sub(unknown, "UNKNOWN", frame[1].decode())
        return frames.encode(re.sub(r"firmware \S+", f"firmware {version}", payload))[:-1]

    return re.sub(rb"@([^*@]*)\*[0-9A-F]{4}", rewrite, data)


class Robot(Loopback):
    """What the node does, with `hazard` for the guard's verdict on every frame."""

    def __init__(self, kind, folder, **settings):
        self.table = Table()
        self.gripper = Gripper(self.table)
        self.hazard, self.plugged = CLEAR, True
        self.swept, self.watched = True, dict.fromkeys(SIDES, 1.0)
        self._folder = folder
        self._settings = DriverSettings(**{"hand_guard": "auto", **settings})
        self.machine = make_machine(kind, self.gripper)
        self.restart_driver()

    def restart_driver(self):
        super().__init__(self.machine, self._settings, step_s=0.05)
        self.stalls = StallWatch(self.clock)
        self.gate = Gate(self.clock, self.clock)
        stop = StopLatch(latch_path(self._folder, "/"))
        self.interlock = Interlock(
            self.driver, self.gate, stop, self.clock, self.stalls.order_may_be_old
        )

    def clock(self):
        return self.now_s

    @property
    def status(self):
        return self.interlock.status

    @property
    def pins(self):
        return self.machine.rig.readings

    @property
    def place_mm(self):
        return self.gripper.pose.x_mm, self.gripper.pose.y_mm

    def see(self, hazard):
        self.hazard = hazard
        if hazard is not SILENT:
            objection = Objection.of(hazard) if isinstance(hazard, Hazard) else hazard or None
            self.gate.hear_verdict(Verdict(objection, self.swept, self.watched), age_s=0.1)

    def poll(self):
        self.stalls.beat()
        self.see(self.hazard)
        self.interlock.poll()

    def stall(self, duration_s):
        self.machine.advance(duration_s)
        self.now_s += duration_s
        self.see(self.hazard)

    def reach(self, *states):
        self.run_until(lambda: self.status.state in states, timeout_s=200)

    def get_ready(self):
        self.reach(State.IDLE, State.UNHOMED)
        if self.status.state is State.UNHOMED:
            self.wait(self.interlock.prepare(on_word=False))
        self.reach(State.IDLE)
        self.press()

    def start(self, piece="pawn", source="e1", target="e2"):
        return self.interlock.start(lambda session: session.move(Goal.parse(piece, source, target)))

    def stays_still(self, duration_s=5):
        before = self.gripper.pose
        for _ in range(round(duration_s / self.step_s)):
            self.step()
            if self.gripper.pose != before:
                return False
        return True

    def _open(self, device):
        if not self.plugged:
            raise DriverError(Code.NO_PORT, "Unplugged.")
        return super()._open(device)


@pytest.fixture
def make(tmp_path):
    robots = []

    def make(kind, ready=True, **settings):
        robots.append(Robot(kind, tmp_path, **settings))
        if ready:
            robots[-1].get_ready()
        return robots[-1]

    yield make
    for robot in robots:
        robot.machine.close()


def refusal(order, *arguments):
    with pytest.raises(DriverError) as caught:
        order(*arguments)
    return caught.value.code, caught.value.message


def lose(word):
    return lambda data: b"" if word in data else data


# Starting.


@BOTH
@pytest.mark.parametrize("hazard", [Hazard.INTRUDER, Hazard.BLOCKED, SILENT])
def test_order_by_hand_under_a_hand_is_refused_with_the_reason_and_never_runs(make, kind, hazard):
    robot = make(kind)
    robot.see(hazard)
    robot.run(1.1)
    for order in (
        robot.start,
        robot.interlock.resume,  # The gantry is at rest, so what is in view is not the gantry.
        lambda: robot.interlock.prepare(on_word=True),
        lambda: robot.interlock.start(lambda session: session.servo("lift", 75)),
    ):
        assert refusal(order) == (Code.NOT_CLEAR, hazard or NO_VERDICT)
    robot.see(CLEAR)
    assert robot.stays_still() and robot.machine.moves_received == 0
    assert robot.wait(robot.start()).code is Code.NONE


@BOTH
def test_hand_between_the_order_and_its_writing_refuses_it(make, kind):
    robot = make(kind)
    request = robot.start()
    robot.see(Hazard.INTRUDER)
    assert robot.wait(request).code is Code.NOT_CLEAR
    robot.see(CLEAR)
    assert robot.stays_still() and robot.machine.moves_received == 0
    assert robot.status.armed


def test_lost_order_is_not_resent_under_a_hand(make):
    robot = make("framed")
    robot.on_wire, request = lose(b"MOVE"), robot.start()
    robot.step()
    robot.on_wire = bytes
    robot.see(Hazard.INTRUDER)
    assert robot.wait(request).code is Code.NOT_CLEAR
    robot.see(CLEAR)
    assert robot.stays_still() and robot.status.state is State.IDLE


def test_order_whose_answer_was_lost_is_held_and_not_called_refused(make):
    robot = make("framed")
    request = robot.start()
    robot.on_wire = lambda data: data if b"MOVE" in data else b""
    robot.run(0.2)
    robot.on_wire = bytes
    robot.see(Hazard.INTRUDER)
    robot.run(1)
    assert request.code is None and robot.stays_still()
    robot.see(CLEAR)
    assert robot.wait(request).code is Code.NONE and robot.table.board().red == Square(4, 1)


@BOTH
def test_order_that_waited_through_a_stall_has_expired(make, kind):
    robot = make(kind)
    taken_before = robot.start()
    robot.stall(20)
    assert refusal(robot.start)[0] is refusal(robot.interlock.resume)[0] is Code.EXPIRED
    assert robot.wait(taken_before).code is Code.EXPIRED
    assert robot.stays_still() and robot.machine.moves_received == 0


def test_order_that_cannot_get_through_in_time_is_never_written_again(make):
    robot = make("framed")
    robot.on_wire, request = lambda data: data.replace(b"MOVE", b"MOVe"), robot.start()
    robot.run(2.2)
    robot.on_wire = bytes
    assert robot.wait(request).code is Code.EXPIRED and robot.stays_still()


def test_verdict_on_a_motion_that_nobody_watched_starts_nothing(make):
    robot = make("framed")
    robot.see(Hazard.UNWATCHED)
    assert refusal(robot.start) == (Code.NOT_CLEAR, Hazard.UNWATCHED)


def test_verdict_expires_by_its_stamp_and_by_silence():
    now_s = steady_s = 0.0
    gate = Gate(lambda: now_s, lambda: steady_s)
    gate.hear_verdict(Verdict(), age_s=1.0)
    assert gate.against_starting() is None
    now_s = 0.6
    assert gate.against_starting().hazard is NO_VERDICT
    gate.hear_verdict(Verdict(), age_s=0.0)
    steady_s = 1.1  # Simulated time stands still.
    assert gate.against_starting().hazard is gate.against_going_on().hazard is NO_VERDICT
    gate.hear_verdict(Verdict(Objection.of(Hazard.LATE)), age_s=3.0)
    assert gate.against_starting().hazard is Hazard.LATE
    gate.hear_verdict(Verdict(Objection.of(Hazard.BLOCKED)), age_s=3.0)
    assert gate.against_starting().hazard is NO_VERDICT


# A person's word.


@BOTH
def test_only_a_persons_word_homes_a_gantry_that_may_itself_block_the_view(make, kind):
    robot = make(kind, ready=False)
    for hazard in (SILENT, Hazard.DARK, Hazard.INTRUDER):
        robot.see(hazard)
        assert refusal(robot.interlock.resume)[0] is Code.NOT_CLEAR
    robot.see(Hazard.BLOCKED)
    assert refusal(robot.interlock.prepare, False)[0] is Code.NOT_CLEAR
    robot.run(3)
    assert robot.status.state is State.DISCONNECTED and Hazard.BLOCKED in robot.status.message
    robot.interlock.prepare(on_word=True)
    robot.reach(State.IDLE)
    assert refusal(robot.start)[0] is Code.NOT_CLEAR


def test_homing_on_a_persons_word_still_pauses_for_a_hand(make):
    robot = make("framed", ready=False)
    robot.machine.rig.push(-2000, 2000)
    robot.see(Hazard.BLOCKED)
    robot.interlock.resume()
    robot.run_until(lambda: robot.pins.x > -1900)
    robot.see(Hazard.INTRUDER)
    robot.run(0.3)
    assert robot.stays_still(15)
    robot.see(Hazard.BLOCKED)
    robot.reach(State.IDLE)
    assert (robot.pins.x, robot.pins.y) == AT_REST


def test_word_is_void_once_a_hand_has_come_during_the_boot(make):
    robot = make("framed", ready=False)
    robot.see(Hazard.BLOCKED)
    robot.interlock.resume()
    robot.see(Hazard.INTRUDER)
    robot.run(4)
    robot.see(Hazard.BLOCKED)
    assert robot.stays_still() and robot.status.state is State.UNHOMED


@pytest.mark.parametrize("objection", [Objection("lidar", Hazard.BLOCKED), Objection("", "")])
def test_no_word_overrides_a_code_that_the_driver_does_not_know(make, objection):
    robot = make("framed", ready=False)
    robot.see(objection)
    assert refusal(robot.interlock.resume)[0] is Code.NOT_CLEAR
    assert refusal(robot.interlock.prepare, True)[0] is Code.NOT_CLEAR


@pytest.mark.parametrize("reason", ["The lid is open.", Hazard.BLOCKED.value, ""])
def test_another_guard_holds_the_gantry_whatever_ours_or_a_person_says(make, reason):
    robot = make("framed")
    request = robot.start()
    robot.run(0.5)
    for _ in range(5):
        robot.gate.hear(False, reason, age_s=0.0)
        robot.gate.hear(True, "", age_s=0.0)  # Ours, on the same topic.
        robot.run(0.3)
        assert robot.stays_still(0.5)
    assert robot.interlock.objection.hazard is Hazard.OTHER_GUARD
    assert refusal(robot.interlock.resume)[0] is Code.NOT_CLEAR
    assert robot.wait(request).code is Code.NONE


def test_resume_during_a_held_move_does_not_let_it_go_on(make):
    robot = make("framed")
    robot.start()
    robot.run(0.5)
    robot.see(Hazard.BLOCKED)
    robot.run(0.5)
    assert refusal(robot.interlock.resume)[0] is Code.BUSY
    assert robot.stays_still()


# During motion.


@pytest.mark.parametrize("hazard", [Hazard.INTRUDER, SILENT])
def test_move_pauses_for_longer_than_its_time_out_and_is_then_completed(make, hazard):
    robot = make("framed")
    request = robot.start("wall", "red:0", "e5v")
    robot.run_until(lambda: request.stage == "to_place")
    robot.run(0.5)
    robot.see(hazard)
    robot.run(0.2 if hazard else 1.2)
    assert robot.stays_still(100) and robot.gripper.pose.held and robot.pins.powered
    assert robot.machine.paused and not (robot.machine.moving or robot.machine.may_hurry)
    status = robot.status
    assert (status.state, status.error_code) == (State.MOVING, Code.NOT_CLEAR)
    assert status.message == (hazard or NO_VERDICT) and not robot.interlock.moves_on
    robot.see(CLEAR)
    assert robot.wait(request).code is Code.NONE
    assert robot.table.at(parse_place("e5v")) and robot.gripper.collisions == []


def test_lost_hold_is_repeated_and_lost_resume_is_not_resent_under_a_hand(make):
    robot = make("framed")
    robot.start("pawn", "i9", "a1")
    robot.run(0.5)
    robot.on_wire = lose(b"HOLD")
    robot.see(Hazard.INTRUDER)
    robot.step()
    robot.on_wire = lose(b"RESUME")
    robot.run(0.4)
    robot.see(CLEAR)
    assert robot.stays_still(0.2) and b"RESUME" in b"".join(robot.written)
    robot.on_wire, robot.written = bytes, []
    robot.see(Hazard.INTRUDER)
    assert robot.stays_still() and b"RESUME" not in b"".join(robot.written)


def test_firmware_holds_while_the_driver_is_stalled_and_the_move_is_completed(make):
    robot = make("framed")
    request = robot.start()
    robot.run(1)
    robot.stall(100)
    assert robot.stays_still(1) and robot.table.board().red != Square(4, 1)
    assert robot.wait(request).code is Code.NONE and robot.table.board().red == Square(4, 1)


@pytest.mark.parametrize("hazard", [Hazard.CHANGED, Hazard.OBJECT, Hazard.HAND_HIDDEN])
def test_move_is_given_up_when_the_table_is_no_longer_as_it_was(make, hazard):
    robot = make("framed")
    request = robot.start("wall", "red:0", "e5v")
    robot.run(0.5)
    robot.see(hazard)
    assert robot.wait(request).code is Code.NOT_CLEAR
    robot.see(CLEAR)
    assert robot.stays_still() and robot.status.state is State.UNHOMED
    assert not robot.table.board().walls


@pytest.mark.parametrize("banner_is_lost", [False, True])
def test_the_owner_of_firmware_0_1_0_is_told_to_flash_and_nothing_moves(make, banner_is_lost):
    robot = make("framed", ready=False, protocol="framed")
    robot.step_s = 0.1  # The banner then arrives whole.
    robot.on_wire = lambda data: (
        b"" if banner_is_lost and robot.now_s < 3 else as_version("0.1.0", data)
    )
    robot.run_until(lambda: robot.status.error_code is Code.UNKNOWN_FIRMWARE)
    assert "firmware flash" in robot.status.message and robot.stays_still()


@pytest.mark.parametrize(("kind", "hand_guard"), [("original", "pause"), ("framed", "warn")])
def test_gantry_that_will_not_pause_gives_a_loud_warning(make, kind, hand_guard):
    robot = make(kind, hand_guard=hand_guard)
    request = robot.start()
    robot.run(2)
    robot.see(Hazard.INTRUDER)
    robot.step()
    assert robot.interlock.moves_on and "KEEP CLEAR" in robot.status.message
    assert robot.wait(request).code is Code.NONE and not robot.interlock.moves_on


@pytest.mark.parametrize("step_s", [3600, -3600])
def test_frames_in_flight_when_the_wall_clock_steps_do_not_stop_a_move(make, step_s):
    robot = make("framed")
    request = robot.start()
    robot.run(1)
    robot.see(SILENT)
    robot.gate.hear_verdict(Verdict(Objection.of(Hazard.LATE) if step_s > 0 else None), step_s)
    robot.run(0.2)
    robot.see(CLEAR)
    assert robot.wait(request).code is Code.NONE
    assert not any(b"HOLD" in line for line in robot.written)


# Stopping.


def while_unplugged(robot):
    robot.plugged = False
    robot.run(1)


def while_booting(robot):
    robot.run(0.3)


def while_taking_settings(robot):
    robot.run(1.5)


def while_about_to_home(robot):
    robot.see(CLEAR)
    robot.interlock.resume()
    robot.run(0.3)


def while_moving(robot):
    robot.get_ready()
    robot.start()
    robot.run(1)


def over_an_alarm(robot):
    robot.machine.rig.set_inputs(y_switch=Contact.STUCK)
    robot.see(CLEAR)
    robot.interlock.resume()
    robot.reach(State.STOPPED)
    robot.machine.rig.set_inputs(y_switch=Contact.WORKING)


@pytest.mark.parametrize(
    "moment",
    [
        while_unplugged,
        while_booting,
        while_taking_settings,
        while_about_to_home,
        while_moving,
        over_an_alarm,
    ],
)
@pytest.mark.parametrize("restart", [False, True])
def test_stop_holds_until_a_person_resumes(make, moment, restart):
    robot = make("framed", ready=False)
    moment(robot)
    assert robot.wait(robot.interlock.stop()).code is Code.NONE
    robot.run(0.1)
    robot.plugged = True
    if restart:
        robot.restart_driver()
    assert robot.stays_still()
    assert refusal(robot.start)[0] is refusal(robot.interlock.prepare, True)[0] is Code.STOPPED
    robot.see(Hazard.INTRUDER)
    assert refusal(robot.interlock.resume)[0] is Code.NOT_CLEAR
    robot.see(CLEAR)
    assert robot.stays_still(1)
    assert (robot.status.state, robot.status.error_code) == (State.STOPPED, Code.STOPPED)
    assert robot.wait(robot.interlock.resume()).code is Code.NONE
    robot.reach(State.IDLE)
    robot.restart_driver()
    robot.reach(State.UNHOMED)


@pytest.mark.parametrize("button", ["button", "stop_button"])
def test_machines_own_buttons_latch_even_during_a_pause(make, button):
    robot = make("framed")
    robot.start()
    robot.run(0.5)
    robot.see(Hazard.INTRUDER)
    robot.run(1)
    robot.machine.rig.set_inputs(**{button: True})
    robot.run(0.5)
    robot.machine.rig.set_inputs(**{button: False})
    robot.see(CLEAR)
    robot.restart_driver()
    assert robot.stays_still() and "button was pressed" in robot.status.message


def tidy(robot):
    goals = Goal.parse_all(["red:0", "red:1"], ["a2h", "c2h"])
    return robot.interlock.start_trip(Aimer(), goals)


@pytest.mark.parametrize("after_s", [0.0, 0.3, 0.8, 2.0, 3.0, 4.0])
def test_button_in_a_pause_between_two_pieces_is_a_stop(make, after_s):
    robot = make("framed")
    request = tidy(robot)
    robot.run_until(lambda: robot.table.board().walls)
    robot.run(after_s)
    robot.see(Hazard.INTRUDER)
    robot.run(5)
    robot.press()
    robot.see(CLEAR)
    assert robot.stays_still(10) and request.code is Code.STOPPED
    assert robot.status.state is State.STOPPED and len(robot.table.board().walls) == 1


def test_button_while_a_trip_waits_for_the_camera_is_a_stop(make):
    robot, aimer = make("framed"), Aimer()
    request = robot.interlock.start_trip(aimer, Goal.parse_all(["red:0", "e1"], ["a2h", "e2"]))
    aimer.has_camera = True
    robot.run_until(lambda: robot.table.board().walls and robot.driver.status.state is State.IDLE)
    assert robot.status.state is State.MOVING
    robot.press()
    assert robot.stays_still(10) and request.code is Code.STOPPED


@pytest.mark.parametrize("button", ["button", "stop_button"])
def test_button_while_the_driver_is_dead_is_a_stop(make, button):
    robot = make("framed")
    tidy(robot)
    robot.run(2)
    for pressed in (True, False):
        robot.machine.rig.set_inputs(**{button: pressed})
        robot.machine.advance(0.2)
    robot.restart_driver()  # That resets the Arduino.
    robot.run(4)
    assert refusal(robot.interlock.prepare, False)[0] is Code.STOPPED and robot.stays_still()


@pytest.mark.parametrize("dropout_s", [0.1, 0.4, 0.9])
def test_stop_takes_hold_as_soon_as_a_dropout_on_the_line_is_over(make, dropout_s):
    robot = make("framed")
    robot.start("pawn", "i9", "a1")
    robot.run(0.3)
    robot.on_wire = lambda data: b""
    robot.interlock.stop()
    robot.run(dropout_s)
    robot.on_wire = bytes
    robot.run(0.15)
    assert robot.stays_still()


def test_button_lifts_its_own_stop_but_not_at_once(make):
    robot = make("framed")
    robot.start()
    robot.run(2)
    for _ in range(10):  # In a panic.
        robot.press()
        robot.run(0.5)
    assert robot.stays_still(2) and robot.status.state is State.STOPPED
    robot.press()
    robot.reach(State.IDLE)


@pytest.mark.parametrize("order", [("stop",), ("stop", "button"), ("button", "stop")])
@pytest.mark.parametrize("restart", [False, True])
def test_button_never_lifts_the_operators_stop(make, order, restart):
    robot = make("framed")
    robot.start()
    robot.run(2)
    for act in order:
        robot.press() if act == "button" else robot.interlock.stop()
    robot.run(0.5)
    if restart:
        robot.restart_driver()
    for _ in range(3):
        assert robot.stays_still(5)
        robot.press()
    assert robot.status.state is State.STOPPED


def test_resume_that_the_firmware_refuses_leaves_the_latch(make):
    robot = make("framed")
    robot.wait(robot.interlock.stop())
    robot.machine.rig.set_inputs(stop_button=True)
    assert robot.wait(robot.interlock.resume()).code is Code.STOPPED
    robot.restart_driver()
    assert robot.status.state is State.STOPPED


def test_latched_machine_that_homes_by_itself_after_a_reset_is_stopped_again(make):
    robot = make("framed", legacy_host=True)
    robot.wait(robot.interlock.stop())
    robot.machine.rig.push(-2000, 2000)
    robot.machine.reset()
    robot.run(10)
    assert robot.pins.x == -2000 and not robot.pins.powered


@pytest.mark.parametrize("hand_guard", ["auto", "off"])
def test_original_cannot_stop_but_under_a_guard_starts_nothing_more(make, hand_guard):
    robot = make("original", hand_guard=hand_guard)
    assert refusal(robot.interlock.stop)[0] is Code.UNSUPPORTED
    if hand_guard != "off":
        assert refusal(robot.start)[0] is Code.STOPPED and "cut the power" in robot.status.message
        robot.interlock.resume()
        robot.step()
    assert robot.wait(robot.start()).code is Code.NONE


def test_damaged_latch_file_still_stops_and_only_in_its_own_namespace(tmp_path):
    latch_path(tmp_path, "/left/robot").write_bytes(b"\xff{")
    assert StopLatch(latch_path(tmp_path, "/left/robot")).cause
    assert StopLatch(latch_path(tmp_path, "/")).cause is None


def test_stop_that_cannot_be_saved_holds_and_says_so(make, tmp_path):
    robot = make("framed")
    latch_path(tmp_path, "/").mkdir()
    assert robot.wait(robot.interlock.stop()).code is Code.NONE
    assert "restart would forget" in robot.status.message
    latch_path(tmp_path, "/").rmdir()
    robot.step()
    assert "restart would forget" not in robot.status.message
    robot.restart_driver()
    assert robot.status.state is State.STOPPED


def test_stop_outlives_a_restart_on_a_full_disk(make, monkeypatch):
    def write_whole(path, text):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(latch, "write_whole", write_whole)
    robot = make("framed")
    robot.wait(robot.interlock.stop())
    robot.restart_driver()
    assert robot.status.state is State.STOPPED


# The curtain, the sides and the sweep.


def test_curtain_holds_a_move_which_goes_on_once_it_has_closed(make):
    robot = make("framed", ready=False, curtain=True)
    robot.machine.set_curtain(True)
    robot.get_ready()
    request = robot.start("wall", "red:0", "e5v")
    robot.run_until(lambda: request.stage == "to_place")
    robot.run(0.5)
    robot.machine.set_curtain(False)
    robot.run(0.1)
    assert robot.stays_still(30) and robot.gripper.pose.held
    assert robot.interlock.objection.hazard is Hazard.CURTAIN
    robot.machine.set_curtain(True)
    assert robot.wait(request).code is Code.NONE and robot.table.at(parse_place("e5v"))


def test_nothing_starts_while_the_curtain_is_open_or_not_wired(make):
    robot = make("framed", ready=False, curtain=True)
    robot.reach(State.UNHOMED)
    robot.run(1)
    assert refusal(robot.interlock.resume) == (Code.NOT_CLEAR, Hazard.CURTAIN)
    assert robot.stays_still()


def test_curtain_that_the_firmware_cannot_heed_keeps_the_gantry_still(make):
    robot = make("framed", ready=False, curtain=True)
    robot.on_wire = lambda data: as_version("0.2.0", data)
    robot.reach(State.UNHOMED)
    robot.run(1)
    assert "firmware flash" in refusal(robot.interlock.resume)[1]


@pytest.mark.parametrize(
    ("settings", "blind_sides"),
    [
        ({}, "robot, red"),
        ({"screened_sides": "robot"}, "red"),
        ({"screened_sides": "robot,red"}, ""),
        ({"screened_sides": "robot,red", "hand_guard": "warn"}, "person, blue"),
        ({"curtain": True}, ""),
    ],
)
def test_on_an_open_day_each_side_must_be_screened_curtained_or_watched(
    make, settings, blind_sides
):
    robot = make("framed", ready=False, open_day=True, **settings)
    robot.watched = {"robot": 0.4, "person": 0.99, "red": 0.94, "blue": 0.95}
    robot.machine.set_curtain(True)
    robot.run(4)
    if blind_sides:
        assert f"from: {blind_sides}." in refusal(robot.interlock.resume)[1]
        assert robot.interlock.objection.hazard is Hazard.UNGUARDED and robot.stays_still()
    else:
        robot.get_ready()
        assert robot.wait(robot.start()).code is Code.NONE


def test_unswept_machine_sweeps_itself_on_a_persons_word_and_not_before(make):
    robot = make("framed", ready=False)
    robot.swept = False
    robot.reach(State.UNHOMED)
    assert Hazard.NOT_SWEPT in refusal(robot.interlock.prepare, False)[1] and robot.stays_still()
    robot.press()
    robot.see(Hazard.UNWATCHED if robot.interlock.sweeping else CLEAR)
    for place_mm in map(geometry.centre, geometry.SWEEP_SQUARES):
        robot.run_until(lambda: math.dist(robot.place_mm, place_mm) < 2)  # noqa: B023
        assert robot.interlock.sweeping
    robot.see(CLEAR)
    robot.swept = True
    robot.reach(State.IDLE)
    assert not robot.interlock.sweeping and robot.gripper.collisions == []


def test_button_stops_a_sweep_even_while_the_gantry_stands(make):
    robot = make("framed", ready=False)
    robot.swept = False
    robot.reach(State.UNHOMED)
    robot.interlock.resume()
    first_mm = geometry.centre(geometry.SWEEP_SQUARES[0])
    robot.run_until(lambda: math.dist(robot.place_mm, first_mm) < 2)
    robot.run(1)
    robot.press()
    assert robot.stays_still() and robot.status.state is State.STOPPED


def test_a_sweep_waits_in_the_dark_and_says_why_and_then_goes_on(make):
    robot = make("framed", ready=False)
    robot.swept = False
    robot.reach(State.UNHOMED)
    robot.interlock.resume()
    first_mm, last_mm = (geometry.centre(geometry.SWEEP_SQUARES[n]) for n in (0, -1))
    robot.run_until(lambda: math.dist(robot.place_mm, first_mm) < 2)
    robot.run(1)
    robot.see(Hazard.DARK)
    robot.run(5)
    assert robot.stays_still() and robot.interlock.objection.hazard is Hazard.DARK
    robot.see(Hazard.UNWATCHED)
    robot.run(30)
    robot.run_until(lambda: math.dist(robot.place_mm, last_mm) < 2)


def test_original_firmware_plays_without_a_sweep(make):
    robot = make("original", ready=False)
    robot.swept = False
    robot.get_ready()
    request = robot.start()
    robot.run(1)
    robot.see(Hazard.UNWATCHED)
    robot.run(1)
    assert not robot.interlock.moves_on and robot.wait(request).code is Code.NONE


# Resets.


@pytest.mark.parametrize("hand_after_s", [0, 0.6, 1.0, 1.6, 2.0, 9])
def test_driver_keeps_quiet_for_the_bootloader_and_names_the_reset(make, hand_after_s):
    robot = make("framed")
    request = robot.start()
    robot.run(1)
    robot.machine.reset()
    robot.run(hand_after_s)
    robot.see(Hazard.INTRUDER)
    robot.run(4.5)
    assert request.code is Code.WAS_RESET and "power" in request.message
    robot.reach(State.UNHOMED)
    assert robot.status.error_code is Code.WAS_RESET and "cable" not in robot.status.message
    robot.see(CLEAR)
    robot.get_ready()
    assert robot.status.error_code is Code.NONE


@BOTH
def test_any_byte_keeps_the_simulated_bootloader_listening(make, kind):
    machine = make(kind, ready=False).machine
    for _ in range(10):
        machine.advance(0.9)
        machine.write(b"x")
    assert machine.read() == b""
    machine.advance(3)
    assert re.search(b"START|BOOT", machine.read())
