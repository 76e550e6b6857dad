"""The operator's page, with a robot whose part the test plays."""

# ruff: noqa: F811
import json

import pytest
from browsing import browser, button, expect, middle, page  # noqa: F401
from lone_page import (  # noqa: F401
    DESKTOP,
    IDLE,
    MARKUP,
    PHONE,
    SIZES,
    START,
    Robot,
    lone_page,
    on_screen,
    web_node,
)


@pytest.fixture(params=[DESKTOP, PHONE], ids=["desktop", "phone"])
def robot(request, page, lone_page):
    return Robot(page, lone_page, request.param)


@pytest.mark.parametrize("size", SIZES, ids=str)
def test_the_board_and_its_tools_are_in_view_and_stay_put_whatever_is_said(page, lone_page, size):
    robot = Robot(page, lone_page, size)
    where = middle(page, "a1"), middle(page, "i9")
    assert all(on_screen(page, part) for part in ("#say", "#board", "#tools", "#typed"))
    assert (where[0][0] < page.locator("#say").bounding_box()["x"]) == (size[0] > size[1])
    robot.show(instruction="Put your pawn back on e9. " * 9, needs="fix_board")
    assert (middle(page, "a1"), middle(page, "i9")) == where
    robot.show(instruction="Stop.", machine=IDLE | {"state": "moving", "in_the_way": True})
    assert (middle(page, "a1"), middle(page, "i9")) == where
    robot.show()
    assert page.evaluate("document.documentElement.scrollWidth") == size[0]
    controls = page.locator(":is(button, .button, .back, select, .segments label, nav a):visible")
    assert min(min(c.bounding_box()[s] for s in ("width", "height")) for c in controls.all()) >= 44
    page.get_by_role("link", name="Camera").click()
    expect(page.locator(".screen")).to_be_visible()
    assert on_screen(page, ".screen")
    page.goto(f"{lone_page}#games/0.txt")
    expect(page.locator("#past-moves .move")).to_have_count(1)
    assert on_screen(page, "#past-board") and on_screen(page, ".stepper")
    assert page.locator("#past-moves .move").bounding_box()["height"] >= 44


def test_nothing_hides_behind_a_notch(page, lone_page):
    Robot(page, lone_page, (844, 390))
    insets = {"insets": {"left": 47, "right": 47, "bottom": 21}}
    page.context.new_cdp_session(page).send("Emulation.setSafeAreaInsetsOverride", insets)
    for part in ("#board", "#stop", "#say", "nav"):
        box = page.locator(part).bounding_box()
        assert box["x"] >= 47 and box["x"] + box["width"] <= 844 - 47, part
        assert box["y"] + box["height"] <= 390 - 21, part


def test_a_piece_in_the_gripper_can_be_taken_on_the_page(robot):
    robot.show(needs="take_piece", phase="waiting", instruction="Take any piece.")
    button(robot.page, "Take it, and press").click()
    assert robot.is_asked() == {"tidy": True, "press_button": True}


def test_a_click_on_a_faint_pawn_moves_that_pawn_and_one_on_a_letter_none(robot):
    table = START | {"red": "e2", "blue": "e8"}
    robot.show(table, needs="fix_board", phase="restoring", instruction="Taking that back.")
    robot.page.locator("#board text", has_text="c").first.click()
    robot.page.mouse.click(*middle(robot.page, "e1"))
    assert robot.is_asked() == {"source": "red", "target": "e1", "press_button": False}


def test_a_refused_wall_leaves_the_tool_as_it_is_and_no_developers_words(robot):
    page, robot.answer = robot.page, (409, "There is no piece in the blue rack.")
    page.get_by_label("Horizontal wall").tap()
    for _ in range(2):
        page.touchscreen.tap(*middle(page, "a1", "b2"))
    expect(page.locator("#toast")).to_have_text("That piece cannot go there now.")
    expect(page.get_by_label("Horizontal wall")).to_be_checked()
    robot.show(moves=["a1h"], instruction="Accepted.")
    expect(page.get_by_label("Pawn", exact=True)).to_be_checked()


@pytest.mark.parametrize("wall", ["d4h", "d4v"])
def test_a_tap_on_the_middle_of_a_spare_wall_takes_it_back(robot, wall):
    robot.show(START | {"walls": {wall: "blue"}}, needs="fix_board", instruction="Take it back.")
    x, y = middle(robot.page, "d4", "e5")
    robot.page.touchscreen.tap(x + 2, y + 1)
    assert robot.is_asked() == {"source": wall, "target": "blue:", "press_button": False}


def test_nothing_outlasts_its_cause(page, lone_page):
    page.clock.install()
    robot = Robot(page, lone_page, PHONE)
    robot.answer = 504, "The driver did not answer."
    robot.show(machine=IDLE | {"state": "moving"}, instruction="Moving.")
    button(page, "Stop").click()
    expect(page.get_by_role("alert")).to_contain_text("cut the power")
    for number, state in enumerate(("moving", "moving", "moving", "stopped")):
        expect(page.get_by_role("alert")).to_have_count(1)
        page.clock.fast_forward(3000)
        robot.show(machine=IDLE | {"state": state}, instruction=f"Still {number}.")
    expect(page.get_by_role("alert")).to_have_count(0)


