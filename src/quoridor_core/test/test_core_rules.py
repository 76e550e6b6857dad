import json
from pathlib import Path

import pytest

from quoridor_core import (
    Colour,
    Ending,
    Game,
    Illegal,
    IllegalMoveError,
    InvalidPositionError,
    NotationError,
    Outcome,
    Position,
    perft,
)

# Legal moves from OpenSpiel 2.0.2, checked against two independent engines.
CASES = [json.loads(line) for line in (Path(__file__).parent / "data/rules_cases.jsonl").open()]


def test_every_reference_position_has_the_same_moves_replies_and_paths():
    assert len(CASES) == 281
    for case in CASES:
        position = Game(moves=case["moves"]).position
        assert sorted(map(str, position.legal_moves())) == case["legal"], case["moves"]
        assert [position.distance(colour) for colour in Colour] == case["dist"], case["moves"]
        assert perft(position, 2) == case["perft2"], case["moves"]


def test_perft_from_the_start():
    assert [perft(Position(), depth) for depth in (1, 2)] == [131, 16_677]


@pytest.mark.parametrize(
    ("position", "move", "reason", "words"),
    [
        ("/ / e1 e9 / 10 10 / 1", "e1", Illegal.NOT_MOVED, "already on e1"),
        ("/ / e1 e9 / 10 10 / 1", "e3", Illegal.TOO_FAR, "too far from e1 to e3"),
        ("/ / e1 e9 / 10 10 / 1", "d2", Illegal.BAD_JUMP, "diagonal"),
        ("e1 / / e1 e9 / 9 10 / 1", "e2", Illegal.THROUGH_WALL, "blocks the step"),
        ("/ / e4 e5 / 10 10 / 1", "e5", Illegal.OCCUPIED, "other pawn is on e5"),
        ("/ / e4 e5 / 10 10 / 1", "d5", Illegal.BAD_JUMP, "behind the other pawn"),
        ("e5 / / e4 e5 / 9 10 / 1", "e6", Illegal.THROUGH_WALL, "blocks the jump"),
        ("e4 / / e4 e5 / 9 10 / 1", "e6", Illegal.THROUGH_WALL, "blocks the jump"),
        ("e5 / d5 / e4 e5 / 9 9 / 1", "d5", Illegal.THROUGH_WALL, "blocks the jump"),
        ("d4 / / e1 e9 / 9 10 / 1", "d4h", Illegal.OVERLAPS, "already a wall"),
        ("d4 / / e1 e9 / 9 10 / 1", "e4h", Illegal.OVERLAPS, "overlaps d4h"),
        ("d4 / / e1 e9 / 9 10 / 1", "d4v", Illegal.CROSSES, "crosses d4h"),
        ("a1 / / a1 e9 / 9 10 / 2", "b1v", Illegal.SEALS_IN, "b1v leaves red no path"),
        ("/ / e1 e9 / 0 10 / 1", "a1h", Illegal.NO_WALLS_LEFT, "Red has no walls"),
        ("/ / e9 e5 / 10 10 / 2", "e4", Illegal.GAME_OVER, "red has won"),
    ],
)
def test_an_illegal_move_says_why(position, move, reason, words):
    with pytest.raises(IllegalMoveError, match=words) as refusal:
        Position.from_text(position).play(move)
    assert refusal.value.reason is reason


@pytest.mark.parametrize(
    ("text", "error"),
    [
        ("", NotationError),
        ("/ / e1 / 10 10 / 1", NotationError),
        ("/ / e1 e9 / ten 10 / 1", NotationError),
        ("/ / e1 e9 / 10 10 / 3", NotationError),
        ("i4 / / e1 e9 / 9 10 / 1", NotationError),
        ("d4f / / e1 e9 / 9 9 / 1", NotationError),
        ("/ / e5 e5 / 10 10 / 1", InvalidPositionError),
        ("/ / e9 e1 / 10 10 / 1", InvalidPositionError),
        ("/ / e1 e9 / 11 9 / 1", InvalidPositionError),
        ("d4 / / e1 e9 / 10 10 / 1", InvalidPositionError),
        ("d4d4 / / e1 e9 / 9 9 / 1", InvalidPositionError),
        ("d4 / d4 / e1 e9 / 9 9 / 1", InvalidPositionError),
        ("a1 / b1 / a1 e9 / 9 9 / 1", InvalidPositionError),
    ],
)
def test_malformed_and_impossible_positions_are_told_apart(text, error):
    with pytest.raises(error):
        Position.from_text(text)


def test_the_documented_position_text():
    game = Game(moves=["e2", "e8", "e3", "e7", "e4", "e6", "d4h", "f4h", "a2v"])
    assert str(game.position) == "d4f4 / a2 / e4 e6 / 8 9 / 2"


def test_the_fifth_occurrence_of_a_position_is_a_draw():
    game = Game(moves=["d1", "d9", "e1", "e9"] * 4)
    assert game.outcome() == Outcome(None, Ending.REPETITION)
    game.pop()
    assert game.outcome() is None
