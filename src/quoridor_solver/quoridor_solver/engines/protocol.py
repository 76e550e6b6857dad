"""The engine's side of the UCI-style text protocol."""

from collections.abc import Callable, Iterable
from concurrent.futures import Future, ThreadPoolExecutor, wait
from dataclasses import dataclass, replace
from pathlib import Path
from threading import Event, Thread

from quoridor_core import LEVELS, Game, Position, QuoridorError
from quoridor_core.notation import quoted
from quoridor_solver import _native
from quoridor_solver.engines.codes import to_moves, to_native
from quoridor_solver.engines.engine import (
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
from quoridor_solver.engines.go import Go, number
from quoridor_solver.engines.greedy import require_unfinished
from quoridor_solver.engines.levels import level_named
from quoridor_solver.engines.several_lines import best_lines

MAX_LINE_CHARACTERS = 1 << 16  # The longest game takes 2,000.
_QUIT_PATIENCE_S = 1.5
_MOST_LINES = 140
_AT_A_GLANCE = Limits(time_s=0.02)
_GREETING = f"""\
id name Quoridor robot
option name Level type combo default max {" ".join(f"var {level}" for level in LEVELS)}
option name Seed type spin default 1 min 0 max {MAX_SEED}
option name Hash type spin default 16 min 1 max {MAX_MEMORY_MB}
option name Threads type spin default 1 min 1 max {MAX_THREADS}
option name Evaluation type combo default network var network var hand
option name Weights type string default <empty>
option name MultiPV type spin default 1 min 1 max {_MOST_LINES}
option name Ponder type check default false
uciok"""


class TextProtocol:
    """Carries out one line at a time. `serve` adds listening for `stop` during a search."""

    def __init__(self, write: Callable[[str], None]) -> None:
        self._write = write
        self._engine = Engine()
        self._game = Game()
        self._level = "max"
        self._seed = self._lines = 1
        self._may_ponder = False

    def handle(self, line: str, stop: Stop, released: Event) -> None:
        """`released` is set by `ponderhit`, and along with `stop`."""
        try:
            if len(line) > MAX_LINE_CHARACTERS:
                raise QuoridorError(f"A line has up to {MAX_LINE_CHARACTERS} characters.")
            match line.split():
                case []:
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
                    self._answer_go(words, stop, released)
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
                self._seed = number(name, value, 0, MAX_SEED)
            case "hash":
                self._engine.resize(number(name, value, 1, MAX_MEMORY_MB))
            case "threads":
                self._engine.threads = number(name, value, 1, MAX_THREADS)
            case "multipv":
                self._lines = number(name, value, 1, _MOST_LINES)
            case "ponder":
                if value.lower() not in ("true", "false"):
                    raise QuoridorError(f"Ponder is true or false, not {quoted(value)}.")
                self._may_ponder = value.lower() == "true"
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

    def _answer_go(self, words: list[str], stop: Stop, released: Event) -> None:
        """A runner waits for `bestmove` whatever it has sent, so a bad `go` gets one too."""
        try:
            self._go(Go.parse(words, self._game.position), stop, released)
        except QuoridorError as error:
            self._write(f"info string error: {error}")
            if self._game.position.winner and "perft" not in words:
                self._write("bestmove (none)")
            elif "perft" not in words:
                thought = self._engine.think(self._game, self._level, _AT_A_GLANCE, self._seed)
                self._write(f"bestmove {thought.move}")

    def _go(self, go: Go, stop: Stop, released: Event) -> None:
        if go.perft is not None:
            count = _native.perft(to_native(self._game.position), go.perft, stop)
            self._write("info string stopped" if stop.is_set() else f"Nodes searched: {count}")
            return
        require_unfinished(self._game.position)
        best = self._ponder(go, stop, released) if go.ponder else self._search(go, go.limits, stop)
        reply = f" ponder {best.line[1]}" if self._may_ponder and len(best.line) > 1 else ""
        self._write(f"bestmove {best.move}{reply}")

    def _ponder(self, go: Go, stop: Stop, released: Event) -> Thought:
        """Its time runs from `ponderhit`, and it gives no move before that or `stop`."""
        ended = Event()

        def keep_time() -> None:
            released.wait()
            if not ended.wait(go.limits.time_s):
                stop.set()

        Thread(target=keep_time, daemon=True).start()
        best = self._search(go, replace(go.limits, time_s=None), stop)
        ended.set()
        released.wait()
        return best

    def _search(self, go: Go, limits: Limits, stop: Stop) -> Thought:
        engine, game = self._engine, self._game
        if self._lines > 1 and self._level == "max":
            return best_lines(engine, game, limits, self._lines, go.only, stop, self._list)[0]
        best = engine.think(game, self._level, limits, self._seed, stop, self._inform, go.only)
        self._inform(best)
        return best

    def _list(self, thoughts: list[Thought]) -> None:
        for rank, thought in enumerate(thoughts, start=1):
            self._inform(thought, f" multipv {rank}")

    def _inform(self, thought: Thought, rank: str = "") -> None:
        score = f"cp {thought.score}"
        if plies := thought.plies_to_goal:
            score = f"mate {(plies + 1) // 2 * (1 if thought.score > 0 else -1)}"
        self._write(
            f"info depth {thought.depth}{rank} score {score} nodes {thought.nodes} "
            f"nps {round(thought.nodes / max(thought.elapsed_s, 1e-6))} "
            f"time {round(1000 * thought.elapsed_s)} pv {' '.join(map(str, thought.line))}"
        )


@dataclass(frozen=True)
class _Order:
    words: list[str]
    stop: Stop
    released: Event
    outcome: Future[None]

    @property
    def is_endless(self) -> bool:
        return "infinite" in self.words or ("ponder" in self.words and not self.released.is_set())

    def end(self) -> None:
        self.stop.set()
        self.released.set()


def serve(lines: Iterable[str], write: Callable[[str], None]) -> None:
    """Lines are carried out in order, but a search hears `stop`, `ponderhit`, `quit` and `isready`.

    The end of the input lets bounded searches finish, so that a piped script works. So does
    `quit`, for a moment.
    """
    session = TextProtocol(write)
    orders: list[_Order] = []
    with ThreadPoolExecutor(max_workers=1) as worker:
        try:
            for line in lines:
                words = line.split() if len(line) <= MAX_LINE_CHARACTERS else []
                while orders and orders[0].outcome.done():
                    orders.pop(0).outcome.result()
                if words == ["quit"]:
                    _finish(orders, _QUIT_PATIENCE_S)
                    return
                if words == ["stop"]:
                    for order in orders:
                        order.end()
                elif words == ["ponderhit"]:
                    for order in orders:
                        order.released.set()
                elif words == ["isready"] and any(order.words[:1] == ["go"] for order in orders):
                    write("readyok")
                else:
                    if words[:1] in (["ucinewgame"], ["position"], ["go"]):
                        for order in orders:  # Nothing else would ever end these.
                            if order.is_endless:
                                order.end()
                    signals = Stop(), Event()
                    outcome = worker.submit(session.handle, line, *signals)
                    orders.append(_Order(words, *signals, outcome))
            _finish(orders, None)
        finally:
            for order in orders:
                order.end()


def _finish(orders: list[_Order], patience_s: float | None) -> None:
    for order in orders:
        wait([order.outcome], 0 if order.is_endless else patience_s)
        order.end()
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
    for ply, move in enumerate(words[at + 1 :], start=1):
        try:
            game.push(move)
        except QuoridorError as error:
            raise QuoridorError(f"Move {ply}: {error}") from None
    return game
