"""The guard's view from above. It reaches well beyond the table, so that it holds all of it.

Pictures have pixels of 3 mm, whose columns run with x and rows with y. The detector answers for
cells of 4 x 4 pixels.
"""

from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np

from quoridor_vision.arrays import Flags, Floats, Image
from quoridor_vision.board_lock import BoardLock
from quoridor_vision.pose.top_view import TopView

MM_PER_PX, PX_PER_CELL = 3.0, 4
MM_PER_CELL = MM_PER_PX * PX_PER_CELL
ORIGIN_MM = np.array([-225.0, -144.0])
SHAPE = (176, 232)
CELLS_SHAPE = SHAPE[0] // PX_PER_CELL, SHAPE[1] // PX_PER_CELL
_LIGHT_SIGMA_CELLS = 3
_CONTINUED_PX, _BLUR_PX = 4, 0.6


def _centres_mm(shape: tuple[int, int], size_mm: float) -> Floats:
    centres: Floats = (np.indices(shape)[::-1].transpose(1, 2, 0) + 0.5) * size_mm + ORIGIN_MM
    return centres


PIXELS_MM, CELLS_MM = _centres_mm(SHAPE, MM_PER_PX), _centres_mm(CELLS_SHAPE, MM_PER_CELL)


def within(points_mm: Floats, left: float, bottom: float, right: float, top: float) -> Flags:
    x, y = points_mm[..., 0], points_mm[..., 1]
    inside: Flags = (x > left) & (x < right) & (y > bottom) & (y < top)
    return inside


def to_px(points_mm: Floats) -> Floats:
    """Column and row."""
    points: Floats = (points_mm - ORIGIN_MM) / MM_PER_PX - 0.5
    return points


def to_cells(mask: Image) -> Floats:
    """The share of each cell that a mask fills."""
    size = mask.shape[1] // PX_PER_CELL, mask.shape[0] // PX_PER_CELL
    return np.asarray(cv2.resize(mask, size, interpolation=cv2.INTER_AREA), np.float32) / 255


def to_mask(cells: Floats | Flags, least: float = 0.5) -> Image:
    """The pixels at which the cells' values, blended into each other, are over `least`."""
    blended = cv2.resize(cells.astype(np.float32), None, fx=PX_PER_CELL, fy=PX_PER_CELL)
    mask: Image = (blended > least) * np.uint8(255)
    return mask


def grown(cells: Flags, by: int) -> Flags:
    kernel = np.ones((2 * by + 1, 2 * by + 1), np.uint8)
    larger: Flags = cv2.dilate(cells.astype(np.uint8), kernel) > 0
    return larger


# The machine's base, from rail to rail: left, bottom, right and top. Beyond it is the room.
TABLE_MM = (-114.0, -84.0, 378.0, 348.0)
TABLE = within(CELLS_MM, *TABLE_MM)


@dataclass(frozen=True, eq=False)
class Picture:
    """`image` means something only where the mask `seen` is set."""

    image: Image
    seen: Image

    @cached_property
    def seen_cells(self) -> Flags:
        """Those of which any part is seen: a fingertip may be at the very edge."""
        return to_cells(self.seen) > 0

    def without(self, mask: Image) -> "Picture":
        return Picture(self.image, self.seen & ~mask)

    def filled_in(self, hidden: Image, older: "Picture") -> "Picture":
        """With what is `hidden` taken from an older picture, brought to this one's light."""
        shared = self.seen & older.seen & ~hidden
        now, then = (
            cv2.GaussianBlur(to_cells(cv2.copyTo(p.image, shared)), (0, 0), _LIGHT_SIGMA_CELLS)
            for p in (self, older)
        )
        # Far from anything shared, both sums vanish and the whole picture's gain decides.
        overall = (now.mean(axis=(0, 1)) + 1e-6) / (then.mean(axis=(0, 1)) + 1e-6)
        gains = cv2.resize((now + 1e-4 * overall) / (then + 1e-4), hidden.shape[::-1])
        relit = cv2.multiply(older.image, gains, dtype=cv2.CV_8U)
        return Picture(cv2.copyTo(relit, hidden, self.image.copy()), shared | hidden & older.seen)


def continued(now: Picture, before: Picture) -> tuple[Picture, Picture]:
    """Both, with the edge of what both show drawn on outwards.

    A fingertip at the edge then looks like the finger that it is.
    """
    seen = now.seen & before.seen
    if not seen.any():
        return now, before
    apart_px, labels = cv2.distanceTransformWithLabels(
        ~seen, cv2.DIST_L2, 3, labelType=cv2.DIST_LABEL_PIXEL
    )
    nearest, wider = np.flatnonzero(seen)[labels - 1], (apart_px <= _CONTINUED_PX) * np.uint8(255)
    now, before = (Picture(p.image.reshape(-1, 3).take(nearest, 0), wider) for p in (now, before))
    return now, before


class Viewer:
    """Turns frames into pictures, for as long as the reader keeps that lock on the board."""

    def __init__(self, lock: BoardLock, frame_shape: tuple[int, ...]) -> None:
        self.lock = lock
        self._top_view = TopView(lock.table.pose, frame_shape, PIXELS_MM)
        # Less the outermost pixels, which the shake takes out of the frame.
        self._seen = cv2.erode(self._top_view.seen, np.ones((3, 3), np.uint8))

    def picture(self, frame: Image) -> Picture:
        """Of the frame that the lock has last followed."""
        image = self._top_view.of(frame, self.lock.shake)
        # Lines finer than a pixel, as on the rails, would otherwise shimmer as the camera shakes.
        return Picture(cv2.GaussianBlur(image, (3, 3), _BLUR_PX), self._seen)
