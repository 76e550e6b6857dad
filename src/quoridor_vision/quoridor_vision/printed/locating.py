"""Finds the printed board, and tells it from the machine's by its two rows of diamonds."""

from contextlib import suppress

import cv2
import numpy as np

from quoridor_core.geometry import DIAMOND_PITCH_MM, DIAMOND_ROWS_Y_MM, DIAMONDS_X_MM
from quoridor_vision.arrays import Image
from quoridor_vision.pose.board_pose import BoardPose, Intrinsics, NoBoardError, find_pose

_GROOVE_SHARES = (0.03, 0.018)  # of the picture: just more than a groove, near and far
_LEAST_SHARE = 0.5  # of a profile's variance, in the diamonds' rhythm
_LEAST_DEPTH = 0.04  # that rhythm's amplitude, as a share of the paper's level
_ALONG_MM = (
    DIAMONDS_X_MM[0] + np.arange(len(DIAMONDS_X_MM) * DIAMOND_PITCH_MM) - DIAMOND_PITCH_MM / 2
)
_ACROSS_MM = np.add.outer(DIAMOND_ROWS_Y_MM, (-1.5, 0.0, 1.5)).ravel()
_POINTS_MM = np.stack(np.meshgrid(_ALONG_MM, _ACROSS_MM), axis=-1)
_RHYTHM = np.exp(2j * np.pi * _ALONG_MM[: len(_ALONG_MM) // 2] / DIAMOND_PITCH_MM)


def find_printed_pose(
    frame: Image, intrinsics: Intrinsics | None, last: BoardPose | None
) -> BoardPose | None:
    """Printed grooves are faint beside a shadow or a flicker, so the light is taken out first."""
    grey = cv2.GaussianBlur(frame.min(axis=2), (0, 0), 0.9)
    for share in _GROOVE_SHARES:
        side_px = round(share * min(grey.shape)) | 1
        paper = cv2.morphologyEx(grey, cv2.MORPH_CLOSE, np.ones((side_px, side_px), np.uint8))
        tiles = cv2.cvtColor(cv2.divide(grey, paper, scale=255), cv2.COLOR_GRAY2BGR)
        with suppress(NoBoardError):
            if is_printed(pose := find_pose(frame, intrinsics, last, tiles), frame):
                return pose
    return None


def is_printed(pose: BoardPose, frame: Image) -> bool:
    """Any two of the four half rows will do, since an arm may lie over the others."""
    points_px = pose.to_px(_POINTS_MM).astype(np.float32)
    samples = cv2.remap(frame, points_px, None, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)
    profiles = np.log(samples.max(axis=2).reshape(2, 3, -1).mean(axis=1).reshape(4, -1) + 4)
    ripples = profiles - cv2.blur(profiles, (round(DIAMOND_PITCH_MM), 1))
    depths = 2 * np.abs(ripples @ _RHYTHM) / len(_RHYTHM)
    is_row = (depths > _LEAST_DEPTH) & (depths**2 / 2 > _LEAST_SHARE * ripples.var(axis=1))
    return bool(is_row.sum() >= 2)
