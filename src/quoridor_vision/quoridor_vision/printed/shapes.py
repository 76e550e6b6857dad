"""What a piece of a given height covers in the top view."""

import cv2
import numpy as np

from quoridor_vision.arrays import Flags, Floats
from quoridor_vision.pose.board_pose import BoardPose
from quoridor_vision.pose.top_view import MM_PER_PX, SHAPE, to_view

_TURN = np.linspace(0, 2 * np.pi, 12, endpoint=False)
CIRCLE = np.column_stack([np.cos(_TURN), np.sin(_TURN)])


def swept(pose: BoardPose, foot_mm: Floats, top_mm: Floats, height_mm: float) -> Floats:
    """The outline of a solid, given points round its foot and round its top."""
    points = np.concatenate([foot_mm, pose.flatten(top_mm, height_mm)])
    return np.asarray(cv2.convexHull(points.astype(np.float32))[:, 0])


def filled(outline_mm: Floats) -> Flags:
    """As a flat array, with an entry for each pixel of the view."""
    mask = np.zeros(SHAPE, np.uint8)
    cv2.fillConvexPoly(mask, np.rint(16 * to_view(outline_mm)).astype(np.int32), 1, shift=4)
    return mask.ravel().view(bool)


def area_mm2(pixels: Flags) -> float:
    return np.count_nonzero(pixels) * MM_PER_PX**2
