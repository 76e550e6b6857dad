"""Where the gantry appears at each commanded place, as a sweep has shown it.

Nothing is assumed of its looks but that it is rigid, give or take its cables. Being above the
table, it crosses the picture faster than it crosses the board: by a factor called its growth.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import cv2
import numpy as np

from quoridor_core.geometry import BOARD_MM
from quoridor_vision.arrays import Flags, Floats, Image
from quoridor_vision.guard import files
from quoridor_vision.guard.view import (
    MM_PER_CELL,
    MM_PER_PX,
    PX_PER_CELL,
    SHAPE,
    Picture,
    to_cells,
    to_px,
)

FORMAT = 2
GROWTHS = (1.0, 2.4)  # from a gantry flat on the table to one more than half way to the camera
REST_MM = np.array([-40.0, -18.0])

_MIDDLE_MM = BOARD_MM / 2
_TRAVEL_MM = _MIDDLE_MM + 70  # from the board's middle: beyond the racks and the rest
_LEAST_VOTES = 2  # what one picture alone shows may be a flicker or a cable
_BRIDGE_SHARE = 0.55  # of a row. No carriage is that long
_USUAL_SHARE = 0.25  # of the pictures in which a part was in view, it showed in so many
_MISSING_COSTS = 0.6  # A part of the table's own colour is not found, so that counts for less.
_NEAR_PICTURES = 2  # whose outlines add what changes with the place: parallax and hanging cables
_LOOSE_PARTS = np.ones((25, 25), np.uint8)  # what is more than 36 mm from its body is the light
_GRIPPER_WIDTH_PX = 13  # 39 mm: what hangs below the carriage, and goes up and down


@dataclass(frozen=True, eq=False)
class Outline:
    """What the gantry covered of one picture."""

    x_mm: float
    y_mm: float
    mask: Image


@dataclass(frozen=True, eq=False)
class GantryLooks:
    """The outlines are laid over each other in one large image, which moves with the gantry."""

    growth: float
    outlines: Sequence[Outline]
    at_rest: Image  # what it covers there
    table: Picture  # without the gantry

    def mask(self, place_mm: Floats, nadir_mm: Floats) -> Image:
        """What it may cover of a picture. `nadir_mm` is the point straight under the camera."""
        places_mm, aligned = self._aligned_outlines
        window = self._window(place_mm)
        mask = self._usual[window].copy()
        for index in np.argsort(np.hypot(*(places_mm - place_mm).T))[:_NEAR_PICTURES]:
            mask |= aligned[index][window]
        ends_mm = np.array([place_mm, nadir_mm + (place_mm - nadir_mm) * self.growth])
        foot, top = np.rint(to_px(ends_mm)).astype(int).tolist()
        return cv2.line(mask, foot, top, 255, _GRIPPER_WIDTH_PX)

    def fills(self, offsets_mm: Floats, nadir_mm: Floats) -> Flags:
        """Whether it is at these offsets from the gripper, at the height of its carriage."""
        seen_mm = nadir_mm + (_MIDDLE_MM + offsets_mm - nadir_mm) * self.growth
        last = np.array(self._usual.shape[::-1]) - 1
        pixels = np.rint(to_px(seen_mm) + self._reach_px).astype(int).clip(0, last)
        filled: Flags = self._usual[pixels[..., 1], pixels[..., 0]] > 0
        return filled

    @cached_property
    def places_mm(self) -> Floats:
        """A grid of all the places where it can be, a cell apart in the picture."""
        reach_cells = self._reach_px // PX_PER_CELL
        steps = reach_cells - np.arange(2 * reach_cells + 1)
        along_mm = _MIDDLE_MM + steps * MM_PER_CELL / self.growth
        return np.stack(np.meshgrid(along_mm, along_mm), axis=-1)

    def likeness(self, covered: Floats, seen: Floats) -> Floats:
        """For each of `places_mm`: how many more of the cells are explained with it there.

        `seen` is how much each cell counts, from 0 to 1.
        """
        found = cv2.matchTemplate(self._cell_shares, covered * seen, cv2.TM_CCORR)
        expected = cv2.matchTemplate(self._cell_shares**2, seen**2, cv2.TM_CCORR)
        likeness: Floats = 2 * found - _MISSING_COSTS * expected
        return likeness

    @cached_property
    def agreement(self) -> float:
        """How often a part that one outline holds is in another too, where both could show it."""
        votes, chances = self._votes, self._chances
        return float(np.vdot(votes, votes - 1) / np.vdot(votes, chances - 1))

    @cached_property
    def _reach_px(self) -> int:
        return PX_PER_CELL * round(_TRAVEL_MM * self.growth / MM_PER_CELL)

    def _window(self, place_mm: Floats) -> tuple[slice, slice]:
        """The part of the large image that a picture shows."""
        shift = (place_mm - _MIDDLE_MM) * self.growth / MM_PER_PX
        left, top = self._reach_px - np.rint(shift.clip(-self._reach_px, self._reach_px))
        return np.s_[int(top) : int(top) + SHAPE[0], int(left) : int(left) + SHAPE[1]]

    def _align(self, mask: Image, outline: Outline) -> Image:
        large = np.zeros(np.add(SHAPE, 2 * self._reach_px), np.uint8)
        large[self._window(np.array([outline.x_mm, outline.y_mm]))] = mask
        return large

    @cached_property
    def _aligned_outlines(self) -> tuple[Floats, list[Image]]:
        """Each place at which it has been seen, the rest included, and what it covered there."""
        rest, near = (
            Outline(REST_MM[0], REST_MM[1], self.at_rest),
            cv2.dilate(self._usual, _LOOSE_PARTS),
        )
        outlines = *self.outlines, rest
        places_mm = np.array([(outline.x_mm, outline.y_mm) for outline in outlines])
        return places_mm, [self._align(outline.mask, outline) & near for outline in outlines]

    @cached_property
    def _votes(self) -> Floats:
        """How many outlines hold each pixel of the large image."""
        return np.asarray(sum(self._align(o.mask & 1, o) for o in self.outlines), np.float32)

    @cached_property
    def _chances(self) -> Floats:
        """And how many could have."""
        seen = self.table.seen & 1
        return np.asarray(sum(self._align(seen, outline) for outline in self.outlines), np.float32)

    @cached_property
    def _shares(self) -> Floats:
        """How often each pixel shows. The bridge goes on where the sweep never saw it."""
        shares = self._votes * (self._votes >= _LEAST_VOTES) / np.maximum(self._chances, 1)
        known = self._chances > _LEAST_VOTES
        row_shares = (shares * known).sum(axis=1) / np.maximum(known.sum(axis=1), 1)
        bridge = row_shares * (row_shares > _BRIDGE_SHARE)
        return np.maximum(shares, bridge[:, None]).astype(np.float32)

    @cached_property
    def _cell_shares(self) -> Floats:
        return to_cells(self._shares * 255)

    @cached_property
    def _usual(self) -> Image:
        usual: Image = (self._shares >= _USUAL_SHARE) * np.uint8(255)
        return usual

    def save(self, path: Path) -> None:
        outlines = [
            {"x_mm": o.x_mm, "y_mm": o.y_mm, "mask": files.mask_text(o.mask)} for o in self.outlines
        ]
        own = {
            "growth": self.growth,
            "outlines": outlines,
            "at_rest": files.mask_text(self.at_rest),
        }
        files.write(path, FORMAT, own | files.picture_fields(self.table))

    @staticmethod
    def load(path: Path) -> "GantryLooks":
        """Raises QuoridorError, saying what is wrong."""
        return files.read(path, FORMAT, _from_fields)


def with_its_cables(outline: Image) -> Image:
    """With 21 mm to spare, for them to swing."""
    return cv2.dilate(outline, np.ones((15, 15), np.uint8))


def _from_fields(fields: dict[str, Any]) -> GantryLooks:
    cropped = fields["format"] == 1
    outlines = [
        Outline(float(o["x_mm"]), float(o["y_mm"]), files.mask_of(o["mask"], cropped))
        for o in fields["outlines"]
    ]
    at_rest, table = files.mask_of(fields["at_rest"], cropped), files.picture_of(fields, cropped)
    growth = float(np.clip(fields["growth"], *GROWTHS))
    # The picture of format 1 has the resting gantry in it.
    looks = GantryLooks(growth, outlines, at_rest, table.without(at_rest) if cropped else table)
    numbers = [growth, *(o.x_mm + o.y_mm for o in outlines)]
    if not (np.isfinite(numbers).all() and looks._usual.any()):
        raise ValueError("no gantry")
    return looks
