import os
from datetime import date

import pytest

from quoridor_web.archive import Archive

EIGHT_MOVES = "e8 d1 e7 e1 e6 d1 e5 c1 e4 d1 e3 c1 e2 b1 e1"


@pytest.fixture
def save(tmp_path):
    (tmp_path / "games").mkdir()

    def write(file, moves=EIGHT_MOVES, **tags):
        tags = {"Date": date.today(), "First": "blue", "Blue": "Ada", "Result": "blue"} | tags
        lines = [f'[{name} "{value}"]' for name, value in tags.items() if value]
        (path := tmp_path / "games" / file).write_text("\n".join([*lines, moves]))
        return path

    return write


def test_a_win_is_in_the_players_own_moves(save, tmp_path):
    save("one.txt")
    save(
        "two.txt",
        f"f1 {EIGHT_MOVES}".replace("d1", "g1")
        .replace("c1", "h1")
        .replace("e1 e6", "f1 e6")
        .replace("b1", "i1"),
        First="red",
    )
    assert [row["count"] for row in Archive(tmp_path).today()["best"]] == [8, 8]


def test_a_game_whose_end_was_undone_counts_once_by_its_last_end(save, tmp_path):
    for file in ("day-1.txt", "day-1.2.txt", "day-1_2.txt"):
        save(file)
    save("day-2.txt")
    save("day-2.2.txt", "e8 e2", Result="red")
    today = Archive(tmp_path).today()
    assert (today["blue"], today["red"], len(today["best"])) == (2, 1, 3)


def test_only_whole_games_against_the_robot_are_ranked(save, tmp_path):
    nearly_won = "/ / e1 a2 / 10 10 / 2"
    save("adopted.txt", "a1", Position=nearly_won)
    save("puzzle.txt", "a1", Position=nearly_won, Solutions="a1")
    save("friends.txt", RedBy="person")
    save("a_wall_short.txt", Position="/ / e1 e9 / 10 9 / 2", Blue="Bob")
    today = Archive(tmp_path).today()
    assert (today["blue"], [row["name"] for row in today["best"]]) == (2, ["Bob"])
    assert today["replay"]["moves"] == EIGHT_MOVES.split()


def test_the_day_is_the_date_tags_and_the_files_only_without_one(save, tmp_path):
    save("copied.txt", Date="2025-05-01", Blue="Old")
    save("unknown.txt", Date="????.??.??", Blue="Old")
    save("undated.txt", Date="")
    os.utime(save("undated_and_old.txt", Date="", Blue="Old"), (0, 0))
    os.utime(save("restored.txt", Date=f"{date.today():%Y.%m.%d}"), (0, 0))
    assert [row["name"] for row in Archive(tmp_path).today()["best"]] == ["Ada", "Ada"]
    listed = {game["name"]: game.get("day") for game in Archive(tmp_path).page(0)["games"]}
    assert listed["copied.txt"] == "2025-05-01"
    assert list(listed).index("restored.txt") < list(listed).index("copied.txt")
