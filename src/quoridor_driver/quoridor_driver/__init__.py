"""The serial link to the gantry. Its public face is the node; only the calibration is for import."""

from quoridor_driver.calibration import Calibration, fit_calibration

__all__ = ["Calibration", "fit_calibration"]
