"""Goals and service calls in, serial bytes out; serial bytes in, status and presses out."""

import math
import time
from collections.abc import Callable
from dataclasses import asdict
from typing import Any

from quoridor_interfaces.action import MovePiece
from quoridor_interfaces.msg import ButtonPress, GameState, MachineStatus
from quoridor_interfaces.srv import Jog, MachineCommand, MoveServo
from rclpy.action import ActionServer, CancelResponse, GoalResponse
from rclpy.callback_groups import ReentrantCallbackGroup
from rclpy.task import Future

from quoridor_driver.driver import Driver
from quoridor_driver.goal import Goal
from quoridor_driver.port import Port, find_port
from quoridor_driver.settings import DriverSettings
from quoridor_driver.status import Code, DriverError, Request, State, Status
from quoridor_ros import qos
from quoridor_ros.convert import stamp_to_s
from quoridor_ros.node import Health, RobotNode
from quoridor_ros.run import run_node

_BUSY_TICK_S, _IDLE_TICK_S = 0.05, 0.51
_VIEW_FRESH_S = 2.5
# Wall time, because discovering the referee takes wall time however fast ROS time runs.
_ALONE_AFTER_S = 4.0


class DriverNode(RobotNode[DriverSettings]):
    """Everything runs on the executor's one thread; a request that takes time is awaited."""

    def __init__(self, **node_options: Any) -> None:
        super().__init__("driver", DriverSettings(), **node_options)
        line_arrived = self.create_guard_condition(self._poll)
        self._driver = Driver(self.settings, find_port, lambda d: Port(d, line_arrived.trigger))
        self._started_wall_s = time.monotonic()
        self._elapsed_s = self._ros_s = 0.0
        self._heard_referee = False
        self._view_clear_s = -math.inf
        self._waiting: dict[Request, Future] = {}
        self._goal: Any = None
        self._goal_request = Request()
        self._told_stage = ""
        self._told_status: Status | None = None

        self._button = self.create_publisher(ButtonPress, "machine/button", qos.EVENTS)
        self._status = self.create_publisher(MachineStatus, "machine/status", qos.LATCHED_QUEUE)
        self.create_subscription(GameState, "game/state", self._on_game_state, qos.LATCHED)
        self._tick = self.create_timer(_IDLE_TICK_S, self._poll)
        self.create_timer(1.0, self._repeat_status, clock=self.wall_clock)

        group = ReentrantCallbackGroup()
        self._server = ActionServer(
            self,
            MovePiece,
            "move_piece",
            self._execute,
            goal_callback=lambda _: GoalResponse.REJECT if self._goal else GoalResponse.ACCEPT,
            cancel_callback=self._on_cancel,
            callback_group=group,
            result_timeout=60,
        )
        driver = self._driver
        for kind, name, ask in (
            (MachineCommand, "stop", lambda _: driver.stop()),
            (MachineCommand, "home", lambda _: driver.home(self._elapsed_s)),
            (Jog, "jog", lambda r: driver.session.jog(r.x_mm, r.y_mm, r.relative)),
            (MoveServo, "servo", lambda r: driver.session.servo(r.servo, r.angle)),
        ):
            self._serve(kind, f"machine/{name}", group, ask)
        self._poll()

    def settings_changed(self, previous: DriverSettings) -> None:
        self._driver.change_settings(self.settings)
        self._poll()

    def destroy_node(self) -> None:
        # Whoever presses Ctrl-C while the gantry moves wants it to stop.
        status = self._driver.status
        if status.can_stop and status.state in (State.MOVING, State.HOMING):
            self._driver.stop()
            self._driver.poll(self._elapsed_s, may_open=False)
        self._driver.disconnect(DriverError(Code.NOT_CONNECTED, "The driver is shutting down."))
        self._server.destroy()
        super().destroy_node()

    def _serve(self, kind: Any, name: str, group: Any, ask: Callable[[Any], Request]) -> None:
        async def answer(request: Any, response: Any) -> Any:
            outcome = self._ask(lambda: ask(request))
            await self._until_over(outcome)
            response.error_code, response.message = int(outcome.code or 0), outcome.message
            return response

        self.create_service(kind, name, answer, callback_group=group)

    async def _execute(self, handle: Any) -> Any:
        def start() -> Request:
            goal = Goal.parse(handle.request.piece, handle.request.source, handle.request.target)
            return self._driver.session.move(goal)

        request = self._ask(start)
        if request.code is None:
            self._goal, self._goal_request, self._told_stage = handle, request, ""
            await self._until_over(request)
            self._goal = None
        if request.code is Code.NONE:
            handle.succeed()
        elif handle.is_cancel_requested:
            handle.canceled()
        else:
            handle.abort()
        return MovePiece.Result(error_code=int(request.code or 0), message=request.message)

    def _on_cancel(self, handle: Any) -> CancelResponse:
        if handle is not self._goal or not self._driver.status.can_stop:
            return CancelResponse.REJECT
        self._driver.stop(Code.CANCELLED)
        self._poll()
        return CancelResponse.ACCEPT

    def _ask(self, start: Callable[[], Request]) -> Request:
        self._poll()  # A reset or a press may be waiting to be read.
        try:
            return start()
        except DriverError as error:
            return Request(code=error.code, message=error.message)

    async def _until_over(self, request: Request) -> None:
        self._waiting[request] = over = Future(executor=self.executor)
        self._poll()
        await over

    def _on_game_state(self, state: Any) -> None:
        self._heard_referee = True
        seen_s = min(self.now_s(), stamp_to_s(state.header.stamp) or math.inf)
        self._view_clear_s = seen_s if state.view_clear else -math.inf
        if self._told_status and self._told_status.state is State.DISCONNECTED:
            self._poll()

    def _may_open(self) -> bool:
        if self._heard_referee or self._driver.has_connected:
            return self.now_s() - self._view_clear_s < _VIEW_FRESH_S
        return time.monotonic() - self._started_wall_s > _ALONE_AFTER_S

    def _advance_time(self) -> float:
        """ROS time, less its jumps back and its leap from zero when /clock first arrives."""
        before_s, self._ros_s = self._ros_s, self.now_s()
        if before_s:
            self._elapsed_s += max(0.0, self._ros_s - before_s)
        return self._elapsed_s

    def _poll(self) -> None:
        self._driver.poll(self._advance_time(), self._may_open())
        # The status goes first, so that it is already true of whatever follows.
        if (status := self._driver.status) != self._told_status:
            self._publish_status(status)
        if self._goal and self._goal_request.stage != self._told_stage:
            self._told_stage = self._goal_request.stage
            self._goal.publish_feedback(MovePiece.Feedback(stage=self._told_stage))
        for request in [r for r in self._waiting if r.code is not None]:
            self._waiting.pop(request).set_result(None)
        for _ in range(self._driver.take_presses()):
            press = ButtonPress()
            press.header.stamp = self.get_clock().now().to_msg()
            self._button.publish(press)
        period_ns = round(1e9 * (_BUSY_TICK_S if self._driver.busy else _IDLE_TICK_S))
        if self._tick.timer_period_ns != period_ns:
            self._tick.timer_period_ns = period_ns
            self._tick.reset()

    def _repeat_status(self) -> None:
        self._told_status = None
        self._poll()

    def _publish_status(self, status: Status) -> None:
        self._told_status = status
        fields = asdict(status) | {
            "state": str(status.state),
            "firmware": str(status.firmware),
            "error_code": int(status.error_code),
        }
        message = MachineStatus(**fields)
        message.header.stamp = self.get_clock().now().to_msg()
        message.header.frame_id = "board"
        self._status.publish(message)

        health = Health.OK
        if status.error_code in (Code.STOPPED, Code.LINK_SILENT) or status.state is State.HOLDING:
            health = Health.WARN
        elif status.error_code not in (Code.NONE, Code.NOT_CONNECTED):
            health = Health.ERROR
        summary = status.message or f"The machine is {status.state}."
        self.report(health, summary, port=status.port, firmware=status.firmware, state=status.state)


def main() -> None:
    run_node(DriverNode)
