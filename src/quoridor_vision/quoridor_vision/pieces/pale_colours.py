"""Brings pale colours back to full strength, as from a camera with no infrared filter."""

import cv2
import numpy as np

from quoridor_core.geometry import BOARD_MM
from quoridor_vision.arrays import Image
from quoridor_vision.pose.top_view import zone

# Saturations run from 0 to 1.
_FULL_SATURATION = 0.85  # the pieces in the photos reach 0.9 or more
_TINGE = 0.15  # more than the balance leaves in a tile
_WOOD_HUES_DEG = (12, 50)
_DARK_LEVEL = 60  # below it, a colour is mostly noise
_HALF_A_PAWN_PX = 100
_BOARD_AND_RACKS = zone(-66, 0, BOARD_MM + 66, BOARD_MM)

PALE = 1.2  # times too weak. What pales colours shifts their hues too
MOST_GAIN = 2.2  # more would make paint of the noise


def paleness(balanced: Image, seen: Image) -> float:
    """How many times stronger the strongest colours should be. It is 1 with no piece in view."""
    hsv = cv2.cvtColor(balanced, cv2.COLOR_BGR2HSV)
    tinged = cv2.inRange(hsv, (0, 255 * _TINGE, _DARK_LEVEL), (180, 255, 255))
    woody = cv2.inRange(hsv, (_WOOD_HUES_DEG[0] / 2, 0, 0), (_WOOD_HUES_DEG[1] / 2, 255, 255))
    counts = cv2.calcHist([hsv], [1], tinged & ~woody & seen & _BOARD_AND_RACKS, [256], [0, 256])
    strong_enough = np.flatnonzero(np.cumsum(counts[::-1])[::-1] >= _HALF_A_PAWN_PX)
    return max(1.0, 255 * _FULL_SATURATION / strong_enough[-1]) if len(strong_enough) else 1.0


def strengthened(balanced: Image, paleness: float) -> Image:
    """Each pixel keeps its hue and its brightest channel."""
    if paleness == 1:
        return balanced
    blue, green, red = cv2.split(balanced)
    brightest = cv2.cvtColor(cv2.max(cv2.max(blue, green), red), cv2.COLOR_GRAY2BGR)
    gain = min(paleness, MOST_GAIN)
    return cv2.addWeighted(balanced, gain, brightest, 1 - gain, 0)