def test_a_question_is_withdrawn_when_the_game_moves_on(robot):
    button(robot.page, "Resign").click()
    expect(button(robot.page, "Yes, resign")).to_be_visible()
    robot.show(game_id="the next", instruction="New game.")
    expect(button(robot.page, "Yes, resign")).to_be_hidden()


def test_a_button_that_the_instruction_names_is_there(robot):
    for needs, name in (("move", "Press the button"), ("see_to_machine", "Resume")):
        robot.show(needs=needs, instruction=f"Please {name}.")
        expect(button(robot.page, name)).to_be_visible()


def test_the_picture_is_shown_when_the_table_has_to_be_accepted(robot):
    robot.show(needs="accept_table", instruction="I do not know this table yet.")
    expect(robot.page.locator(".screen")).to_be_visible()
    button(robot.page, "Accept this table").click()
    robot.is_asked()
    expect(robot.page.locator("#board")).to_be_visible()


def test_a_lost_connection_is_not_a_damaged_record(robot, lone_page):
    robot.page.route("**/api/games/*", lambda route: route.abort())
    robot.page.goto(f"{lone_page}#games/0.txt")
    expect(robot.page.locator("#past-title")).to_have_text("The robot cannot be reached.")


def test_back_returns_to_the_same_place_in_the_list(robot):
    page = robot.page
    page.get_by_role("link", name="Past games").click()
    button(page, "Show older games").click()
    (link := page.locator("#game-list li a:first-child").nth(27)).scroll_into_view_if_needed()
    where = link.bounding_box()
    link.click()
    button(page, "Start").click()
    page.go_back()
    expect(link).to_be_visible()
    assert link.bounding_box() == where


def test_the_review_shows_the_better_move_on_the_board(robot):
    robot.show(
        winner="red",
        phase="game_over",
        record=f"{MARKUP}.txt",
        moves=["e2", "e8"],
        instruction="Over.",
    )
    button(robot.page, "Red Move 1: d1h was better than e8.").click()
    expect(robot.page.locator("#past-board .ring.hint")).to_have_attribute("data-place", "d1h")


@pytest.mark.parametrize("size", [DESKTOP, PHONE], ids=str)
def test_a_wrong_token_is_named_and_forgotten_and_the_view_is_kept(page, lone_page, size):
    page.set_viewport_size(dict(zip(("width", "height"), size, strict=True)))
    page.goto(f"{lone_page}?token=not-this-one#incidents")
    expect(page.get_by_role("alert")).to_have_text("That token is not the right one.")
    assert page.url == f"{lone_page}#incidents"
    page.get_by_placeholder("Token").fill("open-sesame")
    button(page, "Open the page").click()
    expect(page.locator("#incident-list")).to_contain_text(MARKUP)
    with page.expect_download() as download:
        page.get_by_role("link", name="Clip").click()
    assert download.value.path().read_text() == "frames"


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_the_views_pass_an_accessibility_check(robot, lone_page, scheme):
    axe = pytest.importorskip("axe_playwright_python.sync_playwright").Axe()
    robot.page.emulate_media(color_scheme=scheme)
    for view, shown in (("play", "#board"), ("games/0.txt", ".curve")):
        robot.page.goto(f"{lone_page}#{view}")
        expect(robot.page.locator(shown)).to_be_visible()
        found = axe.run(robot.page)
        assert found.violations_count == 0, found.generate_report()


def test_on_an_open_day_visitors_watch_in_their_language_and_can_move_nothing(page, tmp_path):
    with web_node(tmp_path, "open_day:=true", "language:=fr") as address:
        page.goto(f"{address}watch")
        expect(page.locator("#instruction")).to_have_text("En attente du démarrage de l'arbitre.")
        expect(page.locator("#totals")).to_have_text("Visiteurs1Robot0Nuls0")
        expect(page.locator("#best bdi")).to_have_text(MARKUP)
        expect(page.locator("#stop")).to_have_count(0)
        posts = [
            page.request.post(f"{address}api/{name}", data={"name": "Ada"}).status
            for name in (
                "home",
                "stop",
                "start",
                "choose_move",
                "show_paths",
                "misread",
                "set_player",
            )
        ]
        assert posts == [*[401] * 6, 503]
        assert page.request.post(f"{address}api/set_player", data={"name": " "}).status == 400
        private = ("", "api/live", "api/camera.jpg", "api/games", "api/incidents", "games/0.txt")
        assert {page.request.get(address + path).status for path in private} == {401}


def test_without_an_open_day_nothing_is_open(page, lone_page):
    assert {page.request.get(lone_page + path).status for path in ("watch", "api/today")} == {401}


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
    expect(page.get_by_role("alert")).to_have_text("Hands away!")
    show(state="disconnected", firmware="framed", can_stop=False)
    expect(page.get_by_role("alert")).to_have_count(0)
    with page.expect_request("**/api/stop"):
        button(page, "Stop").click()
