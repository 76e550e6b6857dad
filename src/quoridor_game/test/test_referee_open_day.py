"""What an unattended robot needs: Undo that takes one step, tidying, a voice, and goodbyes."""

from dataclasses import replace
from itertools import pairwise

import pytest
from referee_bench import START, Bench

from quoridor_core import Record, parse_wall
from quoridor_core.hazards import Flaw, Hazard
from quoridor_game import commands, events
from quoridor_game.wording.announcer import Announcer
from quoridor_game.wording.sentence import Sentence, Voice


def records(bench):
    return {save.name: Record.from_text(save.record) for save in bench.take(commands.Save)}


def about_to_win():
    bench = Bench()
    bench.put(blue="a2")
    bench.look()
    assert bench.ask("adopt_board").success
    return bench


@pytest.mark.parametrize("slip", [{"blue": "e5"}, {"red": "a1"}, {"add": ["a1h"]}])
def test_undo_after_a_slip_takes_back_only_the_slip(slip):
    bench = Bench()
    bench.play("e8", "e2")
    bench.put(**slip)
    bench.look()
    assert bench.ask("undo").success
    assert (bench.moves, bench.view.phase) == (["e8", "e2"], "restoring")


def test_a_double_click_takes_back_one_turn_and_a_later_click_another():
    bench = Bench()
    bench.play("e8", "e2", "e7", "e3")
    assert bench.ask("undo").success and bench.ask("undo").success
    assert bench.moves == ["e8", "e2"]
    bench.look(2.0)
    bench.ask("undo")
    assert bench.moves == []


def test_undo_after_resigning_takes_back_only_that_and_its_record():
    bench = Bench()
    bench.play("e8", "e2")
    bench.ask("resign")
    bench.ask("undo")
    bench.look()
    assert (bench.moves, bench.view.phase) == (["e8", "e2"], "person_turn")
    assert [discard.name for discard in bench.take(commands.Discard)] == [*records(bench)]


def test_a_win_that_is_undone_keeps_its_record():
    bench = about_to_win()
    bench.person_plays("a1")
    bench.ask("undo")
    bench.put(blue="a2")
    bench.look()
    bench.person_plays("b2")
    bench.restart()
    bench.ask("new")
    assert [record.tags["Result"] for record in records(bench).values()] == ["blue", "unfinished"]


def test_a_record_names_the_levels_that_were_played_and_the_player():
    bench = Bench(level="easy")
    bench.play("e8", "e2")
    bench.ask("set_level", "hard")
    bench.play("e7", "e3")
    bench.ask("set_level", "max")
    bench.ask("resign")
    assert bench.ask("set_player", ' Zoé  "] <b> ').success
    (record,) = records(bench).values()
    assert (record.tags["Red"], record.tags["Blue"]) == ("robot (easy, hard)", 'Zoé "] <b>')
    assert not any(bench.ask("set_player", name).success for name in ("x" * 25, "a\x1b[2J"))


def test_resigning_before_any_move_shows_its_result_before_the_next_game():
    bench = Bench()
    bench.ask("resign")
    bench.look(5.0)
    assert "Blue resigns" in bench.says
    bench.look(5.0)
    assert bench.view.phase == "person_turn"


def crowded(**settings):
    bench = Bench(**settings)
    walls = {parse_wall(p): c for p, c in {"a1h": "red", "g7v": "red", "d4h": "blue"}.items()}
    racks = {"red_rack": frozenset(range(8)), "blue_rack": frozenset(range(9))}
    bench.board = replace(START, walls=walls, **racks)
    bench.put(red="c3", blue="e1")
    bench.machine(can_tidy=True)
    bench.look(0.1, "obstructed", still=False, clear=True)  # The guard watches motion.
    bench.look()
    return bench


def trips(bench):
    return [
        {str(c.source): str(c.target) for c in tidy.carries} for tidy in bench.take(commands.Tidy)
    ]


@pytest.mark.parametrize("blue_rack", [False, True])
def test_tidying_takes_what_it_can_reach_and_puts_nothing_where_a_piece_stands(blue_rack):
    bench = crowded(blue_rack_in_reach=blue_rack)
    assert bench.ask("tidy").success
    (trip,) = trips(bench)
    assert (trip["e1"], "c3" in trip, trip.get("d4h")) == (
        "e9",
        False,
        "blue:9" if blue_rack else None,
    )
    assert {trip["a1h"], trip["g7v"]} == {"red:8", "red:9"}
    assert (bench.view.phase, "Keep your hands clear" in bench.says) == ("tidying", True)


def test_a_piece_that_will_not_be_gripped_is_asked_for_in_the_end():
    bench = crowded()
    bench.ask("tidy")
    for _ in range(5):
        if bench.view.phase == "tidying":
            bench.gantry_runs(can_tidy=True)
    assert (len(trips(bench)), bench.view.prompt.needs) == (3, "fix_board")


