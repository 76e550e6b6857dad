"""The room's light, the pieces' paint, and what the camera's sensor does to them."""

import math
import random
from dataclasses import dataclass, replace
from functools import cache

import cv2
import numpy as np

from quoridor_sim.render.view import Array

Bgr = tuple[float, float, float]

UNIT_GAIN = 128  # In a picture of gains, this value leaves the light as it is.
_LEAST_BLUR_PX = 0.25  # A narrower kernel changes no pixel.


@dataclass(frozen=True)
class Light:
    """The defaults resemble photos of the real machine. Colours are blue, green, red."""

    exposure: float = 1.0
    cast: Bgr = (1.0, 0.99, 1.0)
    vignette: float = 0.12  # the share of light lost in the corners
    shadow: float = 0.0  # the share lost on one side of a line through the board
    shadow_deg: float = 0.0
    shadow_edge_mm: float = 10.0
    lamp_slope: tuple[float, float] = (0.1, 0.4)  # a shadow's reach per mm of height
    piece_shadow: float = 0.12
    mirror: float = 0.35  # how much of a wall's face is the tiles' reflection
    blur_px: float = 0.7
    noise: float = 2.0
    jpeg_quality: int | None = None
    red: Bgr = (62, 64, 222)
    blue: Bgr = (135, 62, 26)
    other: Bgr = (80, 200, 250)


def relit(light: Light, rng: random.Random) -> Light:
    """The same machine and camera in another room's light."""
    warmth = rng.uniform(-0.15, 0.15)
    return replace(
        light,
        exposure=rng.uniform(0.5, 1.15),
        cast=(1 - warmth, rng.uniform(0.95, 1.05), 1 + warmth),
        shadow=rng.choice((0, rng.uniform(0.1, 0.45))),
        shadow_deg=rng.uniform(0, 360),
        shadow_edge_mm=rng.uniform(1, 40),
        lamp_slope=(rng.uniform(-0.5, 0.5), rng.uniform(-0.5, 0.5)),
        piece_shadow=rng.uniform(0.05, 0.3),
    )


def random_light(rng: random.Random) -> Light:
    """Any room, any camera, and red and blue from any spool of filament."""
    return replace(
        relit(Light(), rng),
        vignette=rng.uniform(0, 0.25),
        mirror=rng.uniform(0, 0.55),
        blur_px=rng.uniform(0.4, 1.5),
        noise=rng.uniform(1, 6),
        jpeg_quality=rng.choice((None, rng.randint(45, 95))),
        red=(rng.uniform(45, 85), rng.uniform(50, 75), rng.uniform(195, 235)),
        blue=(rng.uniform(115, 160), rng.uniform(45, 90), rng.uniform(10, 35)),
    )


def gain_field(light: Light, table_mm: Array) -> Array:
    """The light at each of a grid of points that spans the picture."""
    rows, columns = table_mm.shape[:2]
    across, down = np.meshgrid(np.linspace(-1, 1, columns), np.linspace(-1, 1, rows))
    gain = light.exposure * (1 - light.vignette * (across**2 + down**2) / 2)
    angle = math.radians(light.shadow_deg)
    beyond_mm = (table_mm - 132) @ [math.cos(angle), math.sin(angle)]
    gain *= 1 - light.shadow * np.clip(beyond_mm / light.shadow_edge_mm + 0.5, 0, 1)
    return np.clip(gain[..., None] * light.cast * UNIT_GAIN + 0.5, 0, 255).astype(np.uint8)


def develop(image: Array, light: Light, seed: int) -> Array:
    """Blur, noise and compression."""
    image = add_noise(blurred(image, light.blur_px), light.noise, seed)
    if light.jpeg_quality is not None:
        packed = cv2.imencode(".jpg", image, [cv2.IMWRITE_JPEG_QUALITY, light.jpeg_quality])[1]
        image = cv2.imdecode(packed, cv2.IMREAD_COLOR)
    return image


def blurred(image: Array, sigma_px: float) -> Array:
    if sigma_px <= _LEAST_BLUR_PX:
        return image
    size = 2 * math.ceil(2 * sigma_px - 0.5) + 1
    return cv2.GaussianBlur(image, (size, size), sigma_px)


def add_noise(image: Array, sigma: float, seed: int) -> Array:
    if sigma <= 0:
        return image
    start = seed % _SPARE_GRAIN
    grain = _grain(image.size)[start : start + image.size].reshape(image.shape)
    return cv2.addWeighted(image, 1, grain, sigma / 32, -4 * sigma)


_SPARE_GRAIN = 100_003


@cache
def _grain(size: int) -> Array:
    """Gaussian noise of mean 128 and sigma 32, to be read from a different start each frame."""
    normal = np.random.default_rng(0).standard_normal(size + _SPARE_GRAIN, dtype=np.float32)
    return np.clip(normal * 32 + 128.5, 0, 255).astype(np.uint8)
