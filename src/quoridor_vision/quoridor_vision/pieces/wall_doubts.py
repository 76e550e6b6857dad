"""Asks whether the chosen walls really stand in their grooves."""

import math
from collections.abc import Iterator
from itertools import combinations

import cv2
import numpy as np

from quoridor_vision.arrays import Floats, Image
from quoridor_vision.layout import PLACE_CENTRES_MM, PLACES, nearest_square
from quoridor_vision.pieces.cover import Cover, square
from quoridor_vision.pieces.wall_choice import WallChoice, silhouettes
from quoridor_vision.pieces.wall_fit import WallFit
from quoridor_vision.pose.top_view import to_view
from quoridor_vision.reading import Doubt, obstructed, unsure


def flat_wall_doubts(slabs: list[tuple[Floats, bool]], choice: WallChoice) -> Iterator[Doubt]:
    """Only the face of one upright wall, seen from far to the side, may be broad and even."""
    for slab_mm, is_large in slabs:
        point = (to_view(slab_mm) * 16).tolist()
        depths = {f: cv2.pointPolygonTest(f.outline, point, True) / 16 for f in choice.chosen}
        if is_large:
            yield obstructed(nearest_square(slab_mm))
        elif not any(depth > 6 and abs(fit.lean_mm) < 5 for fit, depth in depths.items()):
            yield unsure("A wall is lying flat at", nearest_square(slab_mm))


def _overflows(fit: WallFit, kinds: Image, cover: Cover) -> bool:
    """Whether the wall's colour goes on just outside it, where no other piece stands."""
    beside = cv2.dilate(np.bitwise_or(*silhouettes([fit])), square(5))
    return bool(
        cv2.countNonZero(kinds & fit.colour & beside & ~cv2.dilate(cover.pieces, None)) > 45
    )


def wall_doubts(choice: WallChoice, kinds: Image, cover: Cover) -> Iterator[Doubt]:
    for fit in (fit for fit in choice.chosen if fit.on_board):
        if fit.adrift:
            yield unsure("A wall is between two places, near", PLACES[fit.place])
        elif fit.doubtful or (fit.leans_fully and _overflows(fit, kinds, cover)):
            yield unsure("A wall is askew or partly covered at", PLACES[fit.place])
    # A flat wall under a shadow's edge is no even slab, and fits two that lean on each other.
    leaning = [fit for fit in choice.chosen if fit.on_board and abs(fit.lean_mm) > 10]
    for one, other in combinations(leaning, 2):
        apart_mm = math.dist(*PLACE_CENTRES_MM[[one.place, other.place]])
        if one.colour == other.colour and one.lean_mm * other.lean_mm < 0 and apart_mm < 45:
            yield unsure("A wall is lying flat at", PLACES[one.place])
    for fit in choice.possible:
        if fit.on_board and fit.top_seen > 0.99 and fit.score > 13:
            yield unsure("Other pieces may be hiding a wall at", PLACES[fit.place])
