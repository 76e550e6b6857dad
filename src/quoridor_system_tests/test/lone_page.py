"""The page with its own node behind it, and a robot whose part the test plays."""

import json
import re
import sys
import time
from contextlib import contextmanager

import pytest
from browsing import expect
from robot_harness import PATIENCE_S, Running

MARKUP = "<img src=x id=injected>"
DESKTOP, PHONE = (1280, 800), (390, 844)
SIZES = [DESKTOP, PHONE, (375, 553), (844, 390), (568, 320)]
START = {"red": "e1", "blue": "e9", "walls": {}}
GAME = {"game_id": "g", "phase": "person_turn", "needs": "move", "instruction": "Your turn."}
GAME |= {"board": START, "wanted": START, "moves": [], "marks": [], "legal_moves": ["e8", "a1h"]}
GAME |= {"level": "easy", "first": "blue", "to_move": "blue", "winner": "", "record": ""}
GAME |= {"walls_left": {"red": 10, "blue": 10}, "press_ends_turn": True}
GAME |= {"position": "/ / e1 e9 / 10 10 / 2"}
DETAILS = {
    "red": "engine",
    "blue_name": "",
    "seconds_left": -1,
    "last_result": "",
    "last_red": "engine",
}
IDLE = {"state": "idle", "firmware": "framed", "x_mm": -40, "y_mm": -18, "lift": 130}
IDLE |= {"gripper": 130, "rotation": 0}
REVIEW = {"red_win_chances": [0.5, 0.5, 0.9], "best_moves": ["e2", "d1h"], "turning_points": [1]}


@contextmanager
def web_node(folder, *parameters):
    (folder / "games").mkdir()
    record = f'[Blue "{MARKUP}"]\n[Comment "{MARKUP}"]\n[Result "blue"]\ne2 {{{MARKUP}}} e8'
    for number in range(30):
        (folder / "games" / f"{number}.txt").write_text("e2")
    (folder / "games" / f"{MARKUP}.txt").write_text(record)
    (incident := folder / "incidents" / "noon").mkdir(parents=True)
    (incident / "incident.json").write_text(json.dumps({"time_s": 0, "cause": MARKUP}))
    (incident / "noon.mcap").write_text("frames")
    command = [sys.executable, "-m", "quoridor_web.web_node", "--ros-args", "-r", "__ns:=/lone"]
    for parameter in ("port:=0", "token:=open-sesame", f"data_dir:={folder}", *parameters):
        command += ["-p", parameter]
    with Running(command, folder / "log") as node:
        node.wait_for("http://")
        yield re.search(r"http://\S+", node.output)[0]


@pytest.fixture(scope="module")
def lone_page(browser, tmp_path_factory):
    with web_node(tmp_path_factory.mktemp("data")) as address:
        yield address


class Robot:
    def __init__(self, page, address, size, view="", path=""):
        self.page, self.sent, self.answer, self.sockets = page, [], (200, "Done."), []
        page.set_viewport_size(dict(zip(("width", "height"), size, strict=True)))
        page.route_web_socket(
            re.compile("/api/(live|watch)"), lambda live: self.sockets.append(live)
        )
        commands = "move_by_hand|stop|undo|accept|set_player|set_red_player|start|choose_move"
        page.route(re.compile(f"/api/({commands})$"), self._take)
        page.route("**/api/reviews/*", lambda route: route.fulfill(json=REVIEW))
        page.goto(f"{address}{path}?token=open-sesame{view}")
        self.wait_until(lambda: self.sockets)
        (self.tell if path else self.show)()

    def _take(self, route):
        self.sent.append(route.request.post_data_json)
        route.fulfill(status=self.answer[0], json={"message": self.answer[1]})

    def tell(self, table=START, machine=IDLE, details=None, more=None, **game):
        state = {"game": GAME | game, "machine": machine, "table": table, "by_hand": True}
        state |= {"details": DETAILS | (details or {}), "show_paths": True, **(more or {})}
        self.sockets[-1].send(json.dumps(state))
        return state

    def show(self, *args, **values):
        instruction = self.tell(*args, **values)["game"]["instruction"]
        expect(self.page.locator("#instruction")).to_have_text(instruction)

    def is_asked(self):
        self.wait_until(lambda: self.sent)
        return self.sent.pop(0)

    def wait_until(self, condition):
        deadline_s = time.monotonic() + PATIENCE_S / 4
        while not condition():
            assert time.monotonic() < deadline_s
            self.page.wait_for_timeout(20)


def on_screen(page, selector):
    """Between the header and any tabs at the foot."""
    box, header, tabs = (page.locator(s).bounding_box() for s in (selector, "header", "nav"))
    foot = tabs["y"] if tabs["y"] > 100 else page.viewport_size["height"]
    across = box["x"] >= 0 and box["x"] + box["width"] <= page.viewport_size["width"]
    return across and header["height"] - 1 <= box["y"] and box["y"] + box["height"] <= foot + 1


@contextmanager
def coach_node(folder):
    """As with a student's solver in charge."""
    command = [
        sys.executable,
        "-m",
        "quoridor_solver.coach_node",
        "--ros-args",
        "-r",
        "__ns:=/lone",
    ]
    with Running(command, folder / "coach.log"):
        yield
