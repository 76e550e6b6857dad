"""The driver's actions and services. Each is answered once the machine has done as it asks."""

from collections.abc import Callable
from functools import partial
from typing import Any

from rclpy.action import ActionServer, CancelResponse, GoalResponse
from rclpy.callback_groups import ReentrantCallbackGroup
from rclpy.node import Node
from rclpy.task import Future

from quoridor_driver.status import Code, DriverError, Request

Start = Callable[[Any], Request]  # Given the ROS request. It raises DriverError to refuse.


class Servers:
    """Everything runs on the executor's one thread; a request that takes time is awaited."""

    def __init__(self, node: Node, poll: Callable[[], None], cancel: Callable[[], bool]) -> None:
        """`cancel` stops the motion under way, and returns whether it could."""
        self._node, self._poll, self._cancel = node, poll, cancel
        self._group = ReentrantCallbackGroup()
        self._actions: list[ActionServer] = []
        self._waiting: dict[Request, Future] = {}
        self._goal: Any = None
        self._goal_request: Request | None = None  # None until the goal has been started.
        self._feedback_type: Any = None
        self._told_stage = ""

    def add_service(self, kind: Any, name: str, start: Start) -> None:
        async def answer(request: Any, response: Any) -> Any:
            outcome = self._begin(start, request)
            await self._until_over(outcome)
            response.error_code, response.message = int(outcome.code or 0), outcome.message
            return response

        self._node.create_service(kind, name, answer, callback_group=self._group)

    def add_action(self, kind: Any, name: str, start: Start) -> None:
        """All actions share one goal: a second is rejected."""
        server = ActionServer(
            self._node,
            kind,
            name,
            partial(self._execute, kind, start),
            goal_callback=lambda _: GoalResponse.REJECT if self._goal else GoalResponse.ACCEPT,
            handle_accepted_callback=self._on_accepted,
            cancel_callback=self._on_cancel,
            callback_group=self._group,
            result_timeout=60,
        )
        self._actions.append(server)

    def follow(self) -> None:
        """Sends the feedback and the answers that are due."""
        if self._goal_request and self._goal_request.stage != self._told_stage:
            self._told_stage = self._goal_request.stage
            self._goal.publish_feedback(self._feedback_type(stage=self._told_stage))
        for request in [r for r in self._waiting if r.code is not None]:
            self._waiting.pop(request).set_result(None)

    def destroy(self) -> None:
        for server in self._actions:
            server.destroy()

    def _on_accepted(self, handle: Any) -> None:
        """It is the goal from here on, so that a cancel which beats `_execute` finds it."""
        self._goal, self._goal_request, self._told_stage = handle, None, ""
        handle.execute()

    async def _execute(self, kind: Any, start: Start, handle: Any) -> Any:
        self._feedback_type = kind.Feedback
        request = Request(code=Code.CANCELLED, message="The goal was cancelled before it began.")
        if not handle.is_cancel_requested:
            self._goal_request = request = self._begin(start, handle.request)
        if request.code is None:
            await self._until_over(request)
        self._goal = self._goal_request = None
        if request.code is Code.NONE:
            handle.succeed()
        elif handle.is_cancel_requested:
            handle.canceled()
        else:
            handle.abort()
        return kind.Result(error_code=int(request.code or 0), message=request.message)

    def _on_cancel(self, handle: Any) -> CancelResponse:
        is_over = handle is self._goal and (self._goal_request is None or self._cancel())
        return CancelResponse.ACCEPT if is_over else CancelResponse.REJECT

    def _begin(self, start: Start, ros_request: Any) -> Request:
        self._poll()  # A reset or a press may be waiting to be read.
        try:
            return start(ros_request)
        except DriverError as error:
            return Request(code=error.code, message=error.message)

    async def _until_over(self, request: Request) -> None:
        self._waiting[request] = over = Future(executor=self._node.executor)
        self._poll()
        await over
