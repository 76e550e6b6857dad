"""May the gantry move? At rest, in motion, and parked over the board."""

import json
import random
from dataclasses import replace

import numpy as np
import pytest

from quoridor_core import QuoridorError, geometry
from quoridor_core.hazards import UNWATCHED, Hazard
from quoridor_sim.random_tables import MISHAPS
from quoridor_sim.render import Light, Renderer, View, random_gantry, relit
from quoridor_sim.scene import GantryPose, Hand, Scene
from quoridor_sim.table import Table
from quoridor_vision import SWEEP_SQUARES, GantryLearner, GantryLooks, Status, StreamReader
from quoridor_vision.obstacles.changes import Changes
from quoridor_vision.obstacles.zones import NOWHERE

CAMERA = Renderer(View(960, 540), Light(), random_gantry(random.Random(1)))
REST = GantryPose()
START = Scene(Table().pieces, gantry=REST)
FRAME_S = 0.1


def picture(x_mm=REST.x_mm, y_mm=REST.y_mm, hand=None):
    return CAMERA.render(replace(START, gantry=replace(REST, x_mm=x_mm, y_mm=y_mm), hand=hand))


AT_REST = picture()


class Watch:
    """A reader that has seen the table clear, and a clock."""

    def __init__(self, looks=None, first=AT_REST):
        self.reader, self.now_s = StreamReader(looks=looks), 0.0
        self.reading = self.settle(first)

    def see(self, frame, state=None, place_mm=(0, 0), after_s=FRAME_S):
        self.now_s += after_s
        if state:
            self.reader.use_machine(state, *place_mm, self.now_s)
        return self.reader.read(frame, self.now_s)

    def settle(self, frame, state=None):
        return [self.see(frame, state) for _ in range(10)][-1]

    def travel(self, to_mm, show=picture):
        """From the rest, at the gantry's top speed."""
        places_mm = np.linspace((REST.x_mm, REST.y_mm), to_mm, 25).tolist()
        return [self.see(show(*place_mm), "moving", place_mm) for place_mm in places_mm]


def reach_during_motion(looks, seed, place_mm, hand):
    """A watch that has seen the gantry alone in a random light, and a frame with the hand."""
    camera = Renderer(CAMERA.view, relit(Light(), random.Random(seed)), CAMERA.gantry)
    watch = Watch(looks, camera.render(START))
    under_way = replace(START, gantry=GantryPose(*place_mm))
    watch.see(camera.render(START), "moving", (REST.x_mm, REST.y_mm))
    assert watch.see(camera.render(under_way), "moving", place_mm, after_s=1.0).clear
    return watch, camera.render(replace(under_way, hand=hand))


def learned(show):
    learner = GantryLearner(AT_REST)
    for place_mm in map(geometry.centre, SWEEP_SQUARES):
        learner.add(show(*place_mm), *place_mm)
    return learner.finish()


@pytest.fixture(scope="module")
def looks():
    return learned(picture)


def test_the_way_is_clear_only_once_the_table_has_settled():
    reader = StreamReader()
    readings = [reader.read(AT_REST, stamp_s) for stamp_s in (0.0, 0.2, 0.4)]
    assert [(r.clear, r.reason) for r in readings] == [(False, Hazard.UNSETTLED)] * 2 + [(True, "")]


def test_a_gap_in_the_frames_is_not_stillness():
    reading = Watch().see(AT_REST, after_s=3.0)
    assert (reading.still, reading.clear) == (False, False)


