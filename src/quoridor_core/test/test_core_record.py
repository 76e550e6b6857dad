import contextlib
import time

import pytest

from quoridor_core import Colour, Game, Position, Record, RecordError

MOVES = ["e2", "e8", "e3", "d4h", "a2v"]

VERSION_1 = """\
[Format "1"]
[Notation "modern algebraic"]
[First "blue"]
[Blue "Zo\u00eb \\"]\\" {x}"]

1. e8 e2
2. d4h
"""


def test_format_1_is_read_and_written():
    game = Game(Position(to_move=Colour.BLUE), ["e8", "e2", "d4h"])
    tags = {"Blue": 'Zo\u00eb "]" {x}'}
    assert str(Record(game, tags)) == VERSION_1
    record = Record.from_text(VERSION_1)
    assert (record.game.positions, record.tags) == (game.positions, tags)


@pytest.mark.parametrize(
    "text",
    [
        "e2 e8 e3 d4h a2v",
        "1. E2 E8\r\n\r\n2. E3 D4H\r\n3. A2V\r\n",
        "1.e2 1...e8 2)e3 d4h 3: a2v 1-0",
        "1,e2,e8\r2,e3,d4h\r3,a2v,\r",
        "1;e2;e8\n2;e3;d4h\n3;a2v;\n",
        "e2; e8; e3; d4h; a2v.",
        '"e2","e8","e3","d4h","a2v"',
        "\ufeff# e5 was open\ne2 {or\nd1} e8 (e7?) e3! d4h?! // a1h\na2v ; e5 is next",
        "e2\te8\u00a0e3 d4h a2v; a good wall",
        "[first red]\n[NOTATION \u201cModern-Algebraic\u201d]\ne2 e8 e3 d4h a2v *",
        "First: Red\nDate: 2024-05-01\n\ne2 e8 e3 d4h a2v",
    ],
)
@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_records_as_people_type_them_load_the_same(tmp_path, text, encoding):
    path = tmp_path / "game.txt"
    path.write_bytes(text.encode(encoding))
    assert list(map(str, Record.load(path).game.moves)) == MOVES


def test_a_game_from_an_adopted_position_keeps_its_start():
    game = Game(Position.from_text("d4 / a2 / e4 e6 / 9 8 / 2"), ["e5"])
    assert Record.from_text(str(Record(game))).game.positions == game.positions


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("e2 e8\r\ne4", r"line 2, move 2 \(red, e4\): It is too far"),
        ("e2 {a\nb}\ne8 zz", r"line 3, move 2 \(red, zz\): 'zz' is not a move"),
        ("e2 e8 i9h", "off the board"),
        ("e2;e8;e3x", "'e3x' is not a move"),
        ("e2 {never closed\ne8", "line 1: this comment is never closed"),
        ('[Notation "descriptive"]\ne2', "line 1: the notation is 'descriptive'"),
        ('[Format "2"]\ne2', "format '2'"),
        ('[First "green"]\ne2', "'green' is not a side"),
        ('[First "red"]\n[Position "/ / e1 e9 / 10 10 / 2"]', "Position has blue to move"),
        ('[First "red"]\ne2\n[First "red"]\ne2', "line 3: a second First"),
        ("e2\n[Red  ", "line 2: this tag is never closed"),
        ("\n# nothing\n", "no game"),
        pytest.param("e2 " * 100_000, "256 KiB", id="huge"),
    ],
)
def test_a_bad_record_says_where_and_why(text, words):
    with pytest.raises(RecordError, match=words):
        Record.from_text(text)


@pytest.mark.parametrize(
    ("head", "filling", "tail"),
    [
        ("[Red", " ", ""),
        ("[", "a", ""),
        ("", "[a ", ""),
        ('[a "', '\\"', ""),
        ("e2", ";", "1"),
        ("e2", " ;", ""),
        ("e2", "!", "x"),
        ("; ", "1", "x"),
        ("", " ", "red"),
        ("Position: ", "a1", " / / e1 e9 / 0 0 / 1"),
    ],
)
def test_no_damage_makes_a_record_slow_to_read(head, filling, tail):
    """At this size, quadratic time is minutes and linear time is tenths of a second."""
    text = head + filling * (250_000 // len(filling)) + tail
    began_s = time.process_time()
    with contextlib.suppress(RecordError):
        Record.from_text(text)
    assert time.process_time() - began_s < 10


def test_files_that_are_not_records_are_named(tmp_path):
    (tmp_path / "a.png").write_bytes(b"\x89PNG\r\n\0\0")
    with pytest.raises(RecordError, match=r"a\.png: it is not a text file"):
        Record.load(tmp_path / "a.png")
    with pytest.raises(RecordError, match=r"absent\.txt: No such file"):
        Record.load(tmp_path / "absent.txt")


@pytest.mark.parametrize(
    ("theirs", "ours"),
    [
        ("1. e2 e8 2. hd3 VH8; ha1", "e2 e8 d3h h8v a1h"),
        ('[Notation "barricade.gg"] e2 hh3 f2', "e2 h3h f2"),
        ('[Notation "Glendenning"]\n1. e8 e2 2. d3h h8v', '[First "blue"] e8 e2 d3h h8v'),
        ("notation: ISHTAR\n1. e2 e8 2. d4h h9v a2h", "e2 e8 d3h h8v a1h"),
        ("\ufeffd4 / / e2 e8 / 9 10 / 2\r\n", '[Position "d4 / / e2 e8 / 9 10 / 2"]'),
        ("//e1 e9/10 10/2", '[First "blue"]'),
    ],
)
def test_another_programs_record_is_the_same_game(theirs, ours):
    assert str(Record.from_text(theirs)) == str(Record.from_text(ours))


@pytest.mark.parametrize(
    ("text", "ending"),
    [
        ("1. e8 e2", 'legal game with the tag [Notation "Glendenning"].'),
        ("1. e2 e8 2. a9h", 'legal game with the tag [Notation "Ishtar"].'),
        ('[Notation "Ishtar"] e2 a1h', 'legal game with the tag [Notation "modern algebraic"].'),
        ("1. e2 e8 2. z9", "a wall (a1h to h8v)."),
        ('[Notation "Glendenning"] [First "red"] e2', "Glendenning has blue to move."),
        ('[Notation "Ishtar"] [Position "d4 / / e2 e8 / 9 10 / 2"]', "not in Ishtar."),
    ],
)
def test_a_notation_is_suggested_and_never_guessed(text, ending):
    with pytest.raises(RecordError) as caught:
        Record.from_text(text)
    assert str(caught.value).endswith(ending)
