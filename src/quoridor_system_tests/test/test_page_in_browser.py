"""The players' page in headless Chromium."""

import json
import re
import shutil
import socket
import sys

import pytest
from quoridor_interfaces.msg import GameState
from robot_harness import PATIENCE_S, Running, spin_until
from std_msgs.msg import String

from quoridor_core import Colour, Position, Record, Square
from quoridor_ros import qos
from quoridor_tools.launching.simulation import simulate

playwright = pytest.importorskip("playwright.sync_api", reason="playwright is not installed")
expect = playwright.expect

BROWSERS = ("chromium", "chromium-browser", "google-chrome")
OFFLINE = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-gpu",
    "--disable-quic",
    "--disable-sync",
    "--no-first-run",
]
MARKUP = "<img src=x id=injected>"


@pytest.fixture(scope="module")
def browser():
    path = next(filter(None, map(shutil.which, BROWSERS)), None)
    if path is None:
        pytest.skip("chromium is not on PATH")
    expect.set_options(timeout=1000 * PATIENCE_S / 4)
    with playwright.sync_playwright() as driver:
        browser = driver.chromium.launch(executable_path=path, args=OFFLINE)
        yield browser
        browser.close()


@pytest.fixture
def page(browser):
    """A phone-sized page, which must raise no error and ask no other host for anything."""
    context = browser.new_context(
        viewport={"width": 390, "height": 844}, has_touch=True, reduced_motion="reduce"
    )
    context.set_default_timeout(1000 * PATIENCE_S / 4)
    page, errors, requests = context.new_page(), [], []
    page.on("pageerror", lambda error: errors.append(error))
    page.on("request", lambda request: requests.append(request.url))
    yield page
    context.close()
    assert errors == []
    assert [url for url in requests if not re.match(r"(blob:)?http://127\.0\.0\.1:", url)] == []


def middle(page, *squares):
    boxes = [page.locator(f"#board [data-square={square}]").bounding_box() for square in squares]
    return [
        sum(box[start] + box[size] / 2 for box in boxes) / len(boxes)
        for start, size in (("x", "width"), ("y", "height"))
    ]


def button(page, name):
    return page.get_by_role("button", name=name, exact=True)


class Player:
    """Acts only through the page. The referee's topic is what the page is checked against."""

    def __init__(self, sim, page):
        self.sim, self.page, self.state, self.result = sim, page, GameState(), None
        sim.node.create_subscription(GameState, "game/state", self._hear, qos.LATCHED)
        sim.node.create_subscription(String, "sim/report", self._hear_table, qos.LATCHED_QUEUE)

    def _hear(self, state):
        self.state = state

    def _hear_table(self, report):
        self.result = json.loads(report.data).get("result", self.result)

    def wait_for_turn(self, plies):
        def is_due():
            state = self.state
            return state.winner or (state.needs == "move" and len(state.moves) == plies)

        spin_until(self.sim, is_due)
        expect(self.page.locator("#moves .move")).to_have_text(self.state.moves)
        if not self.state.winner:
            expect(self.page.locator("#instruction")).to_contain_text("Move your pawn")
            expect(self.page.locator("#board.playable")).to_be_visible()

    def click(self, *squares):
        expect(self.page.locator("#board.playable")).to_be_visible()
        self.page.mouse.click(*middle(self.page, *squares))

    def best_step(self):
        position = Position.from_text(self.state.position)
        steps = [move for move in position.legal_moves() if isinstance(move, Square)]
        return min(steps, key=lambda step: position.play(step).distance(Colour.BLUE))


