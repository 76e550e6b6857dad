"""Reaches during real moves: vision, driver and our firmware together."""

from dataclasses import replace

from quoridor_benchmarks.guard import station
from quoridor_benchmarks.guard.reaches import run_series
from quoridor_sim.render import load_hands
from quoridor_vision import VisionSettings


def test_each_reach_that_shows_is_held_in_time_and_each_move_is_completed(hands):
    outcome = run_series(4, 1, 0, ["harsh"], 960, load_hands(hands))
    assert {reach.in_time for reach in outcome.reaches if not reach.hidden} == {True}
    assert (outcome.failures, outcome.needless_pauses) == ([], [])


def test_a_guard_that_leaves_the_margin_unwatched_is_found_to_be_late(monkeypatch):
    reader = station.StreamReader
    monkeypatch.setattr(station, "StreamReader", lambda: reader(VisionSettings(watch_margin=False)))
    outcome = run_series(4, 0, 0, ["steady"], 640)
    assert any(not reach.in_time and not reach.hidden for reach in outcome.reaches)


def test_the_gantrys_shadow_on_sunlit_tiles_holds_no_move(monkeypatch):
    sun = {"exposure": 1.15, "cast": (0.88, 1, 1.12), "shadow": 0.3, "shadow_deg": 200}
    monkeypatch.setattr(station, "relit", lambda light, _: replace(light, **sun, shadow_edge_mm=15))
    outcome = run_series(0, 1, 3, ["ordinary"], 640)
    assert (outcome.calm_moves, outcome.failures, outcome.needless_pauses) == (1, [], [])
