"""Follows the vision node's parameters, since a replay needs the pieces' colours and the like."""

from collections.abc import Callable
from typing import Any

from rcl_interfaces.msg import Parameter, ParameterEvent
from rcl_interfaces.srv import GetParameters
from rclpy.node import Node
from rclpy.serialization import serialize_message

from quoridor_core.settings import specs
from quoridor_vision import VisionSettings

_MOST_OPEN_CALLS = 30  # A vision node that dies leaves its call unanswered for ever.


class VisionParameters:
    def __init__(self, node: Node, on_change: Callable[[bytes], None]) -> None:
        """`on_change` is given a serialised ParameterEvent with all of them."""
        self._node, self._on_change = node, on_change
        self._client = node.create_client(GetParameters, "vision/get_parameters")
        self._calls: list[Any] = []
        self._values: list[Parameter] = []

    @property
    def settle_s(self) -> float:
        known = (p.value.double_value for p in self._values if p.name == "settle_s")
        return float(next(known, VisionSettings.settle_s))

    def ask(self) -> None:
        if len(self._calls) > _MOST_OPEN_CALLS:
            self._client.remove_pending_request(self._calls.pop(0))
        if self._client.service_is_ready():
            call = self._client.call_async(GetParameters.Request(names=list(specs(VisionSettings))))
            call.add_done_callback(self._on_answer)
            self._calls.append(call)

    def _on_answer(self, call: Any) -> None:
        pairs = zip(specs(VisionSettings), call.result().values, strict=False)
        values = [Parameter(name=name, value=value) for name, value in pairs]
        now = self._node.get_clock().now()
        if values and values != self._values and now.nanoseconds:
            self._values = values
            name = f"{self._node.get_namespace().rstrip('/')}/vision"
            event = ParameterEvent(stamp=now.to_msg(), node=name, changed_parameters=values)
            self._on_change(serialize_message(event))
