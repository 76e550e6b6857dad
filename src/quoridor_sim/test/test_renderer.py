"""The rendered camera."""

import random
from dataclasses import replace

import cv2
import numpy as np
import pytest

from quoridor_sim.render import Light, Renderer, View, bumped, random_view, relit
from quoridor_sim.scene import GantryPose, Hand, Kind, Piece, Scene

VIEW = View(640, 360)
CLEAN = Light(noise=0, blur_px=0, vignette=0, piece_shadow=0)


def colour_at(frame, view, point_mm):
    column, row = np.rint(view.project(np.array(point_mm, float))).astype(int)
    return frame[row, column].astype(int)


def test_projection_agrees_with_opencvs_camera_model():
    view = View(camera_mm=(132, 132, 400), aim_mm=(132, 132), distortion=-0.08)
    points = np.array([(0, 0, 0), (264, 30, 28), (100, 264, -5)], float)
    lens = np.array([[view.focal_px, 0, 639.5], [0, view.focal_px, 359.5], [0, 0, 1]])
    seen = (points - view.camera_mm) * (1, -1, -1)
    expected = cv2.projectPoints(seen, np.zeros(3), np.zeros(3), lens, np.array([-0.08, 0, 0, 0]))[
        0
    ]
    assert view.project(points) == pytest.approx(expected[:, 0])
    assert view.on_plane(expected[1], 28)[0] == pytest.approx(points[1, :2], abs=0.01)


def test_a_tall_piece_appears_shifted_away_from_the_camera():
    frame = Renderer(VIEW, CLEAN).render(Scene((Piece(Kind.PAWN, "red", 222, 222),)))
    away, towards = (colour_at(frame, VIEW, (222 + d / 2, 222 + d, 0)) for d in (10, -10))
    assert away[2] > away[1] + 60
    assert towards.min() > 200


@pytest.mark.parametrize("order", [1, -1])
def test_a_wall_hides_the_foot_of_a_pawn_behind_it(order):
    view = replace(VIEW, camera_mm=(132, -100, 350))
    pieces = (Piece(Kind.WALL, "blue", 147, 207), Piece(Kind.PAWN, "red", 132, 222))[::order]
    frame = Renderer(view, CLEAN).render(Scene(pieces))
    assert colour_at(frame, view, (132, 219, 0)).argmax() == 0
    assert colour_at(frame, view, (132, 222, 24)).argmax() == 2


def test_piece_colours_can_be_set():
    renderer = Renderer(VIEW, replace(CLEAN, red=(40, 200, 40)))
    frame = renderer.render(Scene((Piece(Kind.WALL, "red", 132, 132, toppled=True),)))
    assert colour_at(frame, VIEW, (132, 132, 5)) == pytest.approx((40, 200, 40), abs=4)


def test_the_hand_and_the_gantry_cover_what_is_under_them_but_not_at_rest():
    renderer = Renderer(VIEW, CLEAN)

    def e5(scene):
        return colour_at(renderer.render(scene), VIEW, (132, 132, 0))

    assert e5(Scene(gantry=GantryPose())).min() > 200
    assert e5(Scene(gantry=GantryPose(132, 120))).max() < 100
    assert e5(Scene(hand=Hand(132, 20))).min() < 170


def test_a_scene_always_gives_the_same_frame():
    scene = Scene((Piece(Kind.PAWN, "blue", 12, 12),))
    assert np.array_equal(Renderer(VIEW).render(scene), Renderer(VIEW).render(scene))


def test_bumped_and_random_views_keep_both_racks_in_the_picture():
    rng = random.Random(0)
    corners = np.array([(x, y, 0) for x in (-60, 324) for y in (-5, 270)], float)
    for view in [
        make()
        for _ in range(50)
        for make in (lambda: bumped(View(), rng), lambda: random_view(rng))
    ]:
        pixels = view.project(corners)
        assert view != View()
        assert ((pixels > 0) & (pixels < (1280, 720))).all()


def test_relighting_changes_the_light_and_keeps_the_pieces_colours():
    light = Light(red=(40, 200, 40))
    changed = relit(light, random.Random(0))
    assert changed.red == light.red
    assert changed.exposure != light.exposure
