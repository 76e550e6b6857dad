"""Tells the graph how the machine is: its status, joints, interlock, presses and health."""

import copy
import math
import time
from typing import Any

from quoridor_interfaces import msg
from sensor_msgs.msg import JointState

from quoridor_core.hazards import Hazard
from quoridor_driver.aiming.aimer import Aimer
from quoridor_driver.joints import joint_positions
from quoridor_driver.messages import interlock_message, status_message
from quoridor_driver.safety.interlock import Interlock
from quoridor_driver.settings import DriverSettings
from quoridor_driver.status import Code, State, Status
from quoridor_ros import qos
from quoridor_ros.node import Health, RobotNode

# A simulated Arduino goes a moment before this node does, which is nothing to log.
_SHUTDOWN_S = 2.0
_PASSING_TROUBLES = (Code.STOPPED, Code.LINK_SILENT, Code.NOT_CLEAR, Code.WAS_RESET)
_WORTH_A_WARNING = (Hazard.UNGUARDED, Hazard.NOT_SWEPT)


class Reporter:
    def __init__(self, node: RobotNode[DriverSettings], interlock: Interlock) -> None:
        self.told: Status | None = None  # Set it to None to have the status sent again.
        self._node, self._interlock = node, interlock
        self._told_why: msg.Interlock | None = None
        self._link_lost_s = math.inf
        self._button = node.create_publisher(msg.ButtonPress, "machine/button", qos.EVENTS)
        self._status = node.create_publisher(msg.MachineStatus, "machine/status", qos.LATCHED_QUEUE)
        self._why = node.create_publisher(msg.Interlock, "machine/interlock", qos.LATCHED)
        self._joints = node.create_publisher(JointState, "joint_states", qos.EVENTS)

    def publish_changes(self, aimer: Aimer) -> None:
        if (why := interlock_message(self._interlock)) != self._told_why:
            self._told_why = why
            self._why.publish(self._stamped(copy.deepcopy(why)))
        if (status := self._interlock.status) != self.told:
            self.told = status
            self._status.publish(message := self._stamped(status_message(status)))
            joints = joint_positions(status, self._node.settings)
            self._joints.publish(
                JointState(header=message.header, name=[*joints], position=[*joints.values()])
            )
            self._diagnose(status, aimer)
        for _ in range(self._interlock.take_presses()):
            self._button.publish(self._stamped(msg.ButtonPress()))

    def _stamped(self, message: Any) -> Any:
        message.header.stamp = self._node.get_clock().now().to_msg()
        return message

    def _diagnose(self, status: Status, aimer: Aimer) -> None:
        if status.error_code is Code.LINK_LOST:
            self._link_lost_s = min(self._link_lost_s, time.monotonic())
        elif status.state is not State.DISCONNECTED:
            self._link_lost_s = math.inf
        if 0 <= time.monotonic() - self._link_lost_s < _SHUTDOWN_S:
            return
        x_mm, y_mm = (round(drift.mm, 1) for drift in aimer.drifts)
        facts = {"port": status.port, "firmware": status.firmware, "state": status.state}
        health, message = self._health(status, aimer)
        self._node.report(health, message, **facts, drift_x_mm=x_mm, drift_y_mm=y_mm)

    def _health(self, status: Status, aimer: Aimer) -> tuple[Health, str]:
        summary = status.message or f"The machine is {status.state}."
        objection = self._interlock.objection
        if self._interlock.moves_on:
            return Health.ERROR, summary
        if status.error_code in _PASSING_TROUBLES or status.state is State.HOLDING:
            return Health.WARN, summary
        if status.error_code not in (Code.NONE, Code.NOT_CONNECTED):
            return Health.ERROR, summary
        if objection and objection.hazard in _WORTH_A_WARNING:
            return Health.WARN, objection.reason
        return (Health.WARN, aimer.trouble) if aimer.trouble else (Health.OK, summary)
