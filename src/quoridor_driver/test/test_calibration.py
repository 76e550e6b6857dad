import pytest

from quoridor_core import QuoridorError
from quoridor_core.settings import with_values
from quoridor_driver import Calibration, fit_calibration
from quoridor_driver.settings import DriverSettings

POINTS = [(12, 12), (252, 12), (12, 252), (-33, 117)]


def test_fit_recovers_offset_scale_and_skew_from_whole_steps():
    truth = Calibration(-385, 160, 10.27, 9.88, 0.1, -0.05)
    fitted = fit_calibration(POINTS, [truth.to_steps(*point) for point in POINTS])
    for point in [(252, 252), (132, 132), (-33, 267)]:
        assert fitted.to_mm(*truth.to_steps(*point)) == pytest.approx(point, abs=0.25)


@pytest.mark.parametrize(
    ("points", "steps", "cause"),
    [
        (POINTS[:2], [(0, 0)] * 2, "three or more"),
        (POINTS, [(0, 0)] * 3, "three or more"),
        ([(0, 0), (100, 100), (200, 201)], [(0, 0)] * 3, "in a line"),
        (POINTS, [(float("nan"), 0)] * 4, "not a number"),
        (POINTS, [(10 * x, 10 * y) for x, y in POINTS], "no real machine"),
    ],
)
def test_useless_points_are_refused(points, steps, cause):
    with pytest.raises(QuoridorError, match=cause):
        fit_calibration(points, steps)


@pytest.mark.parametrize(
    ("name", "value"), [("servo_pins", [11, 6, 6]), ("lift_mid", 140), ("gripper_half", 162)]
)
def test_settings_that_contradict_each_other_are_refused_by_name(name, value):
    with pytest.raises(QuoridorError, match=name):
        with_values(DriverSettings(), {name: value})