def test_after_undo_the_robot_takes_back_its_own_piece_alone():
    bench = Bench()
    bench.play("e8", "e2")
    bench.machine(can_tidy=True)
    bench.ask("undo")
    bench.look(4.0, clear=False, reason=Hazard.INTRUDER)
    assert trips(bench) == []
    bench.look()
    assert trips(bench) == [{"e2": "e1"}]


def test_the_original_firmware_asks_the_person_for_all_of_it():
    bench = Bench(original=True)
    bench.put(red="c3")
    bench.look()
    bench.ask("tidy")
    bench.look()
    assert (trips(bench), bench.says) == ([], "New game. Put the red pawn on e1.")


@pytest.mark.parametrize(
    ("why", "offers_the_button"), [(Hazard.BUTTON_STOP, True), (Hazard.STOPPED, False)]
)
def test_the_button_is_offered_only_for_a_stop_that_it_made(why, offers_the_button):
    bench = Bench()
    bench.machine("stopped", why=why.code)
    bench.look(3.0)
    assert ("press the button" in bench.says, "Resume" in bench.says) == (offers_the_button, True)


def test_a_gantry_that_is_not_guarded_has_the_person_move_its_pieces():
    bench = Bench(open_day=True)
    bench.machine("disconnected", why=Hazard.UNGUARDED.code)
    bench.put(blue="e8")
    bench.look(3.0)
    bench.solver_says("e2")
    bench.look()
    assert "not guarded on every side" in bench.says and "e2" in bench.says
    bench.put(red="e2")
    bench.look(3.0)
    assert (bench.moves, bench.carries, bench.take(commands.Home)) == (["e8", "e2"], [], [])


def test_a_game_that_is_left_alone_is_warned_of_and_saved_and_the_next_visitor_greeted():
    bench = Bench(open_day=True, abandon_after_s=60.0)
    bench.look(200.0)
    assert bench.says.startswith("Welcome to Quoridor")
    bench.play("e8", "e2")
    bench.look(45.0)
    assert "I will end this game in 20 seconds" in bench.says
    bench.look(0.1, still=False)
    bench.look(55.0)
    assert records(bench) == {}
    bench.look(6.0)
    (record,) = records(bench).values()
    assert (record.tags["Result"], len(record.game.moves)) == ("abandoned", 2)
    bench.board = START
    bench.look()
    assert bench.says.startswith("Welcome to Quoridor")


def test_with_no_gantry_the_person_makes_both_sides_moves_and_needs_no_button():
    bench = Bench(mover="person")
    bench.machine("absent")
    bench.put(blue="e8")
    bench.look(1.5)
    bench.solver_says("e2")
    assert bench.says == "My move is a step to e2. Put the red pawn on e2."
    bench.put(red="e2")
    bench.look()
    assert (bench.moves, bench.carries, bench.view.press_ends_turn) == (["e8", "e2"], [], False)


class Listener(Bench):
    def __init__(self, **settings):
        self.announcer, self.heard = Announcer(), []
        super().__init__(**settings)

    def give(self, event):
        done = super().give(event)
        view = self.view
        said = self.announcer.follow(view.prompt, view.calls, self.now_s, view.view_clear)
        self.heard += [sentence.spoken() for sentence in said]
        return done

    def hears(self):
        heard, self.heard = self.heard, []
        return heard


def test_the_voice_explains_twice_and_is_brief_from_then_on():
    bench, how = Listener(), "Move your pawn or place a wall, then press the button."
    bench.look(1.0)
    assert bench.hears()[-2:] == ["Your turn.", how]
    bench.play("e8", "e2", "e7", "d4h")
    bench.look(1.0)
    assert bench.hears()[-3:] == [
        "My move is a wall at square D4, horizontal.",
        "Keep your hands clear.",
        "Your turn.",
    ]
    bench.look(600.0)
    assert bench.hears() == ["Your turn."]


def test_a_warning_is_spoken_at_once_and_once():
    bench = Listener()
    bench.machine("moving")
    bench.hears()
    bench.machine("moving", not_clear=True, message=Hazard.INTRUDER)
    assert bench.hears() == ["Take your hand away!"]
    bench.look(5.0, "obstructed", still=False)
    assert bench.hears() == []


def hears_of_a_flat_wall(bench, places, each_s):
    for place in places:
        bench.look(each_s, "unsure", flaw=Flaw.FLAT_WALL.code, doubts=(place,))
    return [sentence for sentence in bench.hears() if "lying flat" in sentence]


def test_a_reading_that_wavers_is_said_once_each_way_and_then_only_in_reminders():
    bench = Listener()
    bench.play("e8", "e2")
    assert len(hears_of_a_flat_wall(bench, ["d8", "d9"] * 5, 1.2)) == 2
    assert len(hears_of_a_flat_wall(bench, ["d8", "d9"] * 100, 1.2)) == 2


