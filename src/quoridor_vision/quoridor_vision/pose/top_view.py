"""The table resampled as if seen from straight above: columns run with x and rows with y."""

import cv2
import numpy as np

from quoridor_core.geometry import BOARD_MM, PITCH_MM, TILE_MM
from quoridor_vision.arrays import Floats, Image, Ints
from quoridor_vision.camera.pictures import shrunk
from quoridor_vision.pose.board_pose import BoardPose

MM_PER_PX = 1.5
MM2_PER_PX = MM_PER_PX**2
ORIGIN_MM = np.array([-81.0, -48.0])
SHAPE = (240, 284)
_HALF_SIZE = SHAPE[1] // 2, SHAPE[0] // 2
PITCH_PX = round(PITCH_MM / MM_PER_PX)
TILE_PX = round(TILE_MM / MM_PER_PX)
_LEFT, _BOTTOM = (round(-mm / MM_PER_PX) for mm in ORIGIN_MM)
# Nine whole pitches each way, so it ends with a groove's width of table.
CELLS = np.s_[_BOTTOM : _BOTTOM + 9 * PITCH_PX, _LEFT : _LEFT + 9 * PITCH_PX]


def to_view(points_mm: Floats) -> Floats:
    """Column and row of points on the tiles' plane."""
    points: Floats = (points_mm - ORIGIN_MM) / MM_PER_PX - 0.5
    return points


def to_mm(points: Floats) -> Floats:
    """The inverse of `to_view`."""
    points_mm: Floats = (np.asarray(points) + 0.5) * MM_PER_PX + ORIGIN_MM
    return points_mm


def flat_index(x_mm: Floats, y_mm: Floats) -> Ints:
    """Indices into a flattened view. Points beyond it land on its rim, which counts as unseen."""
    columns = np.clip((x_mm - float(ORIGIN_MM[0])) / MM_PER_PX, 0, SHAPE[1] - 1).astype(np.intp)
    rows = np.clip((y_mm - float(ORIGIN_MM[1])) / MM_PER_PX, 0, SHAPE[0] - 1).astype(np.intp)
    index: Ints = rows * SHAPE[1] + columns
    return index


def halved(image: Image) -> Image:
    """A view at half the size, for work that needs no detail."""
    return cv2.resize(image, _HALF_SIZE, interpolation=cv2.INTER_AREA)


def zone(left: float, bottom: float, right: float, top: float) -> Image:
    """A mask of a rectangle given in mm."""
    x, y = _GRID_MM[..., 0], _GRID_MM[..., 1]
    mask: Image = ((x > left) & (x < right) & (y > bottom) & (y < top)) * np.uint8(255)
    return mask


def board_zone(margin_mm: float) -> Image:
    """A mask of the board and a margin round it."""
    return zone(-margin_mm, -margin_mm, BOARD_MM + margin_mm, BOARD_MM + margin_mm)


def tiles_zone(inset_mm: float) -> Image:
    """A mask of the tiles' tops, less their rims."""
    on_tile = (np.abs(_GRID_MM % PITCH_MM - TILE_MM / 2) < TILE_MM / 2 - inset_mm).all(axis=2)
    mask: Image = board_zone(0) * on_tile
    return mask


class TopView:
    """Resamples the frames of one camera pose."""

    def __init__(self, pose: BoardPose, frame_shape: tuple[int, ...]) -> None:
        # Averaging first keeps noise down and thin things whole.
        self._shrink = max(1, int(pose.px_per_mm * MM_PER_PX / 1.3))
        points = (pose.to_px(_GRID_MM).astype(np.float32) + 0.5) / self._shrink - 0.5
        last = np.array(frame_shape[1::-1], np.float32) // self._shrink - 1
        self.seen: Image = cv2.inRange(points, (0, 0), tuple(last.tolist()))
        self.seen[[0, -1]] = self.seen[:, [0, -1]] = 0
        # Clamping here is far quicker than a border mode on every frame.
        x, y = (np.clip(points[..., axis], 0, float(last[axis]) - 0.05) for axis in (0, 1))
        left, top, right, bottom = int(x.min()), int(y.min()), int(x.max()) + 2, int(y.max()) + 2
        self._maps = x - left, y - top
        k = self._shrink
        self._part = np.s_[k * top : k * bottom, k * left : k * right]

    def of(self, frame: Image) -> Image:
        """The frame from above; the part outside it repeats the frame's edge."""
        small = shrunk(frame[self._part], self._shrink)
        # Four channels are resampled more quickly than three.
        view = cv2.remap(cv2.cvtColor(small, cv2.COLOR_BGR2BGRA), *self._maps, cv2.INTER_LINEAR)
        return cv2.cvtColor(view, cv2.COLOR_BGRA2BGR)


_GRID_MM = to_mm(np.stack(np.meshgrid(np.arange(SHAPE[1]), np.arange(SHAPE[0])), axis=-1))
