import argparse
import csv

import pytest

from quoridor_core import QuoridorError, Record
from quoridor_solver.arena import tournament_command
from quoridor_solver.arena.contestant import FileContestant, contestant_named

RUNNER = """
def choose(position):
    side = position.to_move
    return min(position.pawn_moves(), key=lambda step: position.play(step).distance(side))
"""
GREEDY = "from quoridor_solver import greedy_move as choose"
# It goes nowhere, so every sound entry beats it, and two such draw.
IDLER = RUNNER.replace("min(", "max(")
ENTRIES = {
    "greedy": GREEDY,
    "random": "\ufeff" + RUNNER.replace("\n", "\r\n"),  # It must not hide Python's own module.
    "runner": "import random\nrandom.seed(1)\n"
    + RUNNER.replace("return min", "return str(min").rstrip()
    + ")",
    "=1+1": IDLER,
    "idle Zo\u00eb": "import sys\nprint('Notes are fine.', file=sys.stderr)" + IDLER,
    "@idle": IDLER,
    "crashes": "def choose(position):\n    return 1 / 0",
    "prints": RUNNER.replace("    side", "    print('bestmove e2')\n    side"),
    "hangs": "def choose(position):\n    while True: pass",
    "cheats": "def choose(position):\n    return 'a5'",
}


def play(folder, entries, *options):
    for name, code in entries.items():
        (folder / f"{name}.py").write_text(code, "utf-8")
    parser = argparse.ArgumentParser()
    tournament_command.add_arguments(parser)
    tournament_command.run(parser.parse_args([str(folder), "--csv", f"{folder}/t.csv", *options]))
    with (folder / "t.csv").open(encoding="utf-8-sig") as file:
        return {row["player"]: row for row in csv.DictReader(file)}


def test_ten_entries_of_which_four_are_broken_end_in_the_right_order(tmp_path):
    table = play(tmp_path, ENTRIES, "--games", "1", "--movetime", "700")
    points = {name: float(row["points"]) for name, row in table.items()}
    assert list(points.values()) == sorted(points.values(), reverse=True)
    assert sum(points.values()) == 45
    assert sum(points[name] for name in ("greedy", "random", "runner")) == 3 + 3 * 7
    assert [points[name] for name in ("'=1+1", "'@idle", "idle Zo\u00eb")] == [5, 5, 5]
    assert sum(points[name] for name in ("crashes", "prints", "hangs", "cheats")) == 6
    reasons = {name: row["reason"] for name, row in table.items() if row["reason"]}
    assert "line 2: ZeroDivisionError" in reasons.pop("crashes")
    assert "printed 'bestmove e2" in reasons.pop("prints")
    assert "in 0.8 s" in reasons.pop("hangs")
    assert "a5" in reasons.pop("cheats")
    assert reasons == {}
    records = [Record.load(file) for file in (tmp_path / "games-1").iterdir()]
    assert (len(records), sum("Reason" in record.tags for record in records)) == (45, 30)


def test_a_late_move_loses_and_files_that_do_not_load_lose_only_their_own_games(tmp_path):
    entries = {"late": RUNNER.replace("    side", "    import time; time.sleep(1.0)\n    side")}
    entries |= {
        "typo": "def choose(:",
        "exits": "import sys; sys.exit()",
        "empty": "",
        "_helper": "",
    }
    table = play(tmp_path, entries, "--movetime", "100")
    assert {name: row["points"] for name, row in table.items()} == {
        "late": "6",
        "typo": "0",
        "exits": "0",
        "empty": "0",
    }
    assert "no function choose" in table["empty"]["reason"]
    assert "SyntaxError" in table["typo"]["reason"]
    table = play(tmp_path, {"other": entries["late"]}, "--movetime", "100", "--games", "1")
    assert table["late"]["forfeits"] == "1"
    assert (tmp_path / "games-1").is_dir() and (tmp_path / "games-2").is_dir()


def test_a_folder_without_two_entries_is_refused(tmp_path):
    with pytest.raises(QuoridorError, match="has 1"):
        play(tmp_path, {"alone": RUNNER})


def test_the_arena_tells_a_students_file_from_a_script_that_speaks_the_protocol(tmp_path):
    (tmp_path / "mine.py").write_text(RUNNER)
    (tmp_path / "engine.py").write_text("#!/usr/bin/env python3\nprint('bestmove e2')")
    for file in tmp_path.iterdir():
        file.chmod(0o755)
    kinds = [type(contestant_named(str(tmp_path / name))) for name in ("mine.py", "engine.py")]
    assert [kind is FileContestant for kind in kinds] == [True, False]
