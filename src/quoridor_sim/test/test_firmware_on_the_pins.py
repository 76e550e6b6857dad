"""The firmware's behaviour as seen from outside: the real image in simavr, and its host build."""

import ast
import binascii
import json
import os
import re
import subprocess
from itertools import pairwise
from pathlib import Path

import pytest

from quoridor_sim.machines import Build, emulator_problem
from quoridor_sim.machines.rig import Contact, Rig, image_path

DATA = Path(__file__).parents[3] / "firmware/test/data"
MOVE = "MOVE wall -103 180 h -1916 1388 v"
REST = (-30, 30)
# In CI a missing emulator is a failure, not a skip.
needs_emulator = pytest.mark.skipif(
    bool(emulator_problem()) and not os.environ.get("CI"), reason=str(emulator_problem())
)


def frame(payload):
    return b"@%s*%04X\n" % (payload.encode(), binascii.crc_hqx(payload.encode(), 0xFFFF))


class Host:
    def __init__(self, emulated, build=None):
        self.rig = Rig(emulated=emulated, build=build)
        self.pins = self.rig.readings
        self.sequence = 0
        self.reset()

    def reset(self):
        self.rig.reset()
        self.rig.advance(0.1)
        self.banner = self.rig.read()
        self.session, self.heard = 0, []

    def hello(self):
        self.session = 0
        assert self.ask("HELLO") == "ACK"
        self.session = int(self.heard[-1][0])

    def listen(self, duration_s):
        self.rig.advance(duration_s)
        data = self.rig.read()
        while data and not data.endswith(b"\n"):
            self.rig.advance(0.002)
            data += self.rig.read()
        lines = [payload.decode().split() for payload in re.findall(rb"@(.*)\*", data)]
        self.heard += lines
        return lines

    def exchange(self, data):
        self.rig.write(data)
        kinds = ("ACK", "NAK", "STATUS", "VALUE")
        (reply,) = (line for line in self.listen(0.1 + len(data) / 900) if line[1] in kinds)
        return {"ACK": "ACK", "NAK": reply[-1]}.get(reply[1], reply[2:])

    def frame(self, command):
        self.sequence = self.sequence % 65535 + 1
        return frame(f"{self.session} {self.sequence} {command}")

    def ask(self, command):
        return self.exchange(self.frame(command))

    def settle(self):
        for _ in range(300):
            if (state := self.ask("STATUS")[0]) not in ("homing", "moving"):
                return state
        raise AssertionError("it never came to rest")

    def do(self, command):
        assert self.ask(command) == "ACK"
        return self.settle()

    def configure(self, **settings):
        self.hello()
        for name, value in settings.items():
            assert self.ask(f"SET {name} {value}") == "ACK"
        assert self.ask("SAVE") == "ACK"
        self.listen(0.5)

    def ready(self, **settings):
        self.configure(**settings)
        assert self.do("HOME") == "ready"

    def legacy(self):
        self.configure(legacy_host=1)
        self.reset()
        self.rig.advance(5)

    def press(self):
        for pressed in (True, False):
            self.rig.set_inputs(button=pressed)
            self.rig.advance(0.06)

    def events(self, kind):
        return [" ".join(line[2:]) for line in self.heard if line[1] == kind]

    def stays_still(self, duration_s=1.5):
        before = self.pins.last_motion_ns
        self.rig.advance(duration_s)
        return self.pins.last_motion_ns == before and not self.pins.crashed

    @property
    def position(self):
        return (self.pins.x, self.pins.y)


@pytest.fixture(params=["host", pytest.param("emulated", marks=needs_emulator)])
def make_host(request):
    hosts = []

    def make(build=None):
        hosts.append(Host(request.param == "emulated", build))
        return hosts[-1]

    yield make
    for host in hosts:
        host.rig.close()


@pytest.fixture
def host(make_host):
    return make_host()


def test_without_settings_there_is_no_pulse_and_no_step(host):
    assert host.banner == frame("0 BOOT quoridor-firmware 0.3.0 protocol 1")[:-1] + b"\r\n"
    host.press()
    host.rig.write(b"<4><14><PLAYER>")
    host.rig.advance(0.5)
    assert host.rig.read() == b"Get next move\r\nERROR 7 unconfigured\r\n"
    host.hello()
    for command in ("HOME", MOVE, "JOG -500 500", "SERVO lift 100"):
        assert host.ask(command) == "unconfigured"
    assert host.pins.last_motion_ns < 0 and not host.pins.powered


