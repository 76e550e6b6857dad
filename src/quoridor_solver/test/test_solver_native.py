"""The C++ core against the Python rules, and under sanitizers."""

import json
import os
import shutil
import subprocess
from itertools import islice
from pathlib import Path
from random import Random

import pytest

from quoridor_core import SQUARES, WALLS, Colour, Game, Position, QuoridorError, perft
from quoridor_solver import _native
from quoridor_solver.engines.codes import to_moves, to_native
from quoridor_solver.engines.engine import WEIGHTS

PACKAGE = Path(__file__).resolve().parent.parent
RULES_CASES = PACKAGE.parent / "quoridor_core/test/data/rules_cases.jsonl"
RANDOM_POSITIONS = int(os.environ.get("QUORIDOR_RANDOM_POSITIONS", "5000"))


def native_perft(position, depth):
    return _native.perft(to_native(position), depth, _native.Stop())


def random_positions(random):
    """Random walls, with the pawns dropped anywhere, and half the time side by side."""
    while True:
        walls = frozenset()
        for wall in random.sample(WALLS, 40):
            red, blue = random.sample(SQUARES, 2)
            if random.random() < 0.5:
                blue = min(
                    random.sample(SQUARES, 81),
                    key=lambda s: abs(abs(s.row - red.row) + abs(s.column - red.column) - 1),
                )
            left = min(10, 19 - len(walls))
            red_left = random.randint(0, max(left, 0))
            side = random.choice(list(Colour))
            position = Position(red, blue, walls | {wall}, red_left, left - red_left, side)
            try:
                position.validate()
            except QuoridorError:
                continue
            walls = position.walls
            yield position


def test_rules_cases():
    for case in map(json.loads, RULES_CASES.read_text().splitlines()):
        position = Game(moves=case["moves"]).position
        native = to_native(position)
        assert sorted(map(str, to_moves(native.legal_moves()))) == sorted(case["legal"])
        assert native_perft(position, 2) == case["perft2"]
        assert [native.distance(False), native.distance(True)] == case["dist"]


def test_random_positions_agree_with_the_python_rules():
    for number, position in zip(range(RANDOM_POSITIONS), random_positions(Random(1)), strict=False):
        native = to_native(position)
        assert set(to_moves(native.legal_moves())) == set(position.legal_moves()), str(position)
        assert [native.distance(False), native.distance(True)] == [*map(position.distance, Colour)]
        if number % 500 == 0:
            assert native_perft(position, 2) == perft(position, 2), str(position)


def test_perft_from_the_start():
    counts = [native_perft(Position(), depth) for depth in range(5)]
    assert counts == [1, 131, 16_677, 2_062_264, 247_569_030]


@pytest.mark.parametrize(
    ("pawns", "walls", "hands", "reason"),
    [
        ((4, 81), [], (10, 10), "off the board"),
        ((4, 4), [], (10, 10), "share"),
        ((4, 76), [], (11, 0), "walls left"),
        ((4, 76), [81], (10, 10), "too many"),
        ((4, 76), [81, 82], (5, 5), "does not fit"),
        ((4, 76), [300], (5, 5), "not a wall"),
        ((0, 76), [81, 163], (5, 5), "sealed"),
    ],
)
def test_an_impossible_position_never_reaches_the_search(pawns, walls, hands, reason):
    with pytest.raises(ValueError, match=reason):
        _native.Position(pawns, walls, hands, 0)


@pytest.mark.skipif(not shutil.which("c++"), reason="no C++ compiler")
def test_whole_games_and_moves_put_off_under_asan_and_ubsan(tmp_path):
    sources = [s for s in sorted(PACKAGE.glob("cpp/*.cpp")) if s.stem != "bindings"]
    sources.append(PACKAGE / "test/sanitized_games.cpp")
    unity = tmp_path / "all.cpp"  # One unit builds in half the time.
    unity.write_text("".join(f'#include "{source}"\n' for source in sources))
    flags = ["-std=c++17", "-Og", "-pthread", "-D_GLIBCXX_ASSERTIONS", f"-I{PACKAGE / 'cpp'}"]
    flags += ["-fsanitize=address,undefined", "-fno-sanitize-recover=all"]
    subprocess.run(["c++", *flags, unity, "-o", tmp_path / "games"], check=True)
    done = subprocess.run([tmp_path / "games", WEIGHTS], capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (0, "")
    searches, solved, claimed_lines_found = map(int, done.stdout.split())
    assert searches > 300
    assert solved > 0
    assert claimed_lines_found > 90  # Of 100: the order of the moves has a small say.


def test_the_network_scores_a_position_and_its_mirror_image_alike():
    network, table, stop = _native.Network(str(WEIGHTS)), _native.Table(1 << 10), _native.Stop()

    def score(native):
        limits = {"seconds": None, "depth": 0, "nodes": None, "noise": 0, "seed": 0, "threads": 1}
        return _native.think(
            native, [], table, network, **limits, solved_walls=-1, stop=stop, progress=print
        ).score

    positions = [p for p in islice(random_positions(Random(2)), 1000) if not p.winner]
    positions += [Game(moves=["e2", "e8", str(wall)]).position for wall in WALLS]
    scores = [score(to_native(position)) for position in positions]
    assert scores == [score(to_native(position, mirrored=True)) for position in positions]
    assert len(set(scores)) > 300


@pytest.mark.skipif(not shutil.which("c++"), reason="no C++ compiler")
def test_no_race_is_misjudged(tmp_path):
    sources = PACKAGE / "test/races.cpp", PACKAGE / "cpp/retrograde.cpp"
    flags = "-std=c++17", "-O1", f"-I{PACKAGE / 'cpp'}"
    subprocess.run(["c++", *flags, *sources, "-o", tmp_path / "races"], check=True)
    races, judged, wrong = map(
        int, subprocess.check_output([tmp_path / "races", "100", "1"]).split()
    )
    assert wrong == 0
    assert judged > 0.95 * races > 500_000
