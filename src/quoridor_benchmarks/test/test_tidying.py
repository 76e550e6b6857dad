import pytest

from quoridor_benchmarks.tidying import tidy


@pytest.mark.parametrize("both_racks", [False, True])
def test_a_crowded_board_is_tidied_without_a_collision_and_sooner_in_one_trip(both_racks):
    together, singly = (tidy(3, both_racks, one_by_one) for one_by_one in (False, True))
    assert (together.collisions, together.left, together.pieces) == ((), 0, singly.pieces)
    assert together.pieces > 5
    assert together.seconds < 0.9 * singly.seconds
