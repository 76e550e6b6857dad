"""May the gantry move? At rest, in motion, and parked over the board."""

import gzip
import json
import math
import random
from dataclasses import replace
from pathlib import Path

import cv2
import numpy as np
import pytest

from quoridor_core import QuoridorError, geometry, parse_place
from quoridor_core.hazards import WELL_WATCHED, Hazard
from quoridor_sim.random_tables import MISHAPS
from quoridor_sim.render import Light, Renderer, View, bumped, random_gantry, relit
from quoridor_sim.scene import GantryPose, Hand, Scene
from quoridor_sim.table import Table
from quoridor_vision import (
    SWEEP_SQUARES,
    GantryLearner,
    GantryLooks,
    Status,
    StreamReader,
    VisionSettings,
)
from quoridor_vision.guard.gantry_finder import GantryFinder
from quoridor_vision.guard.gantry_reports import GantryReports
from quoridor_vision.guard.hold import Hold
from quoridor_vision.guard.memory import Memory
from quoridor_vision.guard.view import CELLS_MM, to_cells
from quoridor_vision.guard.zones import Zones, shelter

CAMERA = Renderer(View(960, 540), Light(), random_gantry(random.Random(1)))
REST = GantryPose()
REST_MM = REST.x_mm, REST.y_mm
START = Scene(Table().pieces, gantry=REST)
FRAME_S = 0.1


def picture(x_mm=REST.x_mm, y_mm=REST.y_mm, hand=None, camera=CAMERA, pieces=START.pieces):
    return camera.render(Scene(pieces, hand, replace(REST, x_mm=x_mm, y_mm=y_mm)))


def with_a_note(frame, x_mm, y_mm, camera=CAMERA):
    corners = [(x_mm + x, y_mm + y, -5) for x, y in ((-20, -12), (20, -12), (20, 12), (-20, 12))]
    pixels = np.rint(camera.view.project(np.array(corners, float))).astype(np.int32)
    return cv2.fillConvexPoly(frame.copy(), pixels, (235, 235, 235))


def on_another_day(seed):
    rng = random.Random(seed)
    return Renderer(bumped(CAMERA.view, rng), relit(Light(), rng), CAMERA.gantry)


AT_REST = picture()


class Watch:
    """A reader and a clock. With no looks, the operator has accepted the table."""

    def __init__(self, looks=None, first=AT_REST, accepted=AT_REST):
        self.reader, self.now_s = StreamReader(looks=looks), 0.0
        if looks is None and accepted is not None:
            self.see(accepted)
            assert self.reader.accept_table()
        self.reading = self.settle(first)

    def see(self, frame, state=None, place_mm=REST_MM, after_s=FRAME_S):
        self.now_s += after_s
        if state:
            self.reader.use_machine(state, *place_mm, self.now_s)
        return self.reader.read(frame, self.now_s)

    def settle(self, frame, state=None, place_mm=REST_MM):
        return [self.see(frame, state, place_mm) for _ in range(10)][-1]

    def travel(self, to_mm, show=picture, rate_hz=10):
        """From the rest, at 140 mm/s."""
        count = math.ceil(math.dist(REST_MM, to_mm) / 140 * rate_hz) + 1
        places_mm = np.linspace(REST_MM, to_mm, count).tolist()
        return [self.see(show(*mm), "moving", mm, 1 / rate_hz) for mm in places_mm]

    def set_off(self, place_mm, camera=CAMERA):
        self.see(picture(camera=camera), "moving")
        assert self.see(picture(*place_mm, camera=camera), "moving", place_mm, after_s=0.9).clear

    def press_after_being_asked(self, frame, state=None, place_mm=REST_MM):
        for _ in range(3):
            self.settle(frame, state, place_mm)
        self.reader.use_press()
        return self.settle(frame, state, place_mm)


def learned(show, at_rest=AT_REST):
    learner = GantryLearner(at_rest)
    for place_mm in map(geometry.centre, SWEEP_SQUARES):
        learner.add(show(*place_mm), *place_mm)
    return learner.finish()


@pytest.fixture(scope="module")
def looks():
    return learned(picture)


# The accepted table.


