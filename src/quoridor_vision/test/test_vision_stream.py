"""A camera's frames, one after another."""

import random
from dataclasses import replace
from types import SimpleNamespace

import cv2
import numpy as np
import pytest

from quoridor_core import geometry
from quoridor_sim.random_tables import random_board, stand
from quoridor_sim.render import Light, Renderer, View, bumped, relit
from quoridor_sim.scene import GantryPose, Hand, Scene
from quoridor_vision import Status, StreamReader, VisionSettings

CAMERA = Renderer()
BOARD = random_board(random.Random(3), 8)
SCENE = replace(stand(BOARD, random.Random(3)), gantry=GantryPose())
FRAME = CAMERA.render(SCENE)


@pytest.fixture
def stream():
    reader = StreamReader()
    reader.read(FRAME, 0.0)
    return reader


def assert_exact(reading, board=BOARD):
    assert (reading.status, reading.message, reading.board) == (Status.OK, "", board)


def test_a_scene_is_still_after_the_settling_time_whatever_the_noise(stream):
    def noisy(seed):
        noise = np.random.default_rng(seed).standard_normal(FRAME.shape, np.float32) * 8
        return cv2.add(FRAME, noise, dtype=cv2.CV_8U)

    stills = [stream.read(noisy(step), step * 0.11).still for step in range(1, 5)]
    assert stills == [False, False, True, True]


def test_one_moved_pawn_ends_the_stillness_and_is_read_at_once(stream):
    assert stream.read(FRAME, 1.0).still
    x_mm, y_mm = geometry.centre(BOARD.blue)
    pawn = replace(SCENE.pieces[1], x_mm=x_mm + (30 if x_mm < 200 else -30), y_mm=y_mm)
    moved = stream.read(
        CAMERA.render(replace(SCENE, pieces=(SCENE.pieces[0], pawn, *SCENE.pieces[2:]))), 1.01
    )
    assert not moved.still
    assert abs(moved.board.blue.column - BOARD.blue.column) == 1


def test_movement_away_from_the_table_does_not_count(stream):
    passer_by = FRAME.copy()
    passer_by[:, :100] = 0
    assert stream.read(passer_by, 1.0).still


def test_time_that_runs_backwards_starts_the_wait_again(stream):
    assert [stream.read(FRAME, stamp).still for stamp in (0.9, 0.2, 0.6)] == [True, False, True]


def without_markers(frame, view):
    for x_mm, y_mm in geometry.MARKER_CENTRES.values():
        corners = np.array(
            [(x_mm + x, y_mm + y, -4) for x, y in ((-13, -12), (13, -12), (13, 12), (-13, 12))]
        )
        cv2.fillConvexPoly(frame, view.project(corners).round().astype(np.int32), (134, 150, 176))
    return frame


def test_the_pose_is_held_with_every_marker_hidden_even_through_a_nudge(stream):
    bare = without_markers(FRAME.copy(), CAMERA.view)
    assert StreamReader().read(bare, 0.0).status is Status.NO_BOARD
    assert_exact(stream.read(bare, 1.0))
    assert_exact(stream.read(np.roll(bare, 25, axis=1), 2.0))


@pytest.mark.parametrize(
    "view",
    [
        bumped(View(), random.Random(0)),
        View(camera_mm=(172, 75, 450), aim_mm=(164, 130)),
        View(camera_mm=(122, 189, 450), aim_mm=(130, 134), roll_deg=180),
        View(960, 540),
    ],
    ids=["bumped", "by exactly one square", "turned onto the same grid", "another size"],
)
def test_the_board_is_found_again_in_the_first_frame_after_the_camera_moves(stream, view):
    assert_exact(stream.read(Renderer(view).render(SCENE), 0.1))


def test_a_change_of_light_needs_no_retuning(stream):
    for seed in range(4):
        assert_exact(
            stream.read(Renderer(light=relit(Light(), random.Random(seed))).render(SCENE), seed)
        )


def once_settled(stream, frame):
    assert stream.accept_table()
    stream.read(frame, 1.0)
    return stream.read(frame, 1.5)


@pytest.mark.parametrize("skin", range(5))
@pytest.mark.parametrize(
    "hand", [Hand(132, 250), Hand(262, 140, 0), Hand(0, 180, 180)], ids=["edge", "blue", "red"]
)
def test_a_hand_beside_the_board_obstructs(stream, hand, skin):
    reading = once_settled(stream, CAMERA.render(replace(SCENE, hand=replace(hand, skin=skin))))
    assert reading.status is Status.OBSTRUCTED


def test_pale_fingertips_in_shade_obstruct(stream):
    shaded = Renderer(light=Light(shadow=0.4, shadow_deg=90))
    frame = shaded.render(replace(SCENE, hand=Hand(192, 252)))
    assert once_settled(stream, frame).status is Status.OBSTRUCTED


def test_the_margin_can_be_left_unwatched(stream):
    frame = CAMERA.render(replace(SCENE, hand=Hand(132, 262)))
    assert "beside the board" in once_settled(stream, frame).message
    stream.settings = VisionSettings(watch_margin=False)
    assert_exact(stream.read(frame, 2.1))


def test_a_pose_is_not_kept_from_a_frame_with_an_arm_across_it():
    stream = StreamReader()
    assert (
        stream.read(CAMERA.render(replace(SCENE, hand=Hand(150, 30))), 0.0).status
        is Status.OBSTRUCTED
    )
    assert_exact(stream.read(FRAME, 0.1))


def test_camera_info_fixes_a_height_that_one_frame_cannot():
    view = View(camera_mm=(132, 132, 620), aim_mm=(132, 132), field_deg=60)
    frame, stream = Renderer(view).render(Scene()), StreamReader()

    def height_mm(focal_px):
        stream.use_camera_info(
            SimpleNamespace(width=1280, k=[focal_px, 0, 639.5, 0, focal_px, 359.5, 0, 0, 1])
        )
        return stream.read(frame, 0.0)._sketch.pose.camera_mm[2]

    assert height_mm(0.0) < 520
    assert height_mm(view.focal_px) == pytest.approx(620, abs=10)


@pytest.mark.parametrize(
    "view",
    [View(), View(1920, 1080), View(camera_mm=(220, 10, 520), aim_mm=(140, 125), roll_deg=70)],
)
@pytest.mark.parametrize(("calibrated", "within_px"), [(True, 3), (False, 25)])
def test_the_cameras_pose_projects_the_boards_corners(view, calibrated, within_px):
    centre = (view.width - 1) / 2, (view.height - 1) / 2
    matrix = np.array([[view.focal_px, 0, centre[0]], [0, view.focal_px, centre[1]], [0, 0, 1]])
    stream = StreamReader()
    stream.use_camera_info(SimpleNamespace(width=view.width, k=matrix.ravel() * calibrated))
    stream.read(Renderer(view).render(SCENE), 0.0)
    pose = stream.camera_pose()
    *axis, w = pose.orientation
    turn = cv2.Rodrigues(np.array(axis) / np.linalg.norm(axis) * 2 * np.arccos(w))[0]
    corners_mm = np.array([(x, y, 0.0) for x in (0, 264) for y in (0, 264)])
    rays = (corners_mm / 1000 - pose.position_m) @ turn @ matrix.T
    assert np.abs(rays[:, :2] / rays[:, 2:] - view.project(corners_mm)).max() < within_px
