"""Single pictures, rendered and real, against what is known to be on them."""

import random
import re
from dataclasses import replace
from xml.etree import ElementTree

import cv2
import numpy as np
import pytest

from quoridor_core import Board, QuoridorError, geometry, parse_place, parse_square, parse_wall
from quoridor_sim.random_tables import stand
from quoridor_sim.render import Light, Renderer, View
from quoridor_sim.scene import GantryPose, Hand, Kind, Piece, Scene
from quoridor_sim.table import Table
from quoridor_vision import Status, draw_overlay, learn_colours, marker_sheet, read_board, survey
from quoridor_vision.pose.markers import detect_markers

START = Table()
CAMERA = Renderer()


def board(red, blue, **walls):
    placed = {parse_wall(place): colour for place, colour in walls.items()}
    return Board(
        red and parse_square(red),
        blue and parse_square(blue),
        placed,
        frozenset({0, 4}),
        frozenset({9}),
    )


def picture(truth, *extra, camera=CAMERA, **overhead):
    return camera.render(Scene((*stand(truth, random.Random(1)).pieces, *extra), **overhead))


def paint(image, point_mm, radius_mm, colour, view=CAMERA.view):
    at, beside = view.project(np.array([(*point_mm, 0), (point_mm[0] + radius_mm, point_mm[1], 0)]))
    return cv2.circle(
        image, at.round().astype(int).tolist(), round(np.hypot(*beside - at)), colour, -1
    )


def assert_reads(image, truth):
    reading = read_board(image)
    assert (reading.status, reading.message, reading.board) == (Status.OK, "", truth)


@pytest.mark.parametrize(
    "truth",
    [
        board("e1", "e9", a5h="red", c5h="red", e5h="red", g5h="red"),
        board("e1", "e9", d7h="blue", d6v="blue", d8v="blue", e7v="blue", c7v="blue"),
        board("b9", "h9", a8h="red", h8h="blue", b8v="red", g8v="blue"),
        board("e5", "f5", d5v="red", f4v="red", e5h="blue", e4h="other"),
        board(None, None, d4v="red"),
    ],
    ids=["end to end", "T junctions", "pawns behind walls", "sealed in", "no pawns"],
)
def test_what_is_on_the_table_is_reported_legal_or_not(truth):
    assert_reads(picture(truth, gantry=GantryPose()), truth)


@pytest.mark.parametrize(
    "paint_of", [(70, 170, 60), (30, 30, 30), (160, 50, 150)], ids=["green", "black", "purple"]
)
def test_a_wall_of_a_third_colour_is_other(paint_of):
    truth = board("e1", "e9", c6h="other", e3v="other")
    assert_reads(picture(truth, camera=Renderer(light=Light(other=paint_of))), truth)


def test_a_grey_wall_is_not_overlooked():
    image = picture(
        board("e1", "e9", e3v="other"), camera=Renderer(light=Light(other=(140, 140, 140)))
    )
    assert read_board(image).status is not Status.OK


@pytest.mark.parametrize("hidden", [(0, 1), (0, 3), (1, 3)])
def test_any_two_markers_are_enough(hidden):
    truth = board("c3", "g8", b7h="blue")
    image = picture(truth)
    for marker in hidden:
        x_mm, y_mm = geometry.MARKER_CENTRES[marker]
        paint(image, (x_mm, y_mm + (2 if marker < 2 else -2)), 12, (134, 150, 176))
    assert not set(hidden) & dict(detect_markers(image)).keys()
    assert_reads(image, truth)


def test_markers_too_blurred_to_decode_still_say_which_way_up_the_board_is():
    truth = board("c3", "g8", b7h="blue")
    view = View(roll_deg=180, marker_sides_mm=(15, 15, 16, 16))
    image = picture(truth, camera=Renderer(view, Light(blur_px=2.6)))
    assert len(detect_markers(image)) < 2
    assert_reads(image, truth)


@pytest.mark.parametrize(
    ("stray", "words", "places"),
    [
        (Piece(Kind.PAWN, "red", 87, 72), "between squares", {"c3", "d3"}),
        (Piece(Kind.PAWN, "red", 192, 72, toppled=True), "lying", {"g3"}),
        (Piece(Kind.WALL, "blue", 72, 192, 30, toppled=True), "lying flat", {"c7"}),
        (Piece(Kind.WALL, "blue", 72, 192, 40), "out of place", {"c7"}),
    ],
)
def test_a_misplaced_piece_is_unsure_and_its_place_is_named(stray, words, places):
    reading = read_board(picture(board(None, "e9"), stray))
    assert reading.status is Status.UNSURE
    assert words in reading.message
    assert reading.doubts[0] in places
    assert reading.doubts[0] in reading.message


@pytest.mark.parametrize("skin", range(5))
def test_a_hand_obstructs_and_is_no_piece(skin):
    reading = read_board(picture(board(None, "a1"), hand=Hand(150, 80, skin=skin)))
    assert reading.status is Status.OBSTRUCTED
    assert (reading.board.red, reading.board.blue, reading.board.walls) == (
        None,
        parse_square("a1"),
        {},
    )


@pytest.mark.parametrize("colour", [(20, 20, 20), (150, 150, 150), (252, 252, 252), (60, 60, 220)])
def test_a_covered_pawn_is_not_simply_absent(colour):
    image = paint(picture(board("e3", "e9")), geometry.centre(parse_square("e3")), 13, colour)
    assert read_board(image).status is not Status.OK


