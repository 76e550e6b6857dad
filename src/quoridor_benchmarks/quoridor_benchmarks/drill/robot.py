"""The real referee, driver and interlock in one process, wired as the graph would wire them."""

import random
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from quoridor_interfaces.action import MovePiece

from quoridor_benchmarks.drill.cable import Cable
from quoridor_benchmarks.drill.camera import IdealCamera
from quoridor_benchmarks.drill.process import Process
from quoridor_core import Position
from quoridor_driver.aiming.aimer import Aimer
from quoridor_driver.driver import Driver
from quoridor_driver.goal import Goal
from quoridor_driver.messages import interlock_message, status_message
from quoridor_driver.safety.gate import Gate
from quoridor_driver.safety.interlock import Interlock
from quoridor_driver.safety.latch import StopLatch, latch_path
from quoridor_driver.settings import DriverSettings
from quoridor_driver.status import DriverError, Request, State
from quoridor_game import commands, events, messages
from quoridor_game.journal.storage import Storage
from quoridor_game.referee.view import View
from quoridor_game.runner import Runner
from quoridor_ros.stalls import StallWatch
from quoridor_sim.machines import Machine


@dataclass
class _DriverNode:
    driver: Driver
    gate: Gate
    interlock: Interlock
    aimer: Aimer = field(default_factory=Aimer)
    goal: Request | None = None
    told: object = None


