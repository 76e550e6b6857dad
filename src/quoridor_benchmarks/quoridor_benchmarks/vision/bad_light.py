"""Real photos in mixed light, glare and sun through blinds, and from a camera with pale colours."""

import math
import random
from collections.abc import Callable, Iterator

import numpy as np

from quoridor_benchmarks.vision.streams import Case, Webcam
from quoridor_vision import Status, read_board
from quoridor_vision.arrays import Floats, Image

_PICTURES = 5  # of each photo, in each light
_GAMMA = 2.2


def _places(image: Image) -> tuple[Floats, Floats]:
    height, width = image.shape[:2]
    return np.arange(width, dtype=np.float32), np.arange(height, dtype=np.float32)[:, None]


def mixed(webcam: Webcam, rng: random.Random) -> Image:
    """Red over blue is 1.6 to 4 times as much at the lamp's side as at the window's."""
    image = webcam.photo.image
    x, y = _places(image)
    bearing, strength = rng.uniform(0, math.tau), rng.uniform(0.5, 1.2)
    across = (2 * x / x.max() - 1) * math.cos(bearing) + (2 * y / y.max() - 1) * math.sin(bearing)
    by_window = np.clip(0.5 + across / rng.uniform(0.5, 2), 0, 1)[..., None]
    day = (1 + strength * np.array([0.15, 0, -0.22])) * rng.uniform(0.75, 1)
    lamp = (1 + strength * np.array([-0.45, -0.15, 0.08])) * rng.uniform(0.7, 1)
    return np.clip(image * (lamp + by_window * (day - lamp)), 0, 255).astype(np.uint8)


def glaring(webcam: Webcam, rng: random.Random) -> Image:
    """A patch 5 to 14 cm across: a white veil of 30 to 80%, or 40 to 130 levels added."""
    image = webcam.photo.image
    x, y = _places(image)
    middle_x, middle_y = webcam.to_px(rng.uniform(30, 234), rng.uniform(30, 234))
    sigma_px = rng.uniform(20, 60) * webcam.pose.px_per_mm
    squared = (x - middle_x) ** 2 / rng.uniform(0.6, 1.6) + (y - middle_y) ** 2
    patch = np.exp(-squared / (2 * sigma_px**2))[..., None]
    added = (255 - image) * rng.uniform(0.3, 0.8) if rng.random() < 0.5 else rng.uniform(40, 130)
    return np.clip(image + added * patch, 0, 255).astype(np.uint8)


def through_blinds(webcam: Webcam, rng: random.Random) -> Image:
    """Stripes 2 to 10 cm apart, with 1.5 to 2.5 times as much light in the sun as in the shade."""
    image = webcam.photo.image
    x, y = _places(image)
    bearing, apart_px = rng.uniform(0, math.tau), rng.uniform(20, 100) * webcam.pose.px_per_mm
    wave = np.sin((x * math.cos(bearing) + y * math.sin(bearing)) * math.tau / apart_px)
    shade = np.clip(0.5 + 3 * wave, 0, 1)[..., None] * (1 - 1 / rng.uniform(1.5, 2.5))
    return np.asarray(image * (1 - shade) ** (1 / _GAMMA), np.uint8)


def without_a_filter(webcam: Webcam, rng: random.Random) -> Image:
    """Infrared, of 10 to 100% of the visible light, leaks into all colours and most into red."""
    light, share = (webcam.photo.image / 255) ** _GAMMA, rng.uniform(0.1, 1)
    leaks = share * np.array([rng.uniform(0.5, 0.9), rng.uniform(0.3, 0.5), 1])
    sensed = (light + light.max(axis=2, keepdims=True) * leaks) / (1 + leaks.mean())
    return np.asarray(255 * sensed.clip(0, 1) ** (1 / _GAMMA), np.uint8)


LIGHTS = {
    "mixed light": mixed,
    "glare": glaring,
    "sun through blinds": through_blinds,
    "no infrared filter": without_a_filter,
}


def read_in(
    light: Callable[[Webcam, random.Random], Image], webcam: Webcam, seed: int
) -> Iterator[Case]:
    rng = random.Random(seed)
    for number in range(_PICTURES):
        reading = read_board(light(webcam, rng))
        exact = reading.status is Status.OK and reading.board == webcam.photo.truth
        miss = "" if exact else reading.message or "Ok, and wrong."
        is_named = "light" in miss.lower() or "colours" in miss.lower()
        yield Case(f"seed {seed}.{number}, {webcam.photo.name}", miss, is_named)
