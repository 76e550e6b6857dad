import json
from dataclasses import replace
from functools import cache
from pathlib import Path

import pytest

from quoridor_core import Game, Position
from quoridor_solver.engines.engine import Engine, Limits, Stop

CASES = [
    json.loads(line)
    for line in (Path(__file__).parent / "data/solved_cases.jsonl").read_text().splitlines()
]


def solve(position):
    return Engine(memory_mb=1).think(Game(position), "max", Limits())


@cache
def wins_within(position, plies):
    """By trying everything, with the Python rules."""
    if plies < 1:
        return False
    for move in position.legal_moves():
        after = position.play(move)
        if after.winner:
            return True
        if plies > 1:
            replies = (after.play(reply) for reply in after.legal_moves())
            if all(not next.winner and wins_within(next, plies - 2) for next in replies):
                return True
    return False


@pytest.mark.parametrize("case", CASES, ids=range(len(CASES)))
def test_a_winning_move_is_found(case):
    thought = solve(Game(moves=case["moves"]).position)
    assert thought.exact
    assert thought.score > 0
    assert str(thought.move) in case["winning"]


def test_the_win_is_the_shortest_and_the_loss_the_longest():
    races = [p for case in CASES if len((p := Game(moves=case["moves"]).position).walls) == 20]
    assert len(races) > 5
    for position in races:
        plies = solve(position).plies_to_goal
        assert wins_within(position, plies)
        assert not wins_within(position, plies - 2)
        for left in range(plies, 0, -1):
            thought = solve(position)
            assert thought.plies_to_goal == left
            position = position.play(thought.move)
        assert position.winner


def test_stepping_up_to_the_other_pawn_gives_it_the_jump():
    # Red moves first in an even race, but on one file whoever closes the gap is jumped.
    thought = solve(Position.from_text("/ / e1 e9 / 0 0 / 1"))
    assert thought.score < 0
    assert thought.plies_to_goal == 16  # Red holds out longest by stepping aside.


def test_the_last_wall_turns_a_race_that_is_lost_by_one_step():
    assert solve(Position.from_text("c1 / / i7 b2 / 0 0 / 1")).score < 0
    thought = solve(Position.from_text("c1 / / i7 b2 / 1 0 / 1"))
    assert (str(thought.move), thought.plies_to_goal) == ("a1h", 5)


def test_a_stopped_solver_still_gives_a_legal_move():
    stop, game = Stop(), Game(moves=CASES[-1]["moves"])
    stop.set()
    thought = Engine().think(game, "max", Limits(), stop=stop)
    assert not thought.exact
    assert thought.move in game.legal_moves()


LOST_WITH_TWO_WALLS = (
    "e2 e8 d5h g3v e3 e7 f3 e6 h3h f6h f2h d6h d2h g5v b2h b6h a1h a8h f4 c4v c6v b3h e4 f6 d4 d3h "
    "e4h f5 e4 a4h"
)


def test_a_two_wall_ending_that_the_search_takes_for_a_draw_is_proven_lost():
    thought = solve(Game(moves=LOST_WITH_TWO_WALLS.split()).position)
    assert (thought.exact, thought.score < 0, thought.plies_to_goal) == (True, True, 48)


@pytest.mark.parametrize("hands", [(2, 0), (1, 1), (0, 2)])
def test_a_two_wall_score_is_that_of_the_best_move(hands):
    position = Game(moves=LOST_WITH_TWO_WALLS.split()).position
    position = replace(position, red_walls_left=hands[0], blue_walls_left=hands[1])
    replies = [solve(position.play(move)).score for move in position.legal_moves()]
    assert solve(position).score == max((s > 0) - (s < 0) - s for s in replies)
