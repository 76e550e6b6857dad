"""The big screen and visitors' phones, and every view in every language."""

# ruff: noqa: F811
import json
import re

import cv2
import numpy as np
import pytest
from browsing import browser, button, expect, page  # noqa: F401
from lone_page import DESKTOP, IDLE, PHONE, START, Robot, coach_node, web_node

from quoridor_ros.catalogue import LANGUAGES, translations

SCREENS = [(1920, 1080), (1280, 720), (1024, 768), (1080, 1920), (768, 1024)]
LONGEST = "W" * 24
WIN = "e8 d1 e7 e1 e6 d1 e5 c1 e4 d1 e3 c1 e2 b1 e1"
PATHS = {"blue": ["e3", "e2", "e1"], "red": [f"e{rank}" for rank in range(5, 10)]}
TABLE = {"red": "e5", "blue": "e3", "walls": {}}
PLAYING = {"table": TABLE, "moves": ["e8", "e2"], "paths": PATHS, "instruction": "a1 " * 60}
WON = {"last_result": "blue", "last_blue_name": LONGEST, "blue_name": LONGEST, "next_name": LONGEST}
STATES = {
    "invite": {"details": WON, "instruction": "a1"},
    "play": PLAYING | {"details": {"blue_name": LONGEST, "seconds_left": 12}},
    "result": PLAYING
    | {"winner": "blue", "phase": "game_over", "needs": "nothing", "details": WON},
}


@pytest.fixture(scope="module", params=LANGUAGES)
def open_day(request, browser, tmp_path_factory):
    """Its language, and its address."""
    folder = tmp_path_factory.mktemp("data")
    with web_node(folder, "open_day:=true", f"language:={request.param}") as address:
        for file in (folder / "games").iterdir():
            file.unlink()
        tags = f'[First "blue"]\n[Blue "{LONGEST}"]\n[Red "robot (easy, hard)"]\n'
        for number in range(6):
            (folder / f"games/{number}.txt").write_text(
                f'{tags}[Result "blue"]\n[Ending "goal"]\n{WIN}'
            )
        (folder / "games/6.txt").write_text('[Blue "person"]\n[Result "abandoned"]\ne2')
        (folder / "games/7.txt").write_text("e2 e3")
        parts = [{"node": "vision", "code": "dark"}, {"node": "driver", "code": "restarted"}]
        for name, more in (("noon", {}), ("one", {"parts": parts})):
            (incident := folder / "incidents" / name).mkdir(exist_ok=True)
            facts = {"time_s": 0, "cause": "camera: The camera gives no frames.", **more}
            (incident / "incident.json").write_text(json.dumps(facts))
        yield request.param, address


in_english = pytest.mark.parametrize("open_day", ["en"], indirect=True)


def test_the_code_scans_and_all_fits_with_a_full_scoreboard_at_each_size(page, open_day):
    address = open_day[1]
    robot = Robot(page, address, SCREENS[0], path="screen")
    expect(page.locator("#best li")).to_have_count(5)
    expect(page.locator("#address")).to_have_text(f"{address}watch".removeprefix("http://"))
    for mode, state in STATES.items():
        robot.tell(**state)
        expect(page.locator("body")).to_have_attribute("data-mode", mode)
        for width, height in SCREENS:
            page.set_viewport_size({"width": width, "height": height})
            robot.tell(**state)
            for part in ("#qr", "#address", "#board", "#heading", "#best li:last-child", "#totals"):
                expect(page.locator(part)).to_be_in_viewport(ratio=0.99)
            box = page.locator("#qr").bounding_box()
            shot = cv2.imdecode(
                np.frombuffer(page.screenshot(clip=box), np.uint8), cv2.IMREAD_GRAYSCALE
            )
            assert cv2.QRCodeDetector().detectAndDecode(shot)[0] == f"{address}watch", (mode, width)


def english_on(page, language):
    """The words of the page that its language has no use for."""
    catalogues = [translations(f"quoridor_{name}", language) for name in ("web", "game", "solver")]
    known = {*words_in(" ".join(text for each in catalogues for text in each.values()))}
    english = {*words_in(" ".join(text for each in catalogues for text in each))}
    english |= {
        "blue",
        "red",
        "person",
        "goal",
        "ending",
        "camera",
        "frames",
        "gives",
        "easy",
        "hard",
    }
    shown = page.evaluate(
        """() => {
          const copy = document.body.cloneNode(true);
          copy.querySelectorAll("[translate=no], noscript").forEach((each) => each.remove());
          const labels = ["aria-label", "alt", "placeholder"].flatMap((name) =>
            [...copy.querySelectorAll(`[${name}]`)].map((each) => each.getAttribute(name)));
          const walker = document.createTreeWalker(copy, NodeFilter.SHOW_TEXT);
          while (walker.nextNode()) labels.push(walker.currentNode.data);
          return [document.title, ...labels].join(" ");
        }"""
    )
    return {*words_in(re.sub(r"\S+\.txt", "", shown))} & english - known


