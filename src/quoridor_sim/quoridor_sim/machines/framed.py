"""Our firmware driving the simulated mechanics, whether built for this computer or emulated."""

import math
import re

from quoridor_sim.machines.machine import BOOTLOADER_S
from quoridor_sim.machines.mechanics import STRIDE_S, Mechanics
from quoridor_sim.machines.rig import Rig

_LONGEST_PAUSE_S = 0.8
# The firmware holds once a guarding host has been silent for 1.5 s. Hurrying uses up no more than
# this of that time, which leaves the rest for a driver on a busy computer.
_HEARTBEAT_DUE_S = 0.6
_STATUS_FLAGS = re.compile(rb" STATUS [^:]*:([a-z]*)\*")
_AT_REST_STEPS = 60
_STEP_GAP_NS = 3_000_000


class FramedMachine:
    def __init__(self, rig: Rig, mechanics: Mechanics) -> None:
        self.rig = rig
        self.moves_received = 0
        self.mechanics = mechanics
        self._host_spoke_s = -math.inf
        self._curtain_closed = False
        self.reset()

    @property
    def moving(self) -> bool:
        pins = self.rig.readings
        # A servo's move is followed by a pause, unless it was the last thing before resting.
        at_rest = pins.powered and max(-pins.x, pins.y) <= _AT_REST_STEPS
        pausing = pins.last_motion_ns > pins.last_step_ns and not at_rest and not self.paused
        return self.rig.still_s < (_LONGEST_PAUSE_S if pausing else 3 * STRIDE_S)

    @property
    def may_hurry(self) -> bool:
        heard = self.rig.time_s - self._host_spoke_s < _HEARTBEAT_DUE_S
        return self.moving and heard and not self.paused and not self._in_bootloader

    @property
    def _in_bootloader(self) -> bool:
        return self.rig.time_s < self._boots_at_s

    def reset(self) -> None:
        self.rig.reset(BOOTLOADER_S)
        self._boots_at_s = self.rig.time_s + BOOTLOADER_S
        self.paused, self._line = False, b""

    def write(self, data: bytes) -> None:
        if data and self._in_bootloader:
            self.reset()
        else:
            self.rig.write(data)
        self.moves_received += b" MOVE " in data or data.startswith(b"<")
        self._host_spoke_s = self.rig.time_s

    def read(self) -> bytes:
        data = self.rig.read()
        lines, _, self._line = (self._line + data).rpartition(b"\n")
        if flags := _STATUS_FLAGS.findall(lines):
            self.paused = b"h" in flags[-1]
        return data

    def set_button(self, pressed: bool) -> None:
        self.rig.set_inputs(button=pressed)

    def set_curtain(self, closed: bool) -> None:
        if closed != self._curtain_closed:
            self._curtain_closed = closed
            self.rig.set_inputs(curtain_closed=closed)

    def slip(self, x_steps: int, y_steps: int, in_travel: bool) -> bool:
        """The carriage gains that on its motors, if it is travelling or resting as asked."""
        pins = self.rig.readings
        if (pins.time_ns - pins.last_step_ns < _STEP_GAP_NS) if in_travel else not self.moving:
            self.rig.push(pins.x + x_steps, pins.y + y_steps)
            return True
        return False

    def advance(self, dt_s: float) -> None:
        rig = self.rig
        end_s = rig.time_s + dt_s
        while (left_s := end_s - (before_s := rig.time_s)) > 1e-8:
            rig.advance(left_s if self.mechanics.settled else min(left_s, STRIDE_S), STRIDE_S)
            self.mechanics.follow(
                rig.time_s - before_s, rig.readings.x, rig.readings.y, rig.servos()
            )

    def close(self) -> None:
        self.rig.close()
