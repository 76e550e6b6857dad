"""The examples of docs/extending.md, as they stand there, in place of our solver and driver."""

import json
import re
import sys
from contextlib import ExitStack
from pathlib import Path
from types import SimpleNamespace
from unittest.mock import Mock
from xml.etree import ElementTree

from robot_harness import QUORIDOR, Running, leave_a_game

GUIDE = (Path(__file__).resolve().parents[3] / "docs" / "extending.md").read_text()
SOLVER, ARM = re.findall("```python\n([^`]*)```", GUIDE)


def test_the_guides_solver_and_arm_play_a_simulated_game_to_its_end(tmp_path):
    leave_a_game(tmp_path, "/ / e1 a3 / 0 0 / 2", level="runner")
    arguments = re.search(r"^\./quoridor (sim .*)", GUIDE, re.MULTILINE)[1].split()
    arguments += ["--json", "--fast", "--table", "width=640", "--table", "height=400"]
    arguments += ["--table", "rate_hz=5", "--data-dir", str(tmp_path)]
    in_the_simulation = ["--ros-args", "-r", "__ns:=/sim"]
    commands = [[*QUORIDOR, *arguments]]
    commands += [[sys.executable, "-c", code, *in_the_simulation] for code in (SOLVER, ARM)]
    with ExitStack() as stack:
        sim, solver, arm = (
            stack.enter_context(Running(command, tmp_path / f"{number}.log"))
            for number, command in enumerate(commands)
        )
        sim.wait_for('"pauses"')
        result = json.loads(re.search(r"^\{.*", sim.output, re.MULTILINE)[0])
        assert "At level runner, I choose e2." in solver.output
        assert "To e2, at 132 mm, 42 mm." in arm.output
    assert result["sound"] and result["moves"] == ["a2", "e2", "a1"]


def test_the_guides_solver_takes_an_empty_position_for_the_start():
    names = {}
    exec(SOLVER.partition("rclpy.init()")[0], names)
    goal = Mock(request=SimpleNamespace(position="", moves=[], level="runner"))
    assert names["plan"](goal).move in ("e2", "e8")


def test_the_notebook_example_runs_and_its_board_draws_itself():
    teaching = (Path(__file__).resolve().parents[3] / "docs" / "teaching.md").read_text()
    *cell, last = re.findall("```python\n([^`]*)```", teaching)[1].splitlines()
    names = {}
    exec("\n".join(cell), names)
    picture = ElementTree.fromstring(eval(last, names)._repr_svg_())
    assert len(picture.findall("{*}circle")) == 2 and len(picture.findall("{*}rect")) >= 82
    assert 0.3 < names["thought"].win_chance < 0.8
