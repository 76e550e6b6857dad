"""The changes that come of a piece being moved, as masks at half size. They are no hand."""

from collections.abc import Iterable

import cv2
import numpy as np

from quoridor_vision.arrays import Image
from quoridor_vision.obstacles.zones import RACKS
from quoridor_vision.pieces.colours import BLUE, RED, UNSEEN, having
from quoridor_vision.pieces.cover import Cover, above, opened, square
from quoridor_vision.pose.top_view import HALF_MM_PER_PX, HALF_SHAPE, halved, to_view

LARGEST_PIECE_MM2 = 2600  # a wall lying flat: more of a side's colour than this is a sleeve
_SMALLEST_PIECE_MM2 = 250  # a pawn on its side. Less may be a finger's reddest part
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


def all_pieces(kinds: Image, cover: Cover) -> Image:
    """Those that stand, and those that have fallen: a patch of a side's colour, no larger than a
    wall, that does not come in from the edge of the picture as a sleeve must."""
    pieces = above(halved(cover.explained), 0)
    paint = above(halved(having(kinds, RED | BLUE)), 127)
    # A wall that lies across a slot passes in part for one that stands in it.
    loose = opened(paint, 6) | opened(paint & ~pieces, 4)
    if not cv2.countNonZero(loose & ~pieces):
        return pieces
    edge = cv2.dilate(above(halved(having(kinds, UNSEEN)), 0), square(5))
    count, labels = cv2.connectedComponents(loose)
    for patch in (labels == label for label in range(1, count)):
        area_mm2, new_mm2 = (
            part.sum() * HALF_MM_PER_PX**2 for part in (patch, patch & (pieces == 0))
        )
        if area_mm2 > _SMALLEST_PIECE_MM2 and new_mm2 < LARGEST_PIECE_MM2 and not edge[patch].any():
            pieces |= cv2.dilate(patch * np.uint8(255), square(7))
    return pieces
