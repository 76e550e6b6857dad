"""What the page is told stands on the table."""

from dataclasses import replace

import pytest

from quoridor_core import Board, Game, parse_square
from quoridor_web.live import CameraReading, Live

START = replace(Board.of_game(Game()), red_rack=frozenset(range(10)))
STEPPED = replace(START, blue=parse_square("e5"))


def machine(state, x_mm=0.0, y_mm=0.0):
    return {"state": state, "x_mm": x_mm, "y_mm": y_mm}


@pytest.fixture
def live():
    live = Live()
    live.take_reading(CameraReading("ok", "", True, START), 0.0)
    return live


@pytest.mark.parametrize(
    ("status", "still", "square"),
    [
        ("ok", True, "e5"),
        ("unsure", True, "e5"),
        ("ok", False, "e9"),
        ("obstructed", True, "e9"),
        ("no_board", True, "e9"),
    ],
)
def test_only_a_still_clear_reading_changes_the_table(live, status, still, square):
    live.take_reading(CameraReading(status, "", still, STEPPED), 1.0)
    assert live.snapshot(1.0)["table"]["blue"] == square


def test_sources_that_fall_silent_are_not_shown_as_live(live):
    live.take_game({"planned_move": ""}, 0.0)
    live.take_machine(machine("idle"), 0.0)
    parts = ("game", "machine", "camera", "table")
    assert all(live.snapshot(2.0)[part] for part in parts)
    assert not any(live.snapshot(10.0)[part] for part in parts)


def test_a_reading_from_before_a_gap_does_not_come_back(live):
    live.take_reading(CameraReading("obstructed", "A hand.", True, START), 60.0)
    assert live.snapshot(60.0)["table"] is None


def test_a_carried_wall_leaves_the_slot_it_was_picked_from_and_lands_as_planned(live):
    live.take_game({"planned_move": "d4h"}, 0.0)
    live.take_stage("picking", 0.1)
    live.take_machine(machine("moving", -33.0, 87.0), 0.2)
    for stage in ("to_place", "placing"):
        live.take_stage(stage, 0.3)
        live.take_reading(CameraReading("ok", "", True, START), 0.3)
        shown = live.snapshot(0.3)
        assert shown["carried"] == "wall"
        assert shown["table"]["racks"]["red"] == [0, 1, 2, 4, 5, 6, 7, 8, 9]
    live.take_stage("to_rest", 0.4)
    shown = live.snapshot(0.4)
    assert (shown["carried"], shown["table"]["walls"]) == ("", {"d4h": "red"})


def test_the_camera_overrules_the_plan_when_the_gripper_missed(live):
    live.take_game({"planned_move": "e2"}, 0.0)
    live.take_machine(machine("moving"), 0.1)
    live.take_stage("to_place", 0.2)
    assert (live.snapshot(0.2)["carried"], live.snapshot(0.2)["table"]["red"]) == ("pawn", None)
    live.take_stage("to_rest", 0.3)
    assert live.snapshot(0.3)["table"]["red"] == "e2"
    live.take_machine(machine("idle"), 0.4)
    live.take_reading(CameraReading("ok", "", True, START), 0.5)
    assert live.snapshot(0.5)["table"]["red"] == "e1"