@pytest.mark.parametrize("grey", [130, 175])
@pytest.mark.parametrize("radius_mm", [10, 13])
def test_a_grey_coin_among_the_shadows_of_walls_obstructs(grey, radius_mm):
    image = picture(board("e3", "e9", c5h="red", b5v="blue", c4h="blue"))
    reading = read_board(paint(image, geometry.centre(parse_square("c5")), radius_mm, (grey,) * 3))
    assert (reading.status, reading.doubts) == (Status.OBSTRUCTED, ("c5",))


def test_a_red_counter_on_the_blue_pawn_is_not_ok():
    image = picture(board("e2", "f7"))
    assert read_board(image).status is Status.OK
    image = paint(image, geometry.centre(parse_square("f7")), 7, (55, 55, 200))
    assert read_board(image).status is not Status.OK


def test_the_gantry_over_the_board_obstructs():
    reading = read_board(picture(board("e1", "e9"), gantry=GantryPose(100, 150)))
    assert reading.status is Status.OBSTRUCTED


def test_a_wall_left_in_the_resting_gripper_is_not_in_the_rack():
    truth = replace(board("e1", "e9"), red_rack=frozenset({5}))
    rest = GantryPose()
    held = Piece(Kind.WALL, "red", rest.x_mm, rest.y_mm, raised_mm=rest.height_mm - 15)
    assert_reads(picture(truth, gantry=replace(rest, held=held)), truth)


@pytest.mark.parametrize(
    ("spoil", "status", "words"),
    [
        (lambda image: image // 8, Status.UNSURE, "too little light"),
        (lambda image: image * 0, Status.NO_BOARD, "too little light"),
        (lambda image: np.dstack([image[..., 1]] * 3), Status.UNSURE, "greyscale"),
        (lambda image: np.dstack([cv2.add(image[..., 1], 30)] * 3), Status.UNSURE, "greyscale"),
        (lambda image: image[:, ::-1], Status.NO_BOARD, "mirrored"),
        (lambda image: image[:, :300], Status.NO_BOARD, "No board"),
        (lambda image: image[:1, :1], Status.NO_BOARD, "too small"),
        (lambda image: image[:, :800], Status.UNSURE, "out of the picture"),
    ],
)
def test_an_unusable_picture_gets_a_message_that_names_the_cause(spoil, status, words):
    reading = read_board(spoil(picture(board("e1", "e9"))))
    assert reading.status is status
    assert words in reading.message


def test_colours_learnt_from_the_starting_position_read_a_green_and_yellow_set():
    camera = Renderer(light=Light(red=(70, 170, 50), blue=(50, 205, 240), other=(60, 60, 220)))
    colours = learn_colours(camera.render(Scene(START.pieces)))
    truth = board("d4", "f7", c3h="red", f5v="blue", a7h="other")
    reading = read_board(picture(truth, camera=camera), colours)
    assert (reading.status, reading.board) == (Status.OK, truth)


def test_colours_cannot_be_learnt_from_empty_racks_or_from_two_alike():
    with pytest.raises(QuoridorError, match="red rack"):
        learn_colours(CAMERA.render(Scene()))
    with pytest.raises(QuoridorError, match="same colour"):
        learn_colours(Renderer(light=Light(blue=(62, 70, 200))).render(Scene(START.pieces)))


def test_a_survey_finds_the_camera_and_names_what_is_wrong():
    image = CAMERA.render(Scene(START.pieces))
    good = survey(image)
    assert (good.markers, good.problems) == ((0, 1, 2, 3), ())
    assert good.camera_mm == pytest.approx(CAMERA.view.camera_mm, abs=25)
    bad = survey(paint(image, geometry.MARKER_CENTRES[1], 11, (134, 150, 176)) // 4)
    assert [problem.split(",")[0].split(":")[0] for problem in bad.problems] == [
        "Marker 1",
        "The picture is dark",
    ]
    assert "washed out" in survey(cv2.convertScaleAbs(image, alpha=1.9)).problems[-1]


def test_the_marker_sheet_holds_the_four_markers_upright_and_at_true_size():
    sheet = ElementTree.fromstring(marker_sheet())
    assert (sheet.get("width"), sheet.get("viewBox")) == ("180mm", "0 0 180 110")
    page = np.full((440, 720), 255, np.uint8)
    for x, y, side in (
        np.array(re.findall(r"M([\d.]+) ([\d.]+)h([\d.]+)", marker_sheet()), float) * 4
    ):
        page[round(y) : round(y + side), round(x) : round(x + side)] = 0
    found = dict(detect_markers(page))
    assert sorted(found) == [0, 1, 2, 3]
    for corners in found.values():
        assert (corners[2] - corners[0]) / 4 == pytest.approx((21, 21), abs=0.5)


def test_the_overlay_rings_each_doubt():
    image = picture(board(None, "e9"), Piece(Kind.PAWN, "red", 87, 72))
    reading = read_board(image)
    ring = np.argwhere((draw_overlay(image, reading) == (255, 0, 255)).all(axis=2))
    place = CAMERA.view.project(np.array([*geometry.centre(parse_place(reading.doubts[0])), 0]))
    assert ring.mean(axis=0)[::-1] == pytest.approx(place, abs=3)


@pytest.mark.parametrize("slot", range(10))
def test_a_wall_that_has_fallen_in_the_robots_rack_is_not_read_as_standing(slot):
    table = Table()
    table.remove(wall := table.at(parse_place(f"red:{slot}")))
    table.add(replace(wall, x_mm=wall.x_mm + 10, y_mm=wall.y_mm + 7, toppled=True, angle_deg=35))
    assert read_board(CAMERA.render(Scene(table.pieces))).status is Status.UNSURE
