"""Reaches during real moves: vision, driver and our firmware together."""

from dataclasses import replace

from quoridor_benchmarks.guard import station
from quoridor_benchmarks.guard.reaches import run_series
from quoridor_sim.render import load_hands
from quoridor_sim.table_settings import TableSettings
from quoridor_vision import VisionSettings

SMALL = TableSettings(width=640, height=360)


def test_under_a_high_camera_each_reach_is_held_and_none_is_let_pass(hands):
    built = TableSettings(width=960, height=540, camera_mm=700)
    outcome = run_series(4, 1, built, ["harsh"], load_hands(hands))
    assert {(reach.held, reach.let_pass) for reach in outcome.reaches} == {(True, False)}
    assert (outcome.failures, outcome.needless_pauses) == ([], [])


def test_a_curtain_holds_each_reach_in_time():
    outcome = run_series(3, 0, replace(SMALL, curtain=True), ["steady"])
    assert {(reach.held_early, reach.let_pass) for reach in outcome.reaches} == {(True, False)}
    assert outcome.failures == []


def test_a_guard_that_leaves_the_margin_unwatched_is_found_to_be_late(monkeypatch):
    reader, board_only = station.StreamReader, VisionSettings(watch_margin=False)
    monkeypatch.setattr(station, "StreamReader", lambda _, looks: reader(board_only, looks))
    outcomes = (
        run_series(3, 0, replace(SMALL, camera_mm=550, seed=seed), ["steady"]) for seed in range(10)
    )
    reaches = (reach for outcome in outcomes for reach in outcome.reaches)
    assert any(reach.visible_early and not reach.held_early for reach in reaches)


def test_the_gantrys_shadow_on_sunlit_tiles_holds_no_move(monkeypatch):
    sun = {"exposure": 1.15, "cast": (0.88, 1, 1.12), "shadow": 0.3, "shadow_deg": 200}
    monkeypatch.setattr(station, "relit", lambda light, _: replace(light, **sun, shadow_edge_mm=15))
    outcome = run_series(0, 1, SMALL, ["ordinary"])
    assert (outcome.calm_moves, outcome.failures, outcome.needless_pauses) == (1, [], [])