class Robot:
    """It is the referee's `Calls`, and the simulator's `Computer`."""

    driver_found = can_tidy = True
    cable: Cable

    def __init__(self, folder: Path, camera: IdealCamera, rng: random.Random) -> None:
        self.now_s, self.why, self.killed_in = 0.0, "", set[str]()
        self.referee_settings: dict[str, Any] = {}
        self.driver_settings = DriverSettings()
        self.show: Callable[[View], None] = lambda view: None
        self.log: Callable[..., None] = lambda *entry: None
        self.on_stopped: Callable[[bool], None] = lambda stopped: None
        self._folder, self._rng, self._is_moving, self._is_dying = folder, rng, False, False
        self._vision = Process(self._clock, lambda _: camera.restart())
        self._driver = Process(self._clock, self._start_driver)
        self._referee = Process(self._clock, self._start_referee)
        self._solver = Process(self._clock, lambda _: self._rng)
        self._nodes: dict[str, Process[Any]] = {"vision": self._vision, "driver": self._driver}
        self._nodes |= {"referee": self._referee, "solver": self._solver}

    def connect(self, machine: Machine) -> Cable:
        self.cable = Cable(machine)
        return self.cable

    def step(self, now_s: float) -> None:
        """The nodes run in any order, as processes do."""
        self.now_s = now_s
        turns: list[tuple[Process[Any], Callable[[Any], object]]] = [
            (self._vision, self._look),
            (self._driver, self._poll),
            (self._referee, Runner.tick),
            (self._solver, lambda _: None),
        ]
        for node, work in self._rng.sample(turns, len(turns)):
            node.run(work)

    @property
    def stage(self) -> str:
        """Of the goal under way."""
        node = self._driver.running
        return node.goal.stage if node and node.goal else ""

    def close(self) -> None:
        if runner := self._referee.running:
            runner.storage.close()

    def plan(self, plan: commands.Plan) -> None:
        self._solver.send(lambda _: self._tell(self._answer(plan.position)))

    def carry(self, carry: commands.Carry) -> None:
        (goal,) = _goals([carry])
        self._order(lambda node: node.interlock.start(lambda s: node.aimer.move(s, goal)))

    def tidy(self, tidy: commands.Tidy) -> None:
        self._order(lambda node: node.interlock.start_trip(node.aimer, _goals(tidy.carries)))

    def _order(self, order: Callable[[_DriverNode], Request]) -> None:
        def start(node: _DriverNode) -> None:
            if node.goal is None:  # The action rejects a second.
                node.goal = _outcome(order, node)

        if self._is_dying:  # With the try in the journal, and perhaps on its way to the driver.
            self._kill_the_referee()
            if self._rng.random() < 0.5:
                return
        self._driver.send(start)

    def home(self, decided_s: float) -> None:
        self._driver.send(lambda node: _outcome(node.interlock.prepare, False))

    def call(self, service: str) -> None:
        def press(node: _DriverNode) -> None:
            _outcome(node.interlock.stop if service == "machine/stop" else node.interlock.resume)
            self.on_stopped(service == "machine/stop")

        if service.startswith("machine/"):
            self._driver.send(press)
        elif service.startswith("game/"):
            self._tell(events.Requested(events.Service(service.removeprefix("game/"))))

    def kill(self, node: str) -> None:
        if node == "referee":
            self._is_dying = True
            if self._rng.random() < 0.5:
                self._kill_the_referee()
        elif node in self._nodes:
            self._nodes[node].kill()

    def stall(self, node: str, seconds: float) -> None:
        if node in self._nodes:
            self._nodes[node].stall(seconds)

    def _clock(self) -> float:
        return self.now_s

    def _tell(self, event: events.Event) -> None:
        self._referee.send(lambda runner: runner.handle(event))

    def _answer(self, position: Position) -> events.Planned:
        """Plenty of walls, and otherwise straight for the goal."""
        walls = position.wall_moves() if self._rng.random() < 0.3 else []
        step = min(position.pawn_moves(), key=lambda s: position.play(s).distance(position.to_move))
        return events.Planned(str(position), str(self._rng.choice(walls) if walls else step))

    def _look(self, camera: IdealCamera) -> None:
        if camera.plugged:
            frame, verdict = camera.read(self._is_moving)
            placements = camera.placements()

            def hear(node: _DriverNode) -> None:
                node.gate.hear_verdict(verdict, self.now_s - frame.stamp_s)
                idle = node.driver.status.state is State.IDLE
                node.aimer.see(placements, frame.stamp_s, node.driver.session if idle else None)

            self._tell(frame)
            self._driver.send(hear)

    def _start_referee(self, stalls: StallWatch) -> Runner:
        storage = Storage(self._folder)
        runner = Runner(storage, self, stalls, self._clock, self._clock, self.show, self.log)
        name = f"game-{self.now_s:.0f}"
        runner.handle(events.Started(self.referee_settings, storage.resumed, name))
        return runner

    def _kill_the_referee(self) -> None:
        if runner := self._referee.running:
            self.killed_in.add(runner.referee.view().phase)
        self.close()
        self._referee.kill()
        self._is_dying = False

    def _start_driver(self, stalls: StallWatch) -> _DriverNode:
        driver, gate = Driver(self.driver_settings, str, self.cable.open), Gate(*[self._clock] * 2)
        latch = StopLatch(latch_path(self._folder, "/"))
        interlock = Interlock(driver, gate, latch, self._clock, stalls.order_may_be_old)
        return _DriverNode(driver, gate, interlock)

    def _poll(self, node: _DriverNode) -> None:
        node.interlock.poll()
        node.aimer.follow(self.now_s)
        status, objection = node.interlock.status, node.interlock.objection
        self._is_moving, self.why = status.in_motion, objection.code if objection else ""
        news = status.state, status.error_code, status.armed, objection, int(self.now_s)
        if news != node.told:
            node.told, why, message = (
                news,
                interlock_message(node.interlock),
                status_message(status),
            )
            self._referee.send(lambda runner: runner.take_interlock(why))
            self._referee.send(lambda runner: runner.take_status(message))
        if (goal := node.goal) and goal.code is not None:
            result = MovePiece.Result(error_code=int(goal.code), message=goal.message)
            self._tell(messages.carry_ended(result))
            node.goal = None
        for _ in range(node.interlock.take_presses()):
            self._tell(events.Pressed(self.now_s))


def _goals(carries: Sequence[commands.Carry]) -> list[Goal]:
    return Goal.parse_all([str(c.source) for c in carries], [str(c.target) for c in carries])


def _outcome(order: Callable[..., Request], *arguments: object) -> Request:
    try:
        return order(*arguments)
    except DriverError as error:
        return Request(code=error.code, message=error.message)
