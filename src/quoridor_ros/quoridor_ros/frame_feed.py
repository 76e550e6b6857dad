"""A camera's frames, taken in the way that its driver offers them."""

from collections.abc import Callable, Sequence
from typing import Any

from rclpy.clock import Clock, ClockType
from rclpy.node import Node
from rclpy.qos import QoSProfile, ReliabilityPolicy


class FrameFeed:
    """Takes the first of `topics`, each a type and a name, that has a publisher.

    Best effort suits every driver, but on a busy computer it loses most frames that overflow the
    socket's buffer, as raw ones do. So frames that are offered reliably are taken reliably.
    """

    def __init__(
        self,
        node: Node,
        topics: Sequence[tuple[Any, str]],
        on_frame: Callable[[Any], None],
        depth: int = 1,
        serialised: bool = False,
    ) -> None:
        self._node, self._topics, self._on_frame = node, topics, on_frame
        self._depth, self._serialised = depth, serialised
        self.subscription: Any = None
        self._subscribe(*topics[0], ReliabilityPolicy.BEST_EFFORT)
        self._timer = node.create_timer(
            1.0, self._match, clock=Clock(clock_type=ClockType.STEADY_TIME)
        )

    def close(self) -> None:
        self._node.destroy_timer(self._timer)
        self._node.destroy_subscription(self.subscription)

    def _match(self) -> None:
        for kind, name in self._topics:
            offers = self._node.get_publishers_info_by_topic(self._node.resolve_topic_name(name))
            if offers:
                policy = ReliabilityPolicy.RELIABLE
                if any(offer.qos_profile.reliability != policy for offer in offers):
                    policy = ReliabilityPolicy.BEST_EFFORT
                self._subscribe(kind, name, policy)
                return

    def _subscribe(self, kind: Any, name: str, policy: ReliabilityPolicy) -> None:
        old = self.subscription
        if old and (old.msg_type, old.qos_profile.reliability) == (kind, policy):
            return
        profile = QoSProfile(depth=self._depth, reliability=policy)
        self.subscription = self._node.create_subscription(
            kind, name, self._on_frame, profile, raw=self._serialised
        )
        if old:
            self._node.destroy_subscription(old)
