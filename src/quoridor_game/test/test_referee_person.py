import re
from dataclasses import replace

import pytest
from referee_bench import FULL, START, Bench

from quoridor_core import Board, Position, Record, parse_wall
from quoridor_core.hazards import Flaw
from quoridor_game import commands, events
from quoridor_game.wording.explain import persons_move


@pytest.mark.parametrize(
    ("position", "change", "words"),
    [
        ("/ / e1 e9 / 10 10 / 2", {"blue": "e7"}, "too far.* back on e9"),
        ("e8 / / e1 e9 / 9 10 / 2", {"blue": "e8"}, "A wall blocks that step.* back on e9"),
        ("/ / e4 e5 / 10 10 / 2", {"blue": "d4"}, "diagonally only.* back on e5"),
        ("/ / e1 e9 / 10 10 / 2", {"blue": "e8", "add": ["a1h"]}, "more than one move"),
        (
            "/ / e1 e9 / 10 10 / 2",
            {"add": ["a1h", "c5v"]},
            "Leave only one of the walls at a1h and c5v",
        ),
        ("d4 / / e1 e9 / 9 10 / 2", {"add": ["d4v"]}, "crosses another. Take back the wall at d4v"),
        ("/ c3e3 / d4 e9 / 9 9 / 2", {"add": ["d2h", "d4h"]}, "more than one"),
        (
            "d2 / c3e3 / d4 e9 / 9 8 / 2",
            {"add": ["d4h"]},
            "^That wall leaves a pawn no path to its goal. Take back the wall at d4h.$",
        ),
        (
            "d4 / / e1 e9 / 9 10 / 2",
            {"add": ["d5h"], "remove": ["d4h"]},
            "Move the wall at d5h to d4h",
        ),
        ("d4 / / e1 e9 / 9 10 / 2", {"remove": ["d4h"]}, "missing: put one back at d4h"),
        ("/ / e1 e9 / 10 0 / 2", {"add": ["a1h"]}, "no walls left. Take back the wall at a1h"),
        ("/ / e1 e9 / 10 10 / 2", {"red": "e2"}, "red pawn is mine.* back on e1"),
        ("/ / e1 e9 / 10 10 / 2", {"red": None}, "red pawn is missing.* e1"),
        ("/ / e1 e9 / 10 10 / 2", {"blue": None}, "blue pawn is missing.* e9"),
    ],
)
def test_each_wrong_board_is_explained_and_marked(position, change, words):
    position = Position.from_text(position)
    bench = Bench(board=Board(position.red, position.blue, dict.fromkeys(position.walls, "red")))
    bench.put(**change)
    complaint = persons_move(position, bench.board)
    assert re.search(words, complaint.instruction)
    assert complaint.marks


def test_a_legal_move_waits_for_the_button():
    bench = Bench()
    bench.put(blue="e8")
    bench.look(5.0)
    assert (bench.moves, bench.view.prompt.needs) == ([], "press")
    bench.press()
    bench.look()
    assert bench.moves == ["e8"]


def test_only_a_still_clear_frame_from_after_the_press_decides():
    bench = Bench()
    bench.put(blue="e8")
    bench.look()
    bench.press()
    bench.give(events.Observed(bench.now_s - 0.05, "ok", True, bench.board))
    bench.look(still=False)
    bench.look(status="unsure", flaw=Flaw.BLUE_BETWEEN.code, doubts=("e8",))
    assert bench.says == "Stand the blue pawn in the middle of its square, by e8."
    bench.look(2.0, "obstructed")
    assert (bench.moves, bench.view.prompt.needs) == ([], "clear_view")
    bench.look()
    assert bench.moves == ["e8"]


@pytest.mark.parametrize("original", [False, True])
def test_play_goes_on_by_itself_after_an_early_press_and_an_illegal_move(original):
    bench = Bench(original)
    bench.press()
    bench.look()
    assert bench.says.startswith("I see no move yet")
    bench.put(blue="e7")
    bench.look(3.0)
    assert (bench.moves, bench.view.prompt.marks) == ([], ("e7", "e9"))
    bench.put(blue="e8")
    bench.look(0.5)
    assert bench.moves == []
    bench.look(1.0)
    assert bench.moves == ["e8"]


@pytest.mark.parametrize(("original", "moves"), [(False, ["e8"]), (True, [])])
def test_auto_turn_end_is_for_our_firmware_only(original, moves):
    bench = Bench(original, turn_end="auto")
    bench.put(blue="e8")
    bench.look(2.0)
    assert bench.moves == moves


