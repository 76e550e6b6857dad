from itertools import islice

import pytest

from quoridor_core import Colour, Game
from quoridor_solver.arena.matches import openings
from quoridor_solver.arena.rating import elo, score_of


def test_openings_are_distinct_level_and_fixed_by_the_seed():
    chosen = list(islice(openings(3), 200))
    positions = {Game(moves=moves).position for moves in chosen}
    assert len(positions) == 200
    for position in positions:
        assert position.red_walls_left == position.blue_walls_left
        assert abs(position.distance(Colour.RED) - position.distance(Colour.BLUE)) <= 1
    assert chosen[:5] == list(islice(openings(3), 5)) != list(islice(openings(4), 5))


def test_elo_follows_the_logistic_curve():
    assert [elo(score) for score in (0, 0.25, 0.5, 10 / 11, 1)] == [None, -191, 0, 400, None]


def test_a_clean_sweep_still_has_an_interval():
    score = score_of([1.0] * 10)
    assert (score.mean, score.high) == (1, 1)
    assert score.low == pytest.approx(0.7225, abs=1e-4)  # Wilson's, for 10 of 10


def test_pairs_that_go_the_same_way_count_for_less():
    together = score_of([1, 1, 0, 0] * 50)
    mixed = score_of([1, 1, 0, 0, 1, 0, 0, 1] * 25)
    assert together.mean == mixed.mean == 0.5
    assert together.high == pytest.approx(0.597, abs=0.002)  # as for 100 games
    assert mixed.high == pytest.approx(0.569, abs=0.002)  # as for 200
