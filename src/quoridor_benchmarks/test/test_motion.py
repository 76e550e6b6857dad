import json
from pathlib import Path
from statistics import mean

import pytest

from quoridor_benchmarks import motion
from quoridor_sim.machines import emulator_problem

MEASURED = Path(__file__).parents[3] / "firmware/test/data/original_moves.json"


@pytest.mark.skipif(bool(emulator_problem()), reason=str(emulator_problem()))
def test_moves_take_at_most_76_percent_of_the_original_emulated_time_at_proven_speeds():
    moves = json.loads(MEASURED.read_text())["moves"]
    assert list(motion.ORIGINAL_MS) == [move["total_ms"] for move in moves]
    timings = motion.time_moves()
    assert all(
        motion.least_ms(*m) < ms for m, ms in zip(motion.MOVES, timings.moves_ms, strict=True)
    )
    assert timings.mean_ms <= 0.76 * mean(motion.ORIGINAL_MS)
    assert 1350 < timings.peak_steps_s <= 1400 and 95 < timings.peak_servo_units_s <= 100
