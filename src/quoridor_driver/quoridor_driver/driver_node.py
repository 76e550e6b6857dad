"""Goals and service calls in, serial bytes out; serial bytes in, status and presses out."""

import copy
import math
import time
from collections.abc import Callable
from dataclasses import asdict
from functools import partial
from pathlib import Path
from typing import Any

from quoridor_interfaces.action import MovePiece, MovePieces
from quoridor_interfaces.msg import (
    ButtonPress,
    Clearance,
    GameState,
    MachineStatus,
    Placements,
    Verdict,
)
from quoridor_interfaces.msg import Interlock as InterlockMessage
from quoridor_interfaces.srv import Jog, MachineCommand, MoveServo, Prepare
from rclpy.action import ActionServer, CancelResponse, GoalResponse
from rclpy.callback_groups import ReentrantCallbackGroup
from rclpy.task import Future
from sensor_msgs.msg import JointState

from quoridor_core import NotationError, timing
from quoridor_core.hazards import Hazard
from quoridor_core.user_files import default_data_dir
from quoridor_driver.aiming.aimer import Aimer
from quoridor_driver.calibration import Calibration
from quoridor_driver.clock import DriverClock
from quoridor_driver.driver import Driver
from quoridor_driver.goal import Goal
from quoridor_driver.joints import joint_positions
from quoridor_driver.port import Port, find_port
from quoridor_driver.safety.gate import Gate
from quoridor_driver.safety.interlock import Interlock
from quoridor_driver.safety.latch import StopLatch, latch_path
from quoridor_driver.session import Session
from quoridor_driver.settings import DriverSettings
from quoridor_driver.status import Code, DriverError, Request, State, Status
from quoridor_ros import qos
from quoridor_ros.convert import placements_from_message, stamp_to_s, verdict_from_message
from quoridor_ros.node import Health, RobotNode
from quoridor_ros.run import run_node
from quoridor_ros.stalls import StallWatch

_BUSY_TICK_S, _IDLE_TICK_S = 0.04, 0.51
_STALL_BEAT_S = 0.5
_SHUTDOWN_S = 2.0
# Wall time, because discovering the referee takes wall time however fast ROS time runs.
_ALONE_AFTER_S = 4.0
_PASSING_TROUBLES = (Code.STOPPED, Code.LINK_SILENT, Code.NOT_CLEAR, Code.WAS_RESET)
_WORTH_A_WARNING = (Hazard.UNGUARDED, Hazard.NOT_SWEPT)
_Order = Callable[[Session], Request]


