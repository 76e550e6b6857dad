"""The driver and either firmware, as far as the referee can tell them."""

from __future__ import annotations

import math
from collections.abc import Callable
from dataclasses import dataclass, replace

from quoridor_core import timing
from quoridor_core.hazards import Hazard
from quoridor_game.commands import Carry
from quoridor_game.events import CarryEnded, Event, Machine, MachineReported, Observed, Pressed
from quoridor_sim.scene import Piece
from quoridor_sim.table import Table

_PICK_S, _DROP_S, _PLACE_S, _END_S = 3.0, 4.5, 6.0, 8.0
_BOOT_S, _HOMING_S, _RESTART_S = 0.5, 1.0, 1.0


@dataclass
class _Motion:
    carry: Carry
    done_s: float = 0.0
    to_follow: tuple[Carry, ...] = ()


class DrillMachine:
    def __init__(self, table: Table, original: bool, on_open: Callable[[], None]) -> None:
        """`on_open` is called when the driver opens an original machine's port, which moves it."""
        self.events: list[Event] = []
        self.verdict: Observed | None = None
        self.held: Piece | None = None
        self.in_view = False
        self.driven_s = 0.0
        self.plugged = True
        self.opens_at_once = False  # As with protocol:=framed.
        self.to_miss = self.to_drop = False
        self.breaches: list[str] = []
        self._table, self._original, self._on_open = table, original, on_open
        self._now_s = self._driver_back_s = 0.0
        self._state, self._until_s = Machine.UNHOMED, math.inf
        self._connected = self._armed = self._latched = self._word_given = False
        self._motion: _Motion | None = None

    @property
    def moving(self) -> bool:
        return self._state in (Machine.MOVING, Machine.HOMING)

    @property
    def paused(self) -> bool:
        return bool(self._motion and self._connected and not self._original and self._objection())

    @property
    def report(self) -> MachineReported:
        if not self._driver_runs:
            return MachineReported()
        if self._latched:
            return MachineReported(
                Machine.STOPPED, self._original, self._armed, why=Hazard.STOPPED.code
            )
        if not self._connected:
            return MachineReported(
                Machine.DISCONNECTED, message="The port is closed.", why=self._objection()
            )
        armed = self._armed if self._original else self._state == Machine.IDLE
        danger = self._objection() if self._state == Machine.MOVING else ""
        return MachineReported(
            self._state,
            self._original,
            armed,
            danger,
            not_clear=bool(danger),
            can_tidy=not self._original,
            why=self._objection(),
            moves_on=bool(danger) and self._original,
        )

    def advance(self, now_s: float) -> None:
        step_s, self._now_s = now_s - self._now_s, now_s
        paused = self.paused
        if self.moving and not paused:
            self.driven_s += step_s
        if self._motion:
            self._move(self._motion, 0.0 if paused else step_s)
        elif now_s >= self._until_s and self._state == Machine.CONNECTING:
            self._boot()
        elif now_s >= self._until_s:
            self._enter(Machine.IDLE)
        self._connected &= self.plugged
        if not self._connected and (self.opens_at_once or not (self._latched or self._objection())):
            self._open()

    def carry(self, carry: Carry, *more: Carry) -> None:
        if refusal := "Stopped." if self._latched else self._objection():
            self.events.append(CarryEnded(refusal, called_off=True))
        elif self.report.state != Machine.IDLE or not self.report.armed:
            self.events.append(CarryEnded("Not ready."))
        else:
            for each in (carry, *more):
                if self._table.at(each.source) is None or self._table.at(each.target) or self.held:
                    self.breaches.append(f"{each.source} to {each.target} cannot be carried.")
            self._enter(Machine.MOVING)
            self._armed, self._motion = False, _Motion(carry, to_follow=more)

    def prepare(self) -> None:
        if not self._latched and not self._objection():
            self._home()

    def resume(self) -> None:
        if self._driver_runs and self._objection() in ("", Hazard.BLOCKED.code):
            self._latched = False
            self._home()

    def stop(self) -> None:
        """The original firmware finishes its motion."""
        if not self._driver_runs:
            return
        self._latched, self._word_given = True, False
        if self._connected and not self._original and self._state != Machine.CONNECTING:
            if self._motion:
                self.events.append(CarryEnded("Stopped.", called_off=True))
            self._motion = None
            self._enter(Machine.UNHOMED)

    def press(self) -> None:
        if not (self.moving or self._state == Machine.CONNECTING or self._armed):
            self._armed = self._original
            if self._connected:
                self.events.append(Pressed(self._now_s))

    def reset(self) -> None:
        if self._motion and self._connected:
            self.events.append(CarryEnded("The Arduino was reset."))
        self._armed, self._motion = False, None
        self._enter(Machine.CONNECTING, _BOOT_S)

    def kill_driver(self) -> None:
        self._connected, self._driver_back_s = False, self._now_s + _RESTART_S

    @property
    def _driver_runs(self) -> bool:
        return self._now_s >= self._driver_back_s

    def _objection(self) -> str:
        verdict = self.verdict
        if verdict is None or self._now_s - verdict.stamp_s > timing.FRAME_LIFE_S:
            return Hazard.NO_VERDICT.code
        return "" if self.moving and verdict.code == Hazard.UNWATCHED.code else verdict.code

    def _home(self) -> None:
        if not self._connected:
            self._word_given = self._open()
        elif self._state in (Machine.UNHOMED, Machine.HOLDING):
            must_wait = self.held is not None and self._state == Machine.UNHOMED
            self._enter(
                *((Machine.HOLDING, math.inf) if must_wait else (Machine.HOMING, _HOMING_S))
            )

    def _open(self) -> bool:
        if self.plugged and self._driver_runs:
            self.reset()
            self._connected = True
            if self._original:
                self._on_open()
        return self._connected

    def _boot(self) -> None:
        self._enter(
            *((Machine.HOMING, _HOMING_S) if self._original else (Machine.UNHOMED, math.inf))
        )
        if self._word_given and self._connected:
            self._home()
        self._word_given = False

    def _enter(self, state: Machine, for_s: float = math.inf) -> None:
        self._state, self._until_s = state, self._now_s + for_s
        if state in (Machine.IDLE, Machine.MOVING):
            self.in_view = state == Machine.MOVING

    def _move(self, motion: _Motion, step_s: float) -> None:
        before_s, motion.done_s = motion.done_s, motion.done_s + step_s

        def passed(moment_s: float) -> bool:
            return before_s < moment_s <= motion.done_s

        if passed(_PICK_S):
            self.held = None if self.to_miss else self._table.at(motion.carry.source)
            self.to_miss = False
            if self.held:
                self._table.remove(self.held)
        if passed(_DROP_S) and self.held and self.to_drop:
            self._table.add(replace(self.held, toppled=True))
            self.held, self.to_drop = None, False
        if passed(_PLACE_S) and self.held:
            self._table.put(self.held, motion.carry.target)
            self.held = None
        if passed(_PLACE_S) and motion.to_follow and self._connected:
            self._motion = _Motion(motion.to_follow[0], to_follow=motion.to_follow[1:])
        elif passed(_END_S):
            self._motion = None
            self._enter(Machine.IDLE)
            if self._connected:
                self.events.append(CarryEnded())
