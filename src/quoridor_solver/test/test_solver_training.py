import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from quoridor_core import Game
from quoridor_solver.engines.engine import WEIGHTS, Engine, Limits, load_network

TRAIN = Path(__file__).resolve().parent.parent / "training/train.py"


@pytest.mark.skipif(not shutil.which("c++"), reason="no C++ compiler")
def test_training_learns_from_nothing_resumes_and_tells_the_stronger_side(tmp_path, monkeypatch):
    monkeypatch.setenv("CXXFLAGS", "-O1")  # Compiling is most of this test's time.

    def train(generations):
        options = ["--games", "150", "--nodes", "200", "--generations", str(generations)]
        options += ["--jobs", "2"]
        return subprocess.check_output([sys.executable, TRAIN, tmp_path, *options], text=True)

    lines = [line.split() for line in train(1).splitlines()]
    epochs = [words for words in lines if words[0] == "epoch"]
    policy_losses = [float(words[words.index("policy") + 1].rstrip(",")) for words in epochs]
    assert policy_losses[-1] < policy_losses[0]

    played = (tmp_path / "samples-001.bin").read_bytes()
    shares = [(int(words[0]), int(words[2])) for words in lines if words[1] == "games,"]
    assert [games for games, _ in shares] == [75, 75]
    assert len(played) == 32 * sum(samples for _, samples in shares)
    assert [path.name for path in tmp_path.glob("samples-*")] == ["samples-001.bin"]
    assert played.count(played[: 32 * 10]) == 1, "both jobs played the same games"

    (tmp_path / "samples-002.bin.partial").write_text("cut short")
    resumed = train(2)
    assert "Generation 2 of 2: playing" in resumed
    assert "Generation 1" not in resumed
    assert "Building" not in resumed

    engine = Engine()
    engine.network = load_network(tmp_path / "weights-002.qnet")
    assert engine.think(Game(), "max", Limits(nodes=2000)).move in Game().legal_moves()

    def verdict(*sides):
        command = [tmp_path / "selfplay", "games=400", "sprt=50", *sides]
        return subprocess.check_output(command, text=True).splitlines()[-1]

    strong = f"net={WEIGHTS}"
    assert "accepted" in verdict(f"a.{strong}", "nodes=100")
    assert "rejected" in verdict(f"b.{strong}", "nodes=100")


def test_the_common_openings_are_legal():
    lines = re.findall(r'"([a-i]\d[^"]*)"', TRAIN.with_name("openings.hpp").read_text())
    assert len({Game(moves=line.split()).position for line in lines}) == 20