def words_in(text):
    return re.findall(r"[^\W\d_]{3,}", re.sub(r"\{\w+\}", "", text.lower()))


def test_no_view_has_any_english_in_another_language(page, open_day, tmp_path):
    language, address = open_day
    if language == "en":
        page.goto(f"{address}screen")
        expect(page.locator("#heading")).to_have_text("Can you beat the robot?")
        assert "beat" in english_on(page, "fr")  # So the check can fail.
        return
    page.add_init_script(
        "Date.prototype.toLocaleString = Date.prototype.toLocaleDateString = () => '1'"
    )
    views = {
        "games": "#game-list li",
        "games/7.txt": "#past-note:not(:empty)",
        "games/0.txt": "#tags dd",
        "games/6.txt": "#past-review .curve",
        "incidents": "#incident-list li",
        "camera": "#aim li",
        "misread": "#misread-board .tile",
        "practice/0.txt/3": "#practice-moves .move",
    }
    aim = {"missing": ["dark", "slant", "size"], "markers": 2, "found": True, "slant_deg": 50}
    with coach_node(tmp_path):
        robot = Robot(page, address, DESKTOP)
        for view, shown in views.items():
            page.goto(f"{address}#{view}")
            robot.tell(**STATES["result"], more={"aim": aim, "camera": {"status": "unsure"}})
            expect(page.locator(shown).first).to_be_visible()
            assert english_on(page, language) == set(), view
        page.locator("#practice-hint").click()
        expect(page.locator("#practice-board .ring.hint")).to_be_attached()
        assert english_on(page, language) == set()
    robot = Robot(page, address, DESKTOP, path="screen")
    expect(page.locator("#best li")).to_have_count(5)
    for mode, state in STATES.items():
        robot.tell(**state)
        expect(page.locator("body")).to_have_attribute("data-mode", mode)
        assert english_on(page, language) == set(), mode


@in_english
def test_the_screen_invites_follows_warns_and_celebrates(page, open_day):
    page.clock.install()
    robot = Robot(page, open_day[1], SCREENS[1], path="screen")
    expect(page.locator("#heading")).to_have_text("Can you beat the robot?")
    expect(page.locator("#best li").first).to_have_text(f"1{LONGEST}Won in 8 moves")
    captions = set()
    for _ in range(36):
        page.clock.run_for(1000)
        robot.tell()
        captions.add(page.locator("#caption").inner_text())
    assert f"Today's best game: {LONGEST} won in 8 moves." in captions and len(captions) >= 6

    robot.tell(**PLAYING, details={"blue_name": "Ada"})
    expect(page.locator("#lead")).to_have_text("Ada is 2 steps ahead")
    expect(page.locator("#board .path")).to_have_count(2)
    robot.tell(**PLAYING, more={"show_paths": False}, details={"seconds_left": 7})
    expect(page.get_by_role("timer")).to_contain_text("7")
    expect(page.locator("#board .path")).to_have_count(0)
    expect(page.locator("#lead")).to_be_hidden()
    robot.tell(**PLAYING, machine=IDLE | {"state": "moving", "in_the_way": True})
    expect(page.get_by_role("alert")).to_have_text("Hands away!")

    robot.tell(**STATES["result"])
    expect(page.locator("#heading")).to_have_text(f"{LONGEST} beats the robot!")
    expect(page.locator("#confetti i").first).to_be_attached()
    robot.tell(START, details={"last_result": "abandoned", "last_ending": "left_alone"})
    expect(page.locator("#result")).to_have_text("The last game ended because nobody moved.")


@in_english
def test_the_operators_choice_about_paths_reaches_the_visitors(page, open_day):
    address = open_day[1]
    states = []
    page.on(
        "websocket",
        lambda socket: socket.on("framereceived", lambda text: states.append(json.loads(text))),
    )
    page.goto(f"{address}?token=open-sesame")
    expect(page.get_by_label("Paths on the big screen")).to_be_checked()
    with page.expect_response("**/api/show_paths"):
        page.get_by_label("Paths on the big screen").uncheck()
    page.reload()
    expect(page.locator("#instruction")).to_have_text("Waiting for the referee to start.")
    assert states[-1]["show_paths"] is False


@in_english
def test_an_empty_save_sends_nothing_and_a_joined_emoji_goes_whole(page, open_day):
    robot = Robot(page, open_day[1], PHONE, path="watch")
    page.locator("#player").fill("\u3000")
    button(page, "Save").click()
    expect(page.locator("#toast")).to_have_text("Type a name first.")
    page.locator("#player").press_sequentially(name := "\U0001f469\u200d\U0001f680" * 8)
    button(page, "Save").click()
    assert robot.is_asked() == {"name": name}
