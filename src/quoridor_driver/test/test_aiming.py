"""Aiming by measured places, against our firmware and the simulated gripper."""

import cmath
import math
from contextlib import closing, suppress
from dataclasses import replace
from itertools import pairwise, product

import pytest

from quoridor_core import Colour, geometry, parse_place
from quoridor_core.geometry import Point
from quoridor_core.placement import Placement
from quoridor_driver.aiming.aimer import Aimer
from quoridor_driver.goal import Goal
from quoridor_driver.loopback import Loopback
from quoridor_driver.settings import DriverSettings
from quoridor_driver.status import Code, DriverError, State
from quoridor_driver.trip import Trip
from quoridor_sim.gripper import Gripper
from quoridor_sim.machines import Build, make_machine
from quoridor_sim.scene import Kind, Piece
from quoridor_sim.table import Table, place_of

TO_AND_FRO = ["e1", "e2"] * 20


class Robot(Loopback):
    """Its camera is perfect."""

    def __init__(self, kind="framed", build=None, **settings):
        self.table, self.aimer = Table(), Aimer()
        self.gripper = Gripper(self.table)
        super().__init__(make_machine(kind, self.gripper, build), DriverSettings(**settings), 0.05)
        self.get_ready()

    def close(self):
        self.machine.close()

    def stand(self, name, x_mm=0.0, y_mm=0.0, colour="red", lean_deg=0.0):
        place = parse_place(name)
        self.table.put(Piece(Kind.PAWN if len(name) == 2 else Kind.WALL, colour, 0, 0), place)
        self.table.remove(piece := self.table.at(place))
        self.table.add(
            replace(piece, x_mm=piece.x_mm + x_mm, y_mm=piece.y_mm + y_mm, lean_deg=lean_deg)
        )

    def look(self):
        self.aimer.follow(self.now_s)
        self.run(0.5)
        seen = []
        for piece in self.table.pieces:
            lean_mm = geometry.WALL_PEAK_MM * math.sin(math.radians(piece.lean_deg))
            lean_mm *= -1 if piece.angle_deg else 1
            at = Point(piece.x_mm, piece.y_mm)
            seen.append(Placement(place_of(piece), piece.colour, at, 0.5, lean_mm))
        self.aimer.see(seen, self.now_s, self.driver.session)

    def carry(self, source, target, look=True):
        if not self.driver.status.armed:
            self.press()
        if look:
            self.look()
        goal = Goal.parse("pawn" if len(source) == 2 else "wall", source, target)
        assert self.wait(self.aimer.move(self.driver.session, goal)).code is Code.NONE
        if not (piece := self.table.at(goal.target)) or self.gripper.collisions:
            return math.inf
        self.look()
        return math.dist((piece.x_mm, piece.y_mm), geometry.centre(goal.target))

    def refusal(self, source, target):
        with pytest.raises(DriverError) as caught:
            self.carry(source, target)
        assert caught.value.code is Code.OFF_CENTRE
        return caught.value.message.split()[0]

    def shift(self, x_mm, y_mm):
        mechanics = self.machine.mechanics
        mechanics.build = replace(mechanics.build, offset_x_mm=x_mm, offset_y_mm=y_mm)


@pytest.fixture
def robot():
    with closing(Robot()) as robot:
        yield robot


def test_a_pawn_9_mm_out_in_any_direction_is_gripped_and_lands_in_the_middle(robot):
    for eighth in range(8):
        off = cmath.rect(9, eighth * math.tau / 8)
        robot.stand("e5", off.real, off.imag)
        assert robot.carry("e5", "e6") < 0.3


def test_without_measured_places_the_same_pawn_is_missed(robot):
    robot.stand("e5", 0, 9)
    assert robot.carry("e5", "e6", look=False) == math.inf


@pytest.mark.parametrize(
    ("wall", "lean_deg"), [("e5h", -10), ("e4h", 10), ("e5v", 10), ("d5v", -10)]
)
def test_the_fingers_keep_clear_of_a_wall_that_leans_in(wall, lean_deg):
    with closing(Robot()) as robot:
        robot.stand("e5")
        robot.stand(wall, lean_deg=lean_deg)
        assert robot.carry("e5", "g5") < 0.3


