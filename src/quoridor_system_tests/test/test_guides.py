"""The examples of docs/extending.md, as they stand there, in place of our solver and driver."""

import re
import sys
from contextlib import ExitStack
from pathlib import Path
from urllib.request import urlopen

import cv2
from robot_harness import QUORIDOR, Running

from quoridor_sim.render import Light, Renderer, View
from quoridor_sim.scene import GantryPose, Scene
from quoridor_sim.table import Table

GUIDE = (Path(__file__).resolve().parents[3] / "docs" / "extending.md").read_text()


def test_the_guides_solver_chooses_a_move_and_the_guides_arm_is_sent_to_make_it(tmp_path):
    picture = Renderer(View(800, 450), Light()).render(Scene(Table().pieces, None, GantryPose()))
    cv2.imwrite(str(tmp_path / "start.png"), picture)
    arguments = " ".join(re.findall(r"^\./quoridor robot (.*)", GUIDE, re.MULTILINE)).split()
    arguments += [f"camera:={tmp_path}/start.png", f"data_dir:={tmp_path}", "first:=red"]
    commands = [[sys.executable, "-c", code] for code in re.findall("```python\n([^`]*)```", GUIDE)]
    commands += [[*QUORIDOR, "robot", "web_port:=0", *arguments]]
    with ExitStack() as stack:
        solver, arm, robot = (
            stack.enter_context(Running(command, tmp_path / f"{number}.log"))
            for number, command in enumerate(commands)
        )
        robot.wait_for("I do not know this table yet.")
        robot.wait_for("http://")
        address = re.search(r"http://\S+/", robot.output)[0]
        assert urlopen(f"{address}api/accept", b"").status == 200
        solver.wait_for("At level runner, I choose e2.")
        arm.wait_for("To e2, at 132 mm, 42 mm.")
