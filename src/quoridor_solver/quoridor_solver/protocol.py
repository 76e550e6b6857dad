"""The engine's side of the UCI-style text protocol."""

import re
from collections.abc import Callable, Iterable
from concurrent.futures import Future, ThreadPoolExecutor, wait
from dataclasses import dataclass
from pathlib import Path

from quoridor_core import LEVELS, Game, Position, QuoridorError
from quoridor_core.notation import quoted
from quoridor_solver import _native
from quoridor_solver.codes import to_moves, to_native
from quoridor_solver.engine import (
    MAX_MEMORY_MB,
    MAX_SEED,
    MAX_THREADS,
    WEIGHTS,
    Engine,
    Limits,
    Stop,
    Thought,
    load_network,
)
from quoridor_solver.greedy import require_unfinished
from quoridor_solver.levels import level_named

_DEFAULT_TIME_S = 1.0
_QUIT_PATIENCE_S = 1.5
_GO_RANGES = {"movetime": (0, 10**9), "depth": (1, 1000), "nodes": (1, 10**15), "perft": (0, 9)}
_GREETING = f"""\
id name Quoridor robot
option name Level type combo default max {" ".join(f"var {level}" for level in LEVELS)}
option name Seed type spin default 1 min 0 max {MAX_SEED}
option name Hash type spin default 16 min 1 max {MAX_MEMORY_MB}
option name Threads type spin default 1 min 1 max {MAX_THREADS}
option name Evaluation type combo default network var network var hand
option name Weights type string default <empty>
uciok"""


class Session:
    """Carries out one line at a time. `serve` adds listening for `stop` during a search."""

    def __init__(self, write: Callable[[str], None]) -> None:
        self._write = write
        self._engine = Engine()
        self._game = Game()
        self._level = "max"
        self._seed = 1

    def handle(self, line: str, stop: Stop) -> None:
        try:
            match line.split():
                case [] | ["stop"]:
                    pass
                case ["uci"]:
                    self._write(_GREETING)
                case ["isready"]:
                    self._write("readyok")
                case ["ucinewgame"]:
                    self._engine.new_game()
                    self._game = Game()
                case ["legal"]:
                    moves = to_moves(to_native(self._game.position).legal_moves())
                    self._write(" ".join(["legal", *sorted(map(str, moves))]))
                case ["setoption", "name", name, "value", _, *_]:
                    self._set_option(name, line.split(maxsplit=4)[4].strip())
                case ["setoption", *_]:
                    raise QuoridorError("Write: setoption name NAME value VALUE.")
                case ["position", *words]:
                    self._game = _game_from(words)
                case ["go", *words]:
                    self._go(words, stop)
                case _:
                    raise QuoridorError(f"{quoted(line.strip())} is not a command.")
        except QuoridorError as error:
            self._write(f"info string error: {error}")

    def _set_option(self, name: str, value: str) -> None:
        match name.lower():
            case "level":
                level_named(value.lower())
                self._level = value.lower()
            case "seed":
                self._seed = _number(name, value, 0, MAX_SEED)
            case "hash":
                self._engine.resize(_number(name, value, 1, MAX_MEMORY_MB))
            case "threads":
                self._engine.threads = _number(name, value, 1, MAX_THREADS)
            case "evaluation":
                if value.lower() not in ("network", "hand"):
                    raise QuoridorError(f"Evaluation is network or hand, not {quoted(value)}.")
                self._engine.hand_evaluation = value.lower() == "hand"
                self._engine.new_game()
            case "weights":
                self._engine.network = load_network(WEIGHTS if value == "<empty>" else Path(value))
                self._engine.new_game()
            case _:
                raise QuoridorError(f"There is no option {quoted(name)}; `uci` lists them.")

    def _go(self, words: list[str], stop: Stop) -> None:
        given = {} if words == ["infinite"] else _go_arguments(words)
        if "perft" in given:
            count = _native.perft(to_native(self._game.position), given["perft"], stop)
            self._write("info string stopped" if stop.is_set() else f"Nodes searched: {count}")
            return
        require_unfinished(self._game.position)
        time_s = given["movetime"] / 1000 if "movetime" in given else None
        limits = Limits(
            time_s if words else _DEFAULT_TIME_S, given.get("depth"), given.get("nodes")
        )
        thought = self._engine.think(
            self._game, self._level, limits, self._seed, stop, self._inform
        )
        self._inform(thought)
        self._write(f"bestmove {thought.move}")

    def _inform(self, thought: Thought) -> None:
        score = f"cp {thought.score}"
        if plies := thought.plies_to_goal:
            score = f"mate {(plies + 1) // 2 * (1 if thought.score > 0 else -1)}"
        self._write(
            f"info depth {thought.depth} score {score} nodes {thought.nodes} "
            f"nps {round(thought.nodes / max(thought.elapsed_s, 1e-6))} "
            f"time {round(1000 * thought.elapsed_s)} pv {' '.join(map(str, thought.line))}"
        )


@dataclass(frozen=True)
class _Order:
    words: list[str]
    stop: Stop
    outcome: Future[None]


def serve(lines: Iterable[str], write: Callable[[str], None]) -> None:
    """Lines are carried out in order, but `stop`, `quit` and `isready` are heard during a search.

    The end of the input lets bounded searches finish, so that a piped script works. So does
    `quit`, for a moment.
    """
    session = Session(write)
    orders: list[_Order] = []
    with ThreadPoolExecutor(max_workers=1) as worker:
        try:
            for line in lines:
                words = line.split()
                while orders and orders[0].outcome.done():
                    orders.pop(0).outcome.result()
                if words == ["quit"]:
                    _finish(orders, _QUIT_PATIENCE_S)
                    return
                if words == ["stop"]:
                    for order in orders:
                        order.stop.set()
                elif words == ["isready"] and orders and _is_search(orders[-1].words):
                    write("readyok")
                else:
                    stop = Stop()
                    orders.append(_Order(words, stop, worker.submit(session.handle, line, stop)))
            _finish(orders, None)
        finally:
            for order in orders:
                order.stop.set()


def _is_search(words: list[str]) -> bool:
    return words[:1] == ["go"] and "perft" not in words


def _finish(orders: list[_Order], patience_s: float | None) -> None:
    for order in orders:
        wait([order.outcome], 0 if order.words == ["go", "infinite"] else patience_s)
        order.stop.set()
        order.outcome.result()


def _game_from(words: list[str]) -> Game:
    at = words.index("moves") if "moves" in words else len(words)
    match words[:at]:
        case ["startpos"]:
            game = Game()
        case ["text", *text]:
            game = Game(Position.from_text(" ".join(text)))
        case _:
            raise QuoridorError("Write: position startpos|text POSITION [moves ...].")
    for number, move in enumerate(words[at + 1 :], start=1):
        try:
            game.push(move)
        except QuoridorError as error:
            raise QuoridorError(f"Move {number}: {error}") from None
    return game


def _go_arguments(words: list[str]) -> dict[str, int]:
    names = words[::2]
    known = len(_GO_RANGES.keys() & names) == len(names)
    if len(words) % 2 or not known or ("perft" in names and len(names) > 1):
        raise QuoridorError(
            "Write: go [movetime MS] [depth N] [nodes N], go infinite or go perft N."
        )
    return {n: _number(n, text, *_GO_RANGES[n]) for n, text in zip(names, words[1::2], strict=True)}


def _number(name: str, text: str, low: int, high: int) -> int:
    if not re.fullmatch(r"[0-9]{1,18}", text) or not low <= int(text) <= high:
        raise QuoridorError(f"{name} is a whole number from {low} to {high}, not {quoted(text)}.")
    return int(text)
