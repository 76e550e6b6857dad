"""The room's effects on a picture, gantries of real size, and real hands."""

import random
from dataclasses import replace

import cv2
import numpy as np
import pytest

from quoridor_core import QuoridorError
from quoridor_sim.render import (
    ROOMS,
    Light,
    RealHand,
    Renderer,
    Room,
    RoomCamera,
    View,
    load_hands,
    random_gantry,
)
from quoridor_sim.scene import GantryPose, Hand, Scene
from quoridor_sim.sway import Sway

GREY = np.full((90, 160, 3), 150, np.uint8)
VIEW = View(640, 360)
TIMES_S = np.arange(0, 20, 0.13)


def test_a_steady_room_changes_nothing():
    assert RoomCamera(ROOMS["steady"]).frame(GREY, 1.0) is GREY


def test_a_seed_and_a_time_fix_the_frame_and_the_picture_is_left_alone():
    first, again, other = (RoomCamera(ROOMS["harsh"], seed) for seed in (1, 1, 2))
    assert np.array_equal(first.frame(GREY, 3.0), again.frame(GREY, 3.0))
    assert not np.array_equal(first.frame(GREY, 3.0), other.frame(GREY, 3.0))
    assert (GREY == 150).all()


@pytest.mark.parametrize(
    ("room", "darkest", "brightest"),
    [(Room(shadow=0.3), 0.7, 1), (Room(flicker=0.12), 0.88, 1.12), (Room(noise=3), 0.92, 1.08)],
)
def test_each_change_of_light_is_as_deep_as_it_says_and_never_rests(room, darkest, brightest):
    frames = np.array([RoomCamera(room).frame(GREY, time_s) for time_s in TIMES_S[:20]])
    assert (frames.min() / 150, frames.max() / 150) == pytest.approx((darkest, brightest), abs=0.02)
    assert np.diff(frames, axis=0).any(axis=(1, 2, 3)).all()


@pytest.mark.parametrize(("motion", "reach_px"), [(0, 2), (1, 3.5)])
def test_tremor_moves_the_picture_and_grows_with_the_gantrys_motion(motion, reach_px):
    spot = np.zeros((720, 40, 3), np.uint8)
    spot[358:363, 18:23] = 255
    camera = RoomCamera(Room(tremor_px=2))
    rows = [camera.frame(spot, time_s, motion).sum(axis=(1, 2)) for time_s in TIMES_S]
    strays_px = [np.average(np.arange(720) - 360, weights=row) for row in rows]
    assert (min(strays_px), max(strays_px)) == pytest.approx((-reach_px, reach_px), abs=0.1)


def test_the_focus_comes_and_goes():
    stripes = np.tile(np.repeat(np.uint8([0, 255]), 3)[None, :, None], (720, 4, 3))
    contrast = [RoomCamera(Room(focus_px=1.6)).frame(stripes, time_s).std() for time_s in TIMES_S]
    assert min(contrast) < 0.5 * max(contrast)


def test_a_gantry_of_real_size_hides_much_of_the_board_but_nothing_that_matters_at_rest():
    def pixels(*points_mm):
        return tuple(np.rint(VIEW.project(np.array(points_mm, float))).astype(int).T[::-1])

    slot = pixels(*((x, -5.5, z) for x in range(-59, -6, 4) for z in (0, 17)), (-33, -5.5, 28))
    rank_1 = pixels(*((x, 0, 0) for x in range(0, 264, 4)))
    under = pixels(*((x, y, 0) for x in range(105, 160, 9) for y in range(95, 150, 9)))
    renderer = Renderer(VIEW, Light(noise=0, blur_px=0))
    bare = renderer.render(Scene())
    for seed in range(40):
        renderer.gantry = replace(random_gantry(random.Random(seed)), shadow=0)
        resting, out = (
            (renderer.render(Scene(gantry=pose)) != bare).any(axis=2)
            for pose in (GantryPose(), GantryPose(132, 132))
        )
        assert not resting[slot].any() and not resting[rank_1].any(), seed
        assert out[under].mean() > 0.8, seed


def test_cables_swing_when_the_gantry_stops_and_hang_still_two_seconds_later():
    sway, swings_mm = Sway(), []
    for step in range(250):
        sway.follow(min(step, 150) * 139 * 0.02, 0, 0.02)
        swings_mm.append(sway.swing_mm[0])
    assert max(swings_mm[150:]) > 5
    assert sway.swing_mm == (0, 0)
    assert sway.motion < 0.01
    renderer = Renderer(VIEW, Light(noise=0), random_gantry(random.Random(1)))
    scene = Scene(gantry=GantryPose(132, 132))
    assert (renderer.render(scene) != renderer.render(replace(scene, swing_mm=(8, 0)))).any()


def mitten():
    cutout = np.zeros((120, 100, 4), np.uint8)
    cutout[:90, 35:65] = (90, 130, 200, 255)
    return RealHand(cutout)


@pytest.mark.parametrize(("arm_deg", "turns"), [(0, 0), (90, 1), (180, 2), (270, 3)])
def test_a_hand_is_laid_from_its_fingertips_to_the_pictures_edge(arm_deg, turns):
    table = np.zeros((301, 301, 3), np.uint8)
    picture, mask = mitten().lay(table, (150, 150), arm_deg, 0.5, sleeve=(200, 0, 0))
    picture, mask = np.rot90(picture, -turns), np.rot90(mask, -turns)
    assert np.flatnonzero(mask[150])[[0, -1]] == pytest.approx((150, 300), abs=1)
    assert tuple(picture[150, 250]) == (90, 130, 200)
    assert picture[150, 270].argmax() == 0
    assert not table.any()


def test_the_mask_of_a_hand_leaves_out_what_the_gantry_hides():
    renderer = Renderer(VIEW, hands=[mitten()])
    scene = Scene(hand=Hand(132, 100))
    seen = renderer.hand_mask(scene).sum()
    assert 0 < renderer.hand_mask(replace(scene, gantry=GantryPose(132, 160))).sum() < seen
    assert not renderer.hand_mask(Scene(hand=Hand(132, 600))).any()


def test_a_folder_without_cut_outs_is_refused(tmp_path):
    with pytest.raises(QuoridorError, match="holds no hands"):
        load_hands(tmp_path)
    cv2.imwrite(str(tmp_path / "photo.png"), GREY)
    with pytest.raises(QuoridorError, match="RGBA"):
        load_hands(tmp_path)


def test_every_real_hand_reaches_where_it_is_put(hands):
    for hand in load_hands(hands):
        _, mask = hand.lay(GREY, (80, 70), 90, 0.3)
        assert np.flatnonzero(mask.any(axis=1))[[0, -1]] == pytest.approx((0, 70), abs=1)
