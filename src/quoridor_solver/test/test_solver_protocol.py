import queue
import threading

import pytest

from quoridor_core import Game
from quoridor_solver.protocol import serve


def answers(*lines):
    written = []
    serve(lines, written.append)
    return "\n".join(written).splitlines()


def test_handshake():
    lines = answers("uci", "", "isready\r\n")
    assert lines[-2:] == ["uciok", "readyok"]
    assert any(line.startswith("option name Level type combo default max") for line in lines)


def test_legal_and_perft_follow_the_position():
    lines = answers(
        "go perft 1",
        "position text / / e4 e6 / 0 0 / 1 moves e5",
        "legal",
        "go perft 1",
        "ucinewgame",
        "go perft 2",
    )
    assert lines == [
        "Nodes searched: 131",
        "legal d6 e4 e7 f6",
        "Nodes searched: 4",
        "Nodes searched: 16677",
    ]


@pytest.mark.parametrize("limit", ["depth 4", "nodes 500", "movetime 0", "movetime 20 depth 3"])
def test_go_streams_info_and_ends_with_a_legal_move(limit):
    *info, last = answers("position startpos moves e2 e8", f"go {limit}")
    assert info
    assert all(line.startswith("info depth ") and " pv " in line for line in info)
    assert last.removeprefix("bestmove ") in map(str, Game(moves=["e2", "e8"]).legal_moves())


def test_a_proven_result_is_given_in_moves():
    assert " score mate 2 " in answers("position text / / a7 i5 / 0 0 / 1", "go depth 1")[-2]
    assert " score mate -2 " in answers("position text / / a7 i5 / 0 0 / 2", "go depth 1")[-2]


def test_the_level_is_used():
    lines = answers(
        "setoption name Level value greedy", "position text a2c2 / / i1 e3 / 5 5 / 1", "go"
    )
    assert lines[-1] == "bestmove e2h"


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("hello", "not a command"),
        ("position", "startpos"),
        ("position startpos moves e2 e8 e4", "Move 3"),
        ("position text / / e1 e1 / 10 10 / 1", "Both pawns"),
        ("position text a1 / b1 / a1 e9 / 9 9 / 1", "no path"),
        ("setoption name Level value best", "not a level"),
        ("setoption name Hash value 0", "1 to 4096"),
        ("setoption name Threads value many", "1 to 64"),
        ("setoption name Evaluation value magic", "network or hand"),
        ("setoption name Weights value no such file", "no such file"),
        ("setoption name Colour value red", "no option"),
        ("setoption name Level", "value"),
        ("go depth", "Write"),
        ("go depth 2 depth 3", "Write"),
        ("go movetime -5", "whole number"),
        ("go perft 2 depth 1", "Write"),
    ],
)
def test_a_bad_line_is_explained_and_changes_nothing(line, cause):
    error, legal = answers("position text / / a1 i9 / 0 0 / 1", line, "legal")
    assert error.startswith("info string error: ")
    assert cause in error
    assert legal == "legal a2 b1"


def test_a_finished_game_has_no_best_move():
    lines = answers("position text / / e9 a5 / 10 10 / 2", "legal", "go depth 1")
    assert lines == ["legal", "info string error: The game is over: red has won."]


@pytest.mark.parametrize("ending", ["stop", "quit"])
def test_a_long_search_hears_isready_and_can_be_ended(ending):
    lines, written = queue.Queue(), queue.Queue()
    server = threading.Thread(target=serve, args=(iter(lines.get, None), written.put), daemon=True)
    server.start()

    def expect(word):
        while not (line := written.get(timeout=60)).startswith(word):
            assert line.startswith("info")

    lines.put("go movetime 600000")
    expect("info")
    lines.put("isready")
    expect("readyok")
    lines.put(ending)
    expect("bestmove")
    lines.put(None)
    server.join(60)
    assert not server.is_alive()