def test_settings_outlive_a_reset_and_booting_moves_nothing(host):
    host.configure(lift_up=140)
    host.reset()
    host.hello()
    assert host.ask("GET lift_up") == ["lift_up", "140"]
    assert host.ask(MOVE) == host.ask("JOG -500 500") == "unhomed"
    before = bytes(host.rig.eeprom), host.pins.eeprom_writes
    assert host.ask("SET lift_up 140") == host.ask("SAVE") == "ACK"
    host.listen(2)
    assert (bytes(host.rig.eeprom), host.pins.eeprom_writes) == before
    assert host.pins.last_motion_ns < 0 and not host.pins.powered


def test_bad_commands_get_numbered_errors_and_move_nothing(host):
    host.ready()
    before = host.pins.last_motion_ns
    for command, error in {
        "FLY": "unknown_command",
        "HOME now": "bad_argument",
        "JOG -500": "bad_argument",
        "JOG -500 66036": "bad_argument",
        "JOG -29 500": "out_of_range",
        "JOG -3151 500": "out_of_range",
        "MOVE pawn -555 330 h -555 3051 h": "out_of_range",
        "SERVO lift 181": "out_of_range",
        "SET lift_up 181": "bad_setting",
        "GET colour": "bad_setting",
    }.items():
        assert host.ask(command) == error, command
    assert host.ask("SET lift_pin 6") == "ACK"
    assert host.ask("SAVE") == "bad_setting"
    assert host.exchange(host.frame("HOME").replace(b"HOME", b"HOMe")) == "bad_frame"
    assert host.exchange(host.frame("HOME" + " " * 90)) == "bad_frame"
    assert host.pins.last_motion_ns == before


def test_move_reports_its_stages_and_keeps_the_original_rules_and_pauses(host):
    host.ready()
    host.rig.write(host.frame(MOVE))
    samples = []
    for i in range(1300):
        host.rig.advance(0.01)
        samples.append((host.position, *host.rig.servos()))
        if i % 100 == 99:
            host.rig.write(host.frame("STATUS"))
    host.listen(0.1)
    assert host.events("STAGE")[-5:] == ["to_pick", "picking", "to_place", "placing", "to_rest"]
    assert len(host.events("DONE")) == 2
    for before, (position, lift, gripper, rotation) in pairwise(samples):
        assert lift == 130 or (position, rotation) == (before[0], before[3])
        assert gripper >= 130 or lift <= 75
    assert samples.count(((-103, 180), 10, 100, 0)) >= 10
    assert samples.count(((-103, 180), 10, 160, 0)) >= 50
    assert samples.count(((-1916, 1388), 10, 160, 65)) >= 10
    assert samples[-1] == (REST, 130, 130, 0)


def test_repeated_frame_is_acknowledged_again_and_never_moves_twice(host):
    host.ready()
    move = host.frame(MOVE)
    assert host.exchange(move) == host.exchange(move) == "ACK"
    host.listen(14)
    assert host.exchange(move) == "ACK"
    assert host.do("HOME") == "ready"
    assert host.exchange(move) == "old_sequence"
    assert host.stays_still()
    assert host.events("STAGE").count("picking") == 1


def test_frames_replayed_after_a_reset_move_nothing(host):
    host.configure(legacy_host=1)
    move = host.frame(MOVE)
    host.reset()
    host.rig.advance(5)
    assert host.exchange(move) == "wrong_session"
    assert host.exchange(frame("0 1 HELLO")) == "ACK"
    assert host.exchange(move) == "wrong_session"
    assert host.stays_still()


def test_sequence_numbers_wrap(host):
    host.sequence = 65530
    host.ready()
    assert host.sequence < 100 and host.do("JOG -100 100") == "ready"


@pytest.mark.parametrize("start", [(-3300, 3300), (0, 0), (20, -20), (40, -40), (-1, 900)])
def test_homing_from_anywhere_ends_at_rest_clear_of_both_switches(host, start):
    host.rig.push(*start)
    host.ready()
    assert (host.position, host.pins.stalled_steps) == (REST, 0)
    assert host.ask("STATUS")[-1] == ":m"


