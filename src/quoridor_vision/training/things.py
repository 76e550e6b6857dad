"""Hands, arms and clutter, drawn at random. No photo of anything is used."""

import math

import cv2
import numpy as np

from quoridor_vision.arrays import Floats, Image
from quoridor_vision.guard.view import MM_PER_PX

Random = np.random.Generator
_FINE = 2  # Things are drawn this many times larger, for smooth edges.
_PX_PER_MM = _FINE / MM_PER_PX
_PALEST_SKIN, _DARKEST_SKIN = np.array([190, 205, 245.0]), np.array([38, 50, 82.0])
# From the longest fingertip: how far back and aside each fingertip and its knuckle are, in mm.
_FINGERS_MM = ((8.0, 0, 90, 0), (15.0, 19, 92, 18), (17.0, -19, 92, -19), (38.0, 36, 100, 33))
_THUMB_MM = (70.0, -52, 140, -28)


def smooth_noise(rng: Random, size_px: int, cells: int) -> Floats:
    coarse = rng.standard_normal((cells, cells), np.float32)
    noise: Floats = cv2.resize(coarse, (size_px, size_px), interpolation=cv2.INTER_CUBIC)
    return noise


def any_colour(rng: Random, most_saturation: float = 1.0) -> Floats:
    hsv = rng.uniform(0, 360), most_saturation * rng.random() ** 1.5, rng.uniform(12, 250)
    colour: Floats = cv2.cvtColor(np.array([[hsv]], np.float32), cv2.COLOR_HSV2BGR)[0, 0]
    return colour


def _skin(rng: Random, table: Floats) -> Floats:
    """Often one that is hard to tell from the table, and now and then a glove."""
    choice = rng.random()
    if choice < 0.25:
        skin = table * rng.uniform(0.8, 1.3) * np.exp(rng.normal(0, 0.035, 3))
    elif choice < 0.88:
        skin = _PALEST_SKIN + (_DARKEST_SKIN - _PALEST_SKIN) * rng.random() ** 1.5
        flush = (skin / skin.max()) ** rng.choice((0, 0, 1)) * rng.uniform(0.75, 1.1)
        skin = skin * flush * np.exp(rng.normal(0, 0.055, 3))
    else:
        skin = any_colour(rng)
    return np.asarray(skin, np.float32)


def arm(rng: Random, size_px: int, tip_px: Floats, bearing: float, table: Floats) -> Floats:
    """Blue, green and red on black, and cover. `bearing` points to the shoulder."""
    fine = np.zeros((size_px * _FINE, size_px * _FINE, 4), np.uint8)
    scale, mirror = rng.uniform(0.7, 1.35) * _PX_PER_MM, rng.choice((-1, 1))
    back = np.array([math.cos(bearing), math.sin(bearing)])
    aside = mirror * np.array([-back[1], back[0]])
    skin, roundness = _skin(rng, table), rng.uniform(0, 0.4)
    blush = np.array([1, 1, 1]) - rng.uniform(0, 0.5) * roundness * np.array([1, 1, 0])

    def bar(colour: Floats, ends_mm: tuple[float, ...], width_mm: float, rim: Floats) -> None:
        """A rounded limb, darker towards its rim."""
        ends = [
            tip_px * _FINE + scale * (b * back + a * aside) for b, a in np.reshape(ends_mm, (2, 2))
        ]
        start, end = (np.rint(point).astype(int).tolist() for point in ends)
        for share, dark in ((1.0, 1.0), (0.8, 0.45), (0.5, 0.0)):
            shade = colour * (1 - dark * roundness) * (1 + dark * (rim - 1))
            cv2.line(
                fine, start, end, (*shade.tolist(), 255), max(1, round(width_mm * share * scale))
            )

    spread, curled = rng.uniform(0.85, 1.9), rng.random() < 0.25
    nails = any_colour(rng) if rng.random() < 0.25 else skin * rng.uniform(0.9, 1.2)
    for index, (tip_back, tip_aside, *knuckle) in enumerate((*_FINGERS_MM, _THUMB_MM)):
        if curled and (index or rng.random() < 0.5):
            tip_back = max(tip_back, rng.uniform(55, 85))
        aside_mm = tip_aside * (spread if index < 4 else rng.uniform(0.8, 1.5))
        finger = skin * rng.uniform(0.93, 1.05)
        bar(finger, (tip_back, aside_mm, *knuckle), rng.uniform(13, 20), blush)
        bar(nails, (tip_back - 2, aside_mm, tip_back + 4, aside_mm), 10, np.ones(3))
    bend_mm = rng.normal(0, 200)
    bar(skin * rng.uniform(0.85, 1.02), (165, 0, 900, bend_mm), rng.uniform(50, 80), blush)
    bar(skin * rng.uniform(0.95, 1.05), (122, 4, 150, 0), rng.uniform(70, 86), blush)
    if rng.random() < 0.65:
        cloth = (
            any_colour(rng) if rng.random() < 0.7 else any_colour(rng, 0.3) * rng.uniform(0, 0.3)
        )
        cuff_mm = rng.choice((rng.uniform(210, 330), rng.uniform(40, 210)), p=(0.85, 0.15))
        bar(cloth, (cuff_mm, 0, 900, bend_mm), rng.uniform(70, 110), np.ones(3))
    layer = _shrunk(fine)
    texture = rng.uniform(0, 0.07) * smooth_noise(rng, size_px, int(rng.integers(5, 40)))
    layer[..., :3] *= 1 + texture[..., None]
    return layer


