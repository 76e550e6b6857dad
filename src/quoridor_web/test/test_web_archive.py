"""Past games, from a folder that people also write to."""

import os

import pytest

from quoridor_web.archive import PAGE_SIZE, Archive
from quoridor_web.refusal import RefusalError


@pytest.fixture
def games(tmp_path):
    (tmp_path / "games").mkdir()
    return tmp_path / "games"


def test_there_are_no_games_before_the_folder_exists(tmp_path):
    assert Archive(tmp_path).page(0) == {"games": [], "total": 0}


def test_games_are_listed_newest_first_a_page_at_a_time(games):
    names = [f"{number}.txt" for number in range(PAGE_SIZE + 3)]
    for age, name in enumerate(names):
        (games / name).write_text("e2 e8")
        os.utime(games / name, (1000 - age, 1000 - age))
    archive = Archive(games.parent)
    listed = archive.page(0)["games"] + archive.page(PAGE_SIZE)["games"]
    assert [game["name"] for game in listed] == names


def test_a_game_from_an_adopted_position_keeps_its_start_and_comments(games):
    text = '[Position "d4 / a2 / e4 e6 / 9 8 / 2"]\n[Blue "Zoë"]\ne5 {a comment}'
    (games / "a.txt").write_text(text, encoding="utf-16")
    game = Archive(games.parent).game("a.txt")
    assert (game["first"], game["moves"], game["tags"]) == ("blue", ["e5"], {"Blue": "Zoë"})
    assert game["start"]["walls"] == {"a2v": "other", "d4h": "other"}
    assert (game["walls_left"], game["text"]) == ({"red": 9, "blue": 8}, text)


def test_a_damaged_record_says_why_and_can_still_be_downloaded(games):
    (games / "bad.txt").write_text("e2 e5")
    archive = Archive(games.parent)
    [listed] = archive.page(0)["games"]
    assert listed["error"].startswith("bad.txt: line 1")
    assert archive.file("bad.txt") == b"e2 e5"


@pytest.mark.parametrize("name", ["../private.txt", "link.txt", "pipe.txt", "notes.md", "\0", ""])
def test_nothing_but_the_folders_own_records_is_opened(games, name):
    (games.parent / "private.txt").write_text("e2")
    (games / "link.txt").symlink_to(games.parent / "private.txt")
    (games / "notes.md").write_text("e2")
    os.mkfifo(games / "pipe.txt")
    with pytest.raises(RefusalError, match="no such game"):
        Archive(games.parent).game(name)


def test_a_huge_file_is_refused(games):
    (games / "huge.txt").write_bytes(b" " * 300_000)
    with pytest.raises(RefusalError, match="too large"):
        Archive(games.parent).file("huge.txt")
