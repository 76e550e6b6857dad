"""Works out, for each side, what share of the hands that reach for the gripper the camera sees.

Arms are tried from every direction, at the places where the gripper spends its time. One counts
as seen if enough of it is in the picture, and clear of the gantry, before it is 50 mm away.
"""

import math
from dataclasses import dataclass, replace
from functools import cache

import numpy as np

from quoridor_core.geometry import BOARD_MM, PITCH_MM, RACK_X_MM, TILE_MM
from quoridor_core.hazards import SIDES, WELL_WATCHED
from quoridor_core.notation import Colour
from quoridor_vision.arrays import Flags, Floats, Image
from quoridor_vision.guard.gantry_looks import REST_MM, GantryLooks
from quoridor_vision.guard.view import (
    CELLS_SHAPE,
    MM_PER_CELL,
    ORIGIN_MM,
    TABLE_MM,
    to_cells,
    within,
)
from quoridor_vision.guard.zones import Zones
from quoridor_vision.pose.board_pose import BoardPose

_SIDES_OF_THE_TABLE = ("red", "robot", "blue", "person")  # left, bottom, right and top
_TIME_SHARES = (0.15, 0.3, 0.1, 0.3, 0.15)  # of a move: travel, pick, carry, place and travel
_REACHES = 300  # for each side
_LAST_FRAME_MM = 70.0  # From the gripper: 50 mm, and what a hand covers in half a frame.
_ARM_MM = np.array([(back, aside) for back in range(10, 330, 20) for aside in (-20, 0, 20)])
# Each stands for 4 cm2, and three make a row. One strip of arm, between the bridge and the edge of
# the view, is too little for the guard to act on in time.
_LEAST_POINTS = 5
_HAND_HEIGHTS = (0.2, 0.5)  # As shares of the carriage's: from 30 to 80 mm.
CARRIAGE_MM = 160.0  # Its height. The outlines that follow are of the original's too.
_USUAL_CARRIAGE, _USUAL_BRIDGE = (-60, -50, 60, 35), (-999, -70, 999, -30)
_MOST_RAISED = 2.0


@dataclass(frozen=True, eq=False)
class Coverage:
    seen: Flags  # The cells that the guard watches.
    nadir_mm: Floats
    growth: float  # Of the gantry.
    looks: GantryLooks | None  # Without them, the gantry is taken to be the original's.
    raised: float = 1.0  # The camera's height, as a multiple of what it is.

    def shares(self) -> dict[str, float]:
        return {side: float(self.sightings(side)[1].mean()) for side in SIDES}

    def sightings(self, side: str) -> tuple[Floats, Flags]:
        """Where the fingertips of each reach are at the last moment, and whether it is seen."""
        grippers_mm, back, heights = _reaches(side)
        tips_mm = grippers_mm + _LAST_FRAME_MM * back
        axes = np.stack([back, back[:, ::-1] * (-1, 1)], axis=1)
        arms_mm = tips_mm[:, None] + _ARM_MM @ axes - self.nadir_mm
        carriage = (1 - 1 / self.growth) / self.raised  # Its height, as a share of the camera's.
        # Each point's line of sight, where it meets the table and where it passes the carriage.
        on_table_mm = arms_mm / (1 - carriage * heights)[:, None, None]
        overhead_mm = self.nadir_mm + on_table_mm * (1 - carriage) - grippers_mm[:, None]
        shows = self._is_watched(on_table_mm) & ~self._is_gantry(overhead_mm)
        return tips_mm, shows.sum(axis=1) >= _LEAST_POINTS

    def raise_needed(self, side: str) -> float | None:
        """How many times as high the camera must be to watch that side, if any height will do."""
        tried = (replace(self, raised=r) for r in np.arange(1.05, _MOST_RAISED, 0.05).tolist())
        return next((c.raised for c in tried if c.sightings(side)[1].mean() >= WELL_WATCHED), None)

    def _is_watched(self, from_nadir_mm: Floats) -> Flags:
        """A higher camera sees more, but the guard's view ends where it did."""
        size_mm = np.array(CELLS_SHAPE[::-1]) * MM_PER_CELL
        in_view = within(self.nadir_mm + from_nadir_mm, *ORIGIN_MM, *(ORIGIN_MM + size_mm))
        cells = (self.nadir_mm + from_nadir_mm / self.raised - ORIGIN_MM) // MM_PER_CELL
        cells = cells.astype(int).clip(0, np.array(CELLS_SHAPE[::-1]) - 1)
        watched: Flags = in_view & self.seen[cells[..., 1], cells[..., 0]]
        return watched

    def _is_gantry(self, offsets_mm: Floats) -> Flags:
        if self.looks:
            return self.looks.fills(offsets_mm, self.nadir_mm)
        filled: Flags = within(offsets_mm, *_USUAL_CARRIAGE) | within(offsets_mm, *_USUAL_BRIDGE)
        return filled


def coverage_of(pose: BoardPose, seen: Image, zones: Zones, looks: GantryLooks | None) -> Coverage:
    """`seen` is that of the guard's picture."""
    height_mm = pose.camera_mm[2]
    growth = looks.growth if looks else height_mm / (height_mm - CARRIAGE_MM)
    return Coverage((to_cells(seen) > 0.5) & zones.at_most, pose.camera_mm[:2], growth, looks)


@cache
def _reaches(side: str) -> tuple[Floats, Floats, Floats]:
    """The gripper's place, the arm's direction and the hand's height. They are always the same."""
    rng, count = np.random.default_rng(0), 20 * _REACHES
    grippers_mm, bearings = _places_in_moves(rng, count), rng.uniform(0, math.tau, count)
    back = np.column_stack([np.cos(bearings), np.sin(bearings)])
    # How far back each arm crosses the line of each side. It comes in through the nearest.
    crossings_mm = (np.array(TABLE_MM) - np.tile(grippers_mm, 2)) / np.tile(back, 2)
    through = np.where(crossings_mm > 0, crossings_mm, np.inf).argmin(axis=1)
    chosen = np.flatnonzero(through == _SIDES_OF_THE_TABLE.index(side))[:_REACHES]
    return grippers_mm[chosen], back[chosen], rng.uniform(*_HAND_HEIGHTS, len(chosen))


def _places_in_moves(rng: np.random.Generator, count: int) -> Floats:
    """A third of moves are walls. The pawn spends longest near its own rank, where it starts."""
    is_wall = rng.random((count, 1)) < 1 / 3
    slots = np.column_stack(
        [np.full(count, RACK_X_MM[Colour.RED]), rng.uniform(0, BOARD_MM, count)]
    )
    squares = np.column_stack([rng.triangular(0, 4.5, 9, count), 9 * rng.random(count) ** 2])
    pawns = TILE_MM / 2 + PITCH_MM * np.floor(squares)
    picks = np.where(is_wall, slots, pawns)
    places = np.where(is_wall, rng.uniform(PITCH_MM, BOARD_MM - PITCH_MM, (count, 2)), pawns)
    rests = np.broadcast_to(REST_MM, picks.shape)
    stops, each = np.array([rests, picks, picks, places, places, rests]), np.arange(count)
    leg = rng.choice(len(_TIME_SHARES), count, p=_TIME_SHARES)
    along = rng.random((count, 1))
    somewhere: Floats = (1 - along) * stops[leg, each] + along * stops[leg + 1, each]
    return somewhere
