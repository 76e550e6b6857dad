"""The commands engine, arena, review and bench engine."""

import json
import shlex
import subprocess
import sys
from pathlib import Path
from xml.etree import ElementTree

import pytest

from quoridor_core import Record
from quoridor_tools.cli import main

OUTSIDER = """
import sys
for line in sys.stdin:
    word = line.split()[0]
    if word == "go":
        {on_go}
    elif word == "quit":
        break
    print({{"uci": "uciok", "isready": "readyok"}}.get(word, "info"), flush=True)
"""


@pytest.fixture
def quoridor(capsys):
    def run(*words):
        status = main([str(word) for word in words], Path())
        return status, *capsys.readouterr()

    return run


def test_engine_answers_a_piped_script_and_survives_bad_bytes():
    program = "import sys; from quoridor_tools.cli import main; sys.exit(main(['engine'], None))"
    script = b"\xff\xfe\nposition startpos moves e2\ngo perft 1\ngo depth 2\n"
    done = subprocess.run([sys.executable, "-c", program], input=script, capture_output=True)
    lines = done.stdout.decode().splitlines()
    assert (done.returncode, done.stderr) == (0, b"")
    assert lines[0].startswith("info string error: ")
    assert lines[1] == "Nodes searched: 131"
    assert lines[-1].startswith("bestmove ")


def test_arena_plays_each_opening_with_both_colours(quoridor, tmp_path):
    match = ("arena", "hard", "beginner", "--games", 4, "--nodes", 2000, "--records", tmp_path)
    status, out, _ = quoridor(*match, "--json")
    result = json.loads(out)
    assert (status, result["wins"], result["forfeits"]) == (0, 4, [0, 0])
    assert result["elo_interval"][0] > 0
    records = [Record.load(path) for path in sorted(tmp_path.iterdir())]
    assert [record.tags["Red"] for record in records] == ["hard", "beginner"] * 2
    assert records[0].game.moves[:2] == records[1].game.moves[:2]
    assert all(record.game.position.winner == record.tags["Result"] for record in records)

    status, _, err = quoridor(*match)
    assert (status, "already holds games" in err) == (2, True)


@pytest.mark.parametrize(
    ("on_go", "ending"),
    [("print('bestmove i5', flush=True)", "illegal_move"), ("sys.exit(1)", "no_answer")],
)
def test_an_outside_engine_that_cheats_or_dies_forfeits(quoridor, on_go, ending):
    outsider = shlex.join([sys.executable, "-c", OUTSIDER.format(on_go=on_go)])
    status, out, err = quoridor("arena", "greedy", outsider, "--games", 2)
    assert status == 0
    assert "2 won, 0 drawn, 0 lost" in out
    assert ": 2 forfeited" in out
    assert err.count(ending) == 2


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["arena", "hardest"], "not a level"),
        (["arena", "max,Threads=0"], "1 to 64"),
        (["arena", "'unclosed"], "Cannot read the command"),
        (["arena", "--games", "3"], "even"),
        (["review", "no-such-game.txt"], "Cannot read"),
        (["review", "game.txt", "--plot", "plot.png"], ".svg"),
    ],
)
def test_bad_input_gets_one_sentence(quoridor, words, cause):
    status, out, err = quoridor(*words)
    assert (status, out, err.count("\n")) == (2, "", 1)
    assert cause in err


def test_review_finds_the_move_that_lost_the_race(quoridor, tmp_path):
    game, plot = tmp_path / "game.txt", tmp_path / "plot.svg"
    game.write_text('[Position "/ / a6 i4 / 0 0 / 1"]\n1. a7 i3 2. b7 i2 3. b8 i1\n')
    status, out, _ = quoridor("review", game, "--plot", plot)
    assert status == 0
    assert "2. red played b7, and went from 100% to 0%. Better: a8" in out
    assert "b7?" in ElementTree.parse(plot).getroot().itertext()

    moves = [json.loads(line) for line in quoridor("review", game, "--json")[1].splitlines()]
    assert [move["red_win_chance"] for move in moves] == [1, 1, 0, 0, 0, 0]
    assert [move["move"] for move in moves if move["turning_point"]] == ["b7"]


def test_review_takes_a_game_without_moves(quoridor, tmp_path):
    (tmp_path / "game.txt").write_text('[First "blue"]\n')
    status, out, _ = quoridor("review", tmp_path / "game.txt", "--nodes", 500)
    assert (status, "No move threw much away." in out) == (0, True)


def test_bench_engine_prints_speed_and_signature(quoridor):
    result = json.loads(quoridor("bench", "engine", "--json")[1])
    assert result["perft_4"] == 247_569_030
    assert min(result["signature"], result["nodes_per_s"]) > 0
