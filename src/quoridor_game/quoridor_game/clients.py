"""The referee's calls to the solver and the driver. Answers come back as events.

Either may die with a call open, so nothing here waits: the referee asks again.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from quoridor_interfaces.action import MovePiece, PlanMove
from quoridor_interfaces.srv import MachineCommand
from rclpy.action import ActionClient
from rclpy.node import Node
from rclpy.task import Future

from quoridor_core import Square
from quoridor_game.commands import Carry, Plan
from quoridor_game.events import CarryEnded, Event, Planned


class Clients:
    def __init__(self, node: Node, deliver: Callable[[Event], object]) -> None:
        self._deliver = deliver
        self._solver = ActionClient(node, PlanMove, "plan_move")
        self._driver = ActionClient(node, MovePiece, "move_piece")
        self._home = node.create_client(MachineCommand, "machine/home")
        self._unsent_plan: Plan | None = None
        self._latest: dict[ActionClient, object] = {}

    @property
    def driver_found(self) -> bool:
        return bool(self._driver.server_is_ready())

    def plan(self, plan: Plan) -> None:
        self._unsent_plan = plan
        self.poll()

    def poll(self) -> None:
        """A question waits for a solver that is starting. A carry never waits: hands may come."""
        plan = self._unsent_plan
        if plan is None or not self._solver.server_is_ready():
            return
        self._unsent_plan = None
        goal = PlanMove.Goal(position=plan.start, moves=list(plan.moves), level=plan.level)
        goal.time_limit_s, goal.seed = plan.time_limit_s, plan.seed
        self._send(
            self._solver,
            goal,
            lambda result: Planned(
                plan.position, result.move, result.win_chance, result.message, result.thinking_s
            ),
            Planned(plan.position, "", message="It refused the question."),
        )

    def carry(self, carry: Carry) -> None:
        piece = MovePiece.Goal.PAWN if isinstance(carry.target, Square) else MovePiece.Goal.WALL
        self._send(
            self._driver,
            MovePiece.Goal(piece=piece, source=str(carry.source), target=str(carry.target)),
            lambda result: CarryEnded(result.message if result.error_code else ""),
            CarryEnded("The driver is busy."),
        )

    def home(self) -> None:
        self._home.call_async(MachineCommand.Request())

    def destroy(self) -> None:
        self._solver.destroy()
        self._driver.destroy()

    def _send(
        self, client: ActionClient, goal: Any, event_of: Callable[[Any], Event], rejected: Event
    ) -> None:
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

        client.send_goal_async(goal).add_done_callback(answered)
