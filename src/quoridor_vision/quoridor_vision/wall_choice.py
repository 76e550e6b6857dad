"""Picks, from the walls that would fit, the set that explains the picture.

Two walls end to end also fit a third across their joint, and a few side by side fit many. So a
wall is taken once it alone accounts for some of its colour, which rules out those that it would
overlap or cross; that leaves others alone with their evidence, and so on.
"""

from dataclasses import dataclass

import cv2
import numpy as np

from quoridor_core import Place, Wall
from quoridor_vision.arrays import Image, Ints
from quoridor_vision.layout import PLACES
from quoridor_vision.top_view import SHAPE
from quoridor_vision.wall_fit import WallFit

_ENOUGH_PX = 22  # a fifth of a wall's top
_PLANE = SHAPE[0] * SHAPE[1]


@dataclass(frozen=True)
class WallChoice:
    chosen: list[WallFit]
    possible: list[WallFit]  # not needed to explain the picture, and not ruled out by it


def _clashes(first: Place, second: Place) -> bool:
    if not isinstance(first, Wall) or not isinstance(second, Wall):
        return first == second
    along, across = abs(first.column - second.column), abs(first.row - second.row)
    if first.orientation != second.orientation:
        return along == across == 0
    if not first.horizontal:
        along, across = across, along
    return across == 0 and along <= 1


_RIVALS = [{j for j, other in enumerate(PLACES) if _clashes(place, other)} for place in PLACES]


class WallChooser:
    """Holds each candidate's evidence: the pixels of its own colour in its silhouette."""

    def __init__(self, fits: list[WallFit], kinds: Image) -> None:
        self._fits = fits
        self._evidence: dict[WallFit, Ints] = {}
        self._claims: dict[WallFit, Ints] = {}  # the same, with a pixel's margin
        coloured = {
            colour: np.flatnonzero(kinds & colour > 0) for colour in {f.colour for f in fits}
        }
        scratch = np.zeros(SHAPE, np.uint8)
        for fit in fits:
            cv2.polylines(scratch, [fit.outline], True, 1, 2, cv2.LINE_8, 4)
            cv2.fillConvexPoly(scratch, fit.outline, 2, cv2.LINE_8, 4)
            _, top, _, height = cv2.boundingRect(fit.outline)
            rows = max(0, top // 16 - 3), max(0, (top + height) // 16 + 4)
            start, stop = coloured[fit.colour].searchsorted([row * SHAPE[1] for row in rows])
            near = coloured[fit.colour][start:stop]
            inside = scratch.ravel().take(near)
            near = near + (fit.colour >> 1) * _PLANE  # each colour is counted on its own plane
            self._evidence[fit], self._claims[fit] = near[inside == 2], near[inside > 0]
            scratch[rows[0] : rows[1]] = 0

    def choose(self, pawns: Image | None = None) -> WallChoice:
        """`pawns` marks what is already accounted for."""
        claimed = np.zeros(3 * _PLANE, np.uint8)
        if pawns is not None:
            claimed.reshape(3, *SHAPE)[:] = pawns > 0
        for fit in self._fits:
            claimed[self._claims[fit]] += 1
        undecided = sorted(self._fits, key=lambda fit: fit.score)
        chosen, spare = [], []
        while undecided:
            alone = {f: np.count_nonzero(claimed.take(self._evidence[f]) == 1) for f in undecided}
            needed = [fit for fit in undecided if alone[fit] >= _ENOUGH_PX]
            out = [] if needed else [undecided.pop(0)]
            spare += out
            for fit in sorted(needed, key=lambda fit: -alone[fit]):
                if fit not in out:
                    chosen.append(fit)
                    rivals = _RIVALS[fit.place]
                    out += [f for f in undecided if f.place in rivals and f is not fit]
                    undecided = [f for f in undecided if f.place not in rivals]
            for fit in out:
                claimed[self._claims[fit]] -= 1
        blocked = set().union(*(_RIVALS[fit.place] for fit in chosen))
        return WallChoice(chosen, [fit for fit in spare if fit.place not in blocked])


def silhouettes(fits: list[WallFit]) -> Image:
    """A mask of what the walls cover."""
    image = np.zeros(SHAPE, np.uint8)
    for fit in fits:
        cv2.fillConvexPoly(image, fit.outline, 255, cv2.LINE_8, 4)
    return image
