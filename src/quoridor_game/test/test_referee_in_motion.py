import pytest
from referee_bench import START, Bench

from quoridor_core import Record
from quoridor_core.hazards import Hazard
from quoridor_game import commands, events


@pytest.fixture
def bench():
    """With the gantry on its way from e2 to e3."""
    bench = Bench()
    bench.play("e8", "e2", "e7")
    bench.solver_says("e3")
    bench.machine("moving")
    bench.look(1.0, "obstructed", still=False)
    return bench


def saved_moves(bench):
    return [str(m) for m in Record.from_text(bench.take(commands.Save)[-1].record).game.moves]


@pytest.mark.parametrize(
    ("service", "phase", "moves"),
    [
        ("resign", "game_over", ["e8", "e2", "e7", "e3"]),
        ("undo", "restoring", ["e8", "e2"]),
        ("new", "setting_up", []),
        ("adopt_board", "person_turn", []),
    ],
)
def test_a_request_waits_until_the_move_has_been_seen(bench, service, phase, moves):
    assert bench.ask(service).success
    assert bench.ask(service).success
    assert (bench.view.phase, "Keep your hands clear" in bench.says) == ("moving", True)
    bench.gantry_runs(red="e3")
    assert (bench.view.phase, bench.moves) == (phase, moves)
    if service != "undo":
        assert saved_moves(bench) == ["e8", "e2", "e7", "e3"]
    bench.restart()
    assert (bench.view.phase, bench.moves) == (phase, moves)


def test_a_missed_move_is_not_tried_again_for_someone_who_has_resigned(bench):
    bench.ask("resign")
    bench.gantry_runs()
    assert (len(bench.carries), saved_moves(bench)) == (1, ["e8", "e2", "e7"])


def test_a_move_that_was_made_before_a_stop_is_in_the_resigned_game(bench):
    bench.machine("stopped")
    bench.ask("resign")
    bench.gantry_runs(red="e3")
    assert saved_moves(bench)[-1] == "e3"


def test_an_undo_waits_for_a_gantry_that_is_not_heard_from_but_not_for_a_stopped_one(bench):
    bench.ask("undo")
    bench.machine("absent")
    bench.look()
    assert (len(bench.moves), "Keep your hands clear" in bench.says) == (3, True)
    bench.machine("stopped")
    assert bench.moves == ["e8", "e2"]


def test_a_request_that_comes_to_nothing_says_so(bench):
    assert not bench.ask("new", "green").success
    bench.ask("adopt_board")
    bench.gantry_runs(red=None)
    assert "I could not do as you asked. The red pawn is missing." in bench.says


@pytest.mark.parametrize("state", ["moving", "homing"])
@pytest.mark.parametrize("service", ["hint", "undo", "resign", "new"])
def test_the_person_is_told_to_keep_clear_whatever_else_is_going_on(state, service):
    bench = Bench()
    bench.play("e8", "e2")
    bench.ask(service)
    bench.machine(state)
    bench.wait(9.0)
    assert (bench.view.prompt.needs, "Put" in bench.says) == ("nothing", False)
    assert bench.says.endswith("Keep your hands clear.")
    bench.machine(state, why=Hazard.INTRUDER.code, not_clear=True)
    assert "Take your hand away!" in bench.says
    bench.machine(state, why=Hazard.DARK.code, not_clear=True)
    assert (Hazard.DARK in bench.says, "hand away" in bench.says) == (True, False)


def test_a_gantry_that_is_held_for_long_offers_a_way_out():
    bench = Bench()
    bench.play("e8", "e2")
    bench.machine("moving", why=Hazard.INTRUDER.code, not_clear=True)
    for for_s, offered in ((8.0, False), (3.0, True)):
        bench.look(for_s, "obstructed", hazard=Hazard.INTRUDER)
        assert ("accept the table" in bench.says) == offered


def test_a_carry_that_never_began_is_not_sent_again_after_an_undo():
    bench = Bench()
    bench.person_plays("e8")
    bench.solver_says("e2")
    bench.ask("undo")
    bench.give(events.CarryEnded("Too old.", called_off=True))
    bench.look(5.0)
    assert (bench.moves, len(bench.carries)) == ([], 1)


def test_undo_and_then_resign_is_no_dead_end():
    bench = Bench()
    bench.play("e8", "e2", "e7", "e3")
    bench.ask("undo")
    bench.ask("resign")
    bench.board = START
    bench.restart()
    assert (bench.view.phase, bench.moves) == ("person_turn", [])
