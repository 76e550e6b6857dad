import pytest
from referee_bench import START, Bench

from quoridor_core.hazards import Hazard, Objection
from quoridor_game import commands, events
from quoridor_game.pairing import QUEUE_DEPTH, Pairing, StampedVerdict


def about_to_play(move="e2"):
    bench = Bench()
    bench.person_plays("e8")
    bench.look(0.1, still=False)
    bench.solver_says(move)
    return bench


def look_late(bench, late_s, for_s):
    for _ in range(round(for_s / 0.1)):
        bench.now_s += 0.1
        bench.give(events.Observed(bench.now_s - late_s, "ok", True, bench.board, clear=True))


@pytest.mark.parametrize(
    ("hazard", "words"),
    [
        (Hazard.INTRUDER, "take your hands"),
        (Hazard.BLOCKED, "take your hands"),
        (Hazard.UNSETTLED, "not come to rest"),
        (Hazard.DARK, "light the table"),
        (Hazard.GLARE, "move the lamp"),
        (Hazard.LATE, "frames are late"),
        (Hazard.FROZEN, "Wave a hand over the board"),
        (Hazard.NO_LOOKS, "looks cannot be loaded"),
        (Hazard.OTHER_GUARD, "way is not clear"),
    ],
)
def test_a_readable_board_that_is_not_clear_starts_nothing_and_its_cause_is_named(hazard, words):
    bench = about_to_play()
    for state in ("idle", "unhomed"):
        bench.machine(state)
        bench.look(3.0, hazard=hazard)
        assert words in bench.tells_the_operator
        assert (bench.view.prompt.needs, bench.view.view_clear) == ("clear_view", False)
    assert (bench.carries, bench.take(commands.Home)) == ([], [])
    bench.machine("idle")
    bench.look(clear=True)
    assert bench.carries == ["e1 e2"]


def test_a_verdict_that_watched_for_nothing_starts_nothing():
    bench = about_to_play()
    bench.look(hazard=Hazard.UNWATCHED)
    assert bench.carries == []


def test_a_table_that_was_never_accepted_is_asked_about():
    bench = about_to_play()
    bench.look(3.0, hazard=Hazard.NOT_ACCEPTED)
    assert (bench.view.prompt.needs, bench.carries) == ("accept_table", [])


def test_a_new_thing_on_the_table_is_put_to_the_button():
    bench = about_to_play()
    bench.look(3.0, "obstructed", hazard=Hazard.OBJECT)
    assert (bench.view.prompt.needs, bench.carries) == ("press", [])


def test_an_unswept_machine_asks_for_a_press_and_is_not_homed():
    bench = Bench()
    bench.machine("unhomed", why=Hazard.NOT_SWEPT.code)
    bench.look(5.0, clear=True)
    assert (bench.view.prompt.needs, bench.take(commands.Home)) == ("press", [])
    assert "cross the whole board" in bench.says


def test_a_gantry_that_the_guard_knows_is_homed_without_a_press_and_not_under_a_hand():
    bench = Bench()
    bench.machine("unhomed")
    bench.look(9.0, "obstructed", hazard=Hazard.INTRUDER)
    bench.give(events.Pressed(bench.now_s))
    assert bench.take(commands.Home) == []
    bench.look(0.1, "obstructed", clear=True)
    assert bench.take(commands.Home) == [commands.Home()]


def test_an_old_press_neither_homes_nor_ends_a_turn():
    bench = Bench()
    bench.put(blue="e8")
    for state, status in (("unhomed", "obstructed"), ("idle", "ok")):
        bench.machine(state)
        bench.look(9.0, status)
        bench.give(events.Pressed(bench.now_s - 5))
        bench.look(1.0, status)
    assert (bench.take(commands.Home), bench.moves) == ([], [])


def test_frames_stamped_a_second_early_are_played_on():
    bench = about_to_play()
    look_late(bench, 1.2, 2.0)
    assert bench.carries == ["e1 e2"]


@pytest.mark.parametrize(("late_s", "words"), [(2.0, "2.0 s old"), (99.0, "another clock")])
def test_later_frames_are_named_and_only_silence_is_blamed_on_the_cable(late_s, words):
    bench = about_to_play()
    look_late(bench, late_s, 9.0)
    assert (bench.carries, words in bench.tells_the_operator, "plugged" in bench.says) == (
        [],
        True,
        False,
    )
    bench.wait(9.0)
    bench.give(events.CameraSilent())
    assert "plugged" in bench.says