def test_a_gripper_that_does_not_look_hits_that_wall(robot):
    robot.stand("e5")
    robot.stand("e5h", lean_deg=-10)
    robot.carry("e5", "g5", look=False)
    assert "hit the red wall" in robot.gripper.collisions[0]


def test_a_pawn_that_overhangs_the_groove_is_named_and_no_wall_is_brought(robot):
    robot.stand("e5", 0, 7, "blue")
    assert robot.refusal("red:0", "e5h") == "e5"
    assert robot.machine.moves_received == 0
    assert robot.carry("red:0", "e4h") < 1.2


def test_a_wall_that_has_slid_in_its_rack_is_taken_by_its_middle(robot):
    robot.table.remove(robot.table.at(parse_place("red:4")))
    robot.stand("red:4", -6)
    assert robot.carry("red:4", "d4v") < 1.2


def test_the_original_firmware_asks_for_a_pawn_to_be_centred_and_stays_armed():
    with closing(Robot("original")) as robot:
        robot.stand("e1", 0, 5)
        assert robot.refusal("e1", "e2") == "e1"
        assert robot.driver.status.armed
        robot.stand("e1", 1, 1)
        assert robot.carry("e1", "e2") < 1.5


def test_an_original_that_is_built_out_still_takes_the_pawn_from_where_it_put_it():
    with closing(Robot("original", Build(offset_y_mm=3.8))) as robot:
        assert [robot.carry(*pair) < 4 for pair in pairwise(TO_AND_FRO[:3])] == [True, True]


def trip(robot, sources, targets, meanwhile=lambda request: None):
    """The camera cannot read a table on which a piece has fallen."""
    robot.look()
    trip = Trip(robot.driver, robot.aimer, Goal.parse_all(sources, targets), lambda: robot.now_s)
    while trip.go_on(is_paused=False):
        robot.step()
        meanwhile(trip.request)
        if robot.driver.status.state is State.IDLE and not robot.table.strays():
            robot.look()
    return trip.request


WALLS_OUT = ["red:0", "red:1", "red:2"], ["b2h", "d4v", "f6h"]


def test_a_trip_leaves_out_only_the_piece_that_it_cannot_grip(robot):
    for slot in ("red:0", "red:1"):
        robot.table.remove(robot.table.at(parse_place(slot)))
    robot.stand("e5h")
    robot.stand("b2v")
    robot.stand("e5", 7, 4.5, "blue")
    assert trip(robot, ["e5h", "b2v"], ["red:0", "red:1"]).code is Code.NONE
    assert ([*map(str, robot.table.board().walls)], robot.gripper.collisions) == (["e5h"], [])


@pytest.mark.parametrize("spoil", ["drop_next_piece", "miss_next_grip"])
def test_a_trip_ends_at_the_first_piece_that_is_not_seen_to_land(robot, spoil):
    getattr(robot.gripper, spoil)()
    request = trip(robot, *WALLS_OUT)
    assert (request.code, request.message.split()[0]) == (Code.NOT_LANDED, "red:0")
    assert robot.machine.moves_received == 1


def test_a_slip_on_the_way_home_costs_the_next_pieces_of_a_trip_nothing(robot):
    slips = []

    def slip_once(request):
        if request.stage == "to_rest" and not slips and robot.machine.slip(0, 40, True):
            slips.append(request)

    assert trip(robot, *WALLS_OUT, slip_once).code is Code.NONE and slips
    assert (len(robot.table.board().walls), robot.gripper.collisions) == (3, [])


@pytest.mark.parametrize("lapse", ["ended", "expired"])
def test_with_a_camera_but_no_places_it_asks_rather_than_aim_at_the_middle(robot, lapse):
    robot.look()
    robot.aimer.see([], robot.now_s, None) if lapse == "ended" else robot.run(5)
    robot.aimer.follow(robot.now_s)
    with pytest.raises(DriverError, match=r"^e1 has a piece that must be centred"):
        robot.carry("e1", "e2", look=False)


