"""The gantry as the camera sees it: a small grey one, or one of real size and any looks."""

from __future__ import annotations

import math
import random
from dataclasses import dataclass

import cv2
import numpy as np

from quoridor_sim.render.canvas import Canvas, rectangle, ring, shaded
from quoridor_sim.render.light import Bgr, Light
from quoridor_sim.render.view import Array
from quoridor_sim.scene import GantryPose

_PLATE_MM = (89.0, 70.0)  # From the original's CAD files, as is the pillars' length.
_PILLAR_MM = 93.0
# At rest the gripper is beside the red rack's first slot. Nothing reaches further towards it
# than this, at the plate's height and lower down, or it would hide that slot from above.
_PLATE_AHEAD_MM, _LOWER_AHEAD_MM = 34.0, 15.0
_SIDE_LIGHT = 0.7
_WHITE, _BLACK, _PLYWOOD, _METAL = (232, 230, 232), (28, 28, 30), (134, 152, 180), (198, 196, 192)
_ORANGE, _BROWN = (40, 130, 240), (35, 55, 105)
_ALONG_CABLE = np.linspace(0, 1, 13)[:, None]
_BELLY = np.sin(np.pi * _ALONG_CABLE) ** 0.6


@dataclass(frozen=True)
class Cable:
    """A loop that hangs from the plate. Places are from the gripper's axis."""

    colour: Bgr
    start_mm: tuple[float, float]
    end_mm: tuple[float, float]
    belly_mm: tuple[float, float, float]  # Where its middle is, from half way between its ends.
    thickness_mm: float
    slack: float  # How much of the scene's swing it takes.
    twist_deg: float  # A stiff loop does not swing the way that it was pushed.

    def line_mm(self, swing_mm: tuple[float, float]) -> Array:
        cos, sin = math.cos(math.radians(self.twist_deg)), math.sin(math.radians(self.twist_deg))
        x, y = swing_mm
        belly = self.slack * np.array([x * cos - y * sin, x * sin + y * cos, 0]) + self.belly_mm
        start, end = np.array([*self.start_mm, 0]), np.array([*self.end_mm, 0])
        return start + (end - start) * _ALONG_CABLE + belly * _BELLY


@dataclass(frozen=True)
class Gantry:
    """Its looks. Outlines are left, bottom, right and top, from the gripper's axis."""

    plate_mm: tuple[float, float, float, float] = (-22, -30, 22, 26)
    height_mm: float = 125.0  # Of the plate and the bridge.
    body_mm: tuple[float, float, float, float] = (-22, -30, 22, 26)  # The lift, under the plate.
    motor_mm: tuple[float, float, float, float] = (-14, -20, 6, 16)  # On the plate.
    bridge_mm: tuple[float, float] = (-50, -30)  # From and to, along y.
    pillars_mm: tuple[tuple[float, float], ...] = ()
    cables: tuple[Cable, ...] = ()
    plate: Bgr = (84, 84, 80)
    body: Bgr = (84, 84, 80)
    motor: Bgr = (30, 30, 30)
    bridge: Bgr = _METAL
    shadow: float = 0.0  # The share of light that it takes from the table.
    penumbra_mm: float = 20.0

    def outlines_mm(self, pose: GantryPose) -> list[Array]:
        """The plate and the bridge, which cast the shadow."""
        near, far = (pose.y_mm + y_mm for y_mm in self.bridge_mm)
        return [self._level(self.plate_mm, pose), rectangle(-110, near, 371, far, self.height_mm)]

    def draw(self, canvas: Canvas, pose: GantryPose, swing_mm: tuple[float, float]) -> None:
        """From the fingers upwards."""
        x, y, z = pose.x_mm, pose.y_mm, pose.height_mm
        sin, cos = math.sin(math.radians(pose.angle_deg)), math.cos(math.radians(pose.angle_deg))
        turn = np.array([[cos, sin, 0], [-sin, cos, 0], [0, 0, 1]])
        for side in (-7, 7):
            finger = rectangle(-7, side - 2, 7, side + 2, 0) @ turn
            canvas.box(self.body, finger + np.array([x, y, z + 40]), 40, _SIDE_LIGHT)
        canvas.box(self.body, self._level(self.body_mm, pose), self.height_mm - 40 - z, _SIDE_LIGHT)
        for right_mm, ahead_mm in self.pillars_mm:
            top = ring((x + right_mm, y + ahead_mm, self.height_mm), 3.5)
            canvas.solid(shaded(self.plate, _SIDE_LIGHT), top, top - [0, 0, _PILLAR_MM])
        for cable in self.cables:
            _draw_cable(canvas, cable, cable.line_mm(swing_mm) + np.array([x, y, self.height_mm]))
        canvas.solid(self.plate, self._level(self.plate_mm, pose))
        canvas.solid(self.motor, self._level(self.motor_mm, pose))
        near, far = (y + y_mm for y_mm in self.bridge_mm)
        for left in range(-110, 370, 40):  # in lengths short enough to follow the lens
            canvas.solid(self.bridge, rectangle(left, near, left + 41, far, self.height_mm))

    def _level(self, outline_mm: tuple[float, float, float, float], pose: GantryPose) -> Array:
        return rectangle(*outline_mm, self.height_mm) + np.array([pose.x_mm, pose.y_mm, 0])


