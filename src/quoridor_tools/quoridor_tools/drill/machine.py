"""The driver and either firmware, as far as the referee can tell them."""

from __future__ import annotations

import math
from dataclasses import dataclass, replace

from quoridor_game.commands import Carry
from quoridor_game.events import CarryEnded, Event, MachineReported, Pressed
from quoridor_sim.scene import Piece
from quoridor_sim.table import Table

_PICK_S, _DROP_S, _PLACE_S, _END_S = 3.0, 4.5, 6.0, 8.0
_BOOT_S, _HOMING_S, _RESTART_S = 0.5, 1.0, 1.0


@dataclass
class _Motion:
    carry: Carry
    began_s: float
    done_s: float = 0.0


class DrillMachine:
    def __init__(self, table: Table, original: bool) -> None:
        self.events: list[Event] = []
        self.held: Piece | None = None
        self.over_board = False
        self.plugged = True
        self.to_miss = self.to_drop = False
        self.breaches: list[str] = []
        self._table, self._original = table, original
        self._now_s = self._driver_back_s = 0.0
        self._state, self._until_s = "unhomed", math.inf
        self._connected = self._armed = self._told_to_open = False
        self._motion: _Motion | None = None

    @property
    def moving(self) -> bool:
        return self._state in ("moving", "homing")

    @property
    def report(self) -> MachineReported:
        if self._now_s < self._driver_back_s:
            return MachineReported()
        if not self._connected:
            return MachineReported("disconnected", message="The port is closed.")
        armed = self._armed if self._original else self._state == "idle"
        return MachineReported(self._state, self._original, armed)

    def advance(self, now_s: float, view_clear: bool) -> bool:
        """Returns whether the driver opened the port, which moves an original machine."""
        self._now_s = now_s
        if self._motion:
            self._move(self._motion)
        elif now_s >= self._until_s and self._state == "connecting":
            self._enter(*(("homing", _HOMING_S) if self._original else ("unhomed", math.inf)))
        elif now_s >= self._until_s:
            self._enter("idle")
        self._connected &= self.plugged
        may_open = (view_clear or self._told_to_open) and now_s >= self._driver_back_s
        if self._connected or not self.plugged or not may_open:
            return False
        self.reset()
        self._connected, self._told_to_open = True, False
        return self._original

    def carry(self, carry: Carry) -> None:
        if self.report.state != "idle" or not self.report.armed:
            self.events.append(CarryEnded("Not ready."))
            return
        if self._table.at(carry.source) is None or self._table.at(carry.target) or self.held:
            self.breaches.append(f"{carry.source} to {carry.target} cannot be carried.")
        self._enter("moving")
        self._armed, self._motion = False, _Motion(carry, self._now_s)

    def home(self) -> None:
        self._told_to_open = not self._connected
        if self._connected and self._state in ("unhomed", "holding"):
            must_wait = self.held is not None and self._state == "unhomed"
            self._enter(*(("holding", math.inf) if must_wait else ("homing", _HOMING_S)))

    def press(self) -> None:
        if not (self.moving or self._state == "connecting" or self._armed):
            self._armed = self._original
            if self._connected:
                self.events.append(Pressed(self._now_s))

    def reset(self) -> None:
        if self._motion and self._connected:
            self.events.append(CarryEnded("The Arduino was reset."))
        self._armed, self._motion = False, None
        self._enter("connecting", _BOOT_S)

    def kill_driver(self) -> None:
        self._connected, self._driver_back_s = False, self._now_s + _RESTART_S

    def _enter(self, state: str, for_s: float = math.inf) -> None:
        self._state, self._until_s = state, self._now_s + for_s
        if state in ("idle", "moving"):
            self.over_board = state == "moving"

    def _move(self, motion: _Motion) -> None:
        before_s, motion.done_s = motion.done_s, self._now_s - motion.began_s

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
        if passed(_END_S):
            self._motion = None
            self._enter("idle")
            if self._connected:
                self.events.append(CarryEnded())
