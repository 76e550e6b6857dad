"""From a misread in a bag to a regression test, as docs/extending.md tells it."""

import json
import re
import shlex
from pathlib import Path

import pytest
from robot_harness import BRINGUP

from quoridor_tools import cli

pytest.importorskip("rosbags", reason="clips are written with rosbags")

SHORT_GAME = Path(__file__).parent / "data" / "short_game.mcap.zstd"
GUIDE = (Path(__file__).parents[3] / "docs/extending.md").read_text()
AT_S, TRUTH = re.search(r'clip \S+ --at (\S+) --truth "(.*?)"', GUIDE).groups()


@pytest.fixture
def quoridor(capsys, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "my_game").symlink_to(SHORT_GAME)

    def run(line):
        return cli.main(shlex.split(line), BRINGUP), *capsys.readouterr()

    return run


def test_the_guides_commands_make_a_clip_that_passes(quoridor):
    guide = GUIDE.partition("## From a misread")[2].partition("\n## ")[0]
    lines = re.findall(r"^\./quoridor (.*?)(?: +#.*)?$", guide, re.MULTILINE)
    assert [quoridor(line)[0] for line in lines] == [0, 0]


def test_only_a_clip_with_the_right_truth_passes(quoridor):
    truths = {
        "right": TRUTH.upper().replace("=", " = "),
        "wall": f"{TRUTH}, h8h",
        "pawn": f"red=none {TRUTH[7:]}",
    }
    for name, truth in truths.items():
        assert quoridor(f"clip my_game --at {AT_S} --truth '{truth}' --out {name}")[0] == 0
    status, out, _ = quoridor("replay wall right pawn --json")
    results = list(map(json.loads, out.splitlines()))
    assert (status, [result["passed"] for result in results]) == (1, [False, True, False])
    assert "h8h" in results[0]["message"]
    assert sum(file.stat().st_size for file in Path("right").iterdir()) < 1e6


@pytest.mark.parametrize(
    ("flags", "words"),
    [
        ("--at 9999 --truth 'red=e1 blue=e9' --out new", "no frame near 9999 s"),
        ("--at nan --truth 'red=e1 blue=e9' --out new", "no frame near"),
        ("--at 9 --truth 'red=e1' --out new", "needs both pawns"),
        ("--at 9 --truth 'red=e1 red=e2' --out new", "each pawn once"),
        ("--at 9 --truth 'red=e1 blue=e9 z9h' --out new", "z9h"),
        ("--at 9 --truth 'red=e1 blue=e9' --out my_game", "exists already"),
    ],
)
def test_bad_input_gets_one_sentence_and_leaves_nothing(quoridor, flags, words):
    status, _, error = quoridor(f"clip my_game {flags}")
    assert (status, error.count("\n"), Path("new").exists()) == (2, 1, False)
    assert words in error


def test_review_takes_a_bag(quoridor):
    status, out, _ = quoridor(f"review {SHORT_GAME} --json --nodes 200")
    assert (status, '"c1v"' in out.splitlines()[0]) == (0, True)
