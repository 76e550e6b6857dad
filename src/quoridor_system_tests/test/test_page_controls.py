"""Every control of the Play view does what was meant, or says why not."""

# ruff: noqa: F811
import re
from pathlib import Path

import pytest
from browsing import browser, button, expect, middle, page  # noqa: F401
from lone_page import DESKTOP, IDLE, PHONE, START, Robot, lone_page, on_screen  # noqa: F401

import quoridor_web

MOVING = IDLE | {"state": "moving"}
# What Safari 15.0 lacks, of what a page is likely to use.
OLD_SAFARI = "delete AbortSignal.timeout; delete Object.hasOwn; delete Array.prototype.at;"
TOO_NEW = r":has\(|@container|color-mix|^\s*& |\.findLast|\.toSorted|structuredClone|\(\?<[=!]"


@pytest.fixture
def robot(page, lone_page):
    page.add_init_script(OLD_SAFARI)
    return Robot(page, lone_page, PHONE)


def test_nothing_is_used_that_safari_15_lacks():
    for file in Path(quoridor_web.__file__).with_name("static").iterdir():
        assert re.findall(TOO_NEW, file.read_text(), re.MULTILINE) == [], file.name


def test_a_wall_tool_that_is_chosen_while_the_robot_moves_stays_and_no_crossing_is_a_step(robot):
    page = robot.page
    page.touchscreen.tap(*middle(page, "d8", "e9"))
    expect(page.locator("#toast")).to_have_text("For a wall, choose Wall first.")
    robot.show(machine=MOVING, moves=["e8"], phase="moving", needs="nothing", instruction="Wait.")
    page.get_by_label("Horizontal wall").tap()
    robot.show(moves=["e8", "e2"], instruction="Go on.")
    for _ in range(2):
        page.touchscreen.tap(*middle(page, "d8", "e9"))
    assert robot.is_asked()["target"] == "d8h" and robot.sent == []


@pytest.mark.parametrize(("place", "why"), [("e4h", "overlap"), ("d4v", "cross")])
def test_a_wall_that_does_not_fit_gets_the_reason_and_a_mark(robot, place, why):
    table = START | {"walls": {"d4h": "red"}}
    robot.show(table, wanted=table, instruction="Go on.")
    robot.page.locator("#place").fill(place)
    button(robot.page, "Move").click()
    expect(robot.page.locator("#toast")).to_have_text(f"That wall would {why} the one at d4h.")
    expect(robot.page.locator("#board .mark[data-place=d4h]")).to_be_attached()
    assert robot.sent == []


def test_a_click_centres_the_pawn_that_the_robot_asks_about(robot):
    robot.show(needs="fix_board", phase="setting_up", marks=["e1"], instruction="Centre it.")
    robot.page.touchscreen.tap(*middle(robot.page, "e1"))
    assert robot.is_asked() == {"source": "red", "target": "e1", "press_button": False}


def test_play_again_during_tidying_is_answered_and_remembered(robot):
    over = {"winner": "red", "needs": "nothing"}
    robot.show(machine=MOVING, phase="tidying", instruction="I am tidying up.", **over)
    button(robot.page, "Play again").click()
    expect(robot.page.locator("#toast")).to_contain_text("The next game starts as soon as")
    assert robot.sent == []
    robot.show(phase="game_over", instruction="Put the rest back.", **over | {"needs": "fix_board"})
    assert robot.is_asked() == {"tidy": True}


def test_hint_on_a_wrong_board_and_a_second_undo_say_why_nothing_happens(robot):
    page = robot.page
    robot.show(needs="fix_board", moves=["e8", "e2"], instruction="Put it back.")
    button(page, "Hint").click(force=True)
    expect(page.locator("#toast")).to_contain_text("Put the board right first")
    for answer in ("Took back e8 and e2.", "I am taking that back already."):
        robot.answer = 200, answer
        button(page, "Undo").click()
        expect(page.locator("#toast")).to_have_text(answer)


def test_the_new_game_question_outlasts_the_robots_move_and_names_two_people(robot):
    page = robot.page
    button(page, "New game").click()
    robot.show(moves=["e8", "e2"], instruction="Go on.")
    page.get_by_label("A second person").check()
    page.get_by_label("Red's name").fill("Bob")
    button(page, "Start afresh").click()
    assert [robot.is_asked(), robot.is_asked()] == [
        {"first": "blue", "red": "person"},
        {"name": "Bob"},
    ]


def test_on_reds_turn_the_page_chooses_its_move_on_a_real_table_too(robot):
    choosing = {"needs": "choose", "phase": "thinking", "to_move": "red", "legal_moves": ["e2"]}
    robot.show(details={"red": "page"}, more={"by_hand": False}, instruction="Choose.", **choosing)
    expect(robot.page.locator("#heading")).to_have_text("Red to move")
    robot.page.touchscreen.tap(*middle(robot.page, "e2"))
    assert robot.is_asked() == {"move": "e2", "position": "/ / e1 e9 / 10 10 / 2"}