@pytest.mark.parametrize("hand", [None, Hand(130, 275)], ids=["bare", "hand"])
def test_nothing_is_clear_until_a_table_has_been_accepted_however_long_it_rests(hand):
    watch, frame = Watch(accepted=None), picture(hand=hand)
    watch.reader.use_press()
    reasons = {watch.see(frame, after_s=1.0).reason for _ in range(30)}
    assert reasons == {Hazard.NOT_ACCEPTED}


@pytest.mark.parametrize(
    ("frame", "words"), [(AT_REST * 0, "show the board"), (picture(hand=Hand(130, 150)), "over")]
)
def test_a_table_is_not_accepted_in_the_dark_or_with_a_hand_on_the_board(frame, words):
    answer = Watch(first=frame, accepted=None).reader.accept_table()
    assert not answer and words in answer.message


def test_with_no_gantry_nothing_beside_the_board_matters_and_nothing_is_asked():
    watch = Watch(accepted=None)
    watch.reader.settings = VisionSettings(watch_margin=False)
    assert watch.settle(with_a_note(AT_REST, 130, 290)).clear
    assert not watch.settle(picture(hand=Hand(130, 150))).clear


@pytest.mark.parametrize("seed", range(6))
def test_what_was_accepted_outlives_a_restart_other_light_and_a_knock(tmp_path, seed):
    accepted = Watch(accepted=with_a_note(AT_REST, 130, 285)).reader.guard.table
    Memory(tmp_path, "/", "").keep_table(accepted, None)
    camera, watch = on_another_day(seed), Watch(accepted=None)
    watch.reader.guard.table = Memory(tmp_path, "/", "").table(None)
    assert watch.settle(with_a_note(picture(camera=camera), 130, 285, camera)).clear
    with_a_hand = picture(hand=Hand(220, 270, skin=seed), camera=camera)
    assert not watch.settle(with_a_note(with_a_hand, 130, 285, camera)).clear


def test_a_new_thing_is_in_the_way_until_the_button_or_the_operator_says_that_it_may_stay():
    frame, pressed, accepted = with_a_note(AT_REST, 200, 282), Watch(), Watch()
    assert pressed.settle(frame).reason == accepted.settle(frame).reason == Hazard.OBJECT
    pressed.reader.use_press()  # Too soon to be an answer.
    assert not pressed.settle(frame).clear
    assert pressed.press_after_being_asked(frame).clear
    assert accepted.reader.accept_table() and accepted.settle(frame).clear


@pytest.mark.many_cases
@pytest.mark.parametrize("hand", [Hand(130, 150), Hand(130, 270), Hand(-20, 150, 180)])
def test_neither_minutes_nor_the_button_make_table_of_a_resting_hand(hand):
    watch, frame = Watch(), picture(hand=hand)
    assert not any(watch.see(frame, after_s=1.0).clear for _ in range(90))
    assert not watch.press_after_being_asked(frame).clear
    assert watch.settle(AT_REST).clear


def test_the_button_does_not_make_table_of_a_hand_whose_arm_does_not_show():
    watch, frame = Watch(), picture(hand=Hand(290, 130, 90, skin=3))
    frame[:90] = AT_REST[:90]
    assert watch.press_after_being_asked(frame).reason == Hazard.INTRUDER


def test_the_way_is_clear_only_once_the_table_has_settled(looks):
    reader = StreamReader(looks=looks)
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


@pytest.mark.parametrize(("x_mm", "y_mm"), [(-25, 32), (-20, 150), (130, -15), (285, 200)])
def test_a_wall_that_has_fallen_beside_the_board_is_no_hand(x_mm, y_mm):
    walls = [piece for piece in START.pieces if piece.kind == "wall"]
    wall = min(walls, key=lambda piece: math.dist((piece.x_mm, piece.y_mm), (x_mm, y_mm)))
    fallen = replace(wall, x_mm=x_mm, y_mm=y_mm, angle_deg=35, toppled=True)
    pieces = tuple(fallen if piece is wall else piece for piece in START.pieces)
    assert Watch().settle(picture(pieces=pieces)).clear


@pytest.mark.parametrize("skin", range(2))
def test_a_pale_hand_that_passes_is_not_blamed_on_the_lamp(skin):
    assert Watch().see(picture(hand=Hand(150, 80, skin=skin))).reason == Hazard.INTRUDER


