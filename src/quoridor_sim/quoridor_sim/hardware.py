"""The simulated machine and camera as one piece of equipment."""

from __future__ import annotations

import time
from collections.abc import Callable
from typing import Protocol

from quoridor_sim.gripper import Gripper
from quoridor_sim.machines import FramedMachine, Machine, make_machine
from quoridor_sim.people.arm import breaks_the_curtain
from quoridor_sim.render import ROOMS
from quoridor_sim.scene import Hand, Piece, Scene
from quoridor_sim.table import Table
from quoridor_sim.table_settings import TableSettings
from quoridor_sim.witness import REACTION_S, Witness


class Computer(Protocol):
    """The part of `Equipment` that acts on the robot's nodes."""

    def call(self, service: str) -> None: ...

    def kill(self, node: str) -> None: ...

    def stall(self, node: str, seconds: float) -> None: ...


class Port(Protocol):
    """The Arduino's end of its USB cable."""

    on_host_activity: Callable[[], None]

    def pump(self) -> None: ...

    def plug(self) -> None: ...

    def unplug(self) -> None: ...


class Lens(Protocol):
    plugged: bool
    frozen: bool

    def expose(self, now_s: float, scene: Scene) -> object: ...

    def bump(self) -> None: ...

    def change_light(self) -> None: ...


class Hardware:
    def __init__(
        self,
        table: Table,
        settings: TableSettings,
        camera: Lens,
        connect: Callable[[Machine], Port],
        computer: Computer,
    ) -> None:
        self.call, self.kill, self.stall = computer.call, computer.kill, computer.stall
        self.now_s = 0.0
        self.released_wall_s = 0.0  # time.time() of the button's latest release.
        self._table = table
        self.gripper = Gripper(table)
        self.machine = make_machine(settings.machine, self.gripper, settings.build())
        self.camera = camera
        self.witness = Witness(ROOMS[settings.room].latency_s + 2 / settings.rate_hz + REACTION_S)
        self.port = connect(self.machine)
        self.port.on_host_activity = self._host_acted
        self._moves, self._has_gantry = 0, settings.mover == "gantry"
        self.plug_serial(self._has_gantry)
        self._has_curtain, self.screened_sides = settings.curtain, settings.screened_sides

    def advance(self, dt_s: float, hand: Hand | None) -> None:
        self.machine.set_curtain(self._has_curtain and not breaks_the_curtain(hand))
        self.port.pump()
        self.machine.advance(dt_s)
        self.port.pump()
        self.now_s += dt_s
        self.witness.watch(self.now_s, self.moving, self.machine.paused, self.gripper.pose, hand)
        gantry = self.gripper.pose if self._has_gantry else None
        self.camera.expose(self.now_s, Scene(self._table.pieces, hand, gantry))

    def take_score(self) -> dict[str, object]:
        """What the gantry has done wrong since this was last called."""
        collisions = list(self.gripper.collisions)
        self.gripper.collisions.clear()
        self.gripper.pieces_hit.clear()
        lapses = self.witness.take_lapses()
        return {"collisions": collisions, "lapses": lapses, **self.witness.take_tally()}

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

    def slip(self, x_steps: int, y_steps: int, in_travel: bool) -> bool:
        assert isinstance(self.machine, FramedMachine)
        return self.machine.slip(x_steps, y_steps, in_travel)

    def plug_camera(self, plugged: bool) -> None:
        self.camera.plugged = plugged

    def freeze_camera(self, frozen: bool) -> None:
        self.camera.frozen = frozen

    def plug_serial(self, plugged: bool) -> None:
        (self.port.plug if plugged else self.port.unplug)()

    def bump_camera(self) -> None:
        self.camera.bump()

    def change_light(self) -> None:
        self.camera.change_light()

    def reset_arduino(self) -> None:
        self.machine.reset()
        self.witness.power_cycled()

    def _host_acted(self) -> None:
        self.witness.host_acted()
        if self._moves != self.machine.moves_received:
            self.witness.move_ordered()
        self._moves = self.machine.moves_received
