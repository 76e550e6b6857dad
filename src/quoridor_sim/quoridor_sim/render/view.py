"""The camera: where it is, where it looks, and its lens."""

import cmath
import math
import random
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, TypeAlias

import numpy as np

Array: TypeAlias = np.ndarray[Any, Any]

# The racks' outer corners, on the table and at the walls' height.
_MUST_SEE_MM = np.array([(x, y, z) for x in (-66, 330) for y in (-26, 291) for z in (-5, 22)])


@dataclass(frozen=True)
class View:
    """The defaults are estimated from photos of the real machine."""

    width: int = 1280
    height: int = 720
    camera_mm: tuple[float, float, float] = (142.0, 75.0, 450.0)
    aim_mm: tuple[float, float] = (134.0, 130.0)  # what is in the picture's middle
    roll_deg: float = 0.0
    field_deg: float = 72.0  # across the picture's width
    distortion: float = 0.03  # OpenCV's k1
    marker_sides_mm: tuple[float, float, float, float] = (18.0, 18.0, 24.0, 24.0)
    marker_slips_mm: tuple[float, float, float, float] = (1.5, -1.0, 0.5, 1.0)  # along x

    def at_height(self, height_mm: float) -> "View":
        return replace(self, camera_mm=(*self.camera_mm[:2], height_mm))

    def slanted(self, slant_deg: float, bearing_deg: float = -90.0) -> "View":
        """From the same height, so far off vertical, and zoomed to show the racks."""
        aside_mm = self.camera_mm[2] * math.tan(math.radians(slant_deg))
        aside = cmath.rect(aside_mm, math.radians(bearing_deg))
        x, y = self.aim_mm
        return _fitted(
            replace(self, camera_mm=(x + aside.real, y + aside.imag, self.camera_mm[2])), 0.9
        )

    @property
    def focal_px(self) -> float:
        return self.width / 2 / math.tan(math.radians(self.field_deg / 2))

    def project(self, points_mm: Array) -> Array:
        """Pixel positions of points of shape (..., 3)."""
        seen = (points_mm - np.array(self.camera_mm)) @ self._axes.T
        flat = seen[..., :2] / np.maximum(seen[..., 2:], 1.0)
        # Far outside the picture the polynomial would fold back into it.
        squared = np.minimum((flat**2).sum(axis=-1, keepdims=True), 1.5)
        return flat * (1 + self.distortion * squared) * self.focal_px + self._middle

    def on_plane(self, pixels: Array, z_mm: float) -> Array:
        """Where the rays through pixels of shape (..., 2) meet a level plane."""
        bent = flat = (pixels - self._middle) / self.focal_px
        for _ in range(6):
            flat = bent / (1 + self.distortion * np.minimum((flat**2).sum(-1, keepdims=True), 1.5))
        rays = flat @ self._axes[:2] + self._axes[2]
        reach = (z_mm - self.camera_mm[2]) / np.minimum(rays[..., 2:], -0.05)
        return rays[..., :2] * reach + self.camera_mm[:2]

    @cached_property
    def _middle(self) -> Array:
        return np.array([self.width - 1, self.height - 1]) / 2

    @cached_property
    def _axes(self) -> Array:
        """The picture's right, its down, and the line of sight."""
        forward = np.array([*self.aim_mm, 0.0]) - self.camera_mm
        forward /= np.linalg.norm(forward)
        roll = math.radians(self.roll_deg)
        right = np.cross(forward, [-math.sin(roll), math.cos(roll), 0.0])
        right /= np.linalg.norm(right)
        return np.array([right, np.cross(forward, right), forward])


def bumped(view: View, rng: random.Random) -> View:
    """The view after a knock that leaves the board in the picture. Bump the undisturbed view."""
    x, y, z = view.camera_mm
    aim_x, aim_y = view.aim_mm
    return replace(
        view,
        camera_mm=(x + rng.uniform(-15, 15), y + rng.uniform(-15, 15), z + rng.uniform(0, 10)),
        aim_mm=(aim_x + rng.choice((-1, 1)) * rng.uniform(8, 35), aim_y + rng.uniform(-8, 8)),
        roll_deg=view.roll_deg + rng.uniform(-3, 3),
    )


def random_view(
    rng: random.Random,
    width: int = 1280,
    height: int = 720,
    most_slant_deg: float = 25.0,
    least_up_mm: float = 350.0,
) -> View:
    """Up to 650 mm up, turned any way, with the racks in view."""
    up_mm, bearing = rng.uniform(least_up_mm, 650), rng.uniform(0, math.tau)
    aside_mm = up_mm * math.tan(math.radians(rng.uniform(0, most_slant_deg)))
    x, y = 132 + rng.uniform(-20, 20), 132 + rng.uniform(-20, 20)
    view = View(
        width,
        height,
        camera_mm=(x + aside_mm * math.cos(bearing), y + aside_mm * math.sin(bearing), up_mm),
        aim_mm=(x, y),
        roll_deg=rng.uniform(0, 360),
        distortion=rng.uniform(-0.08, 0.06),
        marker_sides_mm=_four(rng, 15, 25),
        marker_slips_mm=_four(rng, -3, 3),
    )
    return _fitted(view, rng.uniform(0.85, 1))


def _fitted(view: View, share: float) -> View:
    """Zoomed so that the racks reach that share of the way to the picture's edge."""
    middle = np.array([view.width, view.height]) / 2
    zoom = share / (np.abs(view.project(_MUST_SEE_MM) - middle) / middle).max()
    return replace(view, field_deg=2 * math.degrees(math.atan(middle[0] / view.focal_px / zoom)))


def _four(rng: random.Random, low: float, high: float) -> tuple[float, float, float, float]:
    first, second, third, fourth = (rng.uniform(low, high) for _ in range(4))
    return first, second, third, fourth