def _draw_cable(canvas: Canvas, cable: Cable, line_mm: Array) -> None:
    view = canvas.view
    px_per_mm = view.focal_px / (view.camera_mm[2] - line_mm[:, 2].mean())
    thickness_px = max(1, round(cable.thickness_mm * px_per_mm))
    pixels = (view.project(line_mm) * 16).astype(np.int32)
    cv2.polylines(canvas.image, [pixels], False, cable.colour, thickness_px, cv2.LINE_AA, 4)


def random_gantry(rng: random.Random, red: Bgr = Light.red, blue: Bgr = Light.blue) -> Gantry:
    """The original's size, give or take a third. `red` and `blue` are the pieces' paint."""
    width_mm, depth_mm = (side_mm * rng.uniform(2 / 3, 4 / 3) for side_mm in _PLATE_MM)
    left = -width_mm * rng.uniform(0.4, 0.6)
    top = min(depth_mm * rng.uniform(0.3, 0.5), _PLATE_AHEAD_MM)
    right, bottom = left + width_mm, top - depth_mm
    motor_x, motor_y = rng.uniform(left + 21, right - 21), rng.uniform(bottom + 21, top - 21)
    bridge_top = bottom + rng.uniform(0, 15)
    plate = _any_colour(rng)

    def cable(colour: Bgr) -> Cable:
        edge, outwards = rng.choice(((left, -1), (right, 1)))
        start, end = ((edge, rng.uniform(bottom, min(top, 8))) for _ in range(2))
        belly = (outwards * rng.uniform(12, 45), rng.uniform(-25, 0), -rng.uniform(15, 55))
        slack, twist_deg = rng.uniform(0.6, 1.5), rng.uniform(-40, 40)
        return Cable(colour, start, end, belly, rng.uniform(1.5, 4), slack, twist_deg)

    hues = [red, blue, _ORANGE, _BROWN]
    return Gantry(
        plate_mm=(left, bottom, right, top),
        height_mm=rng.uniform(145, 175),
        body_mm=(-rng.uniform(12, 24), -rng.uniform(12, 24), rng.uniform(12, 24), _LOWER_AHEAD_MM),
        motor_mm=(motor_x - 20, motor_y - 12, motor_x + 20, motor_y + 12),
        bridge_mm=(bridge_top - rng.uniform(15, 45), bridge_top),
        pillars_mm=tuple(
            (x, y) for x in (left + 5, right - 5) for y in (bottom + 5, min(top - 5, 11))
        ),
        cables=tuple(map(cable, hues + rng.choices(hues, k=rng.randint(0, 3)))),
        plate=plate,
        body=rng.choice((plate, _any_colour(rng))),
        motor=rng.choice((_BLACK, _METAL, blue)),
        bridge=rng.choice((_METAL, _BLACK, _any_colour(rng))),
        shadow=rng.uniform(0.08, 0.3),
        penumbra_mm=rng.uniform(15, 45),
    )


def _any_colour(rng: random.Random) -> Bgr:
    """As often as not, one that is hard to tell from the tiles, the markers or the wood."""
    anything = (rng.uniform(20, 235), rng.uniform(20, 235), rng.uniform(20, 235))
    return rng.choice((_WHITE, _BLACK, _PLYWOOD, anything, anything, anything))
