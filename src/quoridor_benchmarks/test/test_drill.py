from contextlib import suppress

import pytest

from quoridor_benchmarks.drill.camera import DrillCamera
from quoridor_benchmarks.drill.game import Drill
from quoridor_core.hazards import Hazard
from quoridor_game.referee.sight import Sight
from quoridor_sim.faults import FAULTS, SLIPS


@pytest.mark.parametrize("first_seed", [0, 100, 200])
def test_games_with_faults_at_random_points_are_sound(first_seed):
    met = set()
    for seed in range(first_seed, first_seed + 70):
        result = Drill(seed).play()
        assert result["sound"], f"./quoridor bench referee --seed {seed} --games 1 --trace"
        assert result["moves"] == result["table"]["moves"]
        assert result["breaches"] == [], seed
        met |= result["faults"].keys()
    assert met == set(FAULTS) - set(SLIPS)


def test_strangers_who_go_by_the_voice_need_no_operator():
    drill = Drill(1, open_day=True)
    results = [drill.play() for _ in range(12)]
    assert [(r["breaches"], r["operator_calls"]) for r in results] == [([], 0)] * 12
    assert all(result["sound"] != result["abandoned"] for result in results)
    abandoned = sum('[Result "abandoned"]' in record for record in drill.saved.values())
    assert 0 < abandoned == sum(result["abandoned"] for result in results)


def test_a_seed_replays_exactly():
    traces = [], []
    for trace in traces:
        Drill(7, trace.append).play()
    assert len(traces[0]) > 100
    assert traces[0] == traces[1]


def test_the_drill_catches_a_referee_that_ignores_hands(monkeypatch):
    monkeypatch.setattr(Sight, "board", property(lambda s: s.still.board if s.still else None))
    breaches = [breach for seed in range(5) for breach in Drill(seed).play()["breaches"]]
    assert any("under a hand" in breach for breach in breaches)


def test_the_drill_catches_a_referee_that_trusts_a_frozen_picture(monkeypatch):
    monkeypatch.setattr(Sight, "carry_is_done", lambda _: None)
    judge = DrillCamera._hazard
    monkeypatch.setattr(
        DrillCamera, "_hazard", lambda *a: None if judge(*a) is Hazard.FROZEN else judge(*a)
    )

    def breaches(drill):
        with suppress(AssertionError):  # Once it has lost walls, the person may find none to play.
            return drill.play()["breaches"]
        return drill._machine.breaches

    found = (breach for seed in range(100) for breach in breaches(Drill(seed)))
    assert any("cannot be carried" in breach for breach in found)
