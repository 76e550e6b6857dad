"""The simulated table as a node: the clock, the camera, the Arduino's pty and the person.

Its truth leaves it only on sim/report, to which none of the robot's nodes listens.
"""

from __future__ import annotations

import json
import random
import signal
import tempfile
import time
from functools import partial
from pathlib import Path
from typing import Any

from quoridor_interfaces.msg import GameState
from quoridor_interfaces.srv import MachineCommand, MoveByHand, NewGame
from rosgraph_msgs.msg import Clock
from std_msgs.msg import String

from quoridor_core import QuoridorError
from quoridor_ros import qos
from quoridor_ros.convert import board_from_message, stamp_from_s
from quoridor_ros.node import Health, RobotNode
from quoridor_ros.run import run_node
from quoridor_sim.faults import parse_faults
from quoridor_sim.hardware import Hardware
from quoridor_sim.session import Session
from quoridor_sim.surroundings import Heard
from quoridor_sim.table import Table
from quoridor_sim.table_settings import TableSettings
from quoridor_sim.webcam import Webcam

_TICKS_PER_FRAME = 2
_LAST_WORD_S = 3.0  # For the last result to be heard before the table leaves.
_STEP_S = 0.1  # The most that time advances before the person and the faults get a turn.
_HURRY_S = 1.0  # The most that it advances in one tick.


class TableNode(RobotNode[TableSettings]):
    def __init__(self, **node_options: Any) -> None:
        super().__init__("table", TableSettings(), **node_options)
        settings = self.settings
        self._scratch = tempfile.TemporaryDirectory(prefix="quoridor-table-")
        port = Path(settings.port or Path(self._scratch.name, "arduino"))
        table = Table(random.Random(settings.seed))
        try:
            port.parent.mkdir(parents=True, exist_ok=True)
            if port.exists() and not port.is_symlink():
                raise QuoridorError(f"Parameter port: {port} exists, and is not a link to replace.")
            self._hardware = Hardware(table, settings, port, self._call, self._kill)
        except OSError as error:
            raise QuoridorError(f"Parameter port: cannot make {port}: {error.strerror}.") from None
        faults = parse_faults(settings.faults)
        self._session = Session(table, self._hardware, settings.human, settings.seed, faults)
        self._webcam = Webcam(self, self._hardware)
        self._clock_out = self.create_publisher(Clock, "/clock", 1)
        self._report_out = self.create_publisher(String, "sim/report", qos.LATCHED_QUEUE)
        self.create_subscription(GameState, "game/state", self._hear, qos.LATCHED_QUEUE)
        self._new_game = self.create_client(NewGame, "game/new")
        self._home = self.create_client(MachineCommand, "machine/home")
        if settings.human == "web":
            self.create_service(MoveByHand, "sim/move_by_hand", self._move_by_hand)
        self._ticks = self._games = 0
        self._ticked_s = time.monotonic()
        self._last_move_wall_s: float | None = None
        self.create_timer(
            1 / settings.rate_hz / _TICKS_PER_FRAME, self._tick, clock=self.wall_clock
        )
        self.report(Health.OK, f"The {settings.machine} Arduino is at {port}.")

    def destroy_node(self) -> None:
        self._hardware.close()
        self._scratch.cleanup()
        super().destroy_node()

    def _tick(self) -> None:
        hardware, session = self._hardware, self._session
        before_s, self._ticked_s = self._ticked_s, time.monotonic()
        # On a busy computer the clock falls behind, rather than skipping what the person does.
        self._advance(min(self._ticked_s - before_s, _STEP_S))
        unhurried_s = hardware.now_s
        while self.settings.fast and hardware.now_s < unhurried_s + _HURRY_S:
            if session.person_is_busy or not hardware.machine.may_hurry:
                break
            self._advance(_STEP_S)
        self._ticks += 1
        frame_due = self._ticks % _TICKS_PER_FRAME == 0
        # Each /clock wakes every node, which is most of what a simulation costs.
        if frame_due or hardware.now_s > unhurried_s:
            self._clock_out.publish(Clock(clock=stamp_from_s(hardware.now_s)))
        if frame_due:
            self._webcam.publish()
        self._keep_score()

    def _advance(self, dt_s: float) -> None:
        self._hardware.advance(dt_s, self._session.person.hand)
        if not 0 < self.settings.games <= self._games:
            self._session.step(self._hardware.now_s)

    def _keep_score(self) -> None:
        hardware = self._hardware
        if self._last_move_wall_s != (arrived_s := hardware.port.last_move_wall_s):
            self._last_move_wall_s = arrived_s
            self._tell(command_after_press_s=(arrived_s or 0.0) - hardware.released_wall_s)
        if len(self._session.results) == self._games:
            return
        result = self._session.results[self._games]
        result["collisions"] = list(hardware.gripper.collisions)
        result["starts_under_a_hand"] = hardware.starts_under_a_hand
        hardware.gripper.collisions.clear()
        hardware.starts_under_a_hand = 0
        self._games += 1
        self._tell(result=result)
        self.get_logger().info(f"Game {self._games}: {json.dumps(result)}")
        if self._games == self.settings.games:
            leave = partial(signal.raise_signal, signal.SIGTERM)
            self.create_timer(_LAST_WORD_S, leave, clock=self.wall_clock)

    def _tell(self, **news: object) -> None:
        self._report_out.publish(String(data=json.dumps(news)))

    def _kill(self, node: str) -> None:
        """Only `quoridor sim` knows the nodes' processes."""
        self._tell(kill=node)

    def _call(self, service: str) -> None:
        client = self._new_game if service == "game/new" else self._home
        client.call_async(client.srv_type.Request())

    def _hear(self, state: GameState) -> None:
        self._session.hear(
            Heard(
                state.game_id,
                state.phase,
                state.needs,
                state.instruction,
                tuple(state.marks),
                state.press_ends_turn,
                state.first,
                tuple(state.moves),
                board_from_message(state.wanted),
                state.winner,
            )
        )

    def _move_by_hand(self, request: Any, response: Any) -> Any:
        try:
            self._session.move_by_hand(
                request.source, request.target, request.press_button, request.tidy
            )
        except QuoridorError as error:
            response.message = str(error)
        else:
            response.success = True
        return response


def main() -> None:
    run_node(TableNode)
