from itertools import pairwise

import pytest

from quoridor_benchmarks.novices import games


@pytest.mark.parametrize("opponent", ["beginner", "medium", "child"])
def test_adaptive_wins_some_and_loses_some_and_never_paces(opponent):
    played = list(games("adaptive", opponent, 10, seed=1))
    assert 0 < sum(game.position.winner is colour for game, colour in played) < 10
    for game, colour in played:
        own = [pair for pair in pairwise(game.positions[10:]) if pair[0].to_move is colour]
        steps = [(a, b) for a, b in own if a.pawn(colour) != b.pawn(colour)]
        for (first, _), (_, last) in pairwise(steps):
            is_forced = first.walls != last.walls or len(first.pawn_moves()) == 1
            assert first.pawn(colour) != last.pawn(colour) or is_forced


def test_adaptive_does_not_take_someone_who_only_runs_for_a_good_player():
    played = games("adaptive", "runner", 30, seed=1)
    assert 10 <= sum(game.position.winner is colour for game, colour in played) <= 20
