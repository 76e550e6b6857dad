"""The simulated table as a node: the clock, the camera, the Arduino's pty and the person.

Its truth leaves it only on sim/report, to which none of the robot's nodes listens.
"""

from __future__ import annotations

import json
import random
import signal
import tempfile
import time
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

import cv2
from quoridor_interfaces.msg import BoardObservation, GameState, Interlock
from quoridor_interfaces.srv import MoveByHand
from rosgraph_msgs.msg import Clock
from std_msgs.msg import String

from quoridor_core import QuoridorError
from quoridor_ros import qos
from quoridor_ros.convert import stamp_from_s, stamp_to_s
from quoridor_ros.node import Health, RobotNode
from quoridor_ros.run import run_node
from quoridor_sim.camera import Camera
from quoridor_sim.hardware import Hardware
from quoridor_sim.machines import Machine
from quoridor_sim.pace import Pace
from quoridor_sim.people.faults import OF_THE_MACHINE, SLIPS, parse_faults
from quoridor_sim.people.game_series import GameSeries
from quoridor_sim.people.handling import resolve
from quoridor_sim.people.surroundings import Heard
from quoridor_sim.remote import Remote
from quoridor_sim.serial_port import SerialPort
from quoridor_sim.table import Table
from quoridor_sim.table_settings import TableSettings
from quoridor_sim.webcam import Webcam

_TICKS_PER_FRAME = 2
_HURRIED_TICK_S = 0.025  # Of wall time, between looks at whether the clock may be hurried.
_LAST_WORD_S = 3.0  # For the last result to be heard before the table leaves.
_STEP_S = 0.1  # The most that time advances before the person and the faults get a turn.
# The most that it advances between two frames. With the camera's latency, that must stay well
# within a verdict's life. Our firmware acts on each verdict, and the original on none.
_STRIDE_S, _ORIGINAL_STRIDE_S = 0.4, 1.0


