"""Wires the referee to the graph and the disk."""

from __future__ import annotations

import time
from dataclasses import asdict
from pathlib import Path
from typing import Any

from quoridor_interfaces.msg import (
    BoardObservation,
    ButtonPress,
    Clearance,
    GameDetails,
    GameState,
    Interlock,
    MachineStatus,
    Verdict,
)
from rclpy.parameter import Parameter
from std_msgs.msg import String
from visualization_msgs.msg import Marker, MarkerArray

from quoridor_core import NotationError, geometry
from quoridor_core.hazards import Hazard
from quoridor_core.user_files import default_data_dir
from quoridor_game import events, markers, messages
from quoridor_game.clients import Clients
from quoridor_game.event_log import EventLog
from quoridor_game.journal.storage import Storage
from quoridor_game.pairing import QUEUE_DEPTH, Pairing, StampedVerdict
from quoridor_game.referee.view import View
from quoridor_game.runner import Runner
from quoridor_game.services import Services
from quoridor_game.settings import RefereeSettings
from quoridor_game.wording.announcer import Announcer
from quoridor_game.wording.prompt import Needs, Phase
from quoridor_ros import qos
from quoridor_ros.convert import stamp_to_s
from quoridor_ros.node import Health, RobotNode
from quoridor_ros.run import run_node
from quoridor_ros.stalls import StallWatch

_TICK_S = 0.4
_REPEAT_S = 1.0


