import queue
import subprocess
import sys
import threading
import time

import pytest

from quoridor_core import Game
from quoridor_solver.engines.go import Go, time_for_move_s
from quoridor_solver.engines.protocol import serve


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
        ("go searchmoves", "Write"),
        ("go searchmoves e5", "e5"),
        ("go btime 500", "wtime is not given"),
        ("setoption name MultiPV value 0", "1 to 140"),
    ],
)
def test_a_bad_line_is_explained_and_changes_nothing(line, cause):
    error, *moves, legal = answers("position text / / a1 i9 / 0 0 / 1", line, "legal")
    is_awaited = line.startswith("go") and "perft" not in line
    assert moves == (["bestmove a2"] if is_awaited else [])
    assert error.startswith("info string error: ")
    assert cause in error
    assert legal == "legal a2 b1"


def test_a_finished_game_has_no_best_move():
    lines = answers("position text / / e9 a5 / 10 10 / 2", "legal", "go depth 1")
    assert lines == [
        "legal",
        "info string error: The game is over: red has won.",
        "bestmove (none)",
    ]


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


def last_lines(lines, count):
    return [line.split() for line in lines[-1 - count : -1]]


@pytest.mark.parametrize("limit", ["depth 4", "nodes 3000", "movetime 300"])
def test_multipv_gives_distinct_moves_best_first(limit):
    lines = answers("setoption name MultiPV value 3", "position startpos moves e2", f"go {limit}")
    best = last_lines(lines, 3)
    assert [words[3:5] for words in best] == [["multipv", rank] for rank in "123"]
    moves, scores = [w[w.index("pv") + 1] for w in best], [int(w[7]) for w in best]
    assert (len(set(moves)), scores) == (3, sorted(scores, reverse=True))
    assert lines[-1] == f"bestmove {moves[0]}"


def test_multipv_lists_no_more_moves_than_there_are_and_proves_each():
    lines = answers("setoption name MultiPV value 9", "position text / / a8 i5 / 0 0 / 1", "go")
    assert [(w[6], w[7], w[-1]) for w in last_lines(lines, 3)] == [
        ("mate", "1", "a9"),
        ("mate", "2", "b8"),
        ("mate", "3", "a7"),
    ]


@pytest.mark.parametrize("level", ["max", "greedy", "adaptive"])
@pytest.mark.parametrize("hands", ["0 0", "5 5"])
def test_searchmoves_keeps_it_from_the_best_move(level, hands):
    position = f"position text / / a8 i5 / {hands} / 1"
    lines = answers(f"setoption name Level value {level}", position, "go searchmoves a7 b8 depth 3")
    assert lines[-1] == "bestmove b8"


def test_a_clock_is_shared_out_and_never_used_up():
    position = Game().position
    assert Go.parse(["wtime", "10000", "btime", "1", "winc", "100"], position).limits.time_s == (
        pytest.approx(0.53, abs=0.01)
    )
    assert Go.parse(["wtime", "9000", "btime", "-20"], position.play("e2")).limits.time_s == 0
    assert time_for_move_s(position, 1.0, 30.0, moves_to_go=1) < 0.5
    left_s = 10.0
    for _ in range(250):
        left_s -= time_for_move_s(position, left_s, 0.1) + 0.03
        assert left_s > 0
        left_s += 0.1


@pytest.mark.parametrize("ending", ["ponderhit", "stop"])
@pytest.mark.parametrize("limit", ["depth 3", "wtime 500 btime 500"])
def test_pondering_gives_no_move_until_it_is_told(ending, limit):
    written = queue.Queue()

    def lines():
        yield from ("setoption name Ponder value true", f"go ponder {limit}")
        while not written.get(timeout=60).startswith("info depth 3"):
            pass
        time.sleep(0.3)
        yield from ("position startpos", "isready")
        while (line := written.get(timeout=60)) != "readyok":
            assert line.startswith("info")
        yield ending

    serve(lines(), written.put)
    assert written.queue[-1].startswith("bestmove ")


def test_the_expected_reply_is_named_when_that_is_asked_for():
    *_, info, last = answers("setoption name Ponder value true", "go depth 8")
    assert last == "bestmove {} ponder {}".format(*info.partition(" pv ")[2].split())


def test_a_line_past_the_limit_is_refused_once_and_the_next_is_heard():
    text = "position startpos moves" + " e2" * 400_000 + "\nisready\n"
    command = [sys.executable, "-m", "quoridor_solver"]
    done = subprocess.run(command, input=text, capture_output=True, text=True, check=True)
    assert done.stdout == "info string error: A line has up to 65536 characters.\nreadyok\n"


@pytest.mark.parametrize("moves_to_go", [0, -5, 5000])
def test_any_moves_to_go_gets_a_move(moves_to_go):
    lines = answers(f"go wtime 200 btime 200 movestogo {moves_to_go}")
    assert lines[-1].startswith("bestmove") and not any("error" in line for line in lines)


@pytest.mark.parametrize("endless", ["go ponder wtime 3000 btime 3000", "go infinite"])
@pytest.mark.parametrize("then", [["ucinewgame"], ["position startpos"], []])
def test_a_search_without_an_end_gives_way_to_the_next_game_or_search(endless, then):
    lines, written = queue.Queue(), queue.Queue()
    threading.Thread(target=serve, args=(iter(lines.get, None), written.put), daemon=True).start()
    for line in (endless, *then, "go nodes 100"):
        lines.put(line)
    for _ in range(2):
        while not written.get(timeout=60).startswith("bestmove"):
            pass
    lines.put(None)