# A picture that is frozen or late.


def test_identical_frames_are_no_fault_while_the_gantry_rests():
    watch = Watch()
    assert all(watch.see(AT_REST, "idle", after_s=1.0).clear for _ in range(30))


@pytest.mark.parametrize("swept", [False, True])
def test_a_picture_that_misses_the_moving_gantry_is_frozen_until_it_changes(looks, swept):
    watch = Watch(looks if swept else None)
    assert watch.travel((240, 200), lambda *_: AT_REST)[-1].reason == Hazard.FROZEN
    assert watch.settle(AT_REST, "idle").reason == Hazard.FROZEN
    watch.see(picture(hand=Hand(130, 150)), "idle")
    assert watch.settle(AT_REST, "idle").clear


@pytest.mark.many_cases
@pytest.mark.parametrize("frozen_at", [0, 4, 16])
@pytest.mark.parametrize("to_mm", [(240, 200), (-35, 250), (250, 12)])
def test_at_15_hz_a_frozen_picture_holds_the_gantry_within_50_mm(looks, frozen_at, to_mm):
    places_mm = []

    def show(*place_mm):
        places_mm.append(place_mm)
        return picture(*places_mm[min(len(places_mm) - 1, frozen_at)])

    readings = Watch(looks).travel(to_mm, show, rate_hz=15)
    held_at = next(n for n, reading in enumerate(readings) if not reading.clear)
    assert readings[held_at].reason == Hazard.FROZEN
    assert held_at > frozen_at and math.dist(places_mm[frozen_at], places_mm[held_at]) <= 50


@pytest.mark.parametrize("swept", [False, True])
def test_gaps_in_the_frames_do_not_hide_a_frozen_picture(looks, swept):
    watch = Watch(looks if swept else None)
    for place_mm in np.linspace(REST_MM, (240, 200), 5).tolist():
        watch.see(AT_REST, "moving", place_mm, after_s=1.1)
    assert watch.settle(AT_REST, "idle").reason == Hazard.FROZEN


def test_a_move_of_which_no_frame_came_is_no_sign_of_a_frozen_picture(looks):
    watch = Watch(looks)
    for place_mm in [(0, 0), (130, 100), (240, 200), (130, 100), (0, 0)]:
        watch.now_s += 1.0
        watch.reader.use_machine("moving", *place_mm, watch.now_s)
    assert watch.settle(AT_REST, "idle").clear


# In motion.


def test_without_a_sweep_no_motion_is_clear():
    assert {(r.clear, r.reason) for r in Watch().travel((240, 200))} == {(False, Hazard.UNWATCHED)}


@pytest.mark.parametrize("rate_hz", [2.5, 6, 15])
@pytest.mark.parametrize("to_mm", [(240, 200), (-35, 250), (250, 12)])
def test_a_learned_gantry_is_no_intruder_at_any_frame_rate(looks, to_mm, rate_hz):
    readings = Watch(looks).travel(to_mm, rate_hz=rate_hz)
    assert {(r.clear, r.reason) for r in readings} == {(True, "")}


@pytest.mark.parametrize("skin", range(3))
@pytest.mark.parametrize("hand", [Hand(130, 228), Hand(275, 220, 0), Hand(-10, 240, 180)])
def test_a_hand_that_comes_in_during_motion_is_seen_in_its_first_frame(looks, hand, skin):
    watch, place_mm = Watch(looks), (132, 100)
    watch.set_off(place_mm)
    reading = watch.see(picture(*place_mm, replace(hand, skin=skin)), "moving", place_mm)
    assert (reading.clear, reading.reason) == (False, Hazard.INTRUDER)
    assert watch.settle(picture(*place_mm), "moving", place_mm).clear


@pytest.mark.many_cases
@pytest.mark.parametrize("seed", range(6))
def test_a_hand_that_comes_and_stays_holds_the_gantry_for_as_long_as_it_stays(looks, seed):
    """Of the three palest skins, which are the most like the table, in any light."""
    rng = random.Random(seed)
    camera = Renderer(CAMERA.view, relit(Light(), rng), CAMERA.gantry)
    watch, place_mm = Watch(looks, picture(camera=camera)), (132, rng.uniform(40, 110))
    watch.set_off(place_mm, camera)
    hand = Hand(rng.uniform(-10, 274), rng.uniform(200, 250), rng.uniform(20, 160), skin=seed % 3)
    frame = picture(*place_mm, hand, camera)
    assert not any(watch.see(frame, "moving", place_mm, after_s=0.9).clear for _ in range(20))
    assert not watch.press_after_being_asked(frame, "moving", place_mm).clear