class RefereeNode(RobotNode[RefereeSettings]):
    kept_elsewhere = ("level", "first", "red")  # In the journal.

    def __init__(self, **node_options: Any) -> None:
        super().__init__("referee", RefereeSettings(), **node_options)
        self._storage = Storage(Path(self.settings.data_dir or default_data_dir()).expanduser())
        self._pairing, stalls = Pairing(), StallWatch()
        self._calls = Clients(
            self, lambda event: self._runner.handle(event), stalls, self.settings.language
        )
        log = EventLog(self).add
        self._runner: Runner = Runner(
            self._storage, self._calls, stalls, self.now_s, time.monotonic, self._show, log
        )
        self._game_services = Services(self, self._runner.request, self.settings.language)
        self._announcer = Announcer()
        self._view: View | None = None
        self._state = GameState()
        self._markers: list[Marker] | None = None
        self._gripper: geometry.Point | None = None
        self._state_out = self.create_publisher(GameState, "game/state", qos.LATCHED)
        self._details: GameDetails | None = None
        self._details_out = self.create_publisher(GameDetails, "game/details", qos.LATCHED)
        self._markers_out = self.create_publisher(MarkerArray, "game/markers", qos.LATCHED)
        self._say_out = self.create_publisher(String, "game/say", qos.EVENTS)
        self._player_out = self.create_publisher(String, "game/player", qos.LATCHED)
        self._verdicts = self.create_subscription(
            Verdict, "workspace/verdict", self._on_verdict, QUEUE_DEPTH
        )
        self._clearances = self.create_subscription(
            Clearance, "workspace/clear", self._on_clearance, QUEUE_DEPTH
        )
        self.create_subscription(
            Interlock, "machine/interlock", self._runner.take_interlock, qos.LATCHED
        )
        self.create_subscription(BoardObservation, "board/observation", self._observed, QUEUE_DEPTH)
        self.create_subscription(ButtonPress, "machine/button", self._pressed, qos.EVENTS)
        self.create_subscription(MachineStatus, "machine/status", self._status, qos.LATCHED_QUEUE)
        self.create_timer(_TICK_S, self._tick, clock=self.wall_clock)
        self.create_timer(_REPEAT_S, self._repeat, clock=self.wall_clock)
        name = time.strftime("%Y-%m-%d-%H%M%S")
        self._runner.handle(events.Started(asdict(self.settings), self._storage.resumed, name))
        if self._storage.damage:
            self.get_logger().warning(self._storage.damage)

    def settings_changed(self, previous: RefereeSettings) -> None:
        changed = dict(asdict(self.settings).items() - asdict(previous).items())
        if news := dict(changed.items() - self._choices().items()):
            self._runner.handle(events.SettingsChanged(news))

    def destroy_node(self) -> None:
        self._calls.destroy()
        self._storage.close()
        super().destroy_node()

    def _observed(self, message: BoardObservation) -> None:
        try:
            event = messages.observed(message)
        except NotationError as error:
            self.get_logger().error(f"Bad observation: {error}", throttle_duration_sec=5.0)
            return
        has_guard = any(s.get_publisher_count() for s in (self._verdicts, self._clearances))
        for frame in self._pairing.add_frame(event, has_guard):
            self._runner.handle(frame)

    def _on_verdict(self, message: Verdict) -> None:
        if message.code == Hazard.NO_FRAMES.code:
            self._runner.handle(events.CameraSilent())
        self._pair(messages.verdict(message))

    def _on_clearance(self, message: Clearance) -> None:
        """Beside our guard, another is for the driver to weigh."""
        if not self._verdicts.get_publisher_count():
            self._pair(messages.clearance(message))

    def _pair(self, verdict: StampedVerdict) -> None:
        for frame in self._pairing.add_verdict(verdict):
            self._runner.handle(frame)

    def _pressed(self, message: ButtonPress) -> None:
        self._runner.handle(events.Pressed(stamp_to_s(message.header.stamp) or self.now_s()))

    def _status(self, status: MachineStatus) -> None:
        self._runner.take_status(status)
        moved = self._gripper != (gripper := geometry.Point(status.x_mm, status.y_mm))
        self._gripper = gripper
        if moved and self._markers_out.get_subscription_count():
            self._publish_markers()

    def _tick(self) -> None:
        self._gripper = self._gripper if self._runner.hears_the_driver else None
        self._calls.poll()
        self._runner.tick()

    def _repeat(self) -> None:
        if self._storage.problem:
            self._storage.flush()
        self._publish_state()
        if self._markers is None or self._markers_out.get_subscription_count():
            self._publish_markers()

    def _show(self, view: View) -> None:
        self._game_services.pay_hints(view)
        language, now_s = self.settings.language, self.now_s()
        for sentence in self._announcer.follow(view.prompt, view.calls, now_s, view.view_clear):
            self._say_out.publish(String(data=sentence.spoken(language)))
        if view == self._view:
            return
        previous, self._view, self._markers = self._view, view, None
        self._state = messages.game_state(
            view, str(self._storage.record_path(view.record_name)), language
        )
        self._publish_details(view)
        self._publish_state()
        if self._markers_out.get_subscription_count():
            self._publish_markers()
        if stale := self._choices().items() - asdict(self.settings).items():
            self.set_parameters([Parameter(name, value=value) for name, value in stale])
        if previous is None or view.prompt.sentences != previous.prompt.sentences:
            self.get_logger().info(view.prompt.instruction)
        self._diagnose(view)

    def _diagnose(self, view: View) -> None:
        instruction = f"{view.prompt.instruction} {view.prompt.detail}".strip()
        by_gantry = self.settings.mover == "gantry"
        values = {"phase": view.phase.value, "moves": len(view.moves), "game": view.game_id}
        values["code"] = "cannot_save" if self._storage.problem else view.prompt.needs.value
        if self._storage.problem:
            self.report(Health.ERROR, self._storage.problem, **values)
        elif view.prompt.needs is Needs.SEE_TO_MACHINE:
            self.report(Health.WARN, f"Waiting for the machine. {instruction}", **values)
        elif view.prompt.needs in (Needs.CLEAR_VIEW, Needs.ACCEPT_TABLE):
            self.report(Health.WARN, f"Waiting for a clear view. {instruction}", **values)
        elif view.phase is Phase.WAITING and view.prompt.needs is Needs.FIX_BOARD and by_gantry:
            self.report(Health.WARN, f"Waiting for help with my move. {instruction}", **values)
        elif view.solver_trouble:
            self.report(Health.WARN, f"Waiting for the solver. {view.solver_trouble}", **values)
        else:
            self.report(Health.OK, "Refereeing.", **values, journal=self._storage.damage or "sound")

    def _choices(self) -> dict[str, str]:
        """The parameters that the services change too."""
        options = self._runner.referee.view().options
        return {"level": options.level, "first": options.first.value, "red": options.red}

    def _publish_details(self, view: View) -> None:
        name = view.latest_result.record_name if view.latest_result else ""
        details = messages.game_details(view, str(self._storage.record_path(name)) if name else "")
        before, self._details = self._details, details
        if details != before:
            self._details_out.publish(details)
        if before is None or details.blue_name != before.blue_name:
            self._player_out.publish(String(data=details.blue_name))

    def _publish_state(self) -> None:
        self._state.header.stamp = self.get_clock().now().to_msg()
        self._state_out.publish(self._state)

    def _publish_markers(self) -> None:
        if self._markers is None and self._view:
            self._markers = markers.game_markers(self._view, self.settings.language)
        self._markers_out.publish(markers.marker_array(self._markers or [], self._gripper))


def main() -> None:
    run_node(RefereeNode)
