"""The reader on photos of the printed kit. `bench kit` has the large samples."""

from dataclasses import replace

import cv2
import numpy as np
import pytest

from quoridor_benchmarks.vision.printed_kit import PIECES, SPOILERS, photographed
from quoridor_benchmarks.vision.trials import tally
from quoridor_core import Board, Game, geometry, parse_place
from quoridor_sim.render import Light, Print, Renderer, View
from quoridor_sim.scene import Kind, Scene
from quoridor_sim.table import Table
from quoridor_vision import Status, learn_colours, read_board, survey

START = Board.of_game(Game())


def picture(view=None, pieces="flat", exposure=1.0, scene=None, **colours):
    printed = Print(pieces=pieces)
    light = replace(
        Light(), red=printed.colour("red"), blue=printed.colour("blue"), exposure=exposure
    )
    renderer = Renderer(view or View().slanted(20), replace(light, **colours), printed=printed)
    return renderer.render(scene or Scene(Table().pieces))


@pytest.mark.many_cases
@pytest.mark.parametrize("pieces", PIECES)
def test_random_prints_are_read_exactly_with_any_kind_of_pieces(pieces):
    result = tally(photographed(seed, pieces) for seed in range(8))
    assert (result.right, result.misses) == (8, [])


@pytest.mark.parametrize("spoiler", SPOILERS)
def test_a_hand_or_a_stray_piece_is_never_ok(spoiler):
    assert tally(photographed(1, pieces, spoiler) for pieces in PIECES).right == len(PIECES)


def test_a_picture_without_colour_is_not_an_empty_board():
    grey = cv2.cvtColor(cv2.cvtColor(picture(), cv2.COLOR_BGR2GRAY), cv2.COLOR_GRAY2BGR)
    assert read_board(grey).status is not Status.OK


def test_other_colours_are_learned_from_the_racks():
    image = picture(red=(60, 200, 240), blue=(70, 150, 40))
    assert read_board(image).status is not Status.OK
    reading = read_board(image, learn_colours(image))
    assert reading.status is Status.OK and reading.board.same_places(START)


def test_the_survey_names_what_is_missing_and_nothing_when_all_is_well():
    far = replace(View().at_height(1000), width=800, height=600, field_deg=50)
    covered = picture(View())
    covered[:200, :480] = np.median(covered)
    pictures = {
        (): picture(View().slanted(33), "standing"),
        ("slant",): picture(View().slanted(44)),
        ("dark",): picture(exposure=0.28),
        ("size",): picture(far),
        ("markers",): covered,
    }
    assert [survey(image).codes for image in pictures.values()] == list(pictures)


def with_a_wall(place, aside_mm=0):
    """The start, with the first wall of red's rack moved."""
    pieces = list(Table().pieces)
    wall = next(piece for piece in pieces if piece.kind is Kind.WALL and piece.x_mm < 0)
    x_mm, y_mm = geometry.centre(parse_place(place))
    pieces[pieces.index(wall)] = replace(wall, x_mm=x_mm, y_mm=y_mm + aside_mm)
    return Scene(tuple(pieces))


def test_a_wall_that_lies_beside_its_slot_is_still_in_the_rack():
    reading = read_board(picture(scene=with_a_wall("red:0", aside_mm=6)))
    assert reading.status is Status.OK and reading.board.same_places(START)
    assert len(reading.board.red_rack) == 10


def test_a_wall_that_has_lost_its_colour_is_not_an_empty_groove():
    view, coloured = View(), picture(View(), scene=with_a_wall("d4h"))
    assert list(map(str, read_board(coloured).board.walls)) == ["d4h"]
    x_px, y_px = view.project(np.array([[*geometry.centre(parse_place("d4h")), 0]]))[0].astype(int)
    part = coloured[y_px - 20 : y_px + 20, x_px - 70 : x_px + 70]
    part[:] = part.mean(axis=2, keepdims=True) * np.median(part, axis=(0, 1)) / np.median(part)
    reading = read_board(coloured)
    assert reading.status is Status.UNSURE and "d4h has too little colour" in reading.message


@pytest.mark.parametrize(
    ("photo", "doubt"),
    [
        ((900129, "flat"), "washed out"),  # Glare turns a blue wall cyan.
        ((1000164, "flat"), "blue:6 has too little colour"),  # It leaves patches of one in a rack.
        ((900121, "tall"), "blue pawn is not in view"),  # A wall's bulge could pass for it.
        ((910053, "tall", "straddling pawn"), "red pawn is not in view"),  # Only a sliver shows.
    ],
)
def test_what_glare_or_a_wall_hides_is_not_guessed(photo, doubt):
    reading = read_board(photographed(*photo).image)
    assert reading.status is Status.UNSURE and doubt in reading.message
