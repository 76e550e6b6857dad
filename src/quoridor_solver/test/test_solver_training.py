import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from quoridor_core import Game
from quoridor_solver.engine import Engine, Limits, load_network

TRAIN = Path(__file__).resolve().parent.parent / "training/train.py"


@pytest.mark.skipif(not shutil.which("c++"), reason="no C++ compiler")
def test_training_learns_from_nothing_and_resumes(tmp_path):
    def train(generations):
        options = ["--games", "150", "--nodes", "200", "--generations", str(generations)]
        return subprocess.check_output([sys.executable, TRAIN, tmp_path, *options], text=True)

    epochs = [line.split() for line in train(1).splitlines() if line.startswith("epoch")]
    policy_losses = [float(words[words.index("policy") + 1].rstrip(",")) for words in epochs]
    assert policy_losses[-1] < policy_losses[0]

    (tmp_path / "samples-002.bin.partial").write_text("cut short")
    resumed = train(2)
    assert "Generation 2 of 2: playing" in resumed
    assert "Generation 1" not in resumed
    assert "Building" not in resumed

    engine = Engine()
    engine.network = load_network(tmp_path / "weights-002.qnet")
    assert engine.think(Game(), "max", Limits(nodes=2000)).move in Game().legal_moves()
