"""Runs the referee: gives it each event, keeps its journal, and passes its orders on in time.

This is all of the referee's node that does not need the graph, so the drill runs it too.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Protocol

from quoridor_interfaces.msg import Interlock, MachineStatus

from quoridor_core import timing
from quoridor_game import commands, events, messages
from quoridor_game.journal.storage import Storage
from quoridor_game.referee import Referee
from quoridor_game.referee.view import View
from quoridor_game.wording.prompt import Needs
from quoridor_game.wording.sentence import say
from quoridor_ros.stalls import StallWatch


class Calls(Protocol):
    """To the solver and the driver. Their answers come back as events."""

    @property
    def driver_found(self) -> bool: ...

    @property
    def can_tidy(self) -> bool: ...

    def plan(self, plan: commands.Plan) -> None: ...

    def carry(self, carry: commands.Carry) -> None: ...

    def tidy(self, tidy: commands.Tidy) -> None: ...

    def home(self, decided_s: float) -> None: ...


@dataclass
class Runner:
    storage: Storage
    calls: Calls
    stalls: StallWatch
    now_s: Callable[[], float]  # ROS time.
    steady_s: Callable[[], float]
    show: Callable[[View], None]
    log: Callable[[events.Event, float, list[commands.Command], Needs], None]

    def __post_init__(self) -> None:
        self.referee = Referee()
        self._storage_problem = ""
        self._latest_s = 0.0  # Simulated time, too, is zero until it has begun.
        self._machine, self._machine_heard_s = events.MachineReported(), 0.0
        self._status: MachineStatus | None = None
        self._interlock: Interlock | None = None

    @property
    def hears_the_driver(self) -> bool:
        return self.steady_s() - self._machine_heard_s <= timing.NODE_SILENT_S

    def request(self, request: events.Requested) -> commands.Reply | None:
        if self.stalls.order_may_be_old():  # Its caller may have been told that it failed.
            return commands.Reply(False, (say("I was held up: please ask again."),))
        return self.handle(request)

    def take_status(self, status: MachineStatus) -> None:
        if self.stalls.order_may_be_old():
            return
        self._machine_heard_s = self.steady_s()
        # After a restart the topic can be found before the action, and a goal would be lost.
        if status.state != MachineStatus.IDLE or self.calls.driver_found:
            self._status = status
            self._report(messages.machine_reported(status, self._interlock, self.calls.can_tidy))

    def take_interlock(self, interlock: Interlock) -> None:
        self._interlock = interlock
        if self._status and self._machine.state is not events.Machine.ABSENT:
            self._report(messages.machine_reported(self._status, interlock, self.calls.can_tidy))

    def tick(self) -> None:
        if not self.hears_the_driver:
            self._report(events.MachineReported())
        self.handle(events.Tick())

    def handle(self, event: events.Event) -> commands.Reply | None:
        decided_s = self.steady_s()
        self._notice_skipped_time()
        if self.stalls.order_may_be_old():
            # Nothing starts until the queues are empty, and the driver has said how things stand.
            self._report(events.MachineReported())
        now_s, reply, dropped = self.now_s(), None, False
        to_do = self.referee.handle(event, now_s)
        self.log(event, now_s, to_do, self.referee.view().prompt.needs)
        for command in to_do:
            if isinstance(command, commands.Note | commands.Save | commands.Discard):
                self.storage.take(command)
            elif isinstance(command, commands.Plan):
                self.calls.plan(command)
            elif isinstance(command, commands.Reply):
                reply = command
            elif not self._give_order(command, decided_s, now_s):
                # Homing is asked for again anyway.
                dropped = isinstance(command, commands.Carry | commands.Tidy)
        if dropped:
            self.handle(events.CarryEnded("The referee was held up.", called_off=True))
        if self.storage.problem != self._storage_problem:
            self._storage_problem = self.storage.problem
            self.handle(events.StorageReported(self._storage_problem))
        self.show(self.referee.view())
        return reply

    def _notice_skipped_time(self) -> None:
        """Events come several times a second, so a long gap is no time at the table."""
        before_s, self._latest_s = self._latest_s, self.now_s()
        if before_s and not 0 <= (gap_s := self._latest_s - before_s) <= timing.NODE_SILENT_S:
            self.handle(events.TimeSkipped(gap_s))

    def _report(self, machine: events.MachineReported) -> None:
        if machine != self._machine:
            self._machine = machine
            self.handle(machine)

    def _give_order(self, order: commands.Order, decided_s: float, now_s: float) -> bool:
        """False if it is too late. People are told first, in case this node stalls in between."""
        self.show(self.referee.view())
        if self.steady_s() - decided_s > timing.DECISION_LIFE_S:
            return False
        if isinstance(order, commands.Carry):
            self.calls.carry(order)
        elif isinstance(order, commands.Tidy):
            self.calls.tidy(order)
        else:
            self.calls.home(now_s)
        return True
