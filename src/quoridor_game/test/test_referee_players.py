"""Who plays, under what name, and what is left of a game when the next begins."""

import pytest
from referee_bench import Bench

from quoridor_core import Colour, Position, Record
from quoridor_game import commands

PUZZLE = "a2c2e2 / h5 / b8 e4 / 8 8 / 2"


def tags(bench):
    return [Record.from_text(save.record).tags for save in bench.take(commands.Save)]


def name(bench):
    return bench.view.names[Colour.BLUE]


def finished(player="Ada", **settings):
    bench = Bench(**settings)
    bench.ask("set_player", player)
    bench.play("e8", "e2")
    bench.ask("resign")
    return bench


def tidy_up(bench):
    bench.put(red="e1", blue="e9")
    bench.look(9.0)
    assert bench.moves == []


@pytest.mark.parametrize(("last", "after_s"), [("Ada", 0.1), ("Ada", 9.0), ("", 9.0)])
def test_a_name_given_after_a_game_is_the_next_players_even_through_a_restart(last, after_s):
    bench = finished(last)
    bench.look(after_s)
    assert bench.ask("set_player", "Bob").message == "Noted, for the next game."
    bench.restart()
    assert (name(bench), bench.view.next_name) == (last, "Bob")
    tidy_up(bench)
    assert name(bench) == "Bob"
    assert {each["Blue"] for each in tags(bench)} == {last or "person"}


def test_a_name_given_while_a_new_game_waits_for_the_gantry_is_for_that_game():
    bench = Bench()
    bench.ask("set_player", "Ada")
    bench.person_plays("e8")
    bench.solver_says("e2")
    bench.ask("new")
    bench.ask("set_player", "Bob")
    bench.gantry_runs(red="e2")
    assert (tags(bench)[0]["Blue"], name(bench)) == ("Ada", "Bob")


def test_a_name_on_an_unplayed_game_survives_new_game_and_expires_when_nobody_comes():
    bench = Bench(open_day=True, abandon_after_s=30.0)
    bench.ask("set_player", "Ada")
    bench.ask("new")
    bench.look(25.0)
    assert name(bench) == "Ada"
    bench.look(6.0)
    assert name(bench) == ""


@pytest.mark.parametrize(
    ("typed", "kept"),
    [
        ("\u5c71\u7530\u3000\u592a\u90ce", "\u5c71\u7530 \u592a\u90ce"),
        ("Jean\u00a0Luc", "Jean Luc"),
        ("\u0639\u0644\u06cc\u200c\u0631\u0636\u0627", None),
        ("\U0001f469\U0001f3fd\u200d\U0001f680" * 24, None),
        ("\U0001fae8 Kim", None),  # An emoji that is newer than Python 3.11.
        ("\u202eZoe\u0301\u200b", "Zo\u00e9"),
    ],
)
def test_names_are_taken_as_phones_type_them(typed, kept):
    bench = Bench()
    assert bench.ask("set_player", typed).success
    bench.play("e8")
    bench.ask("resign")
    bench.look(2.0)
    assert name(bench) == (kept or typed)


def test_a_name_that_shows_nothing_does_not_replace_one():
    bench = Bench()
    bench.ask("set_player", "Ada")
    assert not any(bench.ask("set_player", text).success for text in (" ", "\u200d", "\u200b"))
    assert name(bench) == "Ada"


def test_a_result_stays_until_the_next_player_has_moved():
    bench = finished()
    tidy_up(bench)
    result = bench.view.latest_result
    assert (result.result, result.names[Colour.BLUE]) == ("red", "Ada")
    bench.person_plays("e8")
    assert bench.view.latest_result is None


def test_a_game_that_is_left_alone_counts_down_and_says_why_it_ended():
    bench = Bench(open_day=True, abandon_after_s=30.0)
    bench.play("e8", "e2")
    seen = []
    for _ in range(31):
        bench.look(1.0)
        seen.append(bench.view.seconds_left)
    counted = [seconds for seconds in seen if seconds is not None]
    assert counted == list(range(20, 0, -1))
    assert (bench.view.latest_result.result, bench.view.latest_result.ending) == (
        "abandoned",
        "left_alone",
    )


