"""Goals and service calls in, serial bytes out; serial bytes in, status and presses out."""

import math
import time
from dataclasses import asdict
from pathlib import Path
from typing import Any

from quoridor_interfaces.action import MovePiece, MovePieces
from quoridor_interfaces.msg import (
    Clearance,
    GameState,
    Placements,
    Verdict,
)
from quoridor_interfaces.srv import Jog, MachineCommand, MoveServo, Prepare

from quoridor_core import NotationError, timing
from quoridor_core.user_files import default_data_dir
from quoridor_driver.aiming.aimer import Aimer
from quoridor_driver.calibration import Calibration
from quoridor_driver.clock import DriverClock
from quoridor_driver.driver import Driver
from quoridor_driver.goal import Goal
from quoridor_driver.port import Port, find_port
from quoridor_driver.reporter import Reporter
from quoridor_driver.safety.gate import Gate
from quoridor_driver.safety.interlock import Interlock
from quoridor_driver.safety.latch import StopLatch, latch_path
from quoridor_driver.servers import Servers
from quoridor_driver.settings import DriverSettings
from quoridor_driver.status import Code, DriverError, Firmware, Request, State
from quoridor_ros import qos
from quoridor_ros.convert import placements_from_message, stamp_to_s, verdict_from_message
from quoridor_ros.node import RobotNode
from quoridor_ros.run import run_node
from quoridor_ros.stalls import StallWatch

_BUSY_TICK_S, _IDLE_TICK_S = 0.04, 0.51
_STALL_BEAT_S = 0.5
# Wall time, because discovering the referee takes wall time however fast ROS time runs.
_ALONE_AFTER_S = 4.0


class DriverNode(RobotNode[DriverSettings]):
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
        self._view_clear_s = -math.inf
        self._reporter = Reporter(self, interlock)
        if interlock.guarded:
            self.create_subscription(Verdict, "workspace/verdict", self._on_verdict, qos.EVENTS)
            self.create_subscription(Clearance, "workspace/clear", self._on_clearance, qos.EVENTS)
        else:
            self.create_subscription(GameState, "game/state", self._on_game_state, qos.LATCHED)
        self._placements = self.create_subscription(
            Placements, "board/placements", self._on_placements, qos.EVENTS
        )
        tick_clock = self.get_clock() if simulated else self.wall_clock
        self._tick = self.create_timer(_IDLE_TICK_S, self._poll, clock=tick_clock)
        self.create_timer(_STALL_BEAT_S, self._stalls.beat, clock=self.wall_clock)
        self.create_timer(1.0, self._repeat_status, clock=self.wall_clock)
        if simulated:  # A hurried clock would outrun that, and vision would give the gantry up.
            self.create_timer(1.0, self._repeat_status, clock=tick_clock)

        self._servers = servers = Servers(self, self._poll, self._cancel)
        servers.add_action(MovePieces, "move_pieces", self._several_pieces)
        servers.add_action(MovePiece, "move_piece", self._one_piece)
        servers.add_service(MachineCommand, "machine/stop", lambda _: interlock.stop())
        servers.add_service(MachineCommand, "machine/home", lambda _: interlock.resume())
        servers.add_service(Prepare, "machine/prepare", self._prepare)
        servers.add_service(Jog, "machine/jog", self._jog)
        servers.add_service(MoveServo, "machine/servo", self._servo)
        self._poll()

    def settings_changed(self, previous: DriverSettings) -> None:
        if any(getattr(previous, n) != getattr(self.settings, n) for n in asdict(Calibration())):
            self._aimer = Aimer()
        self._driver.change_settings(self.settings)
        self._poll()

    def destroy_node(self) -> None:
        # Whoever presses Ctrl-C while the gantry moves wants it to stop, but not to stay stopped.
        status = self._driver.status
        if status.firmware is Firmware.FRAMED and status.in_motion:
            self._driver.stop()
            self._driver.poll(self._time.now_s(), may_open=False)
        self._driver.disconnect(DriverError(Code.NOT_CONNECTED, "The driver is shutting down."))
        self._servers.destroy()
        super().destroy_node()

    def _one_piece(self, request: Any) -> Request:
        goal = Goal.parse(request.piece, request.source, request.target)
        return self._interlock.start(lambda session: self._aimer.move(session, goal))

    def _several_pieces(self, request: Any) -> Request:
        goals = Goal.parse_all(request.sources, request.targets)
        return self._interlock.start_trip(self._aimer, goals)

    def _jog(self, to: Any) -> Request:
        return self._interlock.start(lambda session: session.jog(to.x_mm, to.y_mm, to.relative))

    def _servo(self, to: Any) -> Request:
        return self._interlock.start(lambda session: session.servo(to.servo, to.angle))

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

    def _cancel(self) -> bool:
        if self._driver.status.firmware is not Firmware.FRAMED:
            return False
        self._interlock.stop(Code.CANCELLED, "A move was cancelled, which stops the machine.")
        self._poll()
        return True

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
        if self._driver.status.state is State.DISCONNECTED:
            self._poll()

    def _referee_sees_clear(self) -> bool:
        if self._heard_referee or self._driver.has_connected:
            return self._time.now_s() - self._view_clear_s < timing.REPORT_LIFE_S
        return time.monotonic() - self._started_wall_s > _ALONE_AFTER_S

    def _poll(self) -> None:
        self._interlock.poll(self._referee_sees_clear())
        self._aimer.follow(self._time.now_s())
        self._reporter.publish_changes(self._aimer)  # First, so that it is true of what follows.
        self._servers.follow()
        busy = self._driver.busy or self._interlock.on_an_errand
        period_ns = round(1e9 * (_BUSY_TICK_S if busy else _IDLE_TICK_S))
        if self._tick.timer_period_ns != period_ns:
            self._tick.timer_period_ns = period_ns
            self._tick.reset()

    def _repeat_status(self) -> None:
        self._aimer.has_camera |= self._placements.get_publisher_count() > 0
        self._reporter.told = None
        self._poll()


def main() -> None:
    run_node(DriverNode)
