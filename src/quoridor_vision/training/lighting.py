"""What a room and a webcam do to a picture, drawn at random and harsher than the simulator's."""

import math
from dataclasses import dataclass

import cv2
import numpy as np
from things import Random, in_colour, smooth_noise

from quoridor_vision.arrays import Floats, Image

_NOISE = np.random.default_rng(0).standard_normal(1_000_000, np.float32)  # Drawing it is slow.


def _ramp(rng: Random, size_px: int) -> Floats:
    """Each pixel's distance from a random line."""
    bearing = rng.uniform(0, math.tau) if rng.random() < 0.7 else rng.integers(4) * math.pi / 2
    x, y = (np.arange(size_px, dtype=np.float32) - rng.uniform(0, size_px) for _ in range(2))
    along: Floats = x * math.cos(bearing) + y[:, None] * math.sin(bearing)
    return along


def _shadow(rng: Random, size_px: int) -> Floats:
    """The share of light that it takes. Only a soft one is ever deep."""
    kind = rng.random()
    if kind < 0.5:  # A window frame's, with a straight edge.
        edge_px = rng.choice((rng.uniform(0.3, 3), rng.uniform(3, 30)))
        shape, deepest = _ramp(rng, size_px) / edge_px, 0.55 if edge_px < 3 else 0.7
    elif kind < 0.58:  # Blinds.
        shape, deepest = np.sin(_ramp(rng, size_px) / rng.uniform(2, 8)) * rng.uniform(0.5, 3), 0.35
    else:  # A bystander's.
        sharpness = rng.choice((rng.uniform(0.3, 1.5), rng.uniform(1.5, 6)), p=(0.75, 0.25))
        shape = sharpness * smooth_noise(rng, size_px, int(rng.integers(2, 5)))
        deepest = 0.75 if sharpness < 1.5 else 0.55
    return np.asarray(rng.uniform(0.08, deepest) * np.clip(shape + 0.5, 0, 1), np.float32)


def dimmed(light: Floats, shadow: Floats, rng: Random) -> Floats:
    """What is left in a shadow comes from another lamp, so it has a tint of its own."""
    tint = rng.normal(0, 0.07)
    less: Floats = light * cv2.merge([1 - shadow * (1 + side * tint) for side in (1, 0, -1)])
    return less


def lasting_light(rng: Random, size_px: int) -> Floats:
    """The gain of each pixel and colour."""
    exposure = rng.choice((rng.uniform(0.5, 1.25), rng.uniform(0.17, 0.5)), p=(0.8, 0.2))
    warmth = np.exp(rng.normal(0, 0.11) + float(rng.choice((0, 0, 0.002))) * _ramp(rng, size_px))
    level = float(exposure) * (1 + rng.normal(0, 0.002) * _ramp(rng, size_px))
    light: Floats = cv2.merge([level / warmth, level * rng.uniform(0.94, 1.06), level * warmth])
    return dimmed(light, _shadow(rng, size_px), rng) if rng.random() < 0.45 else light


def passing_light(rng: Random, light: Floats) -> Floats:
    """The same, a moment later."""
    size_px = len(light)
    bands = max(0, rng.uniform(-0.1, 0.14)) * np.sin(_ramp(rng, size_px) / rng.uniform(3, 16))
    light = light * in_colour(rng.uniform(0.85, 1.15) * (1 + bands))
    return dimmed(light, _shadow(rng, size_px), rng) if rng.random() < 0.35 else light


@dataclass(frozen=True)
class Sensor:
    gamma: float
    saturation: float
    noise: float

    @staticmethod
    def any(rng: Random) -> "Sensor":
        return Sensor(rng.uniform(0.8, 1.3), rng.uniform(0.7, 1.3), rng.uniform(0.2, 2.2))

    def graded(self, surface: Floats) -> Floats:
        """In this camera's own colours."""
        mixing = self.saturation * np.eye(3) + (1 - self.saturation) / 3
        graded: Floats = 230 * cv2.pow(cv2.transform(surface, mixing).clip(0) / 230, self.gamma)
        return graded

    def develop(self, rng: Random, surface: Floats, light: Floats) -> Image:
        size_px, image = len(surface), surface * light
        if rng.random() < 0.08:  # Glare.
            steps = np.arange(size_px, dtype=np.float32)
            x, y = (
                np.exp(-(((steps - rng.uniform(0, size_px)) / rng.uniform(10, 35)) ** 2))
                for _ in "xy"
            )
            image = image + rng.uniform(15, 75) * light.mean() * (x * y[:, None])[..., None]
        image = np.minimum(image, 255)
        if rng.random() < 0.6:
            image = cv2.GaussianBlur(image, (5, 5), rng.uniform(0.3, 0.75))
        start = rng.integers(len(_NOISE) - image.size)
        noise = _NOISE[start : start + image.size].reshape(image.shape)
        noise = noise * (self.noise * rng.uniform(0.4, 1))
        return cv2.add(image, noise, dtype=cv2.CV_8U)