@pytest.mark.parametrize("axis", ["x", "y"])
@pytest.mark.parametrize(
    ("contact", "name", "most_steps"), [(Contact.DEAD, "dead", 3600), (Contact.STUCK, "stuck", 200)]
)
def test_failed_switch_raises_an_alarm_within_the_travel_limit(
    host, axis, contact, name, most_steps
):
    host.rig.set_inputs(**{f"{axis}_switch": contact})
    host.configure()
    assert host.do("HOME") == "alarm"
    assert host.events("ALARM")[0].endswith(f"{axis}_switch_{name}")
    assert host.pins.steps <= most_steps and not host.pins.powered
    assert host.ask(MOVE) == "latched"


def test_other_wiring_is_a_matter_of_settings(make_host):
    build = Build(servo_pins=(5, 11, 6), x_reversed=True, y_reversed=True, switches_low=True)
    host = make_host(build)
    flags = ("x_reversed", "y_reversed", "x_switch_low", "y_switch_low", "second_y_motor")
    host.ready(lift_pin=5, gripper_pin=11, rotation_pin=6, **dict.fromkeys(flags, 1))
    host.do("JOG -700 530")
    host.do("SERVO gripper 100")
    assert (host.position, host.rig.servos()) == ((-700, 530), [130, 100, 0])
    assert host.pins.second_y == -500


def test_no_travel_or_turning_with_the_lift_down(host):
    host.ready()
    host.do("SERVO lift 100")
    assert {host.ask(c) for c in (MOVE, "JOG -500 500", "SERVO rotation 65")} == {"lift_down"}
    host.do("SERVO lift 130")
    assert host.do("JOG -500 500") == "ready"


def test_released_motors_are_homed_again_before_a_move(host):
    host.ready(release_after_s=1)
    host.listen(1.1)
    assert not host.pins.powered
    host.rig.push(-400, 77)
    host.do("JOG -500 500")
    assert host.position == (-500, 500)


@pytest.mark.parametrize(
    ("cause", "alarm"),
    [
        (None, "20 stop_command"),
        ({"stop_button": True}, "21 stop_pin"),
        ({"button": True}, "22 stop_button"),
        ({"x_switch": Contact.STUCK}, "27 x_switch_hit"),
        ({"y_switch": Contact.STUCK}, "28 y_switch_hit"),
    ],
)
def test_steps_cease_within_20_ms_of_a_stop_which_latches_until_homing(host, cause, alarm):
    host.ready()
    host.ask("JOG -3000 3000")
    host.listen(1.2)
    stop_ns = host.pins.time_ns
    assert stop_ns - host.pins.last_step_ns < 1e6
    if cause:
        host.rig.set_inputs(**cause)
    else:
        host.rig.write(frame("STOP"))  # So the time includes sending it.
    host.listen(0.5)
    print(f"{alarm}: last step after {(host.pins.last_step_ns - stop_ns) / 1e6:.1f} ms")
    assert host.pins.last_step_ns - stop_ns < 20e6
    assert (host.events("ALARM"), host.events("BUTTON")) == ([alarm], [])
    if alarm == "21 stop_pin":
        assert host.ask("HOME") == "stop_held"
    host.rig.set_inputs(**dict.fromkeys(cause or (), 0))
    assert host.stays_still()
    assert host.ask(MOVE) == host.ask("SERVO lift 75") == "latched"
    assert (host.do("HOME"), host.position) == ("ready", REST)


def test_press_in_the_first_second_of_motion_is_a_double_press(host):
    host.ready()
    host.ask("JOG -3000 3000")
    host.listen(0.7)
    host.press()
    assert host.settle() == "ready"
    assert host.events("BUTTON") == []


def test_glitch_is_no_press_and_a_bouncing_press_is_one(host):
    host.ready()
    for name in ("button", "stop_button"):
        for _ in range(120):  # At every phase of the firmware's millisecond.
            host.rig.set_inputs(**{name: True})
            host.rig.advance(10e-6)
            host.rig.set_inputs(**{name: False})
            host.rig.advance(0.004999)
    assert host.listen(0.1) == []
    for pressed, ms in [(1, 1), (0, 1), (1, 2), (0, 1), (1, 80), (0, 2), (1, 9), (0, 1)]:
        host.rig.set_inputs(button=pressed)
        host.rig.advance(ms / 1000)
    assert host.listen(0.1) == [["1", "BUTTON", "1"]]