def test_a_piece_that_is_moved_during_a_hold_ends_the_move(looks):
    watch, place_mm, table = Watch(looks), (132, 60), Table()
    watch.set_off(place_mm)
    watch.settle(picture(*place_mm, Hand(130, 228)), "moving", place_mm)
    table.put(table.pawn("blue"), parse_place("c7"))
    frame = picture(*place_mm, pieces=table.pieces)
    assert watch.settle(frame, "moving", place_mm).reason == Hazard.CHANGED
    assert watch.press_after_being_asked(frame, "unhomed", place_mm).clear


@pytest.mark.many_cases
@pytest.mark.parametrize("seed", range(8))
@pytest.mark.parametrize(("state", "place_mm"), [("idle", (-43, -21)), ("moving", (132, 100))])
def test_a_change_of_light_does_not_hold_the_gantry(looks, seed, state, place_mm):
    camera = Renderer(CAMERA.view, relit(Light(), random.Random(seed)), CAMERA.gantry)
    assert Watch(looks).settle(picture(*place_mm, camera=camera), state, place_mm).clear


# Parked over the board.


@pytest.mark.parametrize("restarted", [False, True])
def test_a_parked_gantry_is_not_taken_for_a_hand_nor_a_hand_for_it(looks, restarted):
    def reason(frame, looks):
        return Watch(looks, frame if restarted else AT_REST).settle(frame, "stopped").reason

    assert reason(picture(150, 140), looks) == ""
    assert reason(picture(150, 140), None) == Hazard.BLOCKED
    assert reason(picture(150, 140, Hand(40, 230)), looks) == Hazard.INTRUDER
    hands = [Hand(150, 100, deg) for deg in (0, 90, 180, 270)]
    assert {reason(picture(hand=hand), looks) for hand in hands} == {Hazard.INTRUDER}


def test_a_hand_that_rests_by_a_parked_gantry_never_becomes_the_gantry(looks):
    watch, frame = Watch(looks), picture(150, 140, Hand(40, 230))
    assert {watch.see(frame, "stopped", after_s=1.0).reason for _ in range(30)} == {Hazard.INTRUDER}


def test_a_learned_gantry_of_the_colour_of_skin_is_no_hand_when_it_rests():
    skin = (60, 110, 190)
    camera = Renderer(CAMERA.view, Light(), replace(CAMERA.gantry, plate=skin, body=skin))
    looks = learned(lambda *mm: picture(*mm, camera=camera), at_rest := picture(camera=camera))
    assert Watch(looks, at_rest).reading.clear


# The sweep and its file.


def test_a_sweep_in_which_the_gantry_never_shows_is_refused():
    with pytest.raises(QuoridorError, match="does not show"):
        learned(lambda *_: AT_REST)


def test_the_looks_are_learned_from_the_stream_of_the_drivers_own_sweep():
    watch = Watch()
    watch.reader.sweep.is_on = True
    for place_mm in map(geometry.centre, SWEEP_SQUARES):
        frame = picture(*place_mm)
        for _ in range(3):
            watch.see(frame, "moving", place_mm, after_s=0.7)
    watch.reader.sweep.is_on = False
    assert watch.settle(AT_REST, "idle").clear and watch.reader.verdict.watches_motion
    assert all(reading.clear for reading in watch.travel((240, 200)))


def test_saved_looks_cover_the_same_places(looks, tmp_path):
    looks.save(tmp_path / "gantry.json")
    loaded, place_mm = GantryLooks.load(tmp_path / "gantry.json"), np.array([70.0, 200.0])
    assert np.array_equal(loaded.mask(place_mm, place_mm), looks.mask(place_mm, place_mm))
    assert np.array_equal(loaded.table.image, looks.table.image)


