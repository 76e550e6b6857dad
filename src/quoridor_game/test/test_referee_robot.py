import pytest
from referee_bench import FULL, Bench

from quoridor_core.hazards import Hazard
from quoridor_game import commands, events


def about_to_play(move, **options):
    bench = Bench(**options)
    bench.person_plays("e8")
    bench.solver_says(move)
    return bench


def test_the_journal_has_the_move_before_the_gantry_gets_it():
    bench = about_to_play("e2")
    *_, planned, noted, carry = bench.commands
    assert (str(planned.entry.move), str(noted.entry.source)) == ("e2", "e1")
    assert isinstance(carry, commands.Carry)


def test_a_move_counts_only_once_the_camera_has_seen_it():
    bench = about_to_play("e2")
    bench.machine("moving")
    bench.put(red="e2")
    bench.look(1.0)
    bench.machine("idle")
    assert bench.moves == ["e8"]
    bench.look()
    assert bench.moves == ["e8", "e2"]


@pytest.mark.parametrize(
    "hazard",
    [
        lambda bench: bench.look(status="obstructed"),
        lambda bench: bench.look(still=False),
        lambda bench: bench.wait(2.0),
    ],
)
def test_the_gantry_never_starts_on_a_doubtful_view(hazard):
    bench = Bench()
    bench.person_plays("e8")
    hazard(bench)
    bench.solver_says("e2")
    assert bench.carries == []
    bench.look()
    assert bench.carries == ["e1 e2"]


def test_a_missed_wall_is_tried_from_other_filled_slots_and_then_handed_over():
    bench = Bench()
    bench.put(red_rack=frozenset({1, 5, 9}))
    bench.person_plays("e8")
    bench.solver_says("d4h")
    for _ in range(3):
        bench.gantry_runs()
    assert bench.carries == ["red:5 d4h", "red:1 d4h", "red:9 d4h"]
    assert bench.says == "I cannot make my move. Put a red wall at d4h."
    bench.put(add=["d4h"])
    bench.look()
    assert bench.moves == ["e8", "d4h"]


@pytest.mark.parametrize(
    ("move", "accident", "words"),
    [
        ("d4h", {"red_rack": FULL - {4}}, "Put a red wall at d4h."),
        ("d4h", {"add": ["d5h"]}, "Move the wall at d5h to d4h."),
        ("e2", {"red": None}, "Put the red pawn on e2."),
        ("e2", {"red": "d1"}, "Put the red pawn on e2."),
    ],
)
def test_a_piece_that_went_astray_is_for_the_person_to_place(move, accident, words):
    bench = about_to_play(move)
    bench.gantry_runs(**accident)
    bench.look(5.0)
    assert bench.says.endswith(words)
    assert (len(bench.carries), bench.moves) == (1, ["e8"])


def test_with_an_empty_rack_the_person_places_the_wall():
    bench = Bench()
    bench.put(red_rack=frozenset())
    bench.person_plays("e8")
    bench.solver_says("d4h")
    assert (bench.carries, bench.says) == ([], "I see no wall in my rack. Put a red wall at d4h.")


def test_the_original_firmware_gets_one_move_for_each_press():
    bench = Bench(original=True, first="red")
    bench.solver_says("e2")
    for carries in (0, 1):
        bench.look(5.0)
        assert (len(bench.carries), bench.view.prompt.needs) == (carries, "press")
        bench.press()
        bench.look()
        assert len(bench.carries) == carries + 1
        bench.gantry_runs()


def test_a_player_who_answers_before_the_check_loses_nothing():
    bench = about_to_play("e2")
    bench.machine("moving")
    bench.machine("idle")
    bench.put(red="e2", blue="e7")
    bench.press()
    bench.look()
    assert bench.moves == ["e8", "e2", "e7"]


def test_a_late_or_wrong_solver_is_asked_again():
    bench = Bench()
    bench.person_plays("e8")
    bench.look(5.5)
    assert bench.view.solver_trouble == "The solver has not answered."
    bench.solver_says("e5")
    bench.give(events.Planned("/ / a1 e9 / 10 10 / 1", "e2"))
    bench.look(5.5)
    assert (len(bench.take(commands.Plan)), bench.carries) == (3, [])


