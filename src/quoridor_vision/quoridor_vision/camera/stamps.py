"""Says what is wrong with a frame's stamp, so that nobody looks for a loose cable."""

from quoridor_core import timing
from quoridor_core.hazards import Hazard

_CURE = "set the vision node's frame_time to arrival"


def stamp_fault(stamp_s: float, now_s: float) -> str:
    """A reason for the guard's verdict, or nothing if the frame is fresh."""
    age_s = now_s - stamp_s
    if abs(age_s) <= timing.FRAME_LIFE_S:
        return ""
    if not stamp_s:
        return f"{Hazard.LATE} Their stamps are zero: {_CURE}."
    if timing.is_from_another_clock(age_s):
        return f"{Hazard.LATE} Their stamps are from another clock, such as the uptime: {_CURE}."
    return (
        f"{Hazard.LATE} Their stamps are {age_s:.1f} s old. If the picture does not really lag, "
        f"{_CURE}; if it does, lower the camera's rate or size."
    )
