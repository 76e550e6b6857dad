"""Games of the drill. Everything follows from the seed, so a failure replays exactly."""

import random
import tempfile
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import Any

from quoridor_benchmarks.drill.camera import IdealCamera
from quoridor_benchmarks.drill.robot import Robot
from quoridor_core import RackSlot
from quoridor_driver.settings import DriverSettings
from quoridor_game import commands, events, messages
from quoridor_game.referee.view import View
from quoridor_game.wording.announcer import Announcer
from quoridor_sim.hardware import Hardware
from quoridor_sim.people.faults import FAULTS, SLIPS
from quoridor_sim.people.game_series import GameSeries
from quoridor_sim.people.surroundings import Heard
from quoridor_sim.table import Table
from quoridor_sim.table_settings import TableSettings

_STEP_S, _STEP_IN_MOTION_S = 0.15, 0.4
_STUCK_S = 1200.0  # The original firmware may take minutes to home, and visitors to come.
_FORBIDDEN = ("starts_under_a_hand", "starts_after_a_stop", "withdrawn_starts")


class Drill:
    def __init__(
        self, seed: int, trace: Callable[[str], None] | None = None, open_day: bool = False
    ) -> None:
        """On an open day, visitors play, who go by what is said aloud."""
        rng, self._trace = random.Random(f"drill {seed}"), trace
        original = rng.random() < 0.5 and not open_day
        self._scratch = tempfile.TemporaryDirectory(prefix="quoridor-drill-")
        self.folder, self._table = Path(self._scratch.name), Table()
        camera = IdealCamera(self._table, rng, swept=rng.random() < 0.5 or not original)
        self.robot = robot = Robot(self.folder, camera, rng)
        robot.referee_settings = {
            "open_day": open_day,
            "first": rng.choice(("red", "blue")),
            "turn_end": "auto" if not original and rng.random() < 0.3 else "button",
        }
        protocol = "framed" if open_day else "auto"
        robot.driver_settings = DriverSettings(hand_guard="auto", protocol=protocol)

        # A frame takes up to two steps to reach the driver, as it would at this rate.
        built = TableSettings(machine="original" if original else "framed", rate_hz=2.5)
        self._hardware = Hardware(self._table, built, camera, robot.connect, robot)
        faults = tuple(fault for fault in FAULTS if not (original and fault in SLIPS))
        human = "visitors" if open_day else "random"
        self._session = GameSeries(self._table, self._hardware, human, seed, faults)
        robot.show, robot.log = self._show, self._check
        robot.on_stopped = self._hardware.witness.set_stopped
        self._view: View | None = None
        self._announcer = Announcer()
        self._breaches: list[str] = []

    def play(self) -> dict[str, Any]:
        """The next game's line of `sim --json`, with `breaches`: what the robot must never do."""
        session, hardware = self._session, self._hardware
        played, plies, progress_s = len(session.results), 0, hardware.now_s
        while len(session.results) == played and hardware.now_s - progress_s < _STUCK_S:
            self._step()
            if plies != len(session.person.heard.moves):
                plies, progress_s = len(session.person.heard.moves), hardware.now_s
        score, breaches, self._breaches = hardware.take_score(), self._breaches, []
        breaches += [name for name in _FORBIDDEN if score[name]]
        if len(session.results) == played:
            return {"sound": False, "breaches": [*breaches, f"Stuck: {session.person.heard}"]}
        return {**session.results[-1], **score, "breaches": breaches}

    def close(self) -> None:
        self.robot.close()
        self._hardware.machine.close()
        self._scratch.cleanup()

    def _step(self) -> None:
        session, hardware = self._session, self._hardware
        step_s = _STEP_IN_MOTION_S if hardware.moving and not session.person_is_busy else _STEP_S
        session.step(hardware.now_s + step_s)
        hardware.advance(step_s, session.person.hand)
        self.robot.step(hardware.now_s)
        if self.robot.why != session.person.heard.why:
            session.hear(replace(session.person.heard, why=self.robot.why))

    def _show(self, view: View) -> None:
        now_s = self.robot.now_s
        for sentence in self._announcer.follow(view.prompt, view.calls, now_s, view.view_clear):
            self._session.listen(sentence.spoken())
        if view == self._view:
            return
        if self._trace and view.prompt.instruction != self._session.person.heard.instruction:
            self._trace(f"{now_s:7.2f} [{view.phase}] {view.prompt.instruction}")
        self._view, state = view, messages.game_state(view, "", "en")
        self._hardware.witness.hear(state.phase in (state.MOVING, state.TIDYING))
        self._session.hear(Heard.of_state(state, self.robot.why))

    def _check(
        self, event: events.Event, now_s: float, done: list[commands.Command], _: object
    ) -> None:
        """Each of the robot's own moves must be legal on the table's own log."""
        if self._trace and (done or not isinstance(event, events.Observed | events.Tick)):
            self._trace(f"{now_s:7.2f} {str(event)[:150]} -> {done}")
        position = self._session.person.log.game.position
        for carry in (command for command in done if isinstance(command, commands.Carry)):
            own = isinstance(carry.source, RackSlot) or carry.source == position.red
            if not (own and position.to_move == "red" and carry.target in position.legal_moves()):
                self._breaches.append(f"{carry.target} is illegal in {position}.")
            if self._table.at(carry.source) is None:
                self._breaches.append(f"Nothing is at {carry.source} to be carried.")
