"""game/events: enough of the referee's inputs that, with the frames, they replay a game."""

from __future__ import annotations

from quoridor_interfaces.msg import GameEvent
from rclpy.node import Node
from rclpy.qos import DurabilityPolicy, QoSProfile

from quoridor_game import events
from quoridor_game.commands import Command
from quoridor_game.referee.sight import looks_the_same
from quoridor_game.wording.prompt import Needs
from quoridor_ros.convert import stamp_from_s

# A recorder that starts a moment after the referee must still get the `started` event.
_KEPT = QoSProfile(depth=500, durability=DurabilityPolicy.TRANSIENT_LOCAL)


class EventLog:
    def __init__(self, node: Node) -> None:
        self._publisher = node.create_publisher(GameEvent, "game/events", _KEPT)
        self._sequence = 0
        self._event_s = 0.0
        self._frame: events.Observed | None = None
        self._needs = Needs.NOTHING
        self._frame_untold_s: float | None = None  # When the latest frame came, if it is not named.

    def add(self, event: events.Event, now_s: float, done: list[Command], needs: Needs) -> None:
        """Frames and ticks that changed nothing are left out, but for the frame before an event."""
        mattered, self._needs = bool(done) or needs is not self._needs, needs
        if isinstance(event, events.Observed):
            previous, self._frame, self._frame_untold_s = self._frame, event, now_s
            changed = previous is None or not _alike(event, previous)
            # The first frame after an event is the one that a press is judged on.
            if mattered or changed or (previous and previous.stamp_s <= self._event_s):
                self._name_frame()
        elif mattered or not isinstance(event, events.Tick | events.CameraSilent):
            self._name_frame()
            self._publish(event, now_s)
            self._event_s = max(now_s, event.stamp_s if isinstance(event, events.Pressed) else 0.0)

    def _name_frame(self) -> None:
        if (frame := self._frame) and self._frame_untold_s is not None:
            board = frame.board.to_json()
            used = events.FrameUsed(
                frame.stamp_s,
                frame.status,
                frame.still,
                board,
                frame.clear,
                frame.reason,
                frame.code,
            )
            self._publish(used, self._frame_untold_s)
        self._frame_untold_s = None

    def _publish(self, event: events.Event, now_s: float) -> None:
        kind, data = events.encode(event)
        message = GameEvent(format=events.FORMAT, sequence=self._sequence, kind=kind, data=data)
        message.header.stamp = stamp_from_s(now_s)
        self._publisher.publish(message)
        self._sequence += 1


def _alike(a: events.Observed, b: events.Observed) -> bool:
    return looks_the_same(a, b) and (a.clear, a.code) == (b.clear, b.code)
