"""Every number and claim in the coach's sentences, checked from their English by other code."""

import re
from collections import Counter, deque
from dataclasses import replace
from random import Random

import pytest

from quoridor_core import Game, Wall, parse_move
from quoridor_solver.coach.reasons import why_good
from quoridor_solver.coach.review import review_game
from quoridor_solver.engines.engine import Engine, Limits

TURNING_POINTS = 1000


def steps_to_go(position, side):
    """A search of its own, on the walls' names alone."""
    walls = {str(wall) for wall in position.walls}

    def is_open(column, row, right, up):
        column, row = min(column, column + right), min(row, row + up)
        ends = [(column, row), (column - 1, row) if up else (column, row - 1)]
        return not any(f"{chr(97 + c)}{r + 1}{'h' if up else 'v'}" in walls for c, r in ends)

    start = position.pawn(side).column, position.pawn(side).row
    queue, seen = deque([(*start, 0)]), {start}
    while True:
        column, row, steps = queue.popleft()
        if row == (8 if side == "red" else 0):
            return steps
        for right, up in ((0, 1), (0, -1), (1, 0), (-1, 0)):
            there = column + right, row + up
            if there not in seen and {*there} <= {*range(9)} and is_open(column, row, right, up):
                seen.add(there)
                queue.append((*there, steps + 1))


def added(position, move, side):
    return steps_to_go(position.play(move), side) - steps_to_go(position, side)


def worst_wall(position, victim):
    return max([0, *(added(position, wall, victim) for wall in position.wall_moves())])


def claims(before, played, better):
    """Each sentence, with what makes it true. US moves, THEM is the other side, M is a move and N
    a number of steps."""
    us, them, after = before.to_move, before.to_move.other, before.play(played)
    is_wall = isinstance(played, Wall)
    was_last = is_wall and before.walls_left(us) == 1
    passed = replace(before, to_move=them)

    def in_the_line(line, wall, n):
        reached = Game(after, line.split()).position
        return reached.to_move == them and len(wall) == 3 and added(reached, wall, us) == n

    return {
        "This step wins the game.": lambda: after.winner == us,
        "M would have won at once.": lambda m: m == better and before.play(m).winner == us,
        "THEM can now win at once.": lambda: any(after.play(m).winner for m in after.pawn_moves()),
        "THEM can now jump to M.": lambda m: len(m) == 2 and added(after, m, them) == -2,
        "This wall makes THEM's path N longer.": lambda n: (
            is_wall and added(before, played, them) == n
        ),
        "This wall makes US's own path N longer.": lambda n: (
            is_wall and added(before, played, us) == n
        ),
        "This step makes US's path N longer.": lambda n: (
            not is_wall and added(before, played, us) == n
        ),
        "This jump takes N off US's path.": lambda n: added(before, played, us) == -n == -2,
        "This step is on a shortest path: US then needs N, and THEM N.": lambda own, other: (
            (added(before, played, us), steps_to_go(after, us), steps_to_go(after, them))
            == (-1, own, other)
        ),
        "One wall of THEM's could add N to US's path, and after this one at most N.": lambda a, b: (
            is_wall and (worst_wall(passed, us), worst_wall(after, us)) == (a, b)
        ),
        "The wall M would have made THEM's path N longer.": lambda m, n: (
            m == better and len(m) == 3 and added(before, m, them) == n
        ),
        "After this step US needs N, and after M only N.": lambda own, m, best: (
            m == better and steps_to_go(after, us) == own > best == steps_to_go(before.play(m), us)
        ),
        "This wall costs a turn, and makes THEM's path no longer.": lambda: (
            is_wall and added(before, played, them) == 0
        ),
        "This wall costs a turn, and adds only N to THEM's path.": lambda n: (
            is_wall and added(before, played, them) == n
        ),
        "THEM can now play M, which makes US's path N longer.": lambda m, n: (
            added(after, m, us) == n
        ),
        "That was US's last wall, and THEM can now play M, which makes US's path N longer.": (
            lambda m, n: was_last and added(after, m, us) == n
        ),
        "That was US's last wall: THEM now needs N, and US N.": lambda other, own: (
            was_last and (steps_to_go(after, them), steps_to_go(after, us)) == (other, own)
        ),
        "After LINE, THEM can play M, which makes US's path N longer.": in_the_line,
    }


def checked(sentence, before, played, better=""):
    """The form of the sentence, or None for one that claims nothing."""
    if sentence.startswith("The engine prefers"):
        return None
    us, move = before.to_move, r"[a-i]\d[hv]?"
    parts = {"US": us, "THEM": us.other, "M": f"({move})", "LINE": f"((?:{move} ?)+)"}
    parts["N"] = r"(1 step|(?:[02-9]|\d\d) steps)"
    for form, is_true in claims(before, played, str(better)).items():
        pattern = re.sub(r"\b(US|THEM|M|N|LINE)\b", lambda word: parts[word[0]], form)
        if found := re.fullmatch(pattern, sentence, re.IGNORECASE):
            values = [int(text.split()[0]) if "step" in text else text for text in found.groups()]
            assert is_true(*values), f"{sentence} In {before}, after {played}."
            return form
    raise AssertionError(f"Nothing checks: {sentence}")


def turning_points():
    engine, random = Engine(), Random(1)
    while True:
        game, levels = Game(), random.choices(("beginner", "easy", "greedy", "medium"), k=2)
        while not game.outcome():
            level = levels[len(game.moves) % 2]
            game.push(engine.think(game, level, Limits(), random.randint(1, 10**6)).move)
        yield from (v for v in review_game(game, Limits(nodes=400)).verdicts if v.is_turning_point)


def test_the_reasons_for_a_thousand_turning_points_and_their_hints_are_true_and_mostly_specific():
    mistakes, hints = Counter(), Counter()
    for number, turn in zip(range(TURNING_POINTS), turning_points(), strict=False):
        position, better = turn.position, turn.best_line[0]
        mistakes[checked(turn.reason.written(), position, turn.played, better)] += 1
        if number % 4 == 0:
            hints[checked(why_good(position, better).written(), position, better)] += 1
    print(mistakes, hints)
    assert mistakes[None] <= 0.2 * TURNING_POINTS
    assert len(mistakes) > 8 and len(hints) > 3


def test_the_check_catches_a_wrong_number_and_a_wrong_side():
    position, wall = Game(moves=["e2"]).position, parse_move("e2h")
    assert checked("This wall makes red's path 1 step longer.", position, wall)
    for wrong in (
        "This wall makes red's path 2 steps longer.",
        "This wall makes blue's path 1 step longer.",
    ):
        with pytest.raises(AssertionError):
            checked(wrong, position, wall)
