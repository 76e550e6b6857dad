"""Play a match from paired openings, and rate the first player against the second.

A player is a level, with any of the engine's options (hard, or max,Evaluation=hand,Threads=2),
a Python file with choose(position), or a command that speaks
the engine protocol ("path/to/engine --flag").
"""

import argparse
import json
import re
import sys
from contextlib import closing
from itertools import islice
from pathlib import Path

from quoridor_core import QuoridorError
from quoridor_core.arguments import whole_number
from quoridor_solver.arena.contestant import Contestant, contestant_named
from quoridor_solver.arena.matches import ALLOWANCE_S, Clock, Played, play_match
from quoridor_solver.arena.rating import elo, score_of

_UNTIMED_PATIENCE_S = 600.0


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("first", nargs="?", default="max", help="default: max")
    parser.add_argument("second", nargs="?", default="greedy", help="default: greedy")
    parser.add_argument(
        "--games", type=whole_number(2, 10**6), default=20, metavar="N", help="even; default: 20"
    )
    limit = parser.add_mutually_exclusive_group()
    limit.add_argument(
        "--movetime", type=whole_number(1, 10**7), default=100, metavar="MS", help="default: 100"
    )
    limit.add_argument("--nodes", type=whole_number(1, 10**9), metavar="N", help="instead of time")
    limit.add_argument("--clock", type=_clock, metavar="S+S", help="for each side, as in 10+0.1")
    parser.add_argument(
        "--seed", type=whole_number(0, 2**32 - 1), default=1, metavar="S", help="fixes the openings"
    )
    parser.add_argument(
        "--records", type=Path, metavar="DIR", help="save the games in a new folder"
    )
    parser.add_argument("--json", action="store_true", help="print the result as a JSON object")


def run(arguments: argparse.Namespace) -> int:
    if arguments.games % 2:
        raise QuoridorError("--games must be even, because each opening is played twice.")
    if folder := arguments.records:
        folder.mkdir(parents=True, exist_ok=True)
        if any(folder.glob("game-*.txt")):
            raise QuoridorError(f"{folder} already holds games: name a new folder.")
    go: str | Clock
    go, patience_s = f"go movetime {arguments.movetime}", arguments.movetime / 1000 + ALLOWANCE_S
    if arguments.nodes:
        go, patience_s = f"go nodes {arguments.nodes}", _UNTIMED_PATIENCE_S
    elif arguments.clock:
        go = arguments.clock
    games: list[Played] = []
    first, second = map(contestant_named, (arguments.first, arguments.second))
    try:
        with closing(first), closing(second):
            match = play_match(first, second, go, patience_s, arguments.seed)
            for played in islice(match, arguments.games):
                games.append(played)
                _show_progress(games, arguments.games)
                if folder:
                    record = played.record(first.name, second.name)
                    (folder / f"game-{len(games):04}.txt").write_text(str(record))
    finally:
        if games:  # An interrupted match still has a result.
            (_print_json if arguments.json else _print_text)(games, first, second)
    return 0


def _clock(text: str) -> Clock:
    seconds = re.fullmatch(r"([0-9]{1,5}(?:\.[0-9]+)?)(?:\+([0-9]{1,5}(?:\.[0-9]+)?))?", text)
    if not seconds or not float(seconds[1]):
        raise argparse.ArgumentTypeError("write the seconds and the increment, as in 10+0.1")
    return Clock(float(seconds[1]), float(seconds[2] or 0))


def _show_progress(games: list[Played], total: int) -> None:
    last, points = games[-1], sum(played.points for played in games)
    how = f"{last.ending} after {len(last.game.moves)} plies. {last.message}".strip()
    score = f"{points:g}-{len(games) - points:g}"
    print(f"Game {len(games)} of {total}, now {score}: {how}", file=sys.stderr)


def _forfeits(games: list[Played]) -> list[int]:
    """By the first player, and by the second."""
    return [sum(game.forfeited and game.points == points for game in games) for points in (0, 1)]


def _print_json(games: list[Played], first: Contestant, second: Contestant) -> None:
    points = [played.points for played in games]
    score = score_of(points)
    result = {
        "players": [first.name, second.name],
        "games": len(games),
        "wins": points.count(1),
        "draws": points.count(0.5),
        "losses": points.count(0),
        "score": round(score.mean, 4),
        "score_interval": [round(score.low, 4), round(score.high, 4)],
        "elo": elo(score.mean),
        "elo_interval": [elo(score.low), elo(score.high)],
        "forfeits": _forfeits(games),
        "slowest_move_ms": [round(1000 * player.slowest_s, 1) for player in (first, second)],
    }
    print(json.dumps(result))


def _print_text(games: list[Played], first: Contestant, second: Contestant) -> None:
    def rating(value: float) -> str:
        return f"{elo(value):+}" if 0 < value < 1 else "+inf" if value else "-inf"

    points = [played.points for played in games]
    score = score_of(points)
    tally = f"{points.count(1)} won, {points.count(0.5)} drawn, {points.count(0)} lost"
    print(f"{first.name} against {second.name}: {tally}")
    print(f"Score {score.mean:.1%} (95% interval {score.low:.1%} to {score.high:.1%})")
    print(f"Elo {rating(score.mean)} ({rating(score.low)} to {rating(score.high)})")
    for player, forfeits in zip((first, second), _forfeits(games), strict=True):
        print(f"{player.name}: {forfeits} forfeited, slowest move {1000 * player.slowest_s:.0f} ms")