@pytest.mark.parametrize("to_mm", [(240, 200), (-35, 250), (250, 12)])
def test_looks_of_format_1_still_guard_and_their_table_counts_as_accepted(tmp_path, to_mm):
    """Release 0.2.0 made the file, from a sweep of this table."""
    packed = (Path(__file__).parent / "data/looks_format_1.json.gz").read_bytes()
    (tmp_path / "gantry.json").write_bytes(gzip.decompress(packed))
    watch = Watch(GantryLooks.load(tmp_path / "gantry.json"))
    assert watch.reading.clear and all(reading.clear for reading in watch.travel(to_mm))
    assert not watch.see(picture(*to_mm, Hand(130, 180)), "moving", to_mm).clear


@pytest.mark.parametrize(
    ("spoil", "words"),
    [
        (lambda text: text[:1000], "damaged"),
        (lambda text: "[]", "damaged"),
        (lambda text: json.dumps(json.loads(text) | {"outlines": []}), "damaged"),
        (lambda text: json.dumps(json.loads(text) | {"format": 3}), "later version"),
    ],
)
def test_a_bad_file_of_looks_is_named(looks, tmp_path, spoil, words):
    looks.save(file := tmp_path / "gantry.json")
    file.write_text(spoil(file.read_text()))
    with pytest.raises(QuoridorError, match=f"gantry.json.*{words}"):
        GantryLooks.load(file)


def test_a_higher_camera_watches_more_of_each_side():
    def watched(camera_mm):
        camera = Renderer(CAMERA.view.at_height(camera_mm), Light(), CAMERA.gantry)
        looks = learned(lambda *mm: picture(*mm, camera=camera), at_rest := picture(camera=camera))
        return Watch(looks, at_rest).reader.verdict.watched

    low, high = watched(450), watched(750)
    assert low["robot"] < 0.7 < 0.8 < low["person"]
    # Even from there, `bench guard` holds only nine in ten of the reaches from the robot's side.
    assert 0.8 < high["robot"] < WELL_WATCHED < min(high[s] for s in ("person", "red", "blue"))


def test_a_held_gantry_is_not_found_on_an_arm_however_like_it_that_looks(looks):
    reports, reported_mm, arm_mm = GantryReports(), np.array([40.0, 12.0]), np.array([170.0, 60.0])
    finder, seen = GantryFinder(reports), to_cells(looks.table.seen)
    covered = to_cells(looks.mask(arm_mm, np.array([132.0, 132.0])))
    for tenth in range(10):
        reports.add("moving", *reported_mm, tenth / 10)
        finder.find(looks, covered, seen, tenth / 10, is_held=True)
    assert math.dist(finder.place_mm, reported_mm) < 35


def test_the_end_of_the_bridge_shelters_no_arm_but_a_carriage_at_the_edge_does():
    def shelters(gripper_mm):
        x_mm, y_mm = np.moveaxis(abs(CELLS_MM - gripper_mm), 2, 0)
        gantry, watched = (y_mm < 20) | (np.maximum(x_mm, y_mm) < 60), Zones().watched(gripper_mm)
        return shelter(gantry, watched, gripper_mm).any()

    assert all(shelters(np.array([130.0, y_mm])) for y_mm in (-90.0, -70.0))
    assert not shelters(np.array([130.0, 130.0]))


def test_the_board_is_not_placed_afresh_round_an_arm_that_hides_its_markers():
    watch = Watch()
    pose = watch.reader.camera_pose()
    for hand in (Hand(0, 262, 0), Hand(0, 0, 0), Hand(130, 20)):
        watch.settle(picture(130, 250, hand))
        assert watch.reader.camera_pose() == pose


@pytest.mark.parametrize(("between", "hazard"), [("bridge", Hazard.INTRUDER), ("table", None)])
def test_a_hand_that_shows_faintly_beyond_the_bridge_has_not_left(between, hazard):
    plain, faint = np.zeros((2, 30, 30), np.float32)
    plain[1:4, 10:15], faint[12, 10:12] = 1, 0.5
    blind, no_shelter = np.zeros((2, 30, 30), bool)
    blind[4:11] = between == "bridge"
    hold = Hold()
    for frame in range(20):
        hold.follow(faint if frame else plain, blind, no_shelter, frame / 10)
    assert hold.hazard is hazard