def test_a_machine_that_is_not_heard_is_starting_for_a_while_and_then_missing():
    bench = Bench()
    bench.restart("disconnected")
    assert bench.view.is_starting
    bench.look(21.0)
    assert not bench.view.is_starting


def test_two_people_take_turns_through_a_restart_and_the_gantry_stays_still():
    bench = Bench(red="person")
    bench.ask("set_player", "Ada")
    bench.ask("set_red_player", "Bob")
    for move in ("e8", "e2", "d4h"):
        bench.person_plays(move)
    bench.restart()
    assert bench.says.startswith("Red's turn.")
    bench.put(blue="e7")
    bench.look()
    assert bench.says == "Red's turn. Put the blue pawn back on e8."
    bench.put(blue="e8")
    bench.look()
    bench.ask("resign")
    assert bench.take(commands.Plan) == bench.take(commands.Carry) == []
    assert tags(bench) == [
        {"Red": "Bob", "Blue": "Ada", "Result": "blue", "Ending": "resignation", "RedBy": "person"}
    ]


def test_of_two_people_undo_takes_back_one_move():
    bench = Bench(red="person")
    bench.play("e8", "e2", "e7")
    bench.ask("undo")
    assert bench.moves == ["e8", "e2"]


def test_an_answer_that_comes_before_the_camera_has_seen_the_move_loses_neither():
    bench = Bench(red="person", mover="person")
    bench.put(blue="e8", add=["e7h"], colour="red")
    bench.look(2.0)
    assert bench.moves == ["e8", "e7h"]
    bench.put(add=["a1h", "c1h"])
    bench.look(2.0)
    assert bench.moves == ["e8", "e7h"]


def test_the_page_chooses_reds_move_and_the_gantry_carries_it_through_a_restart():
    bench = Bench()
    assert bench.ask("new", red="page").success
    bench.look()
    assert not bench.ask("choose_move", "e2").success
    bench.person_plays("e8")
    bench.restart()
    assert bench.view.prompt.needs == "choose"
    for move, stale in (("e3", ""), ("hello", ""), ("e2", str(Position()))):
        assert not bench.ask("choose_move", move, position=stale).success
    assert bench.carries == []
    assert bench.ask("choose_move", "e2", position=str(bench.view.position)).success
    assert not bench.ask("choose_move", "d1").success
    assert (bench.carries, bench.take(commands.Plan)) == (["e1 e2"], [])


def test_on_an_open_day_the_robot_is_back_once_two_people_have_left():
    bench = Bench(open_day=True, abandon_after_s=30.0)
    bench.ask("new", red="person")
    bench.look(32.0)
    assert bench.view.red == "engine"


def test_the_gantry_sets_up_what_it_can_of_a_puzzle_and_the_first_move_is_judged():
    bench = Bench()
    bench.machine(can_tidy=True)
    bench.look(still=False, clear=True)  # The guard can watch a motion.
    assert bench.ask("new", position=PUZZLE, solutions="B8H").success
    bench.look(4.0)
    (tidy,) = bench.take(commands.Tidy)
    assert {str(carry.target) for carry in tidy.carries} == {"b8", "e4", "a2h", "c2h"}
    bench.gantry_runs(True, red="b8", blue="e4", add=["a2h", "c2h"], red_rack=frozenset(range(8)))
    assert bench.says.endswith("Put a blue wall at e2h. Put a blue wall at h5v.")
    bench.put(add=["e2h", "h5v"], blue_rack=frozenset(range(8)))
    bench.look()
    assert (str(bench.view.position), bench.view.phase) == (PUZZLE, "person_turn")
    bench.person_plays("b8h")
    assert bench.take(commands.Plan)[-1].level == "max"
    bench.play("a8")
    assert bench.says.startswith("That was the winning move")


@pytest.mark.parametrize(
    "fields",
    [
        {"red": "cat"},
        {"position": PUZZLE},
        {"position": PUZZLE, "solutions": "a2h"},
        {"position": PUZZLE[:-1] + "1", "solutions": "b9"},
        {"position": "nonsense", "solutions": "e8"},
    ],
)
def test_a_bad_start_is_refused_and_the_game_goes_on(fields):
    bench = Bench()
    bench.play("e8", "e2")
    assert not bench.ask("new", **fields).success
    assert bench.moves == ["e8", "e2"]