def test_when_the_link_goes_silent_it_finishes_the_move_parks_and_latches(host):
    host.ready()
    host.ask(MOVE)
    host.listen(15)
    assert (host.position, host.rig.servos(), host.pins.powered) == (REST, [130, 130, 0], 0)
    assert host.events("ALARM") == ["29 link_silent"]


def hold_again_and_again(host, period_s):
    """Until the job is done. Returns where it stood each time, with its motors still on."""
    done, poses = len(host.events("DONE")), []
    while True:
        host.listen(period_s)
        powered = host.pins.powered
        host.rig.write(frame("HOLD"))
        host.listen(0.14)
        if len(host.events("DONE")) > done:
            return poses
        assert host.stays_still(0.05) and host.pins.powered >= powered
        host.rig.write(host.frame("RESUME"))
        poses.append((host.position, *host.rig.servos()))


def test_hold_brakes_within_10_mm_and_resume_ends_on_the_exact_step(host):
    host.ready()
    host.ask("JOG -3000 2000")
    host.listen(0.5)
    host.rig.write(frame("HOLD"))
    xs = [host.pins.x]
    for _ in range(8):
        host.rig.advance(0.02)
        xs.append(host.pins.x)
    strides = [before - after for before, after in pairwise(xs)]
    # 90 steps of braking, after 11 bytes on the wire and a few ticks at full speed.
    assert strides[0] >= 27 and strides[-1] == 0 and 80 < sum(strides) <= 115
    assert all(0 <= before - after <= 10 for before, after in pairwise(strides))
    status = host.ask("STATUS")
    assert (status[0], status[-1], tuple(map(int, status[5:7]))) == ("moving", ":mh", host.position)
    assert host.stays_still(0.5)
    assert (host.do("RESUME"), host.position) == ("ready", (-3000, 2000))
    assert host.pins.shortest_step_gap_ns >= 1e9 / 1400 and host.pins.stalled_steps == 0


def test_move_may_be_held_at_any_moment_and_keeps_its_piece(host):
    host.ready()
    host.ask(MOVE)
    poses = hold_again_and_again(host, 0.13)
    assert len(poses) > 50
    assert {position for position, lift, *_ in poses if lift < 130} == {(-103, 180), (-1916, 1388)}
    carried = [pose for pose in poses if -1916 < pose[0][0] < -103 and pose[2] != 130]
    assert len(carried) > 3 and {pose[2] for pose in carried} == {160}
    assert (host.position, host.rig.servos()) == (REST, [130, 130, 0])
    assert host.pins.stalled_steps == 0


@pytest.mark.parametrize("period_s", [0.03, 0.047])
def test_homing_may_be_held_at_any_moment_even_as_it_meets_a_switch(host, period_s):
    host.rig.push(-310, 290)
    host.configure()
    host.ask("HOME")
    assert len(hold_again_and_again(host, period_s)) > 20
    assert (host.settle(), host.position, host.pins.stalled_steps) == ("ready", REST, 0)


@pytest.mark.parametrize("cause", ["STOP", "button", "new host"])
def test_stop_during_a_hold_ends_the_job_for_good(host, cause):
    host.ready()
    host.ask("JOG -3000 3000")
    host.listen(1.1)
    host.rig.write(frame("HOLD"))
    host.listen(0.2)
    if cause == "STOP":
        host.exchange(frame("STOP"))
    elif cause == "button":
        host.press()
    else:
        host.hello()
    assert host.do("RESUME") == "alarm" and host.stays_still(0.3) and not host.pins.powered
    assert (host.do("HOME"), host.position) == ("ready", REST)


def test_hold_without_a_job_does_not_hold_the_next(host):
    host.ready()
    host.rig.write(frame("HOLD"))
    assert host.do("JOG -100 100") == "ready"


def test_silence_holds_a_job_only_for_the_session_that_asked(host):
    host.ready()
    assert host.ask("GUARD") == host.ask("JOG -3000 3000") == "ACK"
    host.listen(1.3)
    assert not host.stays_still(0.05)
    host.listen(0.2)
    assert host.stays_still(3) and host.ask("STATUS")[-1] == ":mh" and host.stays_still(0.2)
    assert host.do("RESUME") == "ready"
    host.hello()
    host.ask("JOG -30 30")
    host.listen(2.5)
    assert host.position == REST