class TableNode(RobotNode[TableSettings]):
    def __init__(self, **node_options: Any) -> None:
        super().__init__("table", TableSettings(), **node_options)
        settings = self.settings
        self._scratch = tempfile.TemporaryDirectory(prefix="quoridor-table-")
        port = Path(settings.port or Path(self._scratch.name, "arduino"))
        table = Table(random.Random(settings.seed), settings.off_centre_mm)
        self._remote, self._camera = Remote(self), Camera.of_table(settings)

        def connect(machine: Machine) -> SerialPort:
            self._port = SerialPort(port, machine)
            return self._port

        try:
            port.parent.mkdir(parents=True, exist_ok=True)
            if port.exists() and not port.is_symlink():
                raise QuoridorError(f"Parameter port: {port} exists, and is not a link to replace.")
            self._hardware = Hardware(table, settings, self._camera, connect, self._remote)
        except OSError as error:
            raise QuoridorError(f"Parameter port: cannot make {port}: {error.strerror}.") from None
        self._remote.on_stopped = self._hardware.witness.set_stopped
        faults = parse_faults(settings.faults)
        if settings.mover != "gantry":
            faults = tuple(fault for fault in faults if fault not in OF_THE_MACHINE)
        if settings.machine == "original":
            faults = tuple(fault for fault in faults if fault not in SLIPS)
        self._session = GameSeries(table, self._hardware, settings.human, settings.seed, faults)
        self._webcam = Webcam(self, self._camera)
        self._pace = Pace()
        self._clock_out = self.create_publisher(Clock, "/clock", 1)
        self.create_subscription(GameState, "game/state", self._hear, qos.LATCHED_QUEUE)
        self.create_subscription(Interlock, "machine/interlock", self._hear_why, qos.LATCHED)
        self.create_subscription(BoardObservation, "board/observation", self._note_read, qos.EVENTS)
        self.create_subscription(String, "game/say", self._listen, qos.EVENTS)
        if settings.human == "web":
            self._serve("sim/move_by_hand", self._move_by_hand)
        if settings.mover == "arm":
            self._serve("sim/carry", lambda r: table.put(*resolve(table, r.source, r.target)))
        self._games = 0
        self._published_s = 0.0
        self._ticked_s = time.monotonic()
        self._last_move_wall_s: float | None = None
        self._tick_s = 1 / settings.rate_hz / _TICKS_PER_FRAME
        if settings.fast and settings.human != "web":
            self._tick_s = min(self._tick_s, _HURRIED_TICK_S)
        self._timer = self.create_timer(self._tick_s, self._tick, clock=self.wall_clock)
        self.report(Health.OK, f"The {settings.machine} Arduino is at {port}.")

    def destroy_node(self) -> None:
        self._port.close()
        self._hardware.machine.close()
        self._scratch.cleanup()
        super().destroy_node()

    def _tick(self) -> None:
        before_s, self._ticked_s = self._ticked_s, time.monotonic()
        hardware, pace = self._hardware, self._pace
        frame_due_s = self._published_s + 1 / self.settings.rate_hz
        if self._may_hurry() and pace.caught_up:
            self._hurry()
        elif self._may_hurry() and pace.worth_waiting(self._ticked_s):
            pass
        elif self._is_hurried and pace.caught_up and not hardware.moving:
            # The person's turn has all of its frames, and they only come sooner.
            while (left_s := frame_due_s - hardware.now_s) > 1e-6:
                self._advance(min(left_s, _STEP_S))
            self._publish()
        else:
            # On a busy computer the clock falls behind, rather than skipping what the person does.
            self._advance(min(self._ticked_s - before_s, _STEP_S))
            if hardware.now_s + self._tick_s / 2 >= frame_due_s:
                self._publish()
        self._keep_score()

    def _hurry(self) -> None:
        original = self.settings.machine == "original"
        until_s = self._published_s + (_ORIGINAL_STRIDE_S if original else _STRIDE_S)
        while self._hardware.now_s + _STEP_S / 2 < until_s and self._may_hurry():
            self._advance(_STEP_S)
        self._publish()
        if not original and self._may_hurry():
            # The firmware reports its pose, and the driver stamps it while the frame is being read.
            self._advance(_STEP_S)

    @property
    def _is_fast(self) -> bool:
        """Until the referee is heard, a resumed game's pieces stand at the start. That would soon
        end the game, were the clock to run ahead."""
        return self.settings.fast and bool(self._session.person.heard.game_id)

    @property
    def _is_hurried(self) -> bool:
        return self._is_fast and self.settings.human != "web"

    def _may_hurry(self) -> bool:
        machine, session = self._hardware.machine, self._session
        dull = machine.may_hurry or (session.table_is_deserted and not machine.moving)
        return self._is_fast and dull and not session.person_is_busy

    def _advance(self, dt_s: float) -> None:
        if not 0 < self.settings.games <= self._games:
            self._session.step(self._hardware.now_s + dt_s)
        self._hardware.advance(dt_s, self._session.person.hand)

    def _publish(self) -> None:
        """Each /clock wakes every node, which is much of what a simulation costs: one a frame."""
        self._published_s = self._hardware.now_s
        self._clock_out.publish(Clock(clock=stamp_from_s(self._hardware.now_s)))
        if shot := self._camera.deliver():
            self._webcam.publish(shot)
        self._pace.sent(shot.stamp_s if shot else None)

    def _note_read(self, observation: BoardObservation) -> None:
        self._pace.read(stamp_to_s(observation.header.stamp), time.monotonic())
        if self._is_hurried and self._pace.caught_up:
            self._tick()
            self._timer.reset()

    def _keep_score(self) -> None:
        hardware = self._hardware
        if self._last_move_wall_s != (arrived_s := self._port.last_move_wall_s):
            self._last_move_wall_s = arrived_s
            self._remote.tell(command_after_press_s=(arrived_s or 0.0) - hardware.released_wall_s)
        if len(self._session.results) == self._games:
            return
        result = self._session.results[self._games] | hardware.take_score()
        self._games += 1
        self._remote.tell(result=result)
        self.get_logger().info(f"Game {self._games}: {json.dumps(result)}")
        if self._games == self.settings.games:
            leave = partial(signal.raise_signal, signal.SIGTERM)
            self.create_timer(_LAST_WORD_S, leave, clock=self.wall_clock)

    def _hear(self, state: GameState) -> None:
        self._hardware.witness.hear(state.phase in (GameState.MOVING, GameState.TIDYING))
        self._session.hear(Heard.of_state(state, self._session.person.heard.why))

    def _hear_why(self, interlock: Interlock) -> None:
        self._session.hear(replace(self._session.person.heard, why=interlock.code))

    def _listen(self, sentence: String) -> None:
        self._session.listen(sentence.data)

    def _move_by_hand(self, wish: Any) -> None:
        self._session.move_by_hand(wish.source, wish.target, wish.press_button, wish.tidy)

    def _serve(self, name: str, move: Callable[[Any], object]) -> None:
        def answer(request: Any, response: Any) -> Any:
            try:
                move(request)
            except QuoridorError as error:
                response.message = str(error)
            else:
                response.success = True
            return response

        self.create_service(MoveByHand, name, answer)


def main() -> None:
    cv2.setNumThreads(1)  # Idle workers spin, on cores that the robot's nodes need.
    run_node(TableNode)
