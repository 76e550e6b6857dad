"""The simulated machine and camera as one piece of equipment, and what they witness."""

from __future__ import annotations

import random
import time
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from quoridor_sim.gripper import Gripper
from quoridor_sim.machines import Build, make_machine
from quoridor_sim.render import Light, Renderer, View, bumped, relit
from quoridor_sim.scene import Hand, Piece, Scene
from quoridor_sim.serial_port import SerialPort
from quoridor_sim.table import Table
from quoridor_sim.table_settings import TableSettings

# The referee acts on frames up to a second old, so a hand that came later is not its fault.
_HAND_SEEN_S = 1.2
# The original firmware starts this long after a command, or after its port was opened.
_COMMAND_TO_MOTION_S = 4.0


class Hardware:
    def __init__(
        self,
        table: Table,
        settings: TableSettings,
        port: Path,
        call: Callable[[str], None],
        kill: Callable[[str], None],
    ) -> None:
        self.call, self.kill = call, kill
        self.now_s = 0.0
        self.camera_plugged = True
        self.starts_under_a_hand = 0
        self.released_wall_s = 0.0  # time.time() of the button's latest release.
        self._table, self._rng = table, random.Random(settings.seed)
        self.gripper = Gripper(table)
        build = Build(
            settings.offset_x_mm,
            settings.offset_y_mm,
            settings.scale,
            settings.scale,
            settings.skew,
        )
        self.machine = make_machine(settings.machine, self.gripper, build)
        self.port = SerialPort(port, self.machine)
        self.port.on_host_activity = self._host_spoke
        self._view = self.view = View(width=settings.width, height=settings.height)
        red, blue = (tuple(map(float, bgr)) for bgr in (settings.red_bgr, settings.blue_bgr))
        self._light = self._present_light = replace(Light(), red=red, blue=blue)  # type: ignore[arg-type]
        self._renderer = Renderer(self.view, self._light)
        self._drawn: Scene | None = None
        self._hand: Hand | None = None
        self._hand_came_s = 0.0
        self._spoke_under_hand_s = -_COMMAND_TO_MOTION_S

    def advance(self, dt_s: float, hand: Hand | None) -> None:
        if self._hand is None:
            self._hand_came_s = self.now_s
        self._hand, was_moving = hand, self.moving
        self.port.pump()
        self.machine.advance(dt_s)
        self.port.pump()
        self.now_s += dt_s
        commanded_under_hand = self.now_s - self._spoke_under_hand_s < _COMMAND_TO_MOTION_S
        if self.moving and not was_moving and commanded_under_hand:
            self.starts_under_a_hand += 1

    def new_picture(self) -> NDArray[np.uint8] | None:
        """None if nothing has changed since the last one."""
        scene = Scene(self._table.pieces, self._hand, self.gripper.pose)
        if scene == self._drawn:
            return None
        self._drawn = scene
        return self._renderer.render(scene)

    def close(self) -> None:
        self.port.close()
        self.machine.close()

    @property
    def moving(self) -> bool:
        return self.machine.moving

    @property
    def held(self) -> Piece | None:
        return self.gripper.pose.held

    def take_held(self) -> Piece | None:
        return self.gripper.take_held()

    def set_button(self, pressed: bool) -> None:
        self.machine.set_button(pressed)
        self.released_wall_s = time.time()

    def spoil_next_grip(self, drop: bool) -> Callable[[], bool]:
        def count() -> int:
            return self.gripper.dropped if drop else self.gripper.missed

        before = count()
        (self.gripper.drop_next_piece if drop else self.gripper.miss_next_grip)()
        return lambda: count() > before

    def plug_camera(self, plugged: bool) -> None:
        self.camera_plugged = plugged

    def plug_serial(self, plugged: bool) -> None:
        (self.port.plug if plugged else self.port.unplug)()

    def bump_camera(self) -> None:
        self.view = bumped(self._view, self._rng)
        self._renderer, self._drawn = Renderer(self.view, self._present_light), None

    def change_light(self) -> None:
        self._present_light = relit(self._light, self._rng)
        self._renderer, self._drawn = Renderer(self.view, self._present_light), None

    def reset_arduino(self) -> None:
        self.machine.reset()

    def _host_spoke(self) -> None:
        under_hand = self._hand is not None and self.now_s - self._hand_came_s > _HAND_SEEN_S
        self._spoke_under_hand_s = self.now_s if under_hand else -_COMMAND_TO_MOTION_S
