"""A hold is a latch. Time and stillness excuse nothing: what began it must be seen to leave."""

import math

import cv2
import numpy as np

from quoridor_core.hazards import Hazard
from quoridor_vision.arrays import Flags, Floats
from quoridor_vision.guard.view import grown

# The squares of the detector's answers are summed over 3 x 3 cells. So one sure cell, of 1.4 cm2,
# gives 1, and a wide patch of slight doubt, as a shadow makes, gives little.
_BEGINS = 1.0
_GOES_ON = 0.3  # Where a thing was just seen, less is enough.
_FAINT = 0.1  # Of one cell: enough to follow an arm, and too little to stop for.
_LINGER_S = 0.5  # After it was last seen, so that one frame which misses it starts nothing.
_A_WHOLE_HAND_CELLS = 50  # A child's. Its arm may be of the table's colour, and not show.
_UNDER_THE_GANTRY_CELLS = 5  # From the carriage: a quick hand goes so far between two frames.
_BRIDGE_CELLS = 7  # Its width, as the lowest camera sees it.


def evidence(shares: Floats) -> Floats:
    sums: Floats = cv2.boxFilter(shares, -1, (3, 3), normalize=False)
    return sums


class Hold:
    def __init__(self) -> None:
        self.hazard: Hazard | None = None
        self.cells: Flags | None = None  # Where the thing was last seen.
        self._seen_s = -math.inf
        self._was_a_hand = self._may_be_hidden = False

    def follow(self, intruders: Floats, blind: Flags, shelter: Flags, stamp_s: float) -> None:
        """`blind` marks the cells that are not watched, or that the gantry hides. `shelter` marks
        those of them in which a whole arm could hide."""
        sums = evidence(intruders**2)
        found = sums > _BEGINS
        if self.cells is not None:
            found |= (sums > _GOES_ON) & grown(_under_cover(self.cells, blind), 2)
        if found.any():
            self._see(_joined(intruders > _FAINT, found), blind, shelter)
            self._seen_s = stamp_s
        elif self.cells is not None and not 0 <= stamp_s - self._seen_s < _LINGER_S:
            hidden = self._was_a_hand and self._may_be_hidden
            self.hazard = Hazard.HAND_HIDDEN if hidden else None
            self.cells, self._was_a_hand = None, hidden

    def _see(self, cells: Flags, blind: Flags, shelter: Flags) -> None:
        # An arm comes in from somewhere, so a thing that touches nothing unseen has none.
        is_island = not (grown(cells, 1) & blind).any()
        is_an_object = is_island and cells.sum() < _A_WHOLE_HAND_CELLS
        self.hazard, self.cells = Hazard.OBJECT if is_an_object else Hazard.INTRUDER, cells
        self._was_a_hand |= not is_island
        self._may_be_hidden = bool((cells & grown(shelter, _UNDER_THE_GANTRY_CELLS)).any())


def _under_cover(cells: Flags, blind: Flags) -> Flags:
    """With where the thing may have got to unseen: a hand at the bridge comes out beyond it."""
    for _ in range(_BRIDGE_CELLS):
        cells = cells | (grown(cells, 1) & blind)
    return cells


def _joined(faint: Flags, found: Flags) -> Flags:
    """The faint cells that lead to a found one, across gaps of a cell or two."""
    labels = cv2.connectedComponents(grown(faint | found, 1).astype(np.uint8))[1]
    joined: Flags = (faint | found) & np.isin(labels, labels[found])
    return joined