@pytest.mark.parametrize(
    ("frame", "hazard"),
    [
        (AT_REST // 10, Hazard.DARK),
        (AT_REST * 0, Hazard.DARK),
        (AT_REST * 0 + 128, Hazard.NO_BOARD),
    ],
    ids=["dim", "black", "blank"],
)
def test_a_view_that_cannot_tell_is_not_clear(frame, hazard):
    reading = Watch().settle(frame)
    assert (reading.clear, reading.reason) == (False, hazard)


def test_a_fallen_piece_spoils_the_reading_and_leaves_the_way_clear():
    scene = MISHAPS["flat wall"](START, random.Random(1))
    reading = Watch().settle(CAMERA.render(scene))
    assert (reading.status, reading.clear) == (Status.UNSURE, True)


@pytest.mark.parametrize("cold", [False, True])
@pytest.mark.parametrize(("x_mm", "y_mm"), [(-25, 32), (-20, 150), (130, -15), (285, 200)])
def test_a_wall_that_has_fallen_beside_the_board_is_no_hand(x_mm, y_mm, cold):
    wall = min(
        START.pieces,
        key=lambda piece: (
            abs(piece.x_mm - x_mm) + abs(piece.y_mm - y_mm) + 999 * (piece.kind != "wall")
        ),
    )
    fallen = replace(wall, x_mm=x_mm, y_mm=y_mm, angle_deg=35, toppled=True)
    frame = CAMERA.render(
        replace(START, pieces=tuple(fallen if p is wall else p for p in START.pieces))
    )
    assert Watch(first=frame if cold else AT_REST).settle(frame).clear


@pytest.mark.parametrize("hand", [Hand(130, 150), Hand(130, 255)], ids=["on", "beside"])
def test_a_hand_that_rests_for_minutes_never_becomes_background(hand):
    watch, frame = Watch(), picture(hand=hand)
    assert not any(watch.see(frame, after_s=1.0).clear for _ in range(180))
    assert [watch.see(AT_REST) for _ in range(15)][-1].clear


@pytest.mark.parametrize("skin", range(2))
def test_a_pale_hand_that_passes_is_not_blamed_on_the_lamp(skin):
    assert Watch().see(picture(hand=Hand(150, 80, skin=skin))).reason == Hazard.BLOCKED


def test_identical_frames_are_no_fault_while_the_gantry_rests():
    watch = Watch()
    assert all(watch.see(AT_REST, "idle", (-40, -18), after_s=1.0).clear for _ in range(30))


@pytest.mark.parametrize("swept", [False, True])
def test_a_picture_that_misses_the_moving_gantry_is_frozen_until_it_changes(looks, swept):
    watch = Watch(looks if swept else None)
    assert watch.travel((240, 200), lambda *_: AT_REST)[-1].reason == Hazard.FROZEN
    assert watch.settle(AT_REST, "idle").reason == Hazard.FROZEN
    watch.see(picture(hand=Hand(130, 150)), "idle")
    assert watch.settle(AT_REST, "idle").clear


@pytest.mark.parametrize("swept", [False, True])
def test_gaps_in_the_frames_do_not_hide_a_frozen_picture(looks, swept):
    watch = Watch(looks if swept else None)
    for place_mm in np.linspace((REST.x_mm, REST.y_mm), (240, 200), 5).tolist():
        watch.see(AT_REST, "moving", place_mm, after_s=1.1)
    assert watch.settle(AT_REST, "idle").reason == Hazard.FROZEN


def test_a_move_of_which_no_frame_came_is_no_sign_of_a_frozen_picture(looks):
    watch = Watch(looks)
    for place_mm in [(0, 0), (130, 100), (240, 200), (130, 100), (0, 0)]:
        watch.now_s += 1.0
        watch.reader.use_machine("moving", *place_mm, watch.now_s)
    assert watch.settle(AT_REST, "idle").clear


def test_without_a_sweep_the_verdict_says_that_motion_is_not_watched():
    assert {(r.clear, r.reason) for r in Watch().travel((240, 200))} == {(True, UNWATCHED)}


@pytest.mark.parametrize("to_mm", [(240, 200), (-35, 250), (250, 12)])
def test_a_learned_gantry_is_no_intruder(looks, to_mm):
    assert {(r.clear, r.reason) for r in Watch(looks).travel(to_mm)} == {(True, "")}


@pytest.mark.parametrize("skin", range(5))
@pytest.mark.parametrize("hand", [Hand(130, 228), Hand(275, 220, 0), Hand(-10, 240, 180)])
def test_a_hand_that_comes_in_during_motion_is_seen_in_its_first_frame(looks, hand, skin):
    watch, place_mm = Watch(looks), (132, 100)
    watch.see(AT_REST, "moving", (REST.x_mm, REST.y_mm))
    assert watch.see(picture(*place_mm), "moving", place_mm, after_s=1.0).clear
    reading = watch.see(picture(*place_mm, replace(hand, skin=skin)), "moving", place_mm)
    assert (reading.clear, reading.reason) == (False, Hazard.INTRUDER)
    assert watch.see(picture(*place_mm), "moving", place_mm, after_s=0.6).clear


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("hand", [Hand(200, 244, 110), Hand(60, 255, 90)])
def test_fingers_of_the_tables_own_tint_are_seen_from_the_players_side(looks, seed, hand):
    watch, frame = reach_during_motion(looks, seed, (132, 100), replace(hand, skin=1))
    assert not watch.see(frame, "moving", (132, 100)).clear


@pytest.mark.parametrize("seed", range(8))
@pytest.mark.parametrize(("state", "place_mm"), [("idle", (-43, -21)), ("moving", (132, 100))])
def test_a_lasting_change_of_light_does_not_hold_the_gantry_for_good(looks, seed, state, place_mm):
    camera = Renderer(CAMERA.view, relit(Light(), random.Random(seed)), CAMERA.gantry)
    frame = camera.render(replace(START, gantry=GantryPose(*place_mm)))
    watch = Watch(looks)
    assert [watch.see(frame, state, place_mm) for _ in range(15)][-1].clear


def test_a_wall_taken_during_motion_is_let_pass_and_a_hand_on_a_rack_is_still_seen(looks):
    wall = max(START.pieces, key=lambda piece: (piece.x_mm, piece.y_mm))
    pieces = tuple(piece for piece in START.pieces if piece is not wall)
    frame, watch = CAMERA.render(Scene(pieces, gantry=GantryPose(132, 100))), Watch(looks)
    assert [watch.see(frame, "moving", (132, 100)) for _ in range(15)][-1].clear
    reached = Scene(pieces, Hand(-15, 170, 180, skin=1), GantryPose(132, 100))
    assert not watch.see(CAMERA.render(reached), "moving", (132, 100)).clear


@pytest.mark.parametrize(
    ("seed", "place_mm", "hand"),
    [
        (0, (95, 189), Hand(-3, 128, 200, skin=2)),
        (17, (168, 141), Hand(266, 243, 25)),
        (62, (106, 223), Hand(-5, 241, 156, skin=1)),
        (91, (194, 154), Hand(242, 285, 24)),
        (125, (79, 180), Hand(268, -14, -15, skin=1)),
    ],
)
def test_a_pale_hand_that_rests_on_a_rack_is_not_let_pass_as_a_taken_wall(
    looks, seed, place_mm, hand
):
    watch, frame = reach_during_motion(looks, seed, place_mm, hand)
    assert not any(watch.see(frame, "moving", place_mm, after_s=0.3).clear for _ in range(6))


def test_the_gantrys_own_straight_edge_is_not_taken_for_a_shadows(looks):
    table, edge = looks.table, np.s_[:, 60:80]
    shaded, gantry = table.image.copy(), NOWHERE.copy()
    shaded[:, 70:] //= 2
    gantry[edge] = 255
    changes = Changes(table, shaded, table.seen)
    assert changes.shadow_edges(NOWHERE)[edge].any()
    assert not changes.shadow_edges(gantry)[edge].any()


@pytest.mark.parametrize("restarted", [False, True])
def test_a_parked_gantry_is_not_taken_for_a_hand_nor_a_hand_for_it(looks, restarted):
    def verdict(frame, looks):
        return Watch(looks, frame if restarted else AT_REST).settle(frame, "stopped").clear

    assert verdict(picture(150, 140), looks)
    assert not verdict(picture(150, 140), None)
    assert not verdict(picture(150, 140, Hand(40, 230)), looks)
    assert not any(verdict(picture(hand=Hand(150, 100, deg)), looks) for deg in (0, 90, 180, 270))


def test_what_lies_by_a_parked_gantry_for_long_is_left_to_a_persons_word(looks):
    watch, frame = Watch(looks), picture(150, 140, Hand(40, 230))
    reasons = [watch.see(frame, "stopped", after_s=1.0).reason for _ in range(20)]
    assert (reasons[10], reasons[-1]) == (Hazard.INTRUDER, Hazard.BLOCKED)
    assert all(reasons)


def test_a_learned_gantry_of_the_colour_of_skin_is_no_hand_when_it_rests():
    skin = (60, 110, 190)
    camera = Renderer(CAMERA.view, Light(), replace(CAMERA.gantry, plate=skin, body=skin))
    learner = GantryLearner(at_rest := camera.render(START))
    for place_mm in map(geometry.centre, SWEEP_SQUARES):
        learner.add(camera.render(replace(START, gantry=GantryPose(*place_mm))), *place_mm)
    assert Watch(learner.finish(), at_rest).reading.clear


def test_a_sweep_in_which_the_gantry_never_shows_is_refused():
    with pytest.raises(QuoridorError, match="does not show"):
        learned(lambda *_: AT_REST)


def test_saved_looks_cover_the_same_places(looks, tmp_path):
    looks.save(tmp_path / "gantry.json")
    loaded, place_mm = GantryLooks.load(tmp_path / "gantry.json"), np.array([70.0, 200.0])
    assert np.array_equal(loaded.mask(place_mm, place_mm), looks.mask(place_mm, place_mm))
    assert np.array_equal(loaded.table.image, looks.table.image)


@pytest.mark.parametrize(
    ("spoil", "words"),
    [
        (lambda text: text[:1000], "damaged"),
        (lambda text: "[]", "damaged"),
        (lambda text: json.dumps(json.loads(text) | {"outlines": []}), "damaged"),
        (lambda text: json.dumps(json.loads(text) | {"format": 2}), "later version"),
    ],
)
def test_a_bad_file_of_looks_is_named(looks, tmp_path, spoil, words):
    looks.save(file := tmp_path / "gantry.json")
    file.write_text(spoil(file.read_text()))
    with pytest.raises(QuoridorError, match=f"gantry.json.*{words}"):
        GantryLooks.load(file)