@pytest.mark.parametrize("reported", ["moving", "stopped"])
def test_a_move_that_the_picture_never_showed_is_not_repeated(reported):
    bench = about_to_play("d4h")
    bench.look()
    bench.machine(reported)
    bench.look(8.0, hazard=Hazard.UNWATCHED)
    if reported == "stopped":  # The original firmware finishes its move all the same.
        bench.give(events.CarryEnded())
    bench.machine("idle")
    bench.look(30.0, clear=True)
    assert (len(bench.carries), Hazard.FROZEN in bench.says) == (1, True)
    bench.put(add=["d4h"])
    bench.look()
    assert bench.moves == ["e8", "d4h"]


def vision_restarts(bench):
    bench.wait(2.0)
    bench.look(0.3, still=False)
    bench.look(2.0, clear=True)


@pytest.mark.parametrize("while_moving", [False, True])
def test_a_restart_of_vision_does_not_thaw_a_frozen_picture_and_a_wave_does(while_moving):
    bench = about_to_play("d4h")
    bench.look()
    bench.machine("moving")
    bench.look(4.0, hazard=Hazard.UNWATCHED)
    if while_moving:
        vision_restarts(bench)
    bench.machine("idle")
    vision_restarts(bench)
    assert (len(bench.carries), Hazard.FROZEN in bench.says) == (1, True)
    bench.look(0.3, still=False)
    bench.look(2.0, clear=True)
    assert len(bench.carries) == 2


@pytest.mark.parametrize("cut_by", ["connecting", "stopped", "absent"])
def test_a_move_that_was_cut_short_is_not_repeated_on_a_frozen_picture(cut_by):
    bench = about_to_play("d4h")
    bench.look()
    bench.machine("moving")
    bench.look(8.0, clear=True)
    for state in (cut_by, "homing", "idle"):
        bench.machine(state)
    vision_restarts(bench)
    assert (len(bench.carries), Hazard.FROZEN in bench.says) == (1, True)


def test_a_miss_of_which_no_frame_came_is_tried_again():
    bench = about_to_play("d4h")
    bench.look()
    bench.machine("moving")
    bench.wait(8.0)
    bench.machine("idle")
    vision_restarts(bench)
    assert len(bench.carries) == 2


@pytest.mark.parametrize("answer", [events.CarryEnded("No.", called_off=True), events.Tick()])
def test_a_refused_or_lost_carry_is_no_miss_and_needs_no_new_write(answer):
    bench = about_to_play("d4h")
    bench.look()
    written = len(bench.journal)
    for _ in range(5):
        bench.give(answer)
        bench.look(8.2)
    assert (len(bench.carries) > 5, len(set(bench.carries))) == (True, 1)
    assert len(bench.journal) == written


def test_a_refusal_is_shown_and_not_asked_again_at_once():
    bench = about_to_play()
    bench.look()
    bench.give(events.CarryEnded("Too dark.", called_off=True))
    bench.look(0.5)
    assert (len(bench.carries), bench.view.phase) == (1, "waiting")
    assert bench.tells_the_operator.endswith("Too dark.")


def test_stopped_carries_use_no_attempts_even_across_a_restart():
    bench = about_to_play("d4h")
    for slot in range(5):
        bench.put(red_rack=frozenset({slot, 9}))
        bench.look(1.5)
        bench.machine("moving")
        bench.look(1.0, "obstructed", still=False)
        bench.give(events.CarryEnded("Stopped.", called_off=True))
        bench.machine("stopped")
        bench.machine("idle")
    bench.restart()
    assert len(bench.carries) == 6


def frame(stamp_s):
    return events.Observed(stamp_s, "ok", True, START)


def test_a_frame_gets_its_own_verdict_whichever_comes_first():
    pairing = Pairing()
    assert pairing.add_verdict(StampedVerdict(1.0, None)) == []
    assert pairing.add_frame(frame(1.0), has_guard=True)[0].clear is True
    assert pairing.add_frame(frame(1.1), has_guard=True) == []
    (judged,) = pairing.add_verdict(StampedVerdict(1.1, Objection("lidar", "A hand.")))
    assert (judged.clear, judged.code, judged.reason) == (False, "lidar", "A hand.")


def test_only_a_graph_without_a_guard_plays_without_verdicts():
    pairing = Pairing()
    frames = [f for s in range(QUEUE_DEPTH + 1) for f in pairing.add_frame(frame(s), True)]
    assert [(f.clear, f.reason) for f in frames] == [(False, Hazard.NO_VERDICT)]
    assert pairing.add_frame(frame(9.0), has_guard=False) == [frame(9.0)]
