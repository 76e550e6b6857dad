"""The changes that come of a piece being moved, as masks at half size. They are no hand."""

from collections.abc import Iterable

import cv2
import numpy as np

from quoridor_vision.arrays import Image
from quoridor_vision.obstacles.zones import RACKS
from quoridor_vision.pieces.cover import opened, square
from quoridor_vision.pose.top_view import HALF_MM_PER_PX, HALF_SHAPE, to_view

_SHADOW_REACH = square(9)  # 12 mm all round
_GRIPPED_WITHIN_MM = 45  # of the gripper, as seen from a slant: half a wall, and its parallax
_ONE_WALL_MM = 36  # across, seen from far to the side. Two in a rack take more


def with_shadows(pieces: Image) -> Image:
    """Slivers, where two fits of one piece differ, are left out."""
    return cv2.dilate(opened(pieces, 3), _SHADOW_REACH)


def standing_on(before: Image, now: Image) -> Image:
    """The pieces that are where they were, give or take the parallax of a knock to the camera."""
    return (before | now) & cv2.dilate(before & now, square(5))


def taken_by_the_gripper(missing: Image, stops_mm: Iterable[tuple[float, float]]) -> Image:
    near = np.zeros(HALF_SHAPE, np.uint8)
    for place_mm in stops_mm:
        centre = np.rint(to_view(np.array(place_mm)) / 2).astype(int).tolist()
        cv2.circle(near, centre, round(_GRIPPED_WITHIN_MM / HALF_MM_PER_PX), 255, cv2.FILLED)
    return with_shadows(missing & near)


def taken_by_a_person(missing: Image) -> Image:
    """Any piece on the board, and one wall from each rack: more are hidden by a hand."""
    taken = opened(missing, 3)
    for rack in RACKS:
        if cv2.boundingRect(taken & rack)[3] * HALF_MM_PER_PX > _ONE_WALL_MM:
            taken = taken & ~rack
    return with_shadows(taken)