def test_undo_takes_back_both_moves_and_guides_until_the_board_matches():
    bench = Bench()
    assert not bench.ask("undo").success
    bench.play("e8", "e2", "e7", "d4h")
    assert bench.ask("undo").success
    bench.restart()
    assert bench.view.phase == "restoring"
    assert "Put the blue pawn on e8. Put the wall at d4h back in its rack." in bench.says
    bench.put(blue="e8", remove=["d4h"])
    bench.look()
    assert (bench.view.phase, bench.moves) == ("person_turn", ["e8", "e2"])


def test_a_hint_is_shown_but_not_played():
    bench = Bench()
    assert bench.ask("hint").success
    bench.solver_says("e8")
    assert (str(bench.view.hint), bench.moves) == ("e8", [])
    bench.person_plays("d9")
    assert bench.view.hint is None
    assert not bench.ask("hint").success


def test_resigning_saves_the_game_and_resetting_the_pieces_starts_another():
    bench = Bench()
    bench.play("e8", "e2")
    first_id = bench.view.game_id
    assert bench.ask("resign").success
    record = Record.from_text(bench.take(commands.Save)[0].record)
    assert (record.tags["Result"], len(record.game.moves)) == ("red", 2)
    bench.look(9.0)
    assert bench.view.phase == "game_over"
    bench.board = START
    bench.look()
    assert (bench.view.phase, bench.moves) == ("person_turn", [])
    assert bench.view.game_id != first_id


def test_resetting_the_pieces_mid_game_keeps_its_record_but_one_stray_pawn_does_not_end_it():
    bench = Bench(first="red")
    bench.play("e2")
    bench.board = START
    bench.look(9.0)
    assert "red pawn is mine" in bench.says
    bench.put(red="e2")
    bench.play("e8", "e3")
    bench.board = START
    bench.look(6.0)
    assert bench.moves == []
    assert '[Result "unfinished"]' in bench.take(commands.Save)[0].record


def test_missing_walls_are_announced_and_those_present_are_played_with():
    bench = Bench(board=replace(START, blue_rack=frozenset(range(7))))
    assert bench.view.phase == "setting_up"
    bench.look(6.0)
    assert "10 for red and 7 for blue" in bench.says
    assert (bench.view.phase, bench.view.position.blue_walls_left) == ("person_turn", 7)
    bench.put(blue_rack=FULL)
    bench.look()
    assert bench.view.position.blue_walls_left == 10


def test_any_legal_board_can_be_adopted():
    bench = Bench()
    bench.put(red="a1", add=["a1h", "b1v"], blue_rack=frozenset(range(8)))
    bench.look()
    assert "leave a pawn no path" in bench.ask("adopt_board").message
    bench.put(red="c5")
    bench.look()
    assert bench.ask("adopt_board", "red").success
    bench.restart()
    assert str(bench.view.position) == "a1 / b1 / c5 e9 / 10 8 / 1"


def test_endless_repetition_is_drawn():
    bench = Bench()
    bench.play("e8", "e2", *["d8", "d2", "e8", "e2"] * 4)
    assert (bench.view.outcome.winner, bench.view.outcome.ending) == (None, "repetition")


def test_choices_outlive_a_crash_but_yield_to_changed_parameters():
    bench = Bench(level="easy")
    assert not bench.ask("set_level", "expert").success
    assert not bench.ask("new", "green").success
    bench.ask("set_level", "hard")
    bench.ask("new", "red")
    bench.restart()
    assert (bench.view.options.level, bench.view.start.to_move) == ("hard", "red")
    bench.settings = {"level": "beginner"}
    bench.restart()
    assert bench.view.options.level == "beginner"


@pytest.mark.parametrize(
    ("colour", "red_rack", "blue_rack", "is_their_move"),
    [
        ("red", 9, 10, False),
        ("red", 10, 9, True),  # It stood in their own rack.
        ("red", 9, 0, True),  # They have no other.
        ("blue", 9, 10, True),
    ],
)
def test_a_wall_from_the_robots_rack_is_not_the_persons_move(
    colour, red_rack, blue_rack, is_their_move
):
    bench = Bench()
    bench.put(red_rack=frozenset(range(red_rack)), blue_rack=frozenset(range(blue_rack)))
    bench.board = replace(bench.board, walls={parse_wall("d4h"): colour})
    bench.press()
    bench.look()
    assert bench.moves == ["d4h"] * is_their_move
    assert (bench.says == "The red walls are mine. Take back the wall at d4h.") != is_their_move
