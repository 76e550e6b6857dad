"""One robot in one room: camera, stream reader, driver and our firmware, on simulated time."""

from __future__ import annotations

import random
from collections import deque
from collections.abc import Callable, Sequence
from contextlib import closing, suppress

from quoridor_commissioning.simulated.bench import SimulatedBench
from quoridor_commissioning.simulated_sweep import swept
from quoridor_core.hazards import Objection, Verdict
from quoridor_driver.goal import Goal
from quoridor_driver.loopback import Loopback
from quoridor_driver.safety.gate import Gate
from quoridor_driver.safety.interlock import Interlock
from quoridor_driver.safety.latch import StopLatch
from quoridor_driver.settings import DriverSettings
from quoridor_driver.status import DriverError, Request, State, Status
from quoridor_sim.camera import Camera, Shot
from quoridor_sim.gripper import Gripper
from quoridor_sim.machines import make_machine
from quoridor_sim.people.arm import Arm, breaks_the_curtain
from quoridor_sim.render import ROOMS, Light, RealHand, View, bumped, relit
from quoridor_sim.scene import Scene
from quoridor_sim.table import Table
from quoridor_sim.table_settings import TableSettings
from quoridor_vision import PieceColours, Reading, StreamReader, VisionSettings

STEP_S = 1 / 60
_STEPS_PER_FRAME = 4
_REPEAT_STATUS_S = 1.0  # As the driver's node does.
_READING_S = 0.03  # From a frame's arrival until the driver has its verdict.


class Station:
    """The seed fixes the gantry's looks, the light, and where the camera is."""

    def __init__(self, built: TableSettings, hands: Sequence[RealHand] = ()) -> None:
        self.built, seed, room = built, built.seed, ROOMS[built.room]
        rng = random.Random(f"station {seed}")
        view = bumped(View(built.width, built.height).at_height(built.camera_mm), rng)
        light = relit(Light(), rng)
        at_set_up = Camera(view, light, room, seed)
        with closing(SimulatedBench(TableSettings(seed=seed), camera=at_set_up)) as bench:
            looks = swept(bench, DriverSettings(), PieceColours())
        self.reader = StreamReader(VisionSettings(screened_sides=built.screened_sides), looks)
        self.camera = Camera(view, light, room, seed, hands)
        self.table = Table(rng)
        self.gripper = Gripper(self.table)
        self.arm = Arm()
        self.machine = make_machine("framed", self.gripper)
        self.reading: Reading | None = None  # The latest that the driver has heard.
        self.on_heard: Callable[[Shot], None] = lambda shot: None
        self.holds = 0  # How often HOLD has been written to a gantry that was not held.
        self.held = False
        self.machine.set_curtain(built.curtain)
        settings = DriverSettings(hand_guard="pause", curtain=built.curtain)
        self._link = Loopback(self.machine, settings, STEP_S)
        self._link.get_ready()
        self._link.written.clear()
        self._gate = Gate(lambda: self.now_s, lambda: self.now_s)
        self._interlock = Interlock(self._link.driver, self._gate, StopLatch(), lambda: self.now_s)
        self._steps = 0
        self._told: Status | None = None
        self._told_s = 0.0
        self._verdicts: deque[tuple[float, Shot, Reading, Verdict]] = deque()

    @property
    def now_s(self) -> float:
        return self._link.now_s

    @property
    def objection(self) -> Objection | None:
        """The driver's."""
        return self._interlock.objection

    def answer_and_home(self, within_s: float) -> bool:
        """What the person and the referee do once a move has been given up."""
        deadline_s = self.now_s + within_s
        while (state := self._interlock.status.state) is not State.IDLE:
            if self.now_s > deadline_s:
                return False
            if state is State.HOLDING:
                self.gripper.take_held()
            if state is not State.HOMING:
                self.reader.use_press()
                with suppress(DriverError):
                    self._interlock.prepare(on_word=False)
            for _ in range(_STEPS_PER_FRAME):
                self.step()
        return True

    def start(self, goal: Goal) -> Request:
        """Raises DriverError if the way is not clear."""
        return self._interlock.start(lambda session: session.move(goal))

    def step(self) -> None:
        self._run_driver()
        self.machine.set_curtain(self.built.curtain and not breaks_the_curtain(self.arm.hand))
        self.machine.advance(STEP_S)
        self.arm.now_s = self._link.now_s = self.now_s + STEP_S
        self.camera.expose(self.now_s, Scene(self.table.pieces, self.arm.hand, self.gripper.pose))
        self._steps += 1
        if self._steps % _STEPS_PER_FRAME == 0 and (shot := self.camera.deliver()):
            reading = self.reader.read(self.camera.develop(shot), shot.stamp_s)
            self._verdicts.append((self.now_s + _READING_S, shot, reading, self.reader.verdict))

    def close(self) -> None:
        self.machine.close()

    def _run_driver(self) -> None:
        while self._verdicts and self._verdicts[0][0] <= self.now_s:
            _, shot, self.reading, verdict = self._verdicts.popleft()
            self._gate.hear_verdict(verdict, self.now_s - shot.stamp_s)
            self.on_heard(shot)
        self._interlock.poll()
        for line in self._link.written:
            self.holds += b"HOLD" in line and not self.held
            self.held = b"HOLD" in line or (self.held and b"RESUME" not in line)
        self._link.written.clear()
        status = self._interlock.status
        self.held &= status.in_motion  # A HOLD may come too late to find a move.
        if status != self._told or self.now_s - self._told_s >= _REPEAT_STATUS_S:
            self._told, self._told_s = status, self.now_s
            self.reader.use_machine(str(status.state), status.x_mm, status.y_mm, self.now_s)
