"""Changes to a picture: those that must not alter its reading, and things painted over it."""

import math
import random
from collections.abc import Callable
from functools import partial

import cv2
import numpy as np

from quoridor_vision.arrays import Floats, Image


def _warped(image: Image, matrix: Floats) -> Image:
    """On a black canvas large enough to lose nothing."""
    height, width = image.shape[:2]
    corners = np.array([[(0, 0), (width, 0), (width, height), (0, height)]], float)
    moved = cv2.perspectiveTransform(corners, matrix)[0]
    (left, top), size = moved.min(axis=0), np.ptp(moved, axis=0).astype(int).tolist()
    return cv2.warpPerspective(
        image, np.array([[1, 0, -left], [0, 1, -top], [0, 0, 1]]) @ matrix, size
    )


def camera_rotated(axis: tuple[int, int, int], degrees: float, image: Image) -> Image:
    height, width = image.shape[:2]
    lens = np.array([[width, 0, width / 2], [0, width, height / 2], [0, 0, 1]])
    turn = cv2.Rodrigues(np.array(axis) * math.radians(degrees))[0]
    return _warped(image, lens @ turn @ np.linalg.inv(lens))


def _scaled(image: Image, factor: float) -> Image:
    method = cv2.INTER_AREA if factor < 1 else cv2.INTER_CUBIC
    return cv2.resize(image, None, fx=factor, fy=factor, interpolation=method)


def gained(gains: tuple[float, float, float], image: Image) -> Image:
    return cv2.transform(image, np.diag(gains))


def shadowed(degrees: float, image: Image) -> Image:
    """45% darker beyond a sharp line through the picture's middle."""
    height, width = image.shape[:2]
    x, y = np.arange(width) - width / 2, np.arange(height)[:, None] - height / 2
    beyond = x * math.cos(math.radians(degrees)) + y * math.sin(math.radians(degrees)) > 0
    return cv2.copyTo(gained((0.55, 0.55, 0.55), image), beyond.astype(np.uint8), image.copy())


def _noisy(image: Image) -> Image:
    noise = np.random.default_rng(0).standard_normal(image.shape, dtype=np.float32) * 8
    return cv2.add(image, noise, dtype=cv2.CV_8U)


def _compressed(image: Image) -> Image:
    packed = cv2.imencode(".jpg", image, [cv2.IMWRITE_JPEG_QUALITY, 40])[1]
    return cv2.imdecode(packed, cv2.IMREAD_COLOR)


CHANGES: dict[str, Callable[[Image], Image]] = {
    "turned 90": lambda image: cv2.rotate(image, cv2.ROTATE_90_CLOCKWISE),
    "turned 180": lambda image: cv2.rotate(image, cv2.ROTATE_180),
    "turned 7": partial(camera_rotated, (0, 0, 1), 7),
    "camera up": partial(camera_rotated, (1, 0, 0), 10),
    "camera down": partial(camera_rotated, (1, 0, 0), -10),
    "camera left": partial(camera_rotated, (0, 1, 0), 10),
    "camera right": partial(camera_rotated, (0, 1, 0), -10),
    "640 px": lambda image: _scaled(image, 640 / image.shape[1]),
    "12 megapixels": lambda image: _scaled(image, math.sqrt(12e6 / image[..., 0].size)),
    "half exposure": partial(gained, (0.5, 0.5, 0.5)),
    "1.25 exposure": partial(gained, (1.25, 1.25, 1.25)),
    "more red": partial(gained, (1, 1, 1.3)),
    "less blue": partial(gained, (0.7, 1, 1)),
    "more blue": partial(gained, (1.3, 1, 1)),
    "less red": partial(gained, (1, 1, 0.7)),
    **{f"shadow {angle}": partial(shadowed, angle) for angle in (0, 45, 90, 180, 270)},
    "blur": lambda image: cv2.GaussianBlur(image, (0, 0), image.shape[1] / 700),
    "noise": _noisy,
    "JPEG 40": _compressed,
}

_SKINS = ((150, 178, 228), (185, 205, 245), (105, 140, 200), (55, 85, 140), (45, 58, 92))
_CLOTHS = (
    (35, 35, 35),
    (130, 130, 130),
    (235, 235, 235),
    (130, 65, 30),
    (55, 55, 200),
    (70, 130, 60),
)
_METALS = ((170, 170, 170), (120, 120, 120), (60, 110, 180), (60, 170, 210))
# Each thing's colours, and its least and greatest width in mm.
COVERS = {
    "arm": (_SKINS, 45, 70),
    "sleeve": (_CLOTHS, 60, 90),
    "coin": (_METALS + _SKINS[:1] + _CLOTHS[:1] + _CLOTHS[3:], 19, 26),
}


def covered(image: Image, thing: str, at_px: Floats, px_per_mm: float, rng: random.Random) -> Image:
    """The picture with a coin painted on it, or an arm or sleeve that ends there."""
    colours, *widths_mm = COVERS[thing]
    bearing, reach = rng.uniform(0, math.tau), 0 if thing == "coin" else max(image.shape)
    end = at_px + reach * np.array([math.cos(bearing), math.sin(bearing)])
    # It is in the same light as the tiles round it.
    near = cv2.getRectSubPix(image, (round(40 * px_per_mm),) * 2, at_px.tolist())
    colour = (np.percentile(near, 85, axis=(0, 1)) / 230 * rng.choice(colours)).tolist()
    width_px = round(rng.uniform(*widths_mm) * px_per_mm)
    ends = (np.rint(point).astype(int).tolist() for point in (at_px, end))
    return cv2.line(image.copy(), *ends, colour, width_px, cv2.LINE_AA)
