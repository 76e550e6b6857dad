"""Checks, once a move has been interrupted, that nobody has moved a piece meanwhile."""

from collections import Counter

import numpy as np

from quoridor_core import timing
from quoridor_vision.arrays import Flags, Floats
from quoridor_vision.guard.hold import evidence
from quoridor_vision.guard.view import CELLS_MM, grown

_TO_GRIP_S = 0.9  # The gantry stands for longer to take a piece or to set it down.
_GRIPPED_WITHIN_MM = 50  # Of the gripper, as seen from a slant: half a wall, and its parallax.
_A_PIECE_CELLS = 1.2


class PieceWatch:
    """For one move."""

    def __init__(self, not_compared: Flags) -> None:
        self._left_out = not_compared  # And wherever the gripper itself has been at work.
        self._stood_s: Counter[tuple[int, int]] = Counter()
        self._last: tuple[tuple[int, int], float] | None = None
        self._was_interrupted = False

    def interrupt(self) -> None:
        self._was_interrupted, self._last = True, None

    def has_changed(self, moved: Floats, gantry: Flags, gripper_mm: Floats, stamp_s: float) -> bool:
        """For each frame of the move in which nothing is in the way."""
        place = round(gripper_mm[0]), round(gripper_mm[1])
        last_place, last_s = self._last or (None, stamp_s)
        self._last = place, stamp_s
        if stamp_s - last_s > timing.LONGEST_FRAME_GAP_S:
            self._was_interrupted = True
        elif place == last_place:
            self._stood_s[place] += round(1000 * (stamp_s - last_s))
        if self._stood_s[place] >= 1000 * _TO_GRIP_S:
            near = np.linalg.norm(CELLS_MM - gripper_mm, axis=2) < _GRIPPED_WITHIN_MM
            self._left_out = self._left_out | near
        elsewhere = moved * ~(self._left_out | grown(gantry, 2))
        if self._was_interrupted and evidence(elsewhere).max() > _A_PIECE_CELLS:
            self._last = None  # It is held, and so not at work.
            return True
        return False
