"""Says what is wrong with a frame's stamp, so that nobody looks for a loose cable."""

from quoridor_core.hazards import VERDICT_LIFE_S, Hazard

_OTHER_CLOCK_S = 60.0  # no camera is this slow
_CURE = "set the vision node's frame_time to arrival"


def stamp_fault(stamp_s: float, now_s: float) -> str:
    """A reason for the guard's verdict, or nothing if the frame is fresh."""
    age_s = now_s - stamp_s
    if abs(age_s) <= VERDICT_LIFE_S:
        return ""
    if not stamp_s:
        return f"{Hazard.LATE} Their stamps are zero: {_CURE}."
    if not 0 < age_s < _OTHER_CLOCK_S:
        return f"{Hazard.LATE} Their stamps are from another clock, such as the uptime: {_CURE}."
    return (
        f"{Hazard.LATE} Their stamps are {age_s:.1f} s old. If the picture does not really lag, "
        f"{_CURE}; if it does, lower the camera's rate or size."
    )
