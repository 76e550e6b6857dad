from contextlib import closing, suppress
from dataclasses import fields, replace

import pytest

from quoridor_benchmarks.drill import camera
from quoridor_benchmarks.drill.game import Drill
from quoridor_driver.safety.gate import Gate
from quoridor_game.referee import Referee
from quoridor_game.referee.sight import Sight
from quoridor_game.wording.sentence import Sentence
from quoridor_sim.people.faults import FAULTS


def play(seed, trace=None):
    with closing(Drill(seed, trace)) as drill:
        return drill.play()


def test_games_with_faults_at_random_points_are_sound():
    met = set()
    for seed in range(12):
        result = play(seed)
        assert result["sound"], f"./quoridor bench referee --seed {seed} --games 1 --trace"
        assert result["moves"] == result["table"]["moves"]
        assert result["breaches"] == [], seed
        met |= result["faults"].keys()
    assert met == set(FAULTS)


def test_strangers_who_go_by_the_voice_need_no_operator():
    with closing(Drill(1, open_day=True)) as drill:
        results = [drill.play() for _ in range(6)]
        records = [path.read_text() for path in (drill.folder / "games").iterdir()]
    assert [(r["breaches"], r["operator_calls"]) for r in results] == [([], 0)] * 6
    assert all(result["sound"] != result["abandoned"] for result in results)
    abandoned = sum('[Result "abandoned"]' in record for record in records)
    assert 0 < abandoned == sum(result["abandoned"] for result in results)


def test_a_seed_replays_exactly():
    traces = [], []
    for trace in traces:
        play(7, trace.append)
    assert len(traces[0]) > 100
    assert traces[0] == traces[1]


@pytest.mark.parametrize("seed", range(2))
def test_rewording_every_sentence_changes_nothing_that_the_robot_does(seed, monkeypatch):
    """All that the referee says, and all that it hears from other nodes, is written backwards."""
    handle, words, done = Referee.handle, Sentence._filled, []

    def run(reword):
        def handle_reworded(referee, event, now_s):
            texts = {f.name for f in fields(event)} & {"message", "reason", "error", "problem"}
            event = replace(event, **{name: reword(getattr(event, name)) for name in texts})
            commands = handle(referee, event, now_s)
            done.extend((now_s, command) for command in commands)
            return commands

        monkeypatch.setattr(Referee, "handle", handle_reworded)
        monkeypatch.setattr(Sentence, "_filled", lambda *a, **k: reword(words(*a, **k)))
        done.clear()
        return play(seed), list(done)

    assert run(str) == run(lambda text: text[::-1])


def test_the_drill_catches_a_robot_that_ignores_hands(monkeypatch):
    monkeypatch.setattr(Sight, "board", property(lambda s: s.still.board if s.still else None))
    monkeypatch.setattr(Gate, "against_starting", lambda _: None)
    monkeypatch.setattr(Gate, "against_going_on", lambda _: None)
    assert any("starts_under_a_hand" in play(seed)["breaches"] for seed in range(10))


def test_the_drill_catches_a_robot_that_trusts_a_frozen_picture(monkeypatch):
    monkeypatch.setattr(Sight, "carry_is_done", lambda _: None)
    monkeypatch.setattr(camera, "_FROZEN_AFTER_MM", 1000)

    def breaches(seed):
        with closing(Drill(seed)) as drill, suppress(AssertionError):  # The walls may run out.
            return drill.play()["breaches"]
        return drill._breaches

    assert any("to be carried" in breach for seed in range(40) for breach in breaches(seed))
