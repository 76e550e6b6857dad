"""The parts of the guard's view that are watched."""

from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np

from quoridor_core.geometry import BOARD_MM
from quoridor_vision.arrays import Flags, Floats, Image
from quoridor_vision.guard.view import CELLS_MM, PIXELS_MM, TABLE, TABLE_MM, grown, within

_BOARD = within(CELLS_MM, -6, -6, BOARD_MM + 6, BOARD_MM + 6)
# Beyond the table only what is this near to the working gripper counts, since people stand there.
# It is needed at all because a raised arm seems further out than it is.
_NEAR_THE_GRIPPER_MM = 180
_BEYOND = {
    "robot": CELLS_MM[..., 1] < TABLE_MM[1],
    "person": CELLS_MM[..., 1] > TABLE_MM[3],
    "red": CELLS_MM[..., 0] < TABLE_MM[0],
    "blue": CELLS_MM[..., 0] > TABLE_MM[2],
}
_CARRIAGE = np.ones((8, 8), np.uint8)  # 96 mm: the bridge is too narrow to hide an arm.
_TOO_NARROW_CELLS = 3  # Between the gantry and the edge, to be sure of seeing an arm across it.
_CARRIAGE_REACH_MM = 120  # From the gripper. Further out, the bridge only meets the edge.
# What the gantry may hide when it is at rest, before a sweep has shown its looks.
RESTING_CORNER: Image = np.uint8(255) * (
    within(PIXELS_MM, -999, -999, -60, 20) | within(PIXELS_MM, -999, -999, -8, -24)
)


@dataclass(frozen=True)
class Zones:
    board_only: bool = False
    screened_sides: tuple[str, ...] = ()

    @cached_property
    def where_pieces_go(self) -> Flags:
        return within(CELLS_MM, -75, -25, BOARD_MM + 75, BOARD_MM + 25)

    @cached_property
    def at_most(self) -> Flags:
        """Nobody reaches through a panel, so what is beyond one does not matter."""
        if self.board_only:
            return _BOARD
        behind_panels = [_BEYOND[side] for side in self.screened_sides]
        cells: Flags = ~np.any([np.zeros_like(TABLE), *behind_panels], axis=0)
        return cells

    def watched(self, gripper_mm: Floats | None) -> Flags:
        """The place is None while the gantry is at rest."""
        near = TABLE
        if gripper_mm is not None:
            near = TABLE | (np.linalg.norm(CELLS_MM - gripper_mm, axis=2) < _NEAR_THE_GRIPPER_MM)
        cells: Flags = near & self.at_most
        return cells


def shelter(gantry: Flags, watched: Flags, gripper_mm: Floats) -> Flags:
    """The carriage, if it is so near the edge of what is watched that an arm can hide under it."""
    unseen = (gantry | ~watched).astype(np.uint8)
    wide = cv2.morphologyEx(unseen, cv2.MORPH_OPEN, _CARRIAGE) > 0
    near = np.linalg.norm(CELLS_MM - gripper_mm, axis=2) < _CARRIAGE_REACH_MM
    carriage: Flags = wide & gantry & watched & near
    edge = ~np.pad(watched[1:-1, 1:-1], 1)  # The view's own rim is one too.
    carriage &= (grown(carriage, _TOO_NARROW_CELLS) & edge).any()
    return carriage


def crosses_the_board(found: Floats) -> bool:
    """Whether something runs from one rack to the other, as the gantry's bridge does."""
    columns = _BOARD.any(axis=0)
    return bool(((found[:, columns] > 0.5).mean(axis=1) > 0.9).any())
