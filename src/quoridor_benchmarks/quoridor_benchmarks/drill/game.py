"""One game of the drill. Everything follows from the seed, so a failure replays exactly."""

from __future__ import annotations

import random
from collections.abc import Callable
from functools import partial
from typing import Any

from quoridor_benchmarks.drill.camera import DrillCamera
from quoridor_benchmarks.drill.machine import DrillMachine
from quoridor_benchmarks.drill.stall import Stall
from quoridor_core import Move, Position, RackSlot
from quoridor_game import commands, events
from quoridor_game.journal.entries import Entry, NewGame
from quoridor_game.referee import Referee
from quoridor_game.wording.announcer import Announcer
from quoridor_sim.faults import FAULTS, SLIPS
from quoridor_sim.scene import Piece
from quoridor_sim.session import Session
from quoridor_sim.surroundings import Heard
from quoridor_sim.table import Table

_STEP_S, _STEP_IN_MOTION_S = 0.15, 0.75
_RESTART_S = 1.0
_HAND_SEEN_S = 1.2
_STUCK_S = 300.0
DRILLED = tuple(fault for fault in FAULTS if fault not in SLIPS)


class Drill:
    """It is also the `Equipment` that the person and the faults act on."""

    def __init__(
        self, seed: int, trace: Callable[[str], None] | None = None, open_day: bool = False
    ) -> None:
        """On an open day, visitors play, who go by what is said aloud."""
        self._rng = rng = random.Random(f"drill {seed}")
        self._trace = trace
        original = rng.random() < 0.5 and not open_day
        self._settings = {
            "open_day": open_day,
            "first": rng.choice(("red", "blue")),
            "turn_end": "auto" if not original and rng.random() < 0.3 else "button",
        }
        self._table = Table()
        self._machine = DrillMachine(self._table, original, self._port_opened)
        self._machine.opens_at_once = open_day
        self._camera = DrillCamera(
            self._table, self._machine, knows_gantry=rng.random() < 0.5 or not original
        )
        self.screened_sides = ""
        self._session = Session(
            self._table, self, "visitors" if open_day else "random", seed, DRILLED
        )
        self._now_s = self._referee_back_s = self._solver_back_s = self._hand_came_s = 0.0
        self._referee: Referee | None = None
        self._referee_stall = Stall(lambda: self._now_s)
        self._driver_stall = Stall(lambda: self._now_s)
        self._dying = False
        self._journal: list[Entry] = []
        self._question: commands.Plan | None = None
        self._reported: events.MachineReported | None = None
        self._view: object = None
        self._announcer = Announcer()
        self.saved: dict[str, str] = {}
        self.killed_in: set[str] = set()

    def play(self) -> dict[str, Any]:
        """The next game's line of `sim --json`, with `breaches`: what the robot must never do."""
        session, plies, progress_s = self._session, 0, self._now_s
        played = len(session.results)
        while len(session.results) == played:
            self._step()
            if plies != len(session.person.heard.moves):
                plies, progress_s = len(session.person.heard.moves), self._now_s
            if self._now_s - progress_s > _STUCK_S * (4 if self._settings["open_day"] else 1):
                return {"sound": False, "breaches": [f"Stuck: {session.person.heard.instruction}"]}
        breaches, self._machine.breaches = self._machine.breaches, []
        return {**session.results[-1], "breaches": breaches}

    def _step(self) -> None:
        machine, person = self._machine, self._session.person
        hurry = machine.moving and not self._session.person_is_busy
        self._now_s += _STEP_IN_MOTION_S if hurry else _STEP_S
        if person.hand is None or self._camera.frozen:  # Nobody can see a hand on a frozen picture.
            self._hand_came_s = self._now_s
        self._driver_stall.catch_up()
        self._referee_stall.catch_up()
        self._session.step(self._now_s)
        if not self._driver_stall.lasts or machine.moving:
            machine.advance(self._now_s)
        if self._referee is None and self._now_s >= self._referee_back_s:
            self._referee, self._reported, machine.events = Referee(), None, []
            self._announcer = Announcer()
            self._give(
                events.Started(self._settings, list(self._journal), f"game-{self._now_s:.0f}")
            )
        frame = self._camera.next_frame(self._now_s, person.hand)
        inputs: list[events.Event] = [frame or events.Tick()]
        if not self._driver_stall.lasts:
            inputs += [*machine.events, machine.report]
            machine.events, machine.verdict = [], frame or machine.verdict
        if self._question and self._now_s >= self._solver_back_s:
            question, self._question = self._question, None
            move = self._choose(question.position)
            inputs.append(events.Planned(str(question.position), str(move)))
        self._rng.shuffle(inputs)  # They come on separate topics.
        for event in inputs:
            self._referee_stall.deliver(partial(self._receive, event))
        self._publish()

    def _receive(self, event: events.Event) -> None:
        """As the referee's node does, which knows nothing of the machine just after a stall."""
        is_report = isinstance(event, events.MachineReported)
        report = event if isinstance(event, events.MachineReported) else self._reported
        if self._referee_stall.just_ended:
            report = events.MachineReported()
        if report and report != self._reported:
            self._reported = report
            self._give(report)
        if not is_report:
            self._give(event)

    def _give(self, event: events.Event) -> None:
        if self._referee is None:
            return
        to_do = self._referee.handle(event, self._now_s)
        if self._trace and (to_do or not isinstance(event, events.Observed | events.Tick)):
            self._trace(f"{self._now_s:7.2f} {str(event)[:110]} -> {to_do}")
        if self._dying and to_do:
            to_do = to_do[: self._rng.randrange(len(to_do) + 1)]
            self._die()
        for command in to_do:
            if isinstance(command, commands.Note):
                earlier = [] if isinstance(command.entry, NewGame) else self._journal
                self._journal = [*earlier, command.entry]
            elif isinstance(command, commands.Save):
                self.saved[command.name] = command.record
            elif isinstance(command, commands.Tidy):
                self._check_hands("Tidying began")
                self._driver_stall.deliver(partial(self._carry, *command.carries))
            elif isinstance(command, commands.Plan):
                self._question = command
            elif isinstance(command, commands.Carry):
                self._check_hands("A carry began")
                self._check_move(command)
                self._driver_stall.deliver(partial(self._carry, command))
            elif isinstance(command, commands.Home):
                self._check_hands("Homing began")
                self._order(self._machine.prepare)

    def _carry(self, *carries: commands.Carry) -> None:
        if self._driver_stall.just_ended:
            self._machine.events.append(events.CarryEnded("Expired.", called_off=True))
        else:
            self._machine.carry(*carries)

    def _order(self, order: Callable[[], None]) -> None:
        self._driver_stall.deliver(lambda: None if self._driver_stall.just_ended else order())

    def _port_opened(self) -> None:
        self._check_hands("The port was opened")

    def _publish(self) -> None:
        if self._referee is None:
            return
        view = self._referee.view()
        said = self._announcer.follow(view.prompt, view.calls, self._now_s, view.view_clear)
        for sentence in said:
            self._session.listen(sentence.spoken())
            if self._trace:
                self._trace(f'{self._now_s:7.2f} "{sentence.spoken()}"')
        if view == self._view:
            return
        self._view, prompt = view, view.prompt
        if self._trace and prompt.instruction != self._session.person.heard.instruction:
            self._trace(f"{self._now_s:7.2f} [{view.phase}] {prompt.instruction}")
        winner = (view.outcome.winner or "draw") if view.outcome else ""
        self._session.hear(
            Heard(
                view.game_id,
                view.phase,
                prompt.needs,
                prompt.instruction,
                prompt.marks,
                view.press_ends_turn,
                view.start.to_move,
                tuple(map(str, view.moves)),
                view.wanted,
                winner,
            )
        )

    def _choose(self, position: Position) -> Move:
        """Plenty of walls, and otherwise straight for the goal."""
        if self._rng.random() < 0.3 and (walls := position.wall_moves()):
            return self._rng.choice(walls)
        return min(position.pawn_moves(), key=lambda s: position.play(s).distance(position.to_move))

    def _check_hands(self, what: str) -> None:
        if self._now_s - self._hand_came_s > _HAND_SEEN_S:
            self._machine.breaches.append(f"{what} under a hand at {self._now_s:.2f} s.")

    def _check_move(self, carry: commands.Carry) -> None:
        position = self._session.person.log.game.position
        own = isinstance(carry.source, RackSlot) or carry.source == position.red
        if not (own and position.to_move == "red" and carry.target in position.legal_moves()):
            self._machine.breaches.append(f"{carry.target} is illegal in {position}.")

    def _die(self) -> None:
        if self._referee:
            self.killed_in.add(self._referee.view().phase)
        self._referee, self._question, self._dying = None, None, False
        self._referee_back_s = self._now_s + _RESTART_S

    def _fault(self, name: str) -> None:
        if self._trace:
            self._trace(f"{self._now_s:7.2f} FAULT {name}")

    @property
    def moving(self) -> bool:
        return self._machine.moving and not self._machine.paused

    @property
    def held(self) -> Piece | None:
        return self._machine.held

    def take_held(self) -> Piece | None:
        held, self._machine.held = self._machine.held, None
        return held

    def set_button(self, pressed: bool) -> None:
        if not pressed:
            self._machine.press()

    def call(self, service: str) -> None:
        if service == "machine/home":
            self._order(self._machine.resume)
        elif service == "machine/stop":
            self._fault("stop")
            self._driver_stall.deliver(self._machine.stop)

    def spoil_next_grip(self, drop: bool) -> Callable[[], bool]:
        machine = self._machine
        machine.to_drop, machine.to_miss = machine.to_drop or drop, machine.to_miss or not drop
        return lambda: not (machine.to_drop if drop else machine.to_miss)

    def slip(self, x_steps: int, y_steps: int, in_travel: bool) -> bool:
        return False  # This machine has no belts.

    def plug_camera(self, plugged: bool) -> None:
        self._fault(f"camera plugged: {plugged}")
        self._camera.plugged = plugged

    def freeze_camera(self, frozen: bool) -> None:
        self._fault(f"camera frozen: {frozen}")
        self._camera.frozen = frozen

    def plug_serial(self, plugged: bool) -> None:
        self._fault(f"serial plugged: {plugged}")
        self._machine.plugged = plugged

    def bump_camera(self) -> None:
        self._camera.confused_until_s = self._now_s + self._rng.uniform(0, 1)

    def change_light(self) -> None:
        self._camera.dark_until_s = self._now_s + self._rng.uniform(0, 2)

    def reset_arduino(self) -> None:
        self._fault("reset")
        self._machine.reset()

    def kill(self, node: str) -> None:
        self._fault(f"kill {node}")
        if node == "referee" and self._rng.random() < 0.5:
            self._dying = True  # Part-way through the next thing that it does.
        elif node == "referee":
            self._die()
        elif node == "driver":
            self._machine.kill_driver()
        elif node == "vision":
            self._camera.restart(self._now_s + _RESTART_S)
        elif node == "solver":
            self._question, self._solver_back_s = None, self._now_s + _RESTART_S

    def stall(self, node: str, seconds: float) -> None:
        self._fault(f"stall {node} for {seconds:.2f} s")
        if node == "referee":
            self._referee_stall.begin(seconds)
        elif node == "driver":
            self._driver_stall.begin(seconds)
        elif node == "vision":
            self._camera.silent_until_s = self._now_s + seconds
        elif node == "solver":
            self._solver_back_s = self._now_s + seconds
