"""The serial link to the gantry. Besides the node, only the calibration is public."""

from quoridor_driver.calibration import Calibration, fit_calibration

__all__ = ["Calibration", "fit_calibration"]