def test_the_fingers_never_press_on_a_wall_however_it_and_the_pawn_stand():
    for out_mm, lean_deg in product((3, 6), (-12, -6, 0)):
        with closing(Robot()) as robot, suppress(DriverError):
            robot.stand("e5", out_mm, out_mm)
            robot.stand("e5h", lean_deg=lean_deg)
            robot.stand("e4v", lean_deg=-lean_deg)
            robot.carry("e5", "e4")
        assert robot.gripper.collisions == []


@pytest.mark.parametrize("mishap", ["miss", "pause"])
def test_a_firmware_that_does_not_touch_its_switches_is_homed_after_a_mishap(mishap):
    with closing(Robot(quick_moves=False, hand_guard="pause")) as robot:
        robot.look()
        request = robot.aimer.move(robot.driver.session, Goal.parse("wall", "red:0", "d4v"))
        robot.run(1)
        robot.gripper.miss_next_grip() if mishap == "miss" else robot.driver.session.hold(True)
        robot.run(1)
        robot.driver.session.hold(False)
        robot.wait(request)
        robot.look()
        assert robot.driver.status.state is State.UNHOMED


@pytest.mark.parametrize("slip", [(40, 0), (-40, 0), (0, 40), (0, -40)])
def test_a_belt_that_slips_4_mm_between_moves_costs_no_wall(robot, slip):
    robot.run(1)
    assert robot.machine.slip(*slip, in_travel=False)
    assert robot.carry("red:0", "d4v") < 0.3 and robot.carry("red:1", "f6h") < 0.3
    assert robot.machine.rig.readings.stalled_steps == 0


@pytest.mark.parametrize("slip", [(40, 0), (0, -40)])
def test_a_slip_that_ends_the_way_home_on_a_switch_raises_no_alarm(robot, slip):
    request = robot.start("wall", "red:0", "d4v")
    robot.run_until(lambda: request.stage == "to_rest" and robot.machine.slip(*slip, True))
    assert robot.wait(request).code is Code.NONE
    pins = robot.machine.rig.readings
    assert (pins.x, pins.y, pins.stalled_steps) == (-30, 30, 0)


def test_a_firmware_that_does_not_touch_its_switches_is_homed_after_a_landing_far_out():
    with closing(Robot(quick_moves=False)) as robot:
        robot.run(1)
        robot.machine.slip(0, 35, in_travel=False)
        assert robot.carry("e1", "e2") > 3
        assert robot.driver.status.state is State.UNHOMED
        robot.get_ready()
        assert robot.carry("e2", "e3") < 0.3
        assert robot.aimer.trouble == ""


def test_slow_drift_is_corrected_up_to_its_bound_and_is_named_beyond_it(robot):
    moves = pairwise(TO_AND_FRO)
    for step in range(1, 21):
        robot.shift(0.12 * step, -0.1 * step)
        assert robot.carry(*next(moves)) < 1.5
    assert robot.aimer.trouble == ""
    assert robot.carry("red:0", "b4v") < 1.5
    robot.shift(2.4, -4.0)
    for _ in range(10):
        robot.carry(*next(moves))
    assert "out along Y, and only 3 mm is corrected" in robot.aimer.trouble
    assert robot.aimer.drifts[1].correction_mm == -3


@pytest.mark.parametrize(("known_mm", "error_mm"), [(0.0, 1.0), (2.0, 0.0)])
def test_backlash_is_made_up_for_from_either_side(known_mm, error_mm):
    with closing(Robot(build=Build(backlash_mm=2.0), y_backlash_mm=known_mm)) as robot:
        for source, target, side in (("e1", "e3", -1), ("e3", "e2", 1)):
            robot.wait(robot.start("pawn", source, target))
            off_mm = robot.table.pawn(Colour.RED).y_mm - geometry.centre(parse_place(target)).y_mm
            assert off_mm == pytest.approx(side * error_mm, abs=0.25)
