"""The board reader on the benchmark's real photos and rendered boards."""

import cv2
import numpy as np
import pytest

from quoridor_benchmarks.vision import trials
from quoridor_core import geometry
from quoridor_vision import Status, read_board
from quoridor_vision.reader import locate, working_copy


def test_the_real_photos_are_exact_plain_and_changed(photos):
    real = trials.labelled_photos(photos)
    changed = [trial for photo in real[1::3] for trial in trials.changed(photo)]
    assert len(real) == 6
    assert trials.tally(real + changed).misses == []


def test_real_photos_with_something_painted_over_a_square_are_never_ok(photos):
    result = trials.tally(
        t for photo in trials.labelled_photos(photos) for t in trials.painted(photo, 0, 41)
    )
    assert result.pictures > 30
    assert result.misses == []


def test_random_boards_from_random_cameras_are_exact():
    assert trials.tally(map(trials.rendered, range(30))).misses == []


@pytest.mark.parametrize("spoiler", trials.SPOILERS)
def test_a_mishap_is_never_ok(spoiler):
    assert trials.tally(trials.rendered(seed, spoiler) for seed in range(6)).misses == []


@pytest.mark.parametrize("radius_mm", [14, 16])
def test_a_pawn_under_a_white_disc_in_a_real_photo_is_not_simply_absent(photos, radius_mm):
    for photo in trials.labelled_photos(photos):
        if photo.truth.red:
            frame, shrink = working_copy(photo.image)
            pose = locate(frame, shrink).pose
            at = pose.to_px(pose.flatten(np.array(geometry.centre(photo.truth.red)), 12))
            radius_px = round(radius_mm * pose.px_per_mm)
            cv2.circle(frame, at.round().astype(int).tolist(), radius_px, (250, 250, 250), -1)
            assert read_board(frame).status is not Status.OK, photo.name


@pytest.mark.parametrize(
    ("seed", "spoiler"),
    [(5142, "flat wall"), (5152, "flat wall"), (6596, "flat wall"), (5255, "toppled pawn")],
)
def test_a_fallen_piece_along_a_groove_does_not_pass_for_a_wall(seed, spoiler):
    assert read_board(trials.rendered(seed, spoiler).image).status is Status.UNSURE
