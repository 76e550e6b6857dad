"""The referee's calls to the solver and the driver. Answers come back as events.

Either may die with a call open, so nothing here waits: the referee asks again.
"""

from __future__ import annotations

import time
from collections.abc import Callable
from typing import Any

from quoridor_interfaces.action import MovePiece, MovePieces, PlanMove
from quoridor_interfaces.srv import Advise, Prepare
from rclpy.action import ActionClient
from rclpy.node import Node
from rclpy.task import Future

from quoridor_core import Square, timing
from quoridor_game import messages
from quoridor_game.commands import Carry, Plan, Tidy
from quoridor_game.events import CarryEnded, Event, Planned
from quoridor_ros.convert import stamp_from_s
from quoridor_ros.stalls import StallWatch

# A goal that is accepted later than this is cancelled, just before the referee gives up on it.
_GOAL_LIFE_S = timing.LOST_ORDER_S - 0.5


class Clients:
    def __init__(
        self,
        node: Node,
        deliver: Callable[[Event], object],
        stalls: StallWatch,
        language: str = "en",
    ) -> None:
        self._deliver, self._stalls, self._logger = deliver, stalls, node.get_logger()
        self._solver = ActionClient(node, PlanMove, "plan_move")
        self._driver = ActionClient(node, MovePiece, "move_piece")
        self._tidier = ActionClient(node, MovePieces, "move_pieces")
        self._prepare = node.create_client(Prepare, "machine/prepare")
        self._coach, self._language = node.create_client(Advise, "coach/advise"), language
        self._homing: Future | None = None
        self._advice: Future | None = None
        self._unsent_plan: Plan | None = None
        self._latest: dict[ActionClient, object] = {}

    @property
    def driver_found(self) -> bool:
        return bool(self._driver.server_is_ready())

    @property
    def can_tidy(self) -> bool:
        return bool(self._tidier.server_is_ready())

    def plan(self, plan: Plan) -> None:
        self._unsent_plan = plan
        self.poll()

    def poll(self) -> None:
        """A question waits for a solver that is starting. A carry never waits: hands may come."""
        plan = self._unsent_plan
        if plan and plan.is_hint and self._coach.service_is_ready():
            self._unsent_plan = None
            self._ask_the_coach(plan)
            return
        if plan is None or not self._solver.server_is_ready():
            return
        self._unsent_plan = None
        goal = PlanMove.Goal(
            position=str(plan.start), moves=[*map(str, plan.moves)], level=plan.level
        )
        goal.time_limit_s, goal.seed = plan.time_limit_s, plan.seed
        self._send(
            self._solver,
            goal,
            lambda result: Planned(
                str(plan.position),
                result.move,
                result.win_chance,
                result.message,
                result.thinking_s,
            ),
            Planned(str(plan.position), "", message="It refused the question."),
        )

    def carry(self, carry: Carry) -> None:
        piece = MovePiece.Goal.PAWN if isinstance(carry.target, Square) else MovePiece.Goal.WALL
        goal = MovePiece.Goal(piece=piece, source=str(carry.source), target=str(carry.target))
        self._move(self._driver, goal)

    def tidy(self, tidy: Tidy) -> None:
        goal = MovePieces.Goal()
        goal.sources = [str(carry.source) for carry in tidy.carries]
        goal.targets = [str(carry.target) for carry in tidy.carries]
        self._move(self._tidier, goal)

    def _ask_the_coach(self, plan: Plan) -> None:
        def answered(call: Future) -> None:
            if advice := call.result():
                position = str(plan.position)
                self._deliver(
                    Planned(position, advice.move, advice.win_chance, reason=advice.reason)
                )

        if self._advice:
            self._coach.remove_pending_request(self._advice)  # A dead coach never answers.
        moves = [*map(str, plan.moves)]
        request = Advise.Request(position=str(plan.start), moves=moves, language=self._language)
        self._advice = self._coach.call_async(request)
        self._advice.add_done_callback(answered)

    def _move(self, client: ActionClient, goal: Any) -> None:
        sent_s, busy = time.monotonic(), CarryEnded("The driver is busy.", called_off=True)
        answer = self._send(client, goal, messages.carry_ended, busy)
        answer.add_done_callback(lambda done: self._cancel_if_late(done.result(), sent_s))

    def home(self, decided_s: float) -> None:
        if self._homing:
            self._prepare.remove_pending_request(self._homing)  # A dead driver never answers.
        request = Prepare.Request()
        request.header.stamp = stamp_from_s(decided_s)
        self._homing = self._prepare.call_async(request)
        self._homing.add_done_callback(self._log_refusal)

    def destroy(self) -> None:
        self._solver.destroy()
        self._driver.destroy()
        self._tidier.destroy()

    def _cancel_if_late(self, handle: Any, sent_s: float) -> None:
        """The driver drops a goal that waited for it, but cannot know of one that the network
        held up. After a stall of our own, it is only the answer that is late."""
        late = time.monotonic() - sent_s > _GOAL_LIFE_S and not self._stalls.order_may_be_old()
        if late and handle.accepted:
            handle.cancel_goal_async()

    def _log_refusal(self, answer: Future) -> None:
        if (response := answer.result()) and response.error_code:
            self._logger.warning(f"Not homed. {response.message}", throttle_duration_sec=10.0)

    def _send(
        self, client: ActionClient, goal: Any, event_of: Callable[[Any], Event], rejected: Event
    ) -> Future:
        self._latest[client] = goal

        def deliver(event: Event) -> None:
            if self._latest[client] is goal:
                self._deliver(event)

        def answered(future: Future) -> None:
            if future.result().accepted:
                outcome = future.result().get_result_async()
                outcome.add_done_callback(lambda done: deliver(event_of(done.result().result)))
            else:
                deliver(rejected)

        answer = client.send_goal_async(goal)
        answer.add_done_callback(answered)
        return answer
