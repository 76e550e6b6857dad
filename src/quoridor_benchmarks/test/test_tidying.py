import pytest

from quoridor_benchmarks.tidying import FAULTS, tidy
from quoridor_driver.aiming import clearance


@pytest.mark.parametrize("both_racks", [False, True])
def test_a_crowded_board_is_tidied_without_a_collision(both_racks):
    tidied = tidy(1, both_racks)
    assert tidied.collisions == () and tidied.left < tidied.pieces - 3


@pytest.mark.parametrize("seed", [1, 2])
def test_a_slip_a_drop_and_a_miss_cost_no_other_piece(seed):
    tidied = tidy(seed, faults=FAULTS)
    assert tidied.faults > 0 and tidied.other_pieces_hit == 0


def test_a_gripper_that_takes_no_care_is_caught(monkeypatch):
    monkeypatch.setattr(clearance.Shape, "gap_mm", lambda self, other: -self.pose.x_mm % 7 + 1)
    assert any(tidy(seed).other_pieces_hit for seed in range(10))
