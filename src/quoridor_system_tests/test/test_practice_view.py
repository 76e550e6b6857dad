"""Practice and puzzles in the browser, with the coach alone behind the page."""

# ruff: noqa: F811
import re

import pytest
from browsing import browser, button, expect, page  # noqa: F401
from lone_page import DESKTOP, Robot, coach_node, web_node

from quoridor_web.practice.puzzles import puzzles

LOST_AT_THE_END = '[Position "a8c8e8 / / g8 a3 / 0 1 / 2"]\na2 g9'


@pytest.fixture(scope="module")
def address(browser, tmp_path_factory):
    folder = tmp_path_factory.mktemp("data")
    with coach_node(folder), web_node(folder) as address:
        (folder / "games" / "lost.txt").write_text(LOST_AT_THE_END)
        yield address


@pytest.fixture
def robot(page, address):
    robot = Robot(page, address, DESKTOP, "#practice")
    page.unroute("**/api/reviews/*")
    expect(page.locator("#practice-heading")).to_contain_text("Blue's chance")
    return robot


def play(page, move):
    page.locator("#practice-hand form input").fill(move)
    page.keyboard.press("Enter")


def test_the_engine_answers_variations_and_nothing_reaches_the_machine(robot):
    page, moves = robot.page, robot.page.locator("#practice-moves .move")
    expect(page.locator("#practice-board .path")).to_have_count(2)
    play(page, "e5")
    expect(page.locator("#toast")).to_have_text("e5 is not a legal move.")
    play(page, "e8")
    expect(moves).to_have_count(2)
    button(page, "Undo").click()
    expect(page.locator("#practice-board")).to_have_attribute(
        "aria-label", re.compile("Blue pawn: e9")
    )
    play(page, "a1h")
    expect(moves.first).to_have_text("a1h")
    assert robot.sent == []


def test_a_position_can_be_set_up_and_a_record_pasted(robot):
    page, board = robot.page, robot.page.locator("#practice-board")
    button(page, "Set up").click()
    for place in ("c2", "d4h", "e1", "a8"):
        play(page, place)
    button(page, "Play on from here").click()
    expect(board).to_have_attribute("aria-label", "Blue pawn: c2. Red pawn: a8. Walls: d4h.")
    expect(page.locator("#practice-players .blue")).to_contain_text("path 1")
    page.get_by_text("Paste a position or a record").click()
    for text, note in (
        ("e2 e3", "line 1, move 1"),
        ("e2 " * 30000, "too long"),
        ("1. E2 E8\n2. e3", ""),
    ):
        page.locator("#pasted").fill(text)
        button(page, "Open").click()
        expect(page.locator("#paste-note")).to_contain_text(note)
    expect(page.locator("#practice-moves .move")).to_have_text(["e2", "e8", "e3"])


def test_a_review_says_why_and_the_mistake_can_be_tried_again(robot, address):
    page = robot.page
    page.goto(f"{address}#games/lost.txt")
    button(page, "Blue Move 1: g8h was better than a2.").click()
    expect(page.locator("#past-note")).to_have_text("Red can now win at once.")
    page.get_by_role("link", name="Try it again").click()
    words = page.locator("#practice-words")
    expect(words).to_contain_text("Find the best move")
    play(page, "b3")
    expect(words).to_contain_text("There is a better move")
    play(page, "g8h")
    expect(words).to_have_text("Good move. This wall makes red's path 2 steps longer.")


def test_a_puzzle_is_solved_and_can_be_sent_to_the_table(robot):
    page, words = robot.page, robot.page.locator("#practice-words")
    page.get_by_label("The puzzle's grade").select_option("hard")
    button(page, "Next puzzle").click()
    expect(words).to_contain_text("Blue moves and wins")
    puzzle = puzzles()[int(re.search(r"\d+", words.inner_text())[0]) - 1]
    legal = page.request.get(
        f"{page.url.partition('#')[0]}api/practice/position",
        params={"position": puzzle["position"]},
    )
    play(
        page, next(move for move in legal.json()["legal_moves"] if move not in puzzle["solutions"])
    )
    expect(words).to_contain_text("That lets the win slip")
    play(page, puzzle["solutions"][0])
    expect(words).to_contain_text("Solved")
    assert puzzle["grade"] == "hard" and robot.sent == []
    button(page, "On the table").click()
    button(page, "Set it up on the table").click()
    assert robot.is_asked() == {key: puzzle[key] for key in ("position", "solutions")}
