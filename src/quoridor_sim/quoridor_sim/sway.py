"""What the gantry's motion sets going: its cables swing, and the camera's mast shakes."""

import cmath
import math

_SWING_RAD_S = math.tau * 1.7  # A pendulum of 85 mm.
_FADE_S = 0.35  # For a swing to fall to 1/e.
_AT_REST_MM = 0.1
_FULL_SPEED_MM_S = 139.0  # 1400 steps/s.


class Sway:
    def __init__(self) -> None:
        self.motion = 0.0  # From 0 at rest to 1 at full speed. It fades after the gantry stops.
        self._place_mm: tuple[float, float] | None = None
        self._speeds_mm_s = [0.0, 0.0]
        self._swings_mm = [0j, 0j]  # For each axis, a phasor whose imaginary part shows.

    @property
    def swing_mm(self) -> tuple[float, float]:
        return self._swings_mm[0].imag, self._swings_mm[1].imag

    def follow(self, x_mm: float, y_mm: float, dt_s: float) -> None:
        """The gantry has come here in this time. Each change of speed gives the cables a push."""
        if dt_s <= 0:
            return
        before_mm, self._place_mm = self._place_mm or (x_mm, y_mm), (x_mm, y_mm)
        onwards = cmath.exp(complex(-1 / _FADE_S, _SWING_RAD_S) * dt_s)
        for axis in (0, 1):
            speed_mm_s = (self._place_mm[axis] - before_mm[axis]) / dt_s
            push_mm = (self._speeds_mm_s[axis] - speed_mm_s) / _SWING_RAD_S
            swing_mm = (self._swings_mm[axis] + push_mm) * onwards
            self._swings_mm[axis] = swing_mm if abs(swing_mm) > _AT_REST_MM else 0j
            self._speeds_mm_s[axis] = speed_mm_s
        speed = min(1.0, math.hypot(*self._speeds_mm_s) / _FULL_SPEED_MM_S)
        self.motion = max(speed, self.motion * abs(onwards))
