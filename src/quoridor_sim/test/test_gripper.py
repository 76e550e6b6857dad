import math

import pytest

from quoridor_core import Colour, Square, geometry, parse_place
from quoridor_sim.gripper import Gripper
from quoridor_sim.scene import Kind, Piece
from quoridor_sim.table import Table


class Arm:
    def __init__(self):
        self.table = Table()
        self.gripper = Gripper(self.table)
        self.pose = {"x_mm": -40, "y_mm": -18, "lift": 130, "grip": 130, "rotation": 0}

    def go(self, **target):
        start = dict(self.pose)
        strides = math.ceil(max(abs(target[name] - start[name]) for name in target) / 2)
        for i in range(1, strides + 1):
            self.pose |= {n: start[n] + (target[n] - start[n]) * i / strides for n in target}
            self.gripper.update(**self.pose)

    def over(self, name, dx_mm=0, dy_mm=0, rotation=None):
        x_mm, y_mm = geometry.centre(place := parse_place(name))
        rotation = geometry.angle_deg(place) * 65 / 90 if rotation is None else rotation
        self.go(x_mm=x_mm + dx_mm, y_mm=y_mm + dy_mm, rotation=rotation)

    def pick(self, name, lift=10, **error):
        self.over(name, **error)
        for step in ({"lift": 75}, {"grip": 100}, {"lift": lift}, {"grip": 165}, {"lift": 130}):
            self.go(**step)

    def place(self, name, lift=10, **error):
        self.over(name, **error)
        for step in ({"lift": lift}, {"grip": 100}, {"lift": 75}, {"grip": 130}, {"lift": 130}):
            self.go(**step)

    def wall(self, name):
        self.table.put(Piece(Kind.WALL, "blue", 0, 0), parse_place(name))


@pytest.fixture
def arm():
    return Arm()


def test_carried_piece_is_off_the_table_and_passes_over_the_others(arm):
    arm.wall("e5h")
    arm.pick("red:9")
    assert arm.gripper.pose.held.kind is Kind.WALL and 9 not in arm.table.board().red_rack
    arm.over("e9")
    arm.place("e4v")
    assert arm.table.at(parse_place("e4v")).colour == "red"
    assert arm.gripper.collisions == [] and arm.gripper.pose.held is None


@pytest.mark.parametrize(
    ("source", "error"),
    [("e1", {"dx_mm": 13}), ("e1", {"lift": 40}), ("red:4", {"lift": 25}), ("e2", {})],
)
def test_closing_in_the_wrong_place_or_too_high_takes_nothing(arm, source, error):
    before = arm.table.board()
    arm.pick(source, **error)
    assert arm.gripper.pose.held is None and arm.table.board() == before
    assert arm.gripper.missed == 0


@pytest.mark.parametrize(("source", "error"), [("e1", {"dy_mm": 6}), ("red:4", {"rotation": 65})])
def test_finger_that_comes_down_on_a_piece_is_a_collision(arm, source, error):
    arm.pick(source, **error)
    assert arm.gripper.collisions[0].startswith("The gripper hit the red")
    assert arm.gripper.pose.held is None


def test_travel_with_the_lift_down_hits_what_is_in_the_way(arm):
    arm.wall("e1h")
    arm.pick("e1")
    arm.go(lift=10)
    arm.over("e2")
    said = " ".join(arm.gripper.collisions)
    assert "dragged" in said and "hit the blue wall" in said


@pytest.mark.parametrize(("source", "target"), [("e1", "e9"), ("red:0", "d4v"), ("red:0", "e4h")])
def test_lowering_onto_another_piece_is_a_collision(arm, source, target):
    arm.wall("d4h")
    arm.pick(source)
    arm.place(target)
    assert "hit the blue" in arm.gripper.collisions[0]


def test_wall_finds_a_near_groove_and_topples_on_the_tiles(arm):
    arm.pick("red:0")
    arm.place("d4h", dy_mm=2)
    assert arm.table.at(parse_place("d4h")) and not arm.gripper.collisions
    arm.pick("red:1")
    arm.place("d6h", dy_mm=5)
    assert arm.table.strays()[0].toppled and "onto the tiles" in arm.gripper.collisions[0]


def test_piece_let_go_in_the_air_topples(arm):
    arm.pick("e1")
    arm.place("e2", lift=75)
    assert arm.table.pawn(Colour.RED).toppled


def test_missed_grip_happens_once_and_leaves_the_piece(arm):
    arm.gripper.miss_next_grip()
    for square, missed in [(Square(4, 0), 1), (Square(4, 1), 1)]:
        arm.pick("e1")
        arm.place("e2")
        assert (arm.table.board().red, arm.gripper.missed) == (square, missed)
    assert arm.gripper.collisions == []


@pytest.mark.parametrize(("source", "target"), [("e1", "e2"), ("red:1", "a1v")])
def test_dropped_piece_lies_toppled_on_the_way(arm, source, target):
    arm.gripper.drop_next_piece()
    arm.pick(source)
    arm.place(target)
    assert [piece.toppled for piece in arm.table.strays()] == [True]
    assert (arm.gripper.dropped, arm.gripper.collisions) == (1, [])


def test_person_takes_the_held_piece(arm):
    assert arm.gripper.take_held() is None
    arm.pick("e1")
    assert arm.gripper.take_held().kind is Kind.PAWN
    arm.place("e2")
    assert arm.table.pawn(Colour.RED) is None