def test_stop_replaces_a_fault_and_the_first_stop_stands(host):
    host.rig.set_inputs(x_switch=Contact.STUCK)
    host.configure()
    host.do("HOME")
    host.rig.set_inputs(stop_button=True)
    host.listen(0.1)
    host.exchange(frame("STOP"))
    assert host.events("ALARM") == ["25 x_switch_stuck", "21 stop_pin"]


def behind_a_curtain(host, **settings):
    host.rig.set_inputs(curtain_closed=True)
    host.ready(curtain=1, **settings)


@pytest.mark.parametrize("settings", [{}, {"speed_steps_s": 4000, "accel_steps_s2": 4000}])
def test_steps_cease_within_100_ms_of_the_curtain_opening_and_the_piece_is_kept(host, settings):
    behind_a_curtain(host, **settings)
    host.ask("MOVE wall -103 180 h -2900 2900 v")
    while "to_place" not in host.events("STAGE"):
        host.listen(0.05)
    host.listen(0.6)
    opened_ns, opened_x, grip_ns = host.pins.time_ns, host.pins.x, host.pins.pulse_ns[1]
    assert opened_ns - host.pins.last_step_ns < 1e6
    host.rig.set_inputs(curtain_closed=False)
    host.listen(0.3)
    after_ms, steps = (host.pins.last_step_ns - opened_ns) / 1e6, opened_x - host.pins.x
    print(f"curtain: last step after {after_ms:.1f} ms and {steps} steps")
    assert after_ms < 100
    assert host.ask("RESUME") == "curtain_open" and host.stays_still(0.5)
    assert (host.ask("STATUS")[-1], host.pins.pulse_ns[1]) == (":mphc", grip_ns)
    host.rig.set_inputs(curtain_closed=True)
    assert host.stays_still(0.5)
    assert (host.do("RESUME"), host.position, host.pins.stalled_steps) == ("ready", REST, 0)


def test_nothing_starts_while_the_curtain_is_open_or_its_wire_is_cut(host):
    behind_a_curtain(host)
    host.rig.set_inputs(curtain_closed=False)
    answers = {host.ask(job) for job in ("HOME", MOVE, "JOG -100 100", "SERVO lift 75")}
    assert answers == {"curtain_open"} and host.stays_still(0.3)


def test_the_curtain_guards_the_original_host_program_too(host):
    host.configure(legacy_host=1, curtain=1)
    host.rig.push(-900, 900)
    host.reset()
    assert host.stays_still(1) and not host.pins.pulse_ns[0]
    for closed in (True, False):
        host.rig.set_inputs(curtain_closed=closed)
        host.rig.advance(1.2)
    assert host.stays_still(0.5) and host.position != REST
    host.rig.set_inputs(curtain_closed=True)
    host.rig.advance(5)
    assert host.position == REST


def test_the_button_between_two_pieces_is_a_stop(host):
    host.ready()
    host.do(f"{MOVE} stay")
    host.press()
    assert host.ask(f"{MOVE} quick") == "latched" and host.events("BUTTON") == []


def test_a_stop_outlives_a_reset_until_a_host_has_heard_of_it(host):
    host.ready()
    host.ask("JOG -3000 3000")
    host.rig.advance(1.1)
    host.press()
    states = []
    for _ in range(2):
        host.reset()
        host.hello()
        states.append([host.ask("STATUS")[:3:2] for _ in range(2)][-1])
    assert states == [["alarm", "22"], ["unhomed", "0"]]


def test_settings_saved_by_version_0_1_0_still_load(host):
    for address, value in enumerate(bytes.fromhex((DATA / "eeprom_0.1.0.hex").read_text())):
        host.rig.eeprom[address] = value
    host.reset()
    host.hello()
    assert host.ask("GET lift_up") == ["lift_up", "140"] and host.settle() == "unhomed"