@pytest.mark.parametrize(("arrived", "carries", "moves"), [(True, 1, 2), (False, 2, 1)])
def test_a_crash_mid_motion_neither_repeats_nor_skips_the_move(arrived, carries, moves):
    bench = about_to_play("e2")
    bench.restart("moving")
    bench.look(9.0)
    assert (bench.view.phase, len(bench.carries)) == ("moving", 1)
    bench.put(red="e2" if arrived else "e1")
    bench.machine("idle")
    bench.look()
    assert (len(bench.carries), len(bench.moves)) == (carries, moves)
    assert len(bench.take(commands.Plan)) == 1


def test_a_stop_waits_for_a_person():
    bench = Bench()
    bench.machine("stopped", why=Hazard.STOPPED.code)
    bench.look(9.0)
    bench.give(events.Pressed(bench.now_s))
    assert (bench.take(commands.Home), "Resume" in bench.says) == ([], True)


def test_homing_waits_for_a_clear_view():
    bench = Bench()
    bench.machine("unhomed")
    bench.look(2.0, "obstructed")
    bench.give(events.Pressed(bench.now_s))
    bench.look(1.0, "obstructed")
    assert bench.take(commands.Home) == []
    bench.look()
    assert len(bench.take(commands.Home)) == 1


def test_what_may_be_a_parked_gantry_is_left_to_the_operator_and_not_to_the_button():
    bench = Bench()
    bench.machine("unhomed", why=Hazard.BLOCKED.code)
    bench.look(5.0, "obstructed", hazard=Hazard.BLOCKED)
    bench.give(events.Pressed(bench.now_s))
    assert ("press Resume on the page" in bench.says, bench.take(commands.Home)) == (True, [])


def test_homing_goes_on_only_when_the_piece_is_taken_and_the_hand_has_gone():
    bench = Bench()
    bench.machine("holding")
    bench.look(9.0)
    assert bench.view.prompt.needs == "take_piece"
    bench.give(events.Pressed(bench.now_s))
    bench.look(9.0, "obstructed", still=False)
    bench.look(3.0, "obstructed")
    assert (bench.take(commands.Home), bench.view.prompt.needs) == ([], "clear_view")
    bench.look()
    assert (len(bench.take(commands.Home)), bench.moves) == (1, [])


def test_a_hand_that_keeps_still_does_not_pass_for_the_gantry():
    bench = Bench()
    bench.machine("holding")
    bench.give(events.Pressed(bench.now_s))
    bench.look(60.0, "obstructed")
    bench.give(events.Pressed(bench.now_s))
    bench.look(9.0, "obstructed")
    assert (bench.take(commands.Home), bench.view.prompt.needs) == ([], "clear_view")


def test_a_clock_that_steps_back_does_not_stall_the_game():
    bench = about_to_play("e2")
    bench.machine("moving")
    bench.machine("idle")
    bench.now_s -= 90
    bench.put(red="e2")
    bench.look(2.0)
    assert bench.moves == ["e8", "e2"]


def refuse(bench, place):
    bench.give(events.CarryEnded(f"{place} has a piece that must be centred.", True, place))
    bench.look(2.0)


@pytest.mark.parametrize(
    ("place", "words"), [("e1", "red pawn"), ("e8", "blue pawn"), ("d1h", "wall")]
)
def test_a_piece_in_the_grippers_way_is_asked_for_and_the_move_follows(place, words):
    bench = about_to_play("e2")
    refuse(bench, place)
    assert words in bench.says and place in bench.says
    assert (bench.view.prompt.needs, bench.view.prompt.marks) == ("fix_board", (place,))
    assert bench.carries == ["e1 e2"]
    bench.look(0.5, "obstructed", still=False)
    bench.look()
    assert bench.carries == ["e1 e2"] * 2


def test_a_piece_that_is_never_centred_hands_the_move_over():
    bench = about_to_play("e2")
    for _ in range(3):
        refuse(bench, "e1")
        bench.look(20.0)
    assert bench.carries == ["e1 e2"] * 3
    assert bench.says.startswith("I cannot make my move.")


def test_a_wall_that_stands_badly_in_its_rack_is_passed_over():
    bench = about_to_play("a1h")
    refuse(bench, "red:1")
    assert bench.carries == ["red:1 a1h", "red:0 a1h"]