def clutter(rng: Random, size_px: int, at_px: Floats, most_saturation: float = 1.0) -> Floats:
    """A note, a label, tape, a cable, a button, or a patch of any shape. As for `arm`."""
    fine = np.zeros((size_px * _FINE, size_px * _FINE, 4), np.uint8)
    colour, ink = ((*any_colour(rng, most_saturation).tolist(), 255) for _ in range(2))
    if rng.random() < 0.3:
        colour = (*[rng.uniform(200, 255)] * 3, 255)
    centre, kind = at_px * _FINE, rng.integers(5)
    middle = np.rint(centre).astype(int).tolist()
    if kind == 0:
        cv2.circle(fine, middle, round(rng.uniform(10, 35) * _PX_PER_MM), colour, cv2.FILLED)
        cv2.circle(fine, middle, round(rng.uniform(2, 9) * _PX_PER_MM), ink, cv2.FILLED)
    elif kind == 1:
        turns = np.cumsum(rng.normal(rng.normal(0, 0.2), 0.2, 14)) + rng.uniform(0, math.tau)
        line = centre + np.cumsum(np.column_stack([np.cos(turns), np.sin(turns)]) * 10, axis=0)
        cv2.polylines(fine, [line.astype(np.int32)], False, colour, int(rng.integers(2, 6)))
    elif kind == 2:
        corners = centre + rng.normal(0, rng.uniform(15, 50) * _PX_PER_MM, (6, 2))
        cv2.fillConvexPoly(fine, cv2.convexHull(corners.astype(np.int32)), colour)
    else:
        sides = (rng.uniform((20, 12), (130, 80)) * _PX_PER_MM).tolist()
        turn_deg = rng.choice((0, 90, rng.uniform(0, 180)))
        cv2.fillConvexPoly(fine, cv2.boxPoints((middle, sides, turn_deg)).astype(np.int32), colour)
        if kind == 3:
            text = "".join(rng.choice(list("abcdefghi 123456789"), rng.integers(1, 6)))
            cv2.putText(fine, text, (middle[0] - 8, middle[1] + 4), 0, rng.uniform(0.3, 0.6), ink)
    return _shrunk(fine)


def _shrunk(fine: Image) -> Floats:
    layer = cv2.resize(fine, None, fx=1 / _FINE, fy=1 / _FINE, interpolation=cv2.INTER_AREA)
    return cv2.multiply(layer, (1, 1, 1, 1 / 255), dtype=cv2.CV_32F)


def in_colour(plane: Floats) -> Floats:
    """The same in blue, green and red. Multiplying by this is far quicker than broadcasting."""
    return cv2.cvtColor(np.asarray(plane, np.float32), cv2.COLOR_GRAY2BGR)


def lay(image: Floats, layer: Floats) -> Floats:
    covered: Floats = image * in_colour(1 - layer[..., 3]) + cv2.cvtColor(layer, cv2.COLOR_BGRA2BGR)
    return covered
