"""Our firmware driving the simulated mechanics, whether built for this computer or emulated."""

import math

from quoridor_sim.machines.machine import BOOTLOADER_S
from quoridor_sim.machines.mechanics import STRIDE_S, Mechanics
from quoridor_sim.machines.rig import Rig

_LONGEST_PAUSE_S = 0.8
# The driver asks for the status four times in this time, and the firmware's patience is 3 s.
_HEARTBEAT_DUE_S = 1.0
_AT_REST_STEPS = 60


class FramedMachine:
    def __init__(self, rig: Rig, mechanics: Mechanics) -> None:
        self.rig = rig
        self.moves_received = 0
        self._mechanics = mechanics
        self._host_spoke_s = -math.inf
        self.reset()

    @property
    def moving(self) -> bool:
        pins = self.rig.readings
        # A servo's move is followed by a pause, unless it was the last thing before resting.
        at_rest = pins.powered and max(-pins.x, pins.y) <= _AT_REST_STEPS
        pausing = pins.last_motion_ns > pins.last_step_ns and not at_rest
        return self.rig.still_s < (_LONGEST_PAUSE_S if pausing else 3 * STRIDE_S)

    @property
    def may_hurry(self) -> bool:
        return self.moving and self.rig.time_s - self._host_spoke_s < _HEARTBEAT_DUE_S

    def reset(self) -> None:
        self.rig.reset(BOOTLOADER_S)

    def write(self, data: bytes) -> None:
        self.rig.write(data)
        self.moves_received += b" MOVE " in data or data.startswith(b"<")
        self._host_spoke_s = self.rig.time_s

    def read(self) -> bytes:
        return self.rig.read()

    def set_button(self, pressed: bool) -> None:
        self.rig.set_inputs(button=pressed)

    def advance(self, dt_s: float) -> None:
        rig = self.rig
        end_s = rig.time_s + dt_s
        while (left_s := end_s - (before_s := rig.time_s)) > 1e-8:
            rig.advance(left_s if self._mechanics.settled else min(left_s, STRIDE_S), STRIDE_S)
            self._mechanics.follow(
                rig.time_s - before_s, rig.readings.x, rig.readings.y, rig.servos()
            )

    def close(self) -> None:
        self.rig.close()
