"""What people leave beside the board: tape that glints, labels, a note, a cable and a button."""

import random

import cv2
import numpy as np

from quoridor_core.geometry import MARKER_CENTRES, PITCH_MM, TILE_MM
from quoridor_vision.arrays import Floats, Image
from quoridor_vision.pose.board_pose import BoardPose

_PAPER, _INK = (232, 234, 236), (40, 35, 35)
_TAPE_MM = (50, 12)


def cluttered(image: Image, pose: BoardPose, rng: random.Random) -> Image:
    """A copy of the picture with those things on it."""
    image, scale = image.copy(), pose.px_per_mm

    def pixels(points_mm: object) -> Floats:
        return np.rint(pose.to_px(np.array(points_mm, float))).astype(np.int32)

    def box(x_mm: float, y_mm: float, sides_mm: tuple[float, float], turn_deg: float) -> Floats:
        return pixels(cv2.boxPoints(((x_mm, y_mm), sides_mm, turn_deg)))

    for column, letter in enumerate("bcdefgh", start=1):
        x_mm = column * PITCH_MM + TILE_MM / 2
        cv2.fillConvexPoly(image, box(x_mm, -11, (12, 11), rng.uniform(-6, 6)), _PAPER, cv2.LINE_AA)
        corner = pixels((x_mm - 3, -14)).tolist()
        cv2.putText(image, letter, corner, 0, 0.35 * scale, _INK, round(scale), cv2.LINE_AA)
    note = box(rng.uniform(70, 120), 290, (55, 36), rng.uniform(-8, 8))
    cv2.fillConvexPoly(image, note, rng.choice((_PAPER, (120, 225, 240))), cv2.LINE_AA)
    button = pixels((rng.uniform(170, 210), 286)).tolist()
    cv2.circle(image, button, round(13 * scale), _INK, cv2.FILLED, cv2.LINE_AA)
    cv2.circle(image, button, round(8 * scale), (70, 150, 60), cv2.FILLED, cv2.LINE_AA)
    along_mm = np.linspace(rng.uniform(40, 150), 420, 30)
    line_mm = np.column_stack([along_mm, -27 + 5 * np.sin(along_mm / rng.uniform(15, 40))])
    cable = rng.choice((_INK, _PAPER, (40, 130, 240)))
    cv2.polylines(image, [pixels(line_mm)], False, cable, round(4 * scale))
    return _taped(image, box(*MARKER_CENTRES[rng.randrange(4)], _TAPE_MM, rng.uniform(-8, 8)), rng)


def _taped(image: Image, corners: Floats, rng: random.Random) -> Image:
    """Clear tape pales what is under it, and its wrinkles mirror the lamp."""
    tape = cv2.fillConvexPoly(np.zeros(image.shape[:2], np.float32), corners, 1.0)
    wrinkles = np.random.default_rng(rng.getrandbits(32)).random((90, 40), np.float32)
    glints = cv2.resize(wrinkles, image.shape[1::-1], interpolation=cv2.INTER_CUBIC).clip(0, 1) ** 3
    veil = (tape * (0.12 + 0.75 * glints))[..., None]
    taped: Image = (image + (255 - image) * veil).astype(np.uint8)
    return taped
