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
        (["arena", "--clock", "10 min"], "10+0.1"),
        (["review", "/ / e1 e1 / 10 10 / 1"], "Both pawns"),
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


@pytest.mark.parametrize("form", ["{}", '[Position "{}"]', None])
def test_review_takes_a_position_on_its_own(quoridor, tmp_path, form):
    given = position = "/ / a7 i3 / 0 0 / 2"
    if form:
        (given := tmp_path / "position.txt").write_text(form.format(position))
    assert quoridor("review", given)[:2] == (
        0,
        "Red's chance of winning is 0%.\nBest for blue: i2\n",
    )
    assert json.loads(quoridor("review", given, "--json")[1])["best"] == "i2"


def test_a_game_in_each_notation_has_the_same_review(quoridor, tmp_path):
    reviews = set()
    for text in (
        '[First "blue"] e8 e2 d2h e7v',
        '[First "blue"] e8 e2 hd2 ve7',
        '[Notation "Glendenning"] e8 e2 d2h e7v',
        '[Notation "Ishtar"] [First "blue"] e8 e2 d3h e8v',
    ):
        (tmp_path / "game.txt").write_text(text)
        reviews.add(quoridor("review", tmp_path / "game.txt", "--nodes", 500, "--json")[:2])
    ((status, out),) = reviews
    assert (status, [json.loads(line)["move"] for line in out.splitlines()][2:]) == (
        0,
        ["d2h", "e7v"],
    )


def test_an_engine_that_overruns_its_clock_loses_on_time(quoridor):
    slow = OUTSIDER.format(on_go="import time; time.sleep(1.1); print('bestmove a1h', flush=True)")
    outsider = shlex.join([sys.executable, "-c", slow])
    _, out, err = quoridor("arena", "greedy", outsider, "--games", 2, "--clock", "1+0.5")
    assert ("2 won" in out, err.count("out_of_time")) == (True, 2)


def test_bench_engine_prints_speed_and_signature(quoridor):
    result = json.loads(quoridor("bench", "engine", "--json")[1])
    assert result["perft_4"] == 247_569_030
    assert min(result["signature"], result["nodes_per_s"]) > 0
