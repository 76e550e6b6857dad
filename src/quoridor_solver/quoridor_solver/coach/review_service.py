"""The service `review_game`. It has an engine and a thread of its own, so no move waits for it."""

from concurrent.futures import ThreadPoolExecutor
from typing import Any

from quoridor_interfaces.srv import ReviewGame
from rclpy.callback_groups import ReentrantCallbackGroup
from rclpy.node import Node
from rclpy.task import Future

from quoridor_core import Game, Position, QuoridorError
from quoridor_core.game import DRAW_PLIES
from quoridor_solver.coach.review import review_game
from quoridor_solver.engines.engine import Limits

_LIMITS = Limits(nodes=8_000, time_s=0.3)  # A few seconds a game.
_MOST_WAITING = 3


class ReviewService:
    def __init__(self, node: Node) -> None:
        self._node, self._worker = node, ThreadPoolExecutor(max_workers=1)
        self._waiting, self._closing = 0, False
        group = ReentrantCallbackGroup()
        node.create_service(ReviewGame, "review_game", self._answer, callback_group=group)

    def close(self) -> None:
        self._closing = True
        self._worker.shutdown(cancel_futures=True)

    async def _answer(self, request: Any, response: Any) -> Any:
        if self._waiting >= _MOST_WAITING:
            response.message = "Other games are being reviewed. Ask again in a moment."
            return response
        self._waiting += 1
        done = Future(executor=self._node.executor)
        self._worker.submit(self._review, request, response).add_done_callback(done.set_result)
        await done
        self._waiting -= 1
        return response

    def _review(self, request: Any, response: Any) -> None:
        try:
            if len(request.moves) > DRAW_PLIES:
                raise QuoridorError(f"A game to review has up to {DRAW_PLIES} moves.")
            start = Position.from_text(request.position) if request.position.strip() else None
            review = review_game(Game(start, request.moves), _LIMITS, self._go_on)
        except QuoridorError as error:
            response.message = str(error)
            return
        response.success, response.red_win_chances = True, list(review.red_chances)
        response.best_moves = [str(verdict.best_line[0]) for verdict in review.verdicts]
        response.turning_points = [n for n, v in enumerate(review.verdicts) if v.is_turning_point]

    def _go_on(self, _done: int) -> None:
        if self._closing:
            raise QuoridorError("The solver is shutting down.")
