"""The simulated table for set-up, with an operator who watches it and answers."""

from __future__ import annotations

import math
import random
from contextlib import AbstractContextManager, nullcontext
from dataclasses import replace
from itertools import product
from typing import Any

from quoridor_commissioning.setup.bench import Question, Subject
from quoridor_commissioning.setup.gantry import SERVOS
from quoridor_core import RACK_SLOTS, SQUARES, WALLS, Colour, Place, geometry, parse_place
from quoridor_driver.driver import Driver
from quoridor_driver.loopback import Loopback
from quoridor_driver.settings import DriverSettings
from quoridor_sim.camera import Camera, Shot
from quoridor_sim.gripper import Gripper
from quoridor_sim.machines import Build, make_machine
from quoridor_sim.machines.mechanics import Mechanics
from quoridor_sim.machines.rig import Contact
from quoridor_sim.scene import Scene
from quoridor_sim.table import Table
from quoridor_sim.table_settings import TableSettings
from quoridor_vision import CameraSettings
from quoridor_vision.arrays import Image

# The operator's eye, an estimate: a bias at each place, a share of each distance, and what
# passes for centred.
_BIAS_MM, _MISJUDGED, _CENTRED_MM = 0.25, 0.2, 0.2
_BETWEEN_FINGERS_MM = 3.0  # How far from their middle a hand stands the pawn.
_FAR = 10**6


class SimulatedBench:
    def __init__(
        self, settings: TableSettings, wiring: Build | None = None, camera: Camera | None = None
    ) -> None:
        self.driver: Driver | None = None
        self._rng = random.Random(settings.seed)
        self._table = Table(self._rng)
        self.gripper = Gripper(self._table)
        self._build = settings.build(wiring)
        self.machine = make_machine(settings.machine, self.gripper, self._build)
        self.machine.set_curtain(settings.curtain)
        self._screened_sides = settings.screened_sides
        self._rig: Any = getattr(self.machine, "rig", None)  # The original has none.
        self._link = Loopback(self.machine)
        self._camera = camera or Camera.of_table(settings)
        self.machine_s = 0.0  # Unlike the link's time, this never starts again.
        self._biases: dict[str, list[float]] = {}
        self._held_switch = ""
        self._pose_before = self.gripper.pose
        self._servos_seen: list[set[float]] = [set() for _ in SERVOS]

    @property
    def now_s(self) -> float:
        return self._link.now_s

    def tick(self) -> None:
        self._link.view_clear = self.driver is not None
        self._link.step()
        self.machine_s += self._link.step_s
        self._expose()
        if self._rig:
            for seen, angle in zip(self._servos_seen, self._rig.servos(), strict=True):
                seen.update([] if angle is None else [angle])

    def answer(self, question: Question) -> str:
        if self._held_switch:
            self._rig.set_inputs(**{self._held_switch: Contact.WORKING})
        self._held_switch = ""
        text = self._attend_to(question.subject, question.about)
        print(text)
        self.tick()
        self._pose_before, self._servos_seen = self.gripper.pose, [set() for _ in SERVOS]
        return text

    def cameras(self) -> list[str]:
        return ["simulated"]

    def ports(self) -> list[str]:
        return ["simulated"]

    def use_camera(self, settings: CameraSettings) -> None:
        """There is only the one."""

    def picture(self) -> Image:
        return self._camera.develop(self._expose())

    def filming(self) -> AbstractContextManager[None]:
        return nullcontext()

    def connect(self, settings: DriverSettings) -> Driver:
        self._link = Loopback(self.machine, settings)
        self.driver = self._link.driver
        return self.driver

    def close(self) -> None:
        self.machine.close()

    def worst_error_mm(self, settings: DriverSettings) -> float:
        """The simulator's truth: how far from its place the gripper would be, from either side."""
        unlimited = replace(settings, rest_steps=-_FAR, x_travel_steps=_FAR, y_travel_steps=_FAR)
        gripper, servos = Gripper(Table()), [None] * len(SERVOS)
        mechanics, errors = Mechanics(gripper, self._build), []
        places: list[Place] = [*SQUARES, *WALLS, *(s for s in RACK_SLOTS if s.colour is Colour.RED)]
        for wanted, x_mm, y_mm in product(map(geometry.centre, places), (-30, 30), (-30, 30)):
            before = geometry.Point(wanted.x_mm + x_mm, wanted.y_mm + y_mm)
            mechanics.follow(0.0, *settings.to_steps(*before), servos)
            mechanics.follow(0.0, *unlimited.steps_for(wanted, before), servos)
            errors.append(math.dist(wanted, (gripper.pose.x_mm, gripper.pose.y_mm)))
        return max(errors)

    def _expose(self) -> Shot:
        scene = Scene(self._table.pieces, None, self.gripper.pose)
        return self._camera.expose(self.machine_s, scene)

    def _attend_to(self, subject: Subject, about: str) -> str:
        match subject:
            case Subject.SET_UP_PIECES:
                self._table.set_up()
            case Subject.PUSH_TO_MIDDLE:
                self._rig.push(-1700, 1500)
            case Subject.HOLD_SWITCH:
                self._held_switch = f"{about}_switch"
                self._rig.set_inputs(**{self._held_switch: Contact.STUCK})
            case Subject.PRESS_BUTTON:
                self._link.press()
            case Subject.WHICH_SERVO:
                return next(iter(self._servos_moved()), "none")
            case Subject.SERVO_RIGHT:
                return "yes" if about in self._servos_moved() else "no"
            case Subject.DIRECTION:
                poses = self.gripper.pose, self._pose_before
                now, before = (getattr(pose, f"{about}_mm") for pose in poses)
                return "none" if abs(now - before) < 2 else "towards" if now < before else "away"
            case Subject.CENTRE:
                return self._nudge(about)
            case Subject.PAWN_IN_GRIPPER:
                self._stand_pawn_in_gripper()
            case Subject.PUSH_TO_FAR_END:
                self._rig.push(-self._build.x_length_steps, self._rig.readings.y)
            case Subject.SCREENED_SIDES:
                return self._screened_sides or "none"
            case Subject.GO_BEYOND:
                return "yes"
            case Subject.TRY_AGAIN | Subject.SAVE_PART | Subject.SECOND_MOTOR:
                return "no"
        return ""

    def _stand_pawn_in_gripper(self) -> None:
        pawn, pose = self._table.pawn(Colour.RED), self.gripper.pose
        assert pawn
        x_mm, y_mm = (self._rng.uniform(-1, 1) * _BETWEEN_FINGERS_MM for _ in "xy")
        self._table.remove(pawn)
        self._table.add(replace(pawn, x_mm=pose.x_mm + x_mm, y_mm=pose.y_mm + y_mm))

    def _servos_moved(self) -> list[str]:
        return [name for name, seen in zip(SERVOS, self._servos_seen, strict=True) if len(seen) > 1]

    def _nudge(self, place: str) -> str:
        rng, pose = self._rng, self.gripper.pose
        bias = self._biases.setdefault(place, [rng.uniform(-_BIAS_MM, _BIAS_MM) for _ in "xy"])
        x_mm, y_mm = geometry.centre(parse_place(place))
        gaps = {"x": x_mm + bias[0] - pose.x_mm, "y": y_mm + bias[1] - pose.y_mm}
        return " ".join(
            f"{axis}{gap * rng.uniform(1 - _MISJUDGED, 1 + _MISJUDGED):+.1f}"
            for axis, gap in gaps.items()
            if abs(gap) > _CENTRED_MM
        )
