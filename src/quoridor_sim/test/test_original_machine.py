"""Replays the original firmware's transcript against its stand-in."""

import ast
import json
import re
from pathlib import Path

import pytest

from quoridor_sim.gripper import Gripper
from quoridor_sim.machines import make_machine
from quoridor_sim.table import Table

DATA = Path(__file__).parents[3] / "firmware/test/data"
SECTIONS = {
    text.split()[0]: re.findall(r"^ *([\d.]+) (.*)$", text, re.M)
    for text in (DATA / "original_transcript.txt").read_text().split("\n== ")[1:]
}
# The timed moves have their own test, and the stand-in's switches never fail.
REPLAYED = [name for name in SECTIONS if not re.match("moves_|x_switch|switches_", name)]


def booted():
    machine = make_machine("original", Gripper(Table()))
    machine.advance(3.6)
    return machine, machine.read()


def printed(events):
    return b"".join(ast.literal_eval(what[6:]) for _, what in events if what.startswith("MCU>"))


def test_boot_prints_what_the_original_does():
    assert booted()[1] == printed(e for e in SECTIONS["moves_a"] if float(e[0]) < 3600)


@pytest.mark.parametrize("name", REPLAYED)
def test_transcript(name):
    machine, _ = booted()
    now_s, heard, events = 3.6, b"", SECTIONS[name]
    for i, (ms, what) in enumerate(events):
        # Its moves may take a few hundredths of a second longer than the measured ones.
        late_s = 0.08 if float(ms) > 13000 else 0
        slack_s = 0.01 if what.startswith("MCU>") else 0
        machine.advance(dt_s := max(0, float(ms) / 1000 + late_s + slack_s - now_s))
        now_s += dt_s
        heard += machine.read()
        if what.startswith("btn"):
            machine.set_button(what == "btn 0")
        elif what.startswith("HOST>"):
            machine.write(ast.literal_eval(re.match(r"HOST> (.*) \(", what)[1]))
        elif what.startswith("MCU>"):
            assert heard == printed(events[: i + 1])
    assert heard == printed(events)


def test_the_21_moves_take_as_long_as_measured():
    for move in json.loads((DATA / "original_moves.json").read_text())["moves"]:
        if move["first_move_after_boot"]:
            machine, _ = booted()
        machine.set_button(True)
        machine.set_button(False)
        machine.write(move["sent"].encode())
        machine.advance(0.98 * move["total_ms"] / 1000)
        assert machine.moving
        machine.advance(0.04 * move["total_ms"] / 1000)
        assert not machine.moving
        assert machine.read().decode() == "".join(move["received"])


def test_reset_mid_move_homes_slowly():
    machine, _ = booted()
    machine.set_button(True)
    machine.set_button(False)
    machine.write(b"<4><14><PLAYER>")
    machine.advance(3)
    machine.reset()
    machine.advance(2.5 + (1765 + 330) / 15)
    assert machine.moving and machine.may_hurry and machine.read() == b"START\r\n0 for X\r\n"
    machine.advance(10)
    assert machine.steps == (0, 0) and not machine.may_hurry
