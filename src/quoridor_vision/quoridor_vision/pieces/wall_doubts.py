"""Asks whether the chosen walls really stand in their grooves."""

import math
from collections.abc import Iterator
from itertools import combinations

import cv2
import numpy as np

from quoridor_core import Colour, RackSlot
from quoridor_core.hazards import Flaw
from quoridor_vision.arrays import Floats, Image
from quoridor_vision.layout import PLACE_CENTRES_MM, PLACES, nearest_square
from quoridor_vision.pieces.cover import Cover, square
from quoridor_vision.pieces.wall_choice import WallChoice, silhouettes
from quoridor_vision.pieces.wall_fit import WallFit
from quoridor_vision.pose.top_view import to_view
from quoridor_vision.reading import Doubt, obstructed, unsure

_DEEP_IN_A_FACE_PX, _UPRIGHT_MM = 6, 5
_OVERFLOW_PX = 45  # about half a wall's top
_PROPPED_LEAN_MM, _PROPPED_APART_MM = 10, 45  # towards each other, from neighbouring grooves
_HIDEABLE_TOP_SHARE, _HIDEABLE_SCORE = 0.99, 13  # nothing in the picture speaks against it


def flat_wall_doubts(patches: list[tuple[Floats, bool]], choice: WallChoice) -> Iterator[Doubt]:
    """Only the face of one upright wall, seen from far to the side, may be broad and even."""
    for patch_mm, is_large in patches:
        point = (to_view(patch_mm) * 16).tolist()
        depths = {f: cv2.pointPolygonTest(f.outline, point, True) / 16 for f in choice.chosen}
        if is_large:
            yield obstructed(nearest_square(patch_mm))
        elif not any(
            depth > _DEEP_IN_A_FACE_PX and abs(fit.lean_mm) < _UPRIGHT_MM
            for fit, depth in depths.items()
        ):
            yield unsure(Flaw.FLAT_WALL, nearest_square(patch_mm))


def _overflows(fit: WallFit, kinds: Image, cover: Cover) -> bool:
    """Whether the wall's colour goes on just outside it, where no other piece stands."""
    beside = cv2.dilate(np.bitwise_or(*silhouettes([fit])), square(5))
    outside = kinds & fit.colour & beside & ~cv2.dilate(cover.pieces, None)
    return cv2.countNonZero(outside) > _OVERFLOW_PX


def rack_doubts(choice: WallChoice, kinds: Image, cover: Cover) -> Iterator[Doubt]:
    """A wall that has fallen in the robot's rack fits a slot too, but badly, and spills out."""
    for fit in choice.chosen:
        place, is_odd = PLACES[fit.place], fit.adrift or fit.doubtful or fit.leans_fully
        in_red_rack = isinstance(place, RackSlot) and place.colour is Colour.RED
        if in_red_rack and is_odd and _overflows(fit, kinds, cover):
            yield unsure(Flaw.FLAT_WALL, nearest_square(PLACE_CENTRES_MM[fit.place]))


def wall_doubts(choice: WallChoice, kinds: Image, cover: Cover) -> Iterator[Doubt]:
    for fit in (fit for fit in choice.chosen if fit.on_board):
        if fit.adrift:
            yield unsure(Flaw.WALL_BETWEEN, PLACES[fit.place])
        elif fit.doubtful or (fit.leans_fully and _overflows(fit, kinds, cover)):
            yield unsure(Flaw.WALL_ASKEW, PLACES[fit.place])
    # A flat wall under a shadow's edge is not even, and fits two that lean on each other.
    leaning = [fit for fit in choice.chosen if fit.on_board and abs(fit.lean_mm) > _PROPPED_LEAN_MM]
    for one, other in combinations(leaning, 2):
        apart_mm = math.dist(*PLACE_CENTRES_MM[[one.place, other.place]])
        opposed = one.lean_mm * other.lean_mm < 0
        if one.colour == other.colour and opposed and apart_mm < _PROPPED_APART_MM:
            yield unsure(Flaw.FLAT_WALL, PLACES[one.place])
    for fit in choice.possible:
        if fit.on_board and fit.top_seen > _HIDEABLE_TOP_SHARE and fit.score > _HIDEABLE_SCORE:
            yield unsure(Flaw.WALL_HIDDEN, PLACES[fit.place])