def test_a_game_is_played_to_its_end_with_an_illegal_move_and_its_correction(page, tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    arguments = {"human": "web", "fast": "true", "level": "beginner", "first": "blue", "seed": "1"}
    arguments |= {"web_port": str(port), "data_dir": str(tmp_path)}
    camera = {"table": {"width": 960, "height": 540, "rate_hz": 10.0}}
    log = []
    with simulate(arguments, camera, lambda _, line: log.append(line)) as sim:
        player = Player(sim, page)
        spin_until(sim, lambda: any(f"http://127.0.0.1:{port}/" in line for line in log))
        page.goto(f"http://127.0.0.1:{port}/")
        player.wait_for_turn(0)
        assert page.evaluate("document.documentElement.scrollWidth") == 390

        # The pawn really goes there: the camera sees it, and the referee objects.
        player.click("e6")
        expect(page.locator("#instruction")).to_contain_text("Put your pawn back on e9")
        expect(page.locator("#pieces")).to_contain_text("Blue pawn: e6")
        expect(page.locator("#board .mark[data-place=e9]")).to_be_attached()
        expect(page.locator("#moves .move")).to_have_count(0)
        player.click("e9")
        player.wait_for_turn(0)

        # A wall by touch: one tap aims it, and the next places it.
        page.get_by_label("Horizontal wall").tap()
        page.touchscreen.tap(*middle(page, "a5", "b6"))
        expect(page.locator("#board .aim[data-place=a5h]")).to_be_attached()
        page.touchscreen.tap(*middle(page, "a5", "b6"))
        player.wait_for_turn(2)
        assert player.state.moves[0] == "a5h"
        expect(page.locator("#players .blue")).to_contain_text("9 walls left")

        sim.supervisor.kill("web")
        expect(page.locator("#status")).to_have_text("Offline")
        spin_until(sim, lambda: sum("http://" in line for line in log) == 2)
        player.wait_for_turn(2)

        # A step by keyboard, towards the top of the screen or, if that is walled off, aside.
        ahead = "e8" in player.state.legal_moves
        key, square = ("ArrowUp", "e8") if ahead else ("ArrowRight", "d9")
        for pressed in (key, "Enter"):
            page.locator("#board").press(pressed)
        player.wait_for_turn(4)
        assert player.state.moves[2] == square

        while not player.state.winner:
            plies = len(player.state.moves)
            player.click(player.best_step())
            player.wait_for_turn(plies + 2)
        moves, winner = player.state.moves, player.state.winner
        assert player.state.ending == "goal"
        heading = {"blue": "You win", "red": "The robot wins"}[winner]
        expect(page.locator("#heading")).to_have_text(heading)
        spin_until(sim, lambda: player.result)
        assert player.result["table"]["moves"] == moves

        page.get_by_role("link", name="Camera").click()
        expect(page.locator("#picture")).to_have_js_property("naturalWidth", 960)

        page.get_by_role("link", name="Step through this game").click()
        expect(page.locator("#past-moves .move")).to_have_text(moves)
        button(page, "Start").click()
        button(page, "Next move").click()
        position = "Blue pawn: e9. Red pawn: e1. Walls: a5h."
        expect(page.locator("#past-board")).to_have_attribute("aria-label", position)
        with page.expect_download() as download:
            page.get_by_role("link", name="Download").click()
        assert list(map(str, Record.load(download.value.path()).game.moves)) == moves

        button(page, "Stop").click()
        expect(page.locator("#status")).to_have_text("Stopped")
        page.get_by_role("link", name="Play", exact=True).click()
        button(page, "Resume").click()
        expect(page.locator("#status")).to_have_text("Ready")
    assert [line for line in log if "Traceback" in line] == []


@pytest.fixture(scope="module")
def lone_page(browser, tmp_path_factory):
    """The address of the page's node, with a token and one past game but with no robot."""
    folder = tmp_path_factory.mktemp("data")
    (folder / "games").mkdir()
    record = f'[Blue "{MARKUP}"]\n[Comment "{MARKUP}"]\ne2 {{{MARKUP}}} e8'
    (folder / "games" / f"{MARKUP}.txt").write_text(record)
    command = [sys.executable, "-m", "quoridor_web.web_node", "--ros-args", "-r", "__ns:=/lone"]
    command += ["-p", "port:=0", "-p", "token:=open-sesame", "-p", f"data_dir:={folder}"]
    with Running(command, folder / "log") as node:
        node.wait_for("http://")
        yield re.search(r"http://\S+", node.output)[0]


def test_the_token_is_asked_for_and_names_and_comments_are_shown_as_text(page, lone_page):
    page.goto(lone_page)
    page.get_by_placeholder("Token").fill("open-sesame")
    button(page, "Open the page").click()
    expect(page.locator("#instruction")).to_have_text("Waiting for the referee to start.")
    assert page.url == lone_page
    page.get_by_role("link", name="Past games").click()
    page.get_by_role("link", name=f"{MARKUP} against Red").click()
    for part in ("#past-players", "#past-note", "#tags", "#record"):
        expect(page.locator(part)).to_contain_text(MARKUP)
    assert page.locator("#injected").count() == 0


def test_a_real_machine_with_the_original_firmware_has_no_stop_and_no_clicking(page, lone_page):
    board = {"red": "e1", "blue": "e9", "walls": {}}
    game = {"phase": "person_turn", "needs": "move", "instruction": MARKUP, "level": "easy"}
    game |= {"board": board, "wanted": board, "moves": [], "marks": [], "legal_moves": ["e8"]}
    machine = {"state": "idle", "firmware": "original", "can_stop": False}
    state = json.dumps({"game": game, "machine": machine, "by_hand": False})
    page.route_web_socket("**/api/live", lambda live: live.send(state))
    page.goto(f"{lone_page}?token=open-sesame")
    expect(page.locator("#instruction")).to_have_text(MARKUP)
    expect(page.locator("#hand")).to_be_hidden()
    page.keyboard.press("Tab")
    expect(button(page, "To stop, cut the power")).to_be_focused()
    page.keyboard.press("Enter")
    expect(page.get_by_role("alert")).to_contain_text("cut the power")


def test_a_pause_for_a_hand_shows_in_every_view_and_stop_needs_no_machine(page, lone_page):
    sockets = []
    page.route_web_socket("**/api/live", lambda live: sockets.append(live))
    page.goto(f"{lone_page}?token=open-sesame#games")
    while not sockets:
        page.wait_for_timeout(20)

    def show(**machine):
        sockets[-1].send(json.dumps({"game": None, "machine": machine, "by_hand": False}))

    show(state="moving", firmware="framed", in_the_way=True, message="Paused.")
    expect(page.get_by_role("alert")).to_have_text("Hands away! Paused.")
    show(state="disconnected", firmware="framed", can_stop=False)
    expect(page.get_by_role("alert")).to_have_count(0)
    with page.expect_request("**/api/stop"):
        button(page, "Stop").click()