def test_a_repair_is_asked_for_anew_once_it_was_done_or_after_a_while():
    bench = Listener()
    bench.play("e8", "e2")
    for _ in range(2):
        assert len(hears_of_a_flat_wall(bench, ["d8"], 3.0)) == 1
        bench.look(3.0)
    hears_of_a_flat_wall(bench, ["d8", "a2"], 30.0)
    assert hears_of_a_flat_wall(bench, ["d8"], 1.0) == [
        "A wall is lying flat at square D8: stand it up."
    ]


def test_a_press_has_the_instruction_said_again():
    bench = Listener()
    bench.put(red="a1")
    bench.look(1.0)
    said = bench.hears()[-2:]
    bench.press()
    bench.look(1.0)
    assert bench.hears() == said == ["The red pawn is mine.", "Put the red pawn back on square E1."]


def test_no_move_is_asked_for_while_a_hand_is_making_one():
    bench = Listener()
    bench.play("e8", "e2")
    bench.look(1.0)
    bench.hears()
    bench.press()
    bench.look(0.3)
    assert bench.says.startswith("I see no move yet.")
    bench.look(2.0, "obstructed", still=False)
    bench.put(blue="e7")
    bench.look(0.5)
    assert bench.hears() == []


def test_no_reminder_is_given_while_a_hand_is_doing_it_but_a_hand_that_stays_hears_it():
    bench = Listener()
    bench.put(red="a1")
    bench.look(19.0)
    bench.hears()
    bench.look(4.0, "obstructed", still=False)
    assert bench.hears() == []
    bench.look(2.0, "obstructed", still=False)
    assert bench.hears() == ["The red pawn is mine.", "Put the red pawn back on square E1."]


@pytest.mark.parametrize("order", [commands.Carry, commands.Tidy])
def test_a_driver_that_keeps_refusing_is_asked_less_and_less_often(order):
    bench = Bench()
    bench.person_plays("e8")
    bench.machine(can_tidy=True)
    if order is commands.Carry:
        bench.solver_says("e2")
    else:
        bench.ask("tidy")
    asked_s = []
    for _ in range(250):
        if bench.take(order):
            bench.commands.clear()
            asked_s.append(bench.now_s)
            bench.give(events.CarryEnded("No fresh verdict.", called_off=True))
        bench.look()
    assert [round(b - a) for a, b in pairwise(asked_s)] == [1, 2, 4, 8, 8]


def test_only_a_warning_cuts_in_on_the_voice_however_it_is_worded():
    assert Sentence("Hands off.", voice=Voice.WARNING).spoken() == "Hands off!"
    assert Sentence("Well played!").spoken() == "Well played."


def left_alone():
    bench = Bench(open_day=True)
    bench.play("e8", "e2")
    bench.look(60.0)
    return bench


def stopped(bench):
    bench.machine("stopped", why=Hazard.STOPPED.code)
    bench.look(300.0)
    bench.machine()


def without_a_camera(bench):
    for _ in range(300):
        bench.wait(1.0)


def with_the_clock_stepped(seconds):
    def step(bench):
        bench.now_s += seconds
        bench.give(events.TimeSkipped(seconds))

    return step


@pytest.mark.parametrize(
    "spell", [stopped, without_a_camera, with_the_clock_stepped(3600), with_the_clock_stepped(-99)]
)
def test_only_time_spent_waiting_for_the_person_counts_towards_abandoning(spell):
    bench = left_alone()
    spell(bench)
    bench.look(50.0)
    assert records(bench) == {}
    bench.look(15.0)
    assert [record.tags["Result"] for record in records(bench).values()] == ["abandoned"]


def test_a_silent_solver_abandons_no_game():
    bench = left_alone()
    bench.person_plays("e7")
    bench.look(300.0)
    assert records(bench) == {} and "end this game" not in bench.says


def test_a_finished_game_is_tidied_on_time_after_the_clock_has_gone_back():
    bench = about_to_win()
    bench.person_plays("a1")
    bench.machine(can_tidy=True)
    with_the_clock_stepped(-90)(bench)
    bench.look(9.0)
    assert trips(bench) == [{"a1": "e9"}]


def test_a_piece_that_keeps_being_missed_costs_the_others_none_of_their_tries():
    bench = crowded()
    bench.ask("tidy")
    for wait_s in (1.5, 2.5, 4.5):
        bench.give(events.CarryEnded("Not landed.", missed="e1"))
        bench.look(wait_s)
    assert [trip.keys() for trip in trips(bench)][2:] == [{"e1", "a1h", "g7v"}, {"a1h", "g7v"}]


def test_the_gripper_stays_away_while_a_piece_that_it_dropped_is_not_seen():
    bench = crowded()
    bench.ask("tidy")
    bench.gantry_runs(can_tidy=True, remove=["a1h"])
    bench.look(20.0)
    assert len(trips(bench)) == 1 and "I lost hold of my piece" in bench.says
    bench.put(red_rack=frozenset(range(9)))
    bench.look()
    assert len(trips(bench)) == 2


def test_a_referee_that_is_restarted_during_a_tidy_still_says_that_it_is_one():
    bench = crowded()
    bench.ask("tidy")
    bench.restart("moving")
    assert bench.view.phase == "tidying"
