from pathlib import Path

import pytest

from quoridor_benchmarks.gripping import carry
from quoridor_benchmarks.vision import measuring, trials
from quoridor_sim.scene import Kind

PHOTOS = Path(__file__).parents[4] / "shared/data/photos"


def test_pawns_that_a_blind_gripper_misses_are_gripped_by_camera():
    assert not any(carry(seed, "pawn", aiming=False).arrived for seed in (3, 7))
    moves = [carry(seed, piece, aiming=True) for seed in (3, 7, 18) for piece in ("pawn", "wall")]
    assert all(move.arrived and not move.collided for move in moves)


def test_rendered_pawns_are_measured_within_a_millimetre_and_a_half():
    errors = list(measuring.rendered_errors_mm(range(6)))
    pawns_mm = [error_mm for kind, error_mm in errors if kind is Kind.PAWN]
    assert len(pawns_mm) == 12 and max(pawns_mm) < 1.5
    assert max(error_mm for _, error_mm in errors) < 3.5


@pytest.mark.skipif(not PHOTOS.exists(), reason="the real photos are not in ../shared/data")
def test_a_real_photos_pawns_stay_put_when_it_is_turned_scaled_or_warped():
    errors = measuring.photo_errors_mm(trials.labelled_photos(PHOTOS)[-1:])
    pawns_mm = [error_mm for kind, error_mm in errors if kind is Kind.PAWN]
    assert len(pawns_mm) >= 9 and max(pawns_mm) < 1.5
