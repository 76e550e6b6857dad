"""The players' page in headless Chromium."""

# ruff: noqa: F811
import json
import socket

from browsing import browser, button, expect, middle, page  # noqa: F401
from quoridor_interfaces.msg import GameState
from robot_harness import leave_a_game, spin_until
from std_msgs.msg import String

from quoridor_core import Record
from quoridor_ros import qos
from quoridor_tools.launching.simulation import simulate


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

    def resumes(self):
        with self.page.expect_response("**/api/home") as answer:
            button(self.page, "Resume").click()
        return answer.value.ok


def test_a_game_is_played_to_its_end_with_an_illegal_move_and_its_correction(page, tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    leave_a_game(tmp_path, "/ / i6 e9 / 0 10 / 2")
    arguments = {"human": "web", "fast": "true", "level": "greedy", "first": "blue", "seed": "1"}
    arguments |= {"web_port": str(port), "data_dir": str(tmp_path)}
    table = {"width": 640, "height": 400, "rate_hz": 5.0, "off_centre_mm": 0.0}
    camera = {"table": table, "referee": {"tidy": False}}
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

        # A step by keyboard, towards the top of the screen.
        for pressed in ("ArrowUp", "Enter"):
            page.locator("#board").press(pressed)
        player.wait_for_turn(4)
        assert player.state.moves[2] == "e8"

        player.click("e7")
        player.wait_for_turn(6)
        moves = player.state.moves
        assert (player.state.winner, player.state.ending) == ("red", "goal")
        expect(page.locator("#heading")).to_have_text("The robot wins")
        spin_until(sim, lambda: player.result)
        assert player.result["table"]["moves"] == moves

        page.get_by_role("link", name="Camera").click()
        expect(page.locator("#picture")).to_have_js_property("naturalWidth", 640)

        page.get_by_role("link", name="Play", exact=True).click()
        expect(page.locator("#live-review .curve")).to_be_visible()
        page.get_by_role("link", name="Review this game").click()
        expect(page.locator("#past-moves .move")).to_have_text(moves)
        button(page, "Start").click()
        button(page, "Next move").click()
        position = "Blue pawn: e9. Red pawn: i6. Walls: a5h."
        expect(page.locator("#past-board")).to_have_attribute("aria-label", position)
        with page.expect_download() as download:
            page.get_by_role("link", name="Download").click()
        assert list(map(str, Record.load(download.value.path()).game.moves)) == moves

        # A stop goes by two roads, and the slower one would overtake a Resume that came at once.
        with page.expect_response("**/api/stop"):
            button(page, "Stop").click()
        expect(page.locator("#status")).to_have_text("Stopped")
        page.get_by_role("link", name="Play", exact=True).click()
        spin_until(sim, player.resumes)  # On a busy computer a late frame may refuse one.
        expect(page.locator("#status")).to_have_text("Ready")
    assert [line for line in log if "Traceback" in line] == []
