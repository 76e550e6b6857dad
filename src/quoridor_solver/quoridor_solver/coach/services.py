"""The services `review_game` and `coach/advise`.

Each has an engine and a thread of its own, at the lowest priority, so no move waits for them.
"""

import copy
import os
import threading
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import Any

from quoridor_interfaces.srv import Advise, ReviewGame
from rclpy.callback_groups import ReentrantCallbackGroup
from rclpy.node import Node
from rclpy.task import Future

from quoridor_core import Game, Position, QuoridorError, parse_move
from quoridor_core.game import DRAW_PLIES
from quoridor_ros.catalogue import LANGUAGES, translations
from quoridor_solver.coach.reasons import Reason, why_good, why_worse
from quoridor_solver.coach.review import review_game
from quoridor_solver.engines.engine import Engine, Limits

_REVIEW = Limits(nodes=8_000, time_s=0.3)  # A few seconds a game.
_ADVICE = Limits(nodes=20_000, time_s=2.0)  # The time is for the endgame solver on a busy computer.
_MOST_WAITING = 8
_NICENESS = 19


class CoachServices:
    def __init__(self, node: Node) -> None:
        self._engine, self._closing = Engine(memory_mb=4), False
        self._services = (
            _InTheBackground(node, ReviewGame, "review_game", self._review),
            _InTheBackground(node, Advise, "coach/advise", self._advise),
        )

    def close(self) -> None:
        self._closing = True
        for service in self._services:
            service.close()

    def _review(self, request: Any, response: Any) -> None:
        review = review_game(_game_of(request.position, request.moves), _REVIEW, self._go_on)
        response.red_win_chances = list(review.red_chances)
        response.best_moves = [str(verdict.best_line[0]) for verdict in review.verdicts]
        response.turning_points = [n for n, v in enumerate(review.verdicts) if v.is_turning_point]

    def _advise(self, request: Any, response: Any) -> None:
        if (language := request.language or LANGUAGES[0]) not in LANGUAGES:
            raise QuoridorError(f"The language is one of {', '.join(LANGUAGES)}.")
        game = _game_of(request.position, request.moves)
        only = [parse_move(request.better)] if request.better else []
        for move in only:
            game.position.play(move)
        thought = self._engine.think(game, "max", _ADVICE, only=only)
        reason = why_good(game.position, thought.move)
        if request.played and (played := parse_move(request.played)) != thought.move:
            after = copy.copy(game)
            after.push(played)
            answer = () if after.position.winner else self._engine.think(after, "max", _ADVICE).line
            reason = why_worse(game.position, played, thought.move, answer)
        response.move, response.win_chance = str(thought.move), thought.win_chance
        response.line = [str(move) for move in thought.line]
        response.reason = reason.written(translations("quoridor_solver", language))
        _show(reason, game.position, response)

    def _go_on(self, _done: int) -> None:
        if self._closing:
            raise QuoridorError("The coach is shutting down.")


def _game_of(position: str, moves: Sequence[str]) -> Game:
    if len(moves) > DRAW_PLIES:
        raise QuoridorError(f"A game to review has up to {DRAW_PLIES} moves.")
    return Game(Position.from_text(position) if position.strip() else None, moves)


def _show(reason: Reason, position: Position, response: Any) -> None:
    """The path is the one before and after the last of the moves."""
    response.shown = [str(move) for move in reason.shown]
    if side := reason.path_of:
        before, after = Game(position, reason.shown).positions[-2:]
        response.path_of = side.value
        response.path_before, response.path_after = (
            [str(square) for square in (each.pawn(side), *each.shortest_path(side))]
            for each in (before, after)
        )


class _InTheBackground:
    def __init__(self, node: Node, kind: Any, name: str, work: Callable[[Any, Any], None]) -> None:
        self._node, self._work, self._waiting = node, work, 0
        self._worker = ThreadPoolExecutor(max_workers=1, initializer=_give_way)
        node.create_service(kind, name, self._answer, callback_group=ReentrantCallbackGroup())

    def close(self) -> None:
        self._worker.shutdown(cancel_futures=True)

    async def _answer(self, request: Any, response: Any) -> Any:
        if self._waiting >= _MOST_WAITING:
            response.message = "The coach is busy with others. Ask again in a moment."
            return response
        self._waiting += 1
        done = Future(executor=self._node.executor)
        self._worker.submit(self._try, request, response).add_done_callback(done.set_result)
        await done
        self._waiting -= 1
        return response

    def _try(self, request: Any, response: Any) -> None:
        try:
            self._work(request, response)
            response.success = True
        except QuoridorError as error:
            response.message = str(error)


def _give_way() -> None:
    """On Linux, each thread has a priority of its own."""
    os.setpriority(os.PRIO_PROCESS, threading.get_native_id(), _NICENESS)