@needs_emulator
def test_watchdog_ends_a_hang_during_travel():
    host = Host(emulated=True)
    host.ready()
    host.ask("JOG -3000 3000")
    host.rig.hang()
    hung_ns = host.pins.time_ns
    assert host.listen(2)[-1][:2] == ["0", "BOOT"]
    assert host.pins.watchdog_resets == 1 and not host.pins.powered
    assert host.pins.last_step_ns - hung_ns < 150e6
    host.hello()
    assert host.settle() == "unhomed"
    host.rig.close()


@needs_emulator
def test_image_has_no_heap():
    symbols = subprocess.check_output(
        ["avr-nm", image_path().with_suffix(".elf")], text=True
    ).split()
    assert "main" in symbols
    assert not {"malloc", "calloc", "realloc", "_Znwj", "_Znaj"} & set(symbols)


# The original host's protocol.


@pytest.mark.parametrize("parts", [[b"<4><14><PLAYER>"], [b"<4><1", b"4><PLAYER>\r\n", b"\n"]])
def test_original_host_gets_one_move_a_press_and_no_chatter(host, parts):
    host.legacy()
    host.rig.write(b"<0><1><PLAYER>")
    assert host.stays_still()
    host.press()
    host.press()
    for part in parts:
        host.rig.write(part)
        host.rig.advance(0.9)
    host.rig.advance(1)
    assert host.position == (-1765, 330)
    host.rig.advance(10)
    host.rig.write(b"<0><1><PLAYER>")
    assert host.position == REST and host.stays_still()
    assert host.rig.read() == b"Get next move\r\n<4><14><PLAYER><HORIZONTAL><HORIZONTAL> \n"
    host.press()
    assert host.stays_still() and host.rig.read() == b"Get next move\r\n"


def test_under_the_original_host_a_press_says_that_the_held_piece_is_taken(host):
    host.legacy()
    host.press()
    host.rig.write(b"<4><14><PLAYER>")
    while host.position != (-1765, 330):
        host.rig.advance(0.1)
    while host.position == (-1765, 330):
        host.rig.advance(0.1)
    host.reset()
    host.rig.advance(5)
    host.rig.read()
    assert host.position != REST and host.stays_still()
    host.press()
    host.rig.advance(10)
    assert (host.position, host.rig.read()) == (REST, b"")


def test_text_commands_are_off_once_a_framed_host_has_spoken(host):
    host.legacy()
    host.press()
    host.rig.read()
    host.hello()
    host.press()
    host.rig.write(b"<4><14><PLAYER>")
    assert host.stays_still()
    assert b"Get next move" not in host.rig.read()


def test_no_malformed_input_of_the_transcript_moves_it(host):
    sections = (DATA / "original_transcript.txt").read_text().split("\n== ")
    sent = {s.split()[0]: re.findall(r"HOST> (b'.*') \(", s) for s in sections}
    names = list(sent)[list(sent).index("gap_1200ms") : list(sent).index("long_token") + 1]
    names.append("two_moves_one_write")
    assert len(names) == 12
    host.legacy()
    for name in names:
        host.press()
        for part in sent[name]:
            host.rig.write(ast.literal_eval(part))
            assert host.stays_still(1.2), name
        assert host.rig.read() == b"Get next move\r\nNOT VALID POSITION\r\n", name
    host.press()
    host.rig.write(b"\n")
    assert host.stays_still()
    host.rig.write(b"<4><14><PLAYER>")
    assert not host.stays_still()


def test_text_commands_land_on_the_original_steps_at_all_155_positions(host):
    measured = json.loads((DATA / "original_moves.json").read_text())
    landed = 0
    host.configure(legacy_host=1, servo_units_s=400, wall_pause_ms=0)  # Only to save time.
    host.reset()
    host.rig.advance(5)
    for group in ("cells", "walls", "rack_slots"):
        piece = "<PLAYER>" if group == "cells" else "<WALL><HORIZONTAL><HORIZONTAL>"
        places = list(measured[group].items())
        for (source, pick), (target, place) in zip(
            places[::2], places[1::2] + places, strict=False
        ):
            host.press()
            host.rig.write(f"<{int(source)}><{int(target)}>{piece}".encode())
            host.rig.advance(0.2)
            lowered = []
            while host.rig.still_s < 0.3:
                host.rig.advance(0.1)
                lowered += [list(host.position)] * (host.rig.servos()[0] < 50)
            assert (lowered[0], lowered[-1]) == (pick, place)
        landed += len(places)
    assert landed == 155
