"""The four ArUco markers: finding them in a picture, and drawing them."""

from collections.abc import Callable
from functools import cache
from typing import Any

import cv2
import numpy as np

from quoridor_vision.arrays import Floats, Image

MARKER_IDS = (0, 1, 2, 3)
_aruco: Any = cv2.aruco  # its functions differ between OpenCV 4.6, 4.7 and 5


@cache
def _dictionary() -> Any:
    return _aruco.getPredefinedDictionary(_aruco.DICT_4X4_50)


@cache
def _detector() -> Callable[[Image], Any]:
    if hasattr(_aruco, "ArucoDetector"):
        detect: Callable[[Image], Any] = _aruco.ArucoDetector(_dictionary()).detectMarkers
        return detect
    return lambda image: _aruco.detectMarkers(image, _dictionary())


def detect_markers(image: Image) -> list[tuple[int, Floats]]:
    """Plain ArUco detection: each of our markers' id and corners, clockwise from its top left."""
    corners, ids, _ = _detector()(image)
    if ids is None:
        return []
    return [
        (int(marker), quad.reshape(4, 2).astype(float))
        for marker, quad in zip(np.ravel(ids), corners, strict=True)
        if marker in MARKER_IDS
    ]


def marker_image(marker: int, side_px: int) -> Image:
    """An upright marker with its black border, in grey levels."""
    draw = getattr(_aruco, "generateImageMarker", None) or _aruco.drawMarker
    cells = draw(_dictionary(), marker, 6)
    fine = cv2.resize(cells, (6 * side_px, 6 * side_px), interpolation=cv2.INTER_NEAREST)
    return cv2.resize(fine, (side_px, side_px), interpolation=cv2.INTER_AREA)
