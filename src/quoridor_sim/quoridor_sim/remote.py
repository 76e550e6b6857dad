"""How the simulated person and the faults reach the robot's nodes."""

from __future__ import annotations

import json
from collections.abc import Callable
from typing import Any

from quoridor_interfaces.action import MovePiece
from quoridor_interfaces.srv import MachineCommand, NewGame
from rclpy.node import Node
from std_msgs.msg import String
from std_srvs.srv import Trigger

from quoridor_ros import qos

# A Resume that gets one of these has lifted no stop.
_REFUSALS = (MovePiece.Result.NOT_CLEAR, MovePiece.Result.EXPIRED)


class Remote:
    """The page's buttons, and a line to `quoridor sim`, which alone knows the nodes' processes."""

    def __init__(self, node: Node) -> None:
        # Told whether a stop has been answered, and no Resume given since.
        self.on_stopped: Callable[[bool], None] = lambda stopped: None
        self._report_out = node.create_publisher(String, "sim/report", qos.LATCHED_QUEUE)
        services = {
            "game/new": NewGame,
            "machine/home": MachineCommand,
            "machine/stop": MachineCommand,
            "workspace/accept": Trigger,
        }
        self._clients = {name: node.create_client(kind, name) for name, kind in services.items()}
        self._stop: Any = None
        self._resumes: list[Any] = []

    def tell(self, **news: object) -> None:
        self._report_out.publish(String(data=json.dumps(news)))

    def kill(self, node: str) -> None:
        self.tell(kill=node)

    def stall(self, node: str, seconds: float) -> None:
        self.tell(stall=node, seconds=seconds)

    def call(self, service: str) -> None:
        client = self._clients[service]
        answer = client.call_async(client.srv_type.Request())
        if service == "machine/stop":
            self._stop, self._resumes = answer, []
        elif service == "machine/home":
            self._resumes.append(answer)
        answer.add_done_callback(lambda _: self._review())
        self._review()

    def _review(self) -> None:
        resumed = any(not r.done() or r.result().error_code not in _REFUSALS for r in self._resumes)
        self.on_stopped(self._stop is not None and self._stop.done() and not resumed)
