"""What a real room does to a webcam's frames: tremor, shadows, flicker, focus and exposure."""

from __future__ import annotations

import math
import random
from dataclasses import dataclass

import cv2
import numpy as np

from quoridor_sim.render.light import UNIT_GAIN, add_noise, blurred
from quoridor_sim.render.view import Array

_REFERENCE_HEIGHT_PX = 720  # Sizes in pixels are for this height, and scale with the picture.
_TREMOR_HZ = (2.0, 11.0)  # A camera's mast rings at a few hertz.
_TREMOR_GROWTH = 0.75  # How much the gantry at full speed adds.
_ROLL_SHARE = 0.4  # How far roll moves the top edge, for each pixel of tremor.
_SWAY_HZ = (0.15, 0.6)  # Someone who shifts from foot to foot.
_SWAY_HEIGHTS = 0.14  # The shadow's sizes are in picture heights.
_PENUMBRA_HEIGHTS = (0.12, 0.3)
_BANDS = (1.5, 5.0)  # Of mains flicker, down one picture from a rolling shutter.
_BAND_ROLL_HZ = (0.4, 3.0)
_FOCUS_HZ = (0.25, 0.7)
_ZOOM_PER_BLUR_PX = 0.004  # A lens that hunts also magnifies.
_EXPOSURE_HZ = (0.03, 0.25)
_LIGHT_GRID = (120, 48)  # Rows and columns on which the light is worked out.


@dataclass(frozen=True)
class Room:
    """How unkind the surroundings are. Each effect is off by default, and works alone."""

    tremor_px: float = 0.0  # The furthest that the picture strays while the gantry stands.
    shadow: float = 0.0  # The share of light that a bystander takes.
    flicker: float = 0.0  # The share by which rolling bands are brighter and darker.
    focus_px: float = 0.0  # The sigma of the blur when the autofocus is furthest out.
    exposure_drift: float = 0.0  # The share by which the whole picture brightens and darkens.
    noise: float = 0.0  # Sigma in grey levels, new in each frame.
    latency_s: float = 0.0  # The longest from taking a frame to delivering it.
    dropped: float = 0.0  # The share of frames that never arrive.
    real_gantry: bool = False  # One of real size and random looks, rather than a small grey one.


ROOMS = {
    "steady": Room(),
    "ordinary": Room(0.7, 0.15, 0.05, 0.8, 0.05, 2.0, 0.15, 0.01, real_gantry=True),
    "harsh": Room(2.0, 0.3, 0.12, 1.6, 0.12, 3.5, 0.3, 0.05, real_gantry=True),
}


class _Wobble:
    """A smooth wander between -1 and 1 that often reaches either, and never repeats."""

    def __init__(self, rng: random.Random, band_hz: tuple[float, float]) -> None:
        self._waves = [(rng.uniform(*band_hz), rng.random()) for _ in range(3)]

    def __call__(self, time_s: float) -> float:
        total = sum(math.sin(math.tau * (hz * time_s + phase)) for hz, phase in self._waves)
        return max(-1.0, min(1.0, 0.55 * total))


class RoomCamera:
    """Turns any picture, rendered or real, into the frame that a webcam gives in that room."""

    def __init__(self, room: Room, seed: int = 0) -> None:
        self.room = room
        self._seed = seed
        rng = random.Random(f"room {seed}")
        self._tremor = [_Wobble(rng, _TREMOR_HZ) for _ in range(3)]
        self._sway = [_Wobble(rng, _SWAY_HZ) for _ in range(2)]
        self._focus = _Wobble(rng, _FOCUS_HZ)
        self._exposure = _Wobble(rng, _EXPOSURE_HZ)
        self._bands = rng.uniform(*_BANDS)
        self._band_roll_hz = rng.choice((-1, 1)) * rng.uniform(*_BAND_ROLL_HZ)
        self._bystander_rad = rng.uniform(0, math.tau)
        self._head_heights = rng.uniform(-0.05, 0.3)  # From the middle, towards the bystander.
        self._half_width_heights = rng.uniform(0.18, 0.4)
        self._penumbra_heights = rng.uniform(*_PENUMBRA_HEIGHTS)

    def frame(self, picture: Array, time_s: float, motion: float = 0.0) -> Array:
        """`motion` is 0 while the gantry stands and 1 at its full speed.

        The same arguments give the same frame. With no effect set, that is `picture` itself.
        """
        room = self.room
        height, width = picture.shape[:2]
        if room.tremor_px or room.focus_px:
            matrix = self.shift(width, height, time_s, motion)
            picture = cv2.warpAffine(
                picture, matrix, (width, height), borderMode=cv2.BORDER_REPLICATE
            )
        picture = blurred(picture, self._blur_px(time_s) * height / _REFERENCE_HEIGHT_PX)
        if room.shadow or room.flicker or room.exposure_drift:
            gain = cv2.resize(self._gain(width / height, time_s), (width, height))
            gain = cv2.cvtColor(gain, cv2.COLOR_GRAY2BGR)
            picture = cv2.multiply(picture, gain, gain, scale=1 / UNIT_GAIN)
        return add_noise(
            picture, room.noise, random.Random(f"{self._seed} {time_s}").getrandbits(32)
        )

    def shift(self, width: int, height: int, time_s: float, motion: float = 0.0) -> Array:
        """The 2 x 3 matrix that takes a pixel of the picture to its place in the frame."""
        reach_px = self.room.tremor_px * (1 + _TREMOR_GROWTH * motion)
        reach_px *= height / _REFERENCE_HEIGHT_PX
        right_px, down_px, roll_px = (reach_px * wobble(time_s) for wobble in self._tremor)
        roll_deg = math.degrees(_ROLL_SHARE * roll_px / (height / 2))
        zoom = 1 + _ZOOM_PER_BLUR_PX * self._blur_px(time_s)
        matrix = cv2.getRotationMatrix2D((width / 2, height / 2), roll_deg, zoom)
        matrix[:, 2] += right_px, down_px
        return matrix

    def _blur_px(self, time_s: float) -> float:
        return self.room.focus_px * (1 + self._focus(time_s)) / 2

    def _gain(self, aspect: float, time_s: float) -> Array:
        room, (rows, columns) = self.room, _LIGHT_GRID
        down = np.linspace(-0.5, 0.5, rows, dtype=np.float32)[:, None]
        right = np.linspace(-aspect / 2, aspect / 2, columns, dtype=np.float32)
        bands = np.sin(math.tau * (self._bands * down + self._band_roll_hz * time_s % 1))
        gain = (1 + room.exposure_drift * self._exposure(time_s)) * (1 + room.flicker * bands)
        gain = gain * (1 - room.shadow * self._shade(right, down, time_s))
        return np.clip(gain * UNIT_GAIN + 0.5, 0, 255).astype(np.uint8)

    def _shade(self, right: Array, down: Array, time_s: float) -> Array:
        """From 0 to 1: a body that comes in from one side, and ends in a round head."""
        cos, sin = math.cos(self._bystander_rad), math.sin(self._bystander_rad)
        lean, step = (_SWAY_HEIGHTS * wobble(time_s) for wobble in self._sway)
        along = right * cos + down * sin - self._head_heights - self._half_width_heights / 2 - lean
        across = down * cos - right * sin - step
        inside = self._half_width_heights - np.hypot(np.minimum(along, 0), across)
        depth = np.clip(inside / self._penumbra_heights + 0.5, 0, 1)
        return depth * depth * (3 - 2 * depth)
