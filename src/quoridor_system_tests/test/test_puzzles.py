"""The puzzles that come with the page."""

import json
from importlib import resources
from itertools import islice

from quoridor_core import Game, Position, parse_move, symmetry
from quoridor_solver import _native
from quoridor_solver.coach.puzzles import puzzles
from quoridor_solver.engines.codes import to_moves, to_native
from quoridor_web.practice import puzzles as on_the_page

LINES = resources.files("quoridor_web.practice").joinpath("puzzles.jsonl").read_text().splitlines()
SHIPPED = [json.loads(line) for line in LINES]


def test_each_is_a_proven_win_that_every_obvious_step_throws_away():
    """As the page has them, so also after the colours have been swapped."""
    for puzzle in on_the_page.puzzles():
        position = Position.from_text(puzzle["position"])
        scores = _native.solve(to_native(position))
        winning = set(to_moves([code for code, score in scores.items() if score > 0]))
        assert winning == set(map(parse_move, puzzle["solutions"])) and len(winning) in (1, 2)
        left = {
            step: position.play(step).distance(position.to_move) for step in position.pawn_moves()
        }
        assert all(left[step] > min(left.values()) for step in winning & left.keys())
        assert position.to_move == "blue"


def test_there_are_two_hundred_from_real_games_and_no_two_alike():
    positions = [Game(moves=puzzle["moves"]).position for puzzle in SHIPPED]
    assert [*map(str, positions)] == [puzzle["position"] for puzzle in SHIPPED]
    swapped = [*positions, *map(symmetry.swapped, positions)]
    assert len({*swapped, *map(symmetry.mirrored, swapped)}) == 4 * 200


def test_they_are_what_the_engine_makes_today():
    assert [puzzle.to_json() for puzzle in islice(puzzles(1), 2)] == SHIPPED[:2]
