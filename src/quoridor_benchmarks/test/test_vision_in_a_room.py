"""The real photos and real hands, as a webcam would stream them from an unkind room."""

import pytest

from quoridor_benchmarks.vision import bad_light, filmed_arms, resting_hands, streams
from quoridor_benchmarks.vision.trials import labelled_photos
from quoridor_sim.render import load_hands

HARSH = streams.DISTURBANCES["all"]


@pytest.fixture(scope="module")
def webcams(photos):
    return [streams.Webcam.of(photo) for photo in labelled_photos(photos)]


def misses(cases):
    return [case for case in cases if case and case.miss]


def named(webcams, name):
    return next(webcam for webcam in webcams if webcam.photo.name == f"{name}.jpg")


def test_each_photo_is_soon_exact_still_and_clear_in_a_harsh_room(webcams):
    cluttered = [webcam.with_clutter(n) for n, webcam in enumerate(webcams)]
    assert misses(streams.at_rest(one, HARSH, n, 3.0) for n, one in enumerate(cluttered)) == []


def test_a_sliding_pawn_is_never_still(webcams):
    cases = [streams.sliding(webcam, HARSH, n, 1.5) for n, webcam in enumerate(webcams)]
    assert any(cases)
    assert misses(cases) == []


@pytest.mark.parametrize("light", bad_light.LIGHTS)
def test_bad_light_is_read_through_or_is_blamed(webcams, light):
    spoil = bad_light.LIGHTS[light]
    cases = [c for n, webcam in enumerate(webcams) for c in bad_light.read_in(spoil, webcam, n)]
    assert [case for case in misses(cases) if not case.excused] == []
    if light in ("mixed light", "glare"):
        assert len(misses(cases)) <= len(cases) / 10


@pytest.mark.parametrize("seed", [211, 1393, 12019])
def test_a_wall_that_glare_washes_out_is_not_read_as_a_bare_groove(webcams, seed):
    cases = bad_light.read_in(bad_light.glaring, named(webcams, "midgame_three_markers"), seed)
    assert [case for case in misses(cases) if not case.excused] == []


@pytest.mark.parametrize(
    ("photo", "seed"), [("wide_view_two_markers", 12010), ("small_top_markers", 12017)]
)
def test_grooves_among_tiles_that_clip_are_not_taken_for_walls(webcams, photo, seed):
    cluttered = named(webcams, photo).with_clutter(seed)
    assert misses([streams.at_rest(cluttered, HARSH, seed, 2.5)]) == []


def test_a_resting_hand_gives_no_clear_view_until_it_has_left(webcams, hands):
    cutouts = load_hands(hands)
    outcomes = [resting_hands.rest_a_hand(webcams, cutouts, seed) for seed in range(12)]
    assert misses(case for one in outcomes for case in (one.noticed, one.cleared)) == []


def test_a_filmed_arm_is_never_clear(webcams, photos):
    film = filmed_arms.Film.load(photos.parent / "video/hands_over_chess.avi")
    cases = list(filmed_arms.arms(webcams[0], film, 0))
    assert len(cases) > 20 and misses(cases) == []
