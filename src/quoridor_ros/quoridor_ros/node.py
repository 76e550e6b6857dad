"""The base of every node: checked settings, and a line on /diagnostics each second."""

import os
import time
from enum import Enum
from typing import Any, Generic, TypeVar

from diagnostic_msgs.msg import DiagnosticArray, DiagnosticStatus, KeyValue
from rcl_interfaces.msg import SetParametersResult
from rclpy.clock import Clock, ClockType
from rclpy.node import Node
from rclpy.parameter import Parameter

from quoridor_core.errors import SettingError
from quoridor_core.settings import with_values
from quoridor_ros.live_parameters import remember
from quoridor_ros.parameters import declare_settings, is_setting

S = TypeVar("S")
PROCESS_KEY = "process"  # Among a node's diagnostics. It changes when the node is restarted.


class Health(Enum):
    OK = DiagnosticStatus.OK
    WARN = DiagnosticStatus.WARN
    ERROR = DiagnosticStatus.ERROR


# Nodes start in any order, and at first miss each other. That is logged only if it lasts so long.
_QUIET_START_S = {Health.OK: 0.0, Health.WARN: 15.0, Health.ERROR: 2.0}


class RobotNode(Node, Generic[S]):
    """`settings` is always current. Put clean-up in an override of `destroy_node`."""

    # Live settings that the node carries over a restart itself.
    kept_elsewhere: tuple[str, ...] = ()

    def __init__(self, name: str, defaults: S, **node_options: Any) -> None:
        super().__init__(name, **node_options)
        try:
            self.settings = declare_settings(self, defaults)
        except SettingError as error:
            super().destroy_node()
            raise SettingError(f"{name}: {error}") from None
        self.add_on_set_parameters_callback(self._check_parameters)
        self.add_post_set_parameters_callback(self._take_parameters)
        # For timers that must run whether or not simulated time does.
        self.wall_clock = Clock(clock_type=ClockType.STEADY_TIME)
        self._health = self._logged = (Health.OK, "Running.")
        self._began_s = time.monotonic() + _QUIET_START_S[Health.WARN]
        self._health_values: dict[str, object] = {}
        self._diagnostics = self.create_publisher(DiagnosticArray, "/diagnostics", 10)
        self.create_timer(1.0, self._publish_diagnostics, clock=self.wall_clock)

    def now_s(self) -> float:
        """ROS time."""
        return float(self.get_clock().now().nanoseconds / 1e9)

    def settings_changed(self, previous: S) -> None:
        """Called after a live setting has changed."""

    def report(self, health: Health, message: str, **values: object) -> None:
        """Set what /diagnostics says. A new problem is logged once, and so is its end."""
        self._health, self._health_values = (health, message), values
        self._log_health()

    def _log_health(self) -> None:
        (health, message), before = self._health, self._logged
        if self.now_s():  # A simulation has not begun until its clock has.
            self._began_s = min(self._began_s, time.monotonic())
        if self._health == before or time.monotonic() - self._began_s < _QUIET_START_S[health]:
            return
        self._logged = self._health
        if health is Health.ERROR:
            self.get_logger().error(message)
        elif health is Health.WARN:
            self.get_logger().warning(message)
        elif before[0] is not Health.OK:
            self.get_logger().info(message)

    def _publish_diagnostics(self) -> None:
        self._log_health()
        health, message = self._health
        values = self._health_values | {PROCESS_KEY: os.getpid()}
        status = DiagnosticStatus(
            level=health.value,
            name=self.get_fully_qualified_name(),
            message=message,
            hardware_id="quoridor",
            values=[KeyValue(key=key, value=str(v)) for key, v in values.items()],
        )
        array = DiagnosticArray(status=[status])
        array.header.stamp = self.get_clock().now().to_msg()
        self._diagnostics.publish(array)

    def _with(self, parameters: list[Parameter]) -> S:
        return with_values(
            self.settings, {p.name: p.value for p in parameters if is_setting(p.name)}
        )

    def _check_parameters(self, parameters: list[Parameter]) -> SetParametersResult:
        try:
            self._with(parameters)
        except SettingError as error:
            return SetParametersResult(successful=False, reason=str(error))
        return SetParametersResult(successful=True)

    def _take_parameters(self, parameters: list[Parameter]) -> None:
        previous, self.settings = self.settings, self._with(parameters)
        if self.settings != previous:
            names = {p.name for p in parameters if is_setting(p.name)} - {*self.kept_elsewhere}
            remember({name: getattr(self.settings, name) for name in names})
            self.settings_changed(previous)