def test_the_heading_agrees_with_the_words_under_it(robot):
    heading = robot.page.locator("#heading")
    robot.tell(machine=None, needs="see_to_machine", details={"is_starting": True})
    expect(robot.page.locator("#instruction")).to_have_text("The robot is starting.")
    expect(button(robot.page, "Resume")).to_be_hidden()
    robot.show(machine=None, needs="see_to_machine", instruction="It is not connected.")
    expect(heading).to_have_text("The machine needs you")
    robot.show(needs="nothing", instruction="I am tidying up.")
    expect(heading).to_have_text("One moment")


def test_the_last_result_stays_on_the_play_view(robot):
    robot.tell(details={"last_result": "blue", "last_blue_name": "Ada", "last_record": "0.txt"})
    expect(robot.page.locator("#result")).to_have_text("Last game: Ada beats the robot!")
    expect(robot.page.get_by_role("link", name="Review the last game")).to_be_visible()


@pytest.mark.parametrize("size", [(320, 568), (360, 640), PHONE], ids=str)
def test_on_a_narrow_phone_the_tools_have_words_and_say_how_to_place_a_wall(page, lone_page, size):
    page.context.new_cdp_session(page).send("Emulation.setTouchEmulationEnabled", {"enabled": True})
    Robot(page, lone_page, size)
    for tool in page.locator("#tools span").all():
        assert tool.evaluate(
            "e => parseFloat(getComputedStyle(e).fontSize) > 11 && e.scrollWidth <= e.clientWidth"
        )
    page.get_by_label("Vertical wall").tap()
    hint = "#how" if on_screen(page, "#how") else "#toast"
    expect(page.locator(hint)).to_contain_text("Tap a crossing")


def test_a_phone_that_wakes_connects_at_once_although_its_old_connections_hang(page, lone_page):
    page.clock.install()
    robot = Robot(page, lone_page, PHONE)
    page.route(lone_page, lambda _: None)
    page.clock.pause_at(page.evaluate("Date.now() / 1000 + 1"))
    page.clock.set_system_time(page.evaluate("Date.now() / 1000 + 600"))  # No timer has run.
    page.evaluate("document.dispatchEvent(new Event('visibilitychange'))")
    robot.wait_until(lambda: len(robot.sockets) == 2)
    robot.show(instruction="Awake.")


@pytest.mark.parametrize("size", [DESKTOP, PHONE], ids=str)
def test_the_review_is_short_is_numbered_one_way_and_keeps_the_board_in_view(page, lone_page, size):
    Robot(page, lone_page, size)
    moves = ["e2", "e8", "e1", "e9"] * 4 + ["e2"]
    game = page.request.post(f"{lone_page}api/practice/read", data={"text": " ".join(moves)}).json()
    page.route("**/api/games/*", lambda route: route.fulfill(json=game | {"name": "x", "tags": {}}))
    chances = [0.5 + (-1) ** ply * ply / 40 for ply in range(18)]
    review = {
        "red_win_chances": chances,
        "best_moves": ["a1h"] * 17,
        "turning_points": [*range(17)],
    }
    answers = [{"status": 503, "json": {}}, {"json": review}]
    page.route("**/api/reviews/*", lambda route: route.fulfill(**answers.pop(0)))
    page.goto(f"{lone_page}#games/x")
    expect(page.locator(".turns button")).to_have_count(5)  # After one failure.
    where = page.locator(".curve .now").get_attribute("x1")
    page.locator(".turns button").first.click()
    expect(page.locator("#past-title")).to_have_text("Move 7: a1h was better than e2.")
    assert on_screen(page, "#past-board")
    expect(page.locator("#ply")).to_have_text("Move 7: Red to move")
    expect(page.locator(".turns [aria-pressed=true]")).to_have_text("7. e2")
    expect(page.locator(".curve .now")).not_to_have_attribute("x1", where)
    expect(page.locator("#past-review figure")).to_contain_text(re.compile("chance.*0%50%100%"))
    assert page.locator("#past-moves").bounding_box()["height"] >= 5 * 44


def test_incidents_have_a_tab_lead_with_their_cause_and_keep_themselves_fresh(page, lone_page):
    Robot(page, lone_page, PHONE)
    page.get_by_role("link", name="Incidents").click()
    expect(page.locator(".incidents pre")).to_contain_text("./quoridor replay")
    news = {"incidents": [{"time_s": 0, "cause": "camera: Gone.", "parts": [], "clip": ""}]}
    page.route("**/api/incidents", lambda route: route.fulfill(json=news))
    expect(page.locator("#incident-list li")).to_have_text(re.compile("^camera: Gone."))
