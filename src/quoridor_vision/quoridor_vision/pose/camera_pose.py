"""The camera's optical frame in the board's: z looks ahead, and y down the picture."""

from dataclasses import dataclass

import cv2
import numpy as np

from quoridor_core.geometry import BOARD_MM
from quoridor_vision.arrays import Floats
from quoridor_vision.pose.board_pose import BoardPose, Intrinsics

_STEPS_MM = np.linspace(0, BOARD_MM, 3)
_POINTS_MM = np.array([(x, y, 0.0) for x in _STEPS_MM for y in _STEPS_MM])


@dataclass(frozen=True)
class CameraPose:
    position_m: tuple[float, float, float]
    orientation: tuple[float, float, float, float]  # x, y, z and w


def camera_pose(board: BoardPose, intrinsics: Intrinsics | None, width: float) -> CameraPose:
    """`width` is of the picture in which the board was found. Without a calibration, the focal
    length follows from where the camera seems to be, and its height may be some percent out."""
    distance_mm = np.linalg.norm(board.camera_mm - [BOARD_MM / 2, BOARD_MM / 2, 0])
    slant = np.sqrt(distance_mm / board.camera_mm[2])
    focal_px = intrinsics.focal * width if intrinsics else board.px_per_mm * distance_mm * slant
    centre_x, centre_y = board.lens_centre_px
    matrix = np.array([[focal_px, 0, centre_x], [0, focal_px, centre_y], [0, 0, 1]])
    _, turn, shift = cv2.solvePnP(_POINTS_MM, board.to_px(_POINTS_MM[:, :2]), matrix, None)
    x, y, z = (-cv2.Rodrigues(turn)[0].T @ shift / 1000).ravel().tolist()
    return CameraPose((x, y, z), _quaternion(-turn.ravel()))


def _quaternion(turn: Floats) -> tuple[float, float, float, float]:
    angle_rad = np.linalg.norm(turn)
    x, y, z = (turn * np.sinc(angle_rad / (2 * np.pi)) / 2).tolist()
    return x, y, z, float(np.cos(angle_rad / 2))