class DriverNode(RobotNode[DriverSettings]):
    """Everything runs on the executor's one thread; a request that takes time is awaited."""

    def __init__(self, **node_options: Any) -> None:
        super().__init__("driver", DriverSettings(), **node_options)
        line_arrived = self.create_guard_condition(self._poll)
        self._driver = Driver(self.settings, find_port, lambda d: Port(d, line_arrived.trigger))
        self._started_wall_s = time.monotonic()
        simulated = self.get_parameter("use_sim_time").value
        self._time = DriverClock(self.now_s if simulated else None)
        self._stalls = StallWatch()
        self._gate = Gate(self._time.now_s, time.monotonic)
        data_dir = Path(self.settings.data_dir or default_data_dir()).expanduser()
        self._interlock = interlock = Interlock(
            self._driver,
            self._gate,
            StopLatch(latch_path(data_dir, self.get_namespace())),
            self._time.now_s,
            self._stalls.order_may_be_old,
        )
        self._aimer = Aimer()
        self._heard_referee = False
        self._view_clear_s, self._link_lost_s = -math.inf, math.inf
        self._waiting: dict[Request, Future] = {}
        self._goal: Any = None
        self._feedback_type: Any = None
        self._goal_request: Request | None = None  # None until the goal has been started.
        self._told_stage = ""
        self._told_status: Status | None = None
        self._told_interlock: InterlockMessage | None = None

        self._button = self.create_publisher(ButtonPress, "machine/button", qos.EVENTS)
        self._status = self.create_publisher(MachineStatus, "machine/status", qos.LATCHED_QUEUE)
        self._why = self.create_publisher(InterlockMessage, "machine/interlock", qos.LATCHED)
        self._joints = self.create_publisher(JointState, "joint_states", qos.EVENTS)
        if interlock.guarded:
            self.create_subscription(Verdict, "workspace/verdict", self._on_verdict, qos.EVENTS)
            self.create_subscription(Clearance, "workspace/clear", self._on_clearance, qos.EVENTS)
        else:
            self.create_subscription(GameState, "game/state", self._on_game_state, qos.LATCHED)
        self.create_subscription(Placements, "board/placements", self._on_placements, qos.EVENTS)
        tick_clock = self.get_clock() if simulated else self.wall_clock
        self._tick = self.create_timer(_IDLE_TICK_S, self._poll, clock=tick_clock)
        self.create_timer(_STALL_BEAT_S, self._stalls.beat, clock=self.wall_clock)
        self.create_timer(1.0, self._repeat_status, clock=self.wall_clock)
        if simulated:  # A hurried clock would outrun that, and vision would give the gantry up.
            self.create_timer(1.0, self._repeat_status, clock=tick_clock)

        group = ReentrantCallbackGroup()
        self._servers = [
            ActionServer(
                self,
                action,
                name,
                partial(self._execute, action, order),
                goal_callback=lambda _: GoalResponse.REJECT if self._goal else GoalResponse.ACCEPT,
                handle_accepted_callback=self._on_accepted,
                cancel_callback=self._on_cancel,
                callback_group=group,
                result_timeout=60,
            )
            for action, name, order in (
                (MovePieces, "move_pieces", self._several_pieces),
                (MovePiece, "move_piece", self._one_piece),
            )
        ]
        for kind, name, ask in (
            (MachineCommand, "stop", lambda _: interlock.stop()),
            (MachineCommand, "home", lambda _: interlock.resume()),
            (Prepare, "prepare", self._prepare),
            (Jog, "jog", lambda r: interlock.start(lambda s: s.jog(r.x_mm, r.y_mm, r.relative))),
            (MoveServo, "servo", lambda r: interlock.start(lambda s: s.servo(r.servo, r.angle))),
        ):
            self._serve(kind, f"machine/{name}", group, ask)
        self._poll()

    def settings_changed(self, previous: DriverSettings) -> None:
        if any(getattr(previous, n) != getattr(self.settings, n) for n in asdict(Calibration())):
            self._aimer = Aimer()
        self._driver.change_settings(self.settings)
        self._poll()

    def destroy_node(self) -> None:
        # Whoever presses Ctrl-C while the gantry moves wants it to stop, but not to stay stopped.
        status = self._driver.status
        if status.can_stop and status.in_motion:
            self._driver.stop()
            self._driver.poll(self._time.now_s(), may_open=False)
        self._driver.disconnect(DriverError(Code.NOT_CONNECTED, "The driver is shutting down."))
        for server in self._servers:
            server.destroy()
        super().destroy_node()

    def _serve(self, kind: Any, name: str, group: Any, ask: Callable[[Any], Request]) -> None:
        async def answer(request: Any, response: Any) -> Any:
            outcome = self._ask(lambda: ask(request))
            await self._until_over(outcome)
            response.error_code, response.message = int(outcome.code or 0), outcome.message
            return response

        self.create_service(kind, name, answer, callback_group=group)

    def _one_piece(self, request: Any) -> _Order:
        goal = Goal.parse(request.piece, request.source, request.target)
        return lambda session: self._aimer.move(session, goal)

    def _several_pieces(self, request: Any) -> _Order:
        goals = Goal.parse_all(request.sources, request.targets)
        return lambda session: self._aimer.move_all(session, goals)

    def _on_placements(self, message: Any) -> None:
        idle = self._driver.status.state is State.IDLE
        try:
            pieces = placements_from_message(message)
        except NotationError:
            pieces = []
        taken_s = self._time.now_s() - self._age_s(message)
        self._aimer.see(pieces, taken_s, self._driver.session if idle else None)

    def _prepare(self, request: Any) -> Request:
        if (age_s := self._age_s(request)) > timing.HOMING_REQUEST_LIFE_S:
            raise DriverError(Code.EXPIRED, f"The request to home is {age_s:.1f} s old. Ask again.")
        return self._interlock.prepare(request.vouched, self._referee_sees_clear())

    def _on_accepted(self, handle: Any) -> None:
        """It is the goal from here on, so that a cancel which beats `_execute` finds it."""
        self._goal, self._goal_request, self._told_stage = handle, None, ""
        handle.execute()

    async def _execute(self, action: Any, order: Callable[[Any], _Order], handle: Any) -> Any:
        self._feedback_type = action.Feedback

        def start() -> Request:
            if handle.is_cancel_requested:
                raise DriverError(Code.CANCELLED, "The goal was cancelled before it began.")
            return self._interlock.start(order(handle.request))

        self._goal_request = request = self._ask(start)
        if request.code is None:
            await self._until_over(request)
        self._goal = self._goal_request = None
        if request.code is Code.NONE:
            handle.succeed()
        elif handle.is_cancel_requested:
            handle.canceled()
        else:
            handle.abort()
        return action.Result(error_code=int(request.code or 0), message=request.message)

    def _on_cancel(self, handle: Any) -> CancelResponse:
        if handle is self._goal and self._goal_request is None:
            return CancelResponse.ACCEPT  # Nothing has been written, and nothing will be.
        if handle is not self._goal or not self._driver.status.can_stop:
            return CancelResponse.REJECT
        self._interlock.stop(Code.CANCELLED, "A move was cancelled, which stops the machine.")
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

    def _age_s(self, message: Any) -> float:
        return self.now_s() - stamp_to_s(message.header.stamp)

    def _on_verdict(self, verdict: Any) -> None:
        self._gate.hear_verdict(verdict_from_message(verdict), self._age_s(verdict))
        self._poll()

    def _on_clearance(self, clearance: Any) -> None:
        before = self._gate.against_starting()
        self._gate.hear(clearance.clear, clearance.reason, self._age_s(clearance))
        if self._gate.against_starting() != before:
            self._poll()

    def _on_game_state(self, state: Any) -> None:
        self._heard_referee = True
        age_s = max(0.0, self._age_s(state)) if stamp_to_s(state.header.stamp) else 0.0
        self._view_clear_s = self._time.now_s() - age_s if state.view_clear else -math.inf
        if self._told_status and self._told_status.state is State.DISCONNECTED:
            self._poll()

    def _referee_sees_clear(self) -> bool:
        if self._heard_referee or self._driver.has_connected:
            return self._time.now_s() - self._view_clear_s < timing.REPORT_LIFE_S
        return time.monotonic() - self._started_wall_s > _ALONE_AFTER_S

    def _poll(self) -> None:
        self._interlock.poll(self._referee_sees_clear())
        self._aimer.follow(self._time.now_s())
        self._publish_interlock()
        # The status goes first, so that it is already true of whatever follows.
        if (status := self._interlock.status) != self._told_status:
            self._publish_status(status)
        if self._goal_request and self._goal_request.stage != self._told_stage:
            self._told_stage = self._goal_request.stage
            self._goal.publish_feedback(self._feedback_type(stage=self._told_stage))
        for request in [r for r in self._waiting if r.code is not None]:
            self._waiting.pop(request).set_result(None)
        for _ in range(self._interlock.take_presses()):
            press = ButtonPress()
            press.header.stamp = self.get_clock().now().to_msg()
            self._button.publish(press)
        busy = self._driver.busy or self._interlock.sweeping
        period_ns = round(1e9 * (_BUSY_TICK_S if busy else _IDLE_TICK_S))
        if self._tick.timer_period_ns != period_ns:
            self._tick.timer_period_ns = period_ns
            self._tick.reset()

    def _repeat_status(self) -> None:
        self._told_status = None
        self._poll()

    def _publish_interlock(self) -> None:
        interlock = self._interlock
        message = InterlockMessage(moves_on=interlock.moves_on, sweeping=interlock.sweeping)
        if objection := interlock.objection:
            message.code, message.reason = objection.code, objection.reason
        if message != self._told_interlock:
            self._told_interlock, stamped = message, copy.deepcopy(message)
            stamped.header.stamp = self.get_clock().now().to_msg()
            self._why.publish(stamped)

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
        joints = joint_positions(status, self.settings)
        self._joints.publish(
            JointState(header=message.header, name=[*joints], position=[*joints.values()])
        )

        self._diagnose(status)

    def _diagnose(self, status: Status) -> None:
        health = Health.OK
        if self._interlock.moves_on:
            health = Health.ERROR
        elif status.error_code in _PASSING_TROUBLES or status.state is State.HOLDING:
            health = Health.WARN
        elif status.error_code not in (Code.NONE, Code.NOT_CONNECTED):
            health = Health.ERROR
        # A simulated Arduino goes a moment before this node does, which is nothing to log.
        if status.error_code is Code.LINK_LOST and self._link_lost_s == math.inf:
            self._link_lost_s = time.monotonic()
        elif status.state is not State.DISCONNECTED:
            self._link_lost_s = math.inf
        if 0 <= time.monotonic() - self._link_lost_s < _SHUTDOWN_S:
            return
        summary = status.message or f"The machine is {status.state}."
        objection = self._interlock.objection
        if health is Health.OK and objection and objection.hazard in _WORTH_A_WARNING:
            health, summary = Health.WARN, objection.reason
        if health is Health.OK and self._aimer.trouble:
            health, summary = Health.WARN, self._aimer.trouble
        x_mm, y_mm = (round(drift.mm, 1) for drift in self._aimer.drifts)
        facts = {"port": status.port, "firmware": status.firmware, "state": status.state}
        self.report(health, summary, **facts, drift_x_mm=x_mm, drift_y_mm=y_mm)


def main() -> None:
    run_node(DriverNode)
