"""Between millimetres on the board and steps from the end switches."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

from quoridor_core import QuoridorError
from quoridor_core.errors import SettingError
from quoridor_core.geometry import Point
from quoridor_core.settings import setting, with_values

# Points that spread less than this across their own line say too little about the skew.
_LEAST_SPREAD_MM = 10.0


@dataclass(frozen=True)
class Calibration:
    """x = x_offset_steps - (x_steps_per_mm * x_mm + x_skew_steps_per_mm * y_mm), and
    y = y_offset_steps + (y_steps_per_mm * y_mm + y_skew_steps_per_mm * x_mm).

    The fields are parameters of the driver, under the same names.
    """

    x_offset_steps: int = setting(-435, "X at a1's outer corner.", low=-10000, high=0, live=True)
    y_offset_steps: int = setting(210, "Y at a1's outer corner.", low=0, high=10000, live=True)
    x_steps_per_mm: float = setting(10.07576, "Scale along X.", low=1, high=60, live=True)
    y_steps_per_mm: float = setting(10.07576, "Scale along Y.", low=1, high=60, live=True)
    x_skew_steps_per_mm: float = setting(
        0.0, "Steps of X for each mm along Y.", low=-0.9, high=0.9, live=True
    )
    y_skew_steps_per_mm: float = setting(
        0.0, "Steps of Y for each mm along X.", low=-0.9, high=0.9, live=True
    )

    def to_steps(self, x_mm: float, y_mm: float) -> tuple[int, int]:
        return (
            self.x_offset_steps - int(self.x_steps_per_mm * x_mm + self.x_skew_steps_per_mm * y_mm),
            self.y_offset_steps + int(self.y_steps_per_mm * y_mm + self.y_skew_steps_per_mm * x_mm),
        )

    def to_mm(self, x_steps: float, y_steps: float) -> Point:
        x, y = self.x_offset_steps - x_steps, y_steps - self.y_offset_steps
        x_skew, y_skew = self.x_skew_steps_per_mm, self.y_skew_steps_per_mm
        determinant = self.x_steps_per_mm * self.y_steps_per_mm - x_skew * y_skew
        return Point(
            (x * self.y_steps_per_mm - y * x_skew) / determinant,
            (y * self.x_steps_per_mm - x * y_skew) / determinant,
        )


def fit_calibration(
    points_mm: Sequence[tuple[float, float]], points_steps: Sequence[tuple[float, float]]
) -> Calibration:
    """The least-squares fit to places on the board and the steps at which the gripper was over
    each. Raises QuoridorError unless there are three or more, well out of line, that a real
    machine could have given."""
    import numpy as np  # Here, so that the node starts without it.

    if len(points_mm) != len(points_steps) or len(points_mm) < 3:
        raise QuoridorError("A calibration needs three or more points, each in mm and in steps.")
    mm, steps = np.array(points_mm, dtype=float), np.array(points_steps, dtype=float)
    if not (np.isfinite(mm).all() and np.isfinite(steps).all()):
        raise QuoridorError("A calibration point is not a number.")
    if np.linalg.svd(mm - mm.mean(axis=0), compute_uv=False)[-1] < _LEAST_SPREAD_MM:
        raise QuoridorError("The calibration points are nearly in a line: spread them out.")
    fit = np.linalg.lstsq(np.column_stack([np.ones(len(mm)), mm]), steps, rcond=None)[0]
    (x_offset, y_offset), (x_scale, y_skew), (x_skew, y_scale) = fit.round(5).tolist()
    values = {
        "x_offset_steps": round(x_offset),
        "y_offset_steps": round(y_offset),
        "x_steps_per_mm": -x_scale,
        "y_steps_per_mm": y_scale,
        "x_skew_steps_per_mm": -x_skew + 0.0,
        "y_skew_steps_per_mm": y_skew + 0.0,
    }
    try:
        return with_values(Calibration(), values)
    except SettingError as error:
        raise QuoridorError(f"These points fit no real machine; measure again. {error}") from None
