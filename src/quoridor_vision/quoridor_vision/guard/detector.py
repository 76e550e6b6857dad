"""The one detector: a small network that compares a picture with one of the clear table.

It has learned that light and pieces are no obstacle. Its first half does not know where the
gantry should be, so what it finds can show where the gantry really is. Its second half is given
the gantry's outline, and marks the rest. The package's folder `training` makes both.
"""

from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np

from quoridor_vision.arrays import Floats, Image
from quoridor_vision.guard.view import CELLS_SHAPE, PX_PER_CELL, Picture, to_cells

WEIGHTS = Path(__file__).parent / "weights"
# Levels are logarithms, so that a change is the same in light and in shade.
LOG_LEVELS = np.log((np.arange(256, dtype=np.float32) + 4) / 128)
_CHANGE_SCALE = 3.0  # The changes that matter are small beside the levels.
_FAR_CELLS = 6.0  # From the gantry. Its cables swing no further.
_STRIDE_PX = 2 * PX_PER_CELL  # Of the network's coarsest layer.


def picture_inputs(now: Image, before: Image, seen: Image, gain: Floats) -> Floats:
    """The first half's planes. `gain` is the logarithm of how much brighter each colour is now."""
    planes = np.empty((8, *seen.shape), np.float32)
    for colour, (new, old) in enumerate(zip(cv2.split(now), cv2.split(before), strict=True)):
        planes[3 + colour] = cv2.LUT(new, LOG_LEVELS)
        planes[colour] = planes[3 + colour] - cv2.LUT(old, LOG_LEVELS + np.float32(gain[colour]))
    planes[:3] *= _CHANGE_SCALE
    planes[6] = cv2.LUT(
        cv2.cvtColor(before, cv2.COLOR_BGR2GRAY), LOG_LEVELS
    )  # It may have clipped.
    planes[7] = 1
    planes *= (seen & 1).astype(np.float32)
    return planes


def gantry_inputs(outline: Image) -> Floats:
    """The second half's further planes: how much of each cell is gantry, and how near that is."""
    shares = to_cells(outline)
    apart = cv2.distanceTransform((shares < 0.5).astype(np.uint8), cv2.DIST_L2, 3)
    return np.stack([shares, 1 - np.minimum(apart, _FAR_CELLS) / _FAR_CELLS])


@dataclass(frozen=True)
class Differences:
    """Each is from 0 to 1, for every cell of the view."""

    covered: Floats  # By anything at all, the gantry included.
    moved_pieces: Floats
    features: Floats  # For the second half, of the cells in `part`.
    part: tuple[slice, slice]


class Detector:
    def __init__(self) -> None:
        self._compare, self._sort = (
            cv2.dnn.readNetFromONNX(str(WEIGHTS / f"{name}.onnx")) for name in ("compare", "sort")
        )

    def compare(self, now: Picture, before: Picture) -> Differences:
        seen = now.seen & before.seen
        pixels, cells = _part_to_look_at(seen)
        samples = [
            cv2.LUT(p.image[::5, ::5], LOG_LEVELS)[seen[::5, ::5] > 0] for p in (now, before)
        ]
        gain = np.median(samples[0] - samples[1], axis=0) if len(samples[0]) else np.zeros(3)
        inputs = picture_inputs(now.image[pixels], before.image[pixels], seen[pixels], gain)
        self._compare.setInput(inputs[None])
        planes = self._compare.forward()[0]
        shown = to_cells(seen) > 0
        covered, moved_pieces = (_as_shares(logits, cells) * shown for logits in planes[:2])
        return Differences(covered, moved_pieces, planes[2:].copy(), cells)

    def intruders(self, differences: Differences, gantry: Image) -> Floats:
        """For each cell, from 0 to 1: something is there that is not light, piece or gantry."""
        outline = gantry_inputs(gantry)
        planes = np.concatenate([differences.features, outline[:, *differences.part]])
        self._sort.setInput(planes[None])
        found = _as_shares(self._sort.forward()[0, 0], differences.part)
        # It was not taught about cells that the gantry fills, or that the camera does not see.
        intruders: Floats = found * (outline[0] < 1) * (differences.covered > 0)
        return intruders


def _part_to_look_at(seen: Image) -> tuple[tuple[slice, slice], tuple[slice, slice]]:
    """The box round what is seen, in pixels and in cells. The rest would only cost time."""
    left, top, width, height = cv2.boundingRect(seen)
    spans = [
        (start // _STRIDE_PX * _STRIDE_PX, -(-(start + max(size, 1)) // _STRIDE_PX) * _STRIDE_PX)
        for start, size in ((top, height), (left, width))
    ]
    rows, columns = (slice(*span) for span in spans)
    cell_rows, cell_columns = (slice(a // PX_PER_CELL, b // PX_PER_CELL) for a, b in spans)
    return (rows, columns), (cell_rows, cell_columns)


def _as_shares(logits: Floats, part: tuple[slice, slice]) -> Floats:
    shares = np.zeros(CELLS_SHAPE, np.float32)
    shares[part] = 1 / (1 + np.exp(-logits.clip(-30, 30)))
    return shares
