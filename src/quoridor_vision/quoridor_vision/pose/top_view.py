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
HALF_SHAPE = SHAPE[0] // 2, SHAPE[1] // 2
HALF_MM_PER_PX = 2 * MM_PER_PX
_ROOM_FOR_SHAKE_MM = 8
_NO_SHAKE = np.eye(2, 3)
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


_GRID_MM = to_mm(np.stack(np.meshgrid(np.arange(SHAPE[1]), np.arange(SHAPE[0])), axis=-1))


def flat_index(x_mm: Floats, y_mm: Floats) -> Ints:
    """Indices into a flattened view. Points beyond it land on its rim, which counts as unseen."""
    columns = np.clip((x_mm - float(ORIGIN_MM[0])) / MM_PER_PX, 0, SHAPE[1] - 1).astype(np.intp)
    rows = np.clip((y_mm - float(ORIGIN_MM[1])) / MM_PER_PX, 0, SHAPE[0] - 1).astype(np.intp)
    index: Ints = rows * SHAPE[1] + columns
    return index


def halved(image: Image) -> Image:
    """A view at half the size, for work that needs no detail."""
    return cv2.resize(image, HALF_SHAPE[::-1], interpolation=cv2.INTER_AREA)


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
    """Resamples the frames of one camera pose. `grid_mm` has the x and y of each pixel."""

    def __init__(
        self, pose: BoardPose, frame_shape: tuple[int, ...], grid_mm: Floats = _GRID_MM
    ) -> None:
        mm_per_px = grid_mm[0, 1, 0] - grid_mm[0, 0, 0]
        # Averaging first keeps noise down and thin things whole.
        self._shrink = k = max(1, int(pose.px_per_mm * mm_per_px / 1.3))
        points = (pose.to_px(grid_mm).astype(np.float32) + 0.5) / k - 0.5
        last = np.array(frame_shape[1::-1]) // k - 1
        self.seen: Image = cv2.inRange(points, (0, 0), tuple(last.tolist()))
        self.seen[[0, -1]] = self.seen[:, [0, -1]] = 0
        room = _ROOM_FOR_SHAKE_MM * pose.px_per_mm / k
        low = np.clip(points.min(axis=(0, 1)) - room, 0, last - 1).astype(int)
        high = np.clip(points.max(axis=(0, 1)) + room, low + 1, last).astype(int)
        self._part = np.s_[k * low[1] : k * (high[1] + 1), k * low[0] : k * (high[0] + 1)]
        self._limits = (high - low - 0.05).tolist()
        self._points = [np.ascontiguousarray(points[..., axis] - int(low[axis])) for axis in (0, 1)]
        self._corner_px = k * (low + 0.5) - 0.5
        self._shake, self._maps = _NO_SHAKE, self._shaken(_NO_SHAKE)

    def of(self, frame: Image, shake: Floats = _NO_SHAKE) -> Image:
        """The frame from above; the part outside it repeats the frame's edge.

        `shake` takes the pixels of the frame in which the pose was found to this one's.
        """
        if (shake != self._shake).any():
            self._shake, self._maps = shake, self._shaken(shake)
        small = shrunk(frame[self._part], self._shrink)
        # Four channels are resampled more quickly than three.
        view = cv2.remap(cv2.cvtColor(small, cv2.COLOR_BGR2BGRA), *self._maps, cv2.INTER_LINEAR)
        return cv2.cvtColor(view, cv2.COLOR_BGRA2BGR)

    def _shaken(self, shake: Floats) -> tuple[Floats, Floats]:
        moved = (shake[:, :2] @ self._corner_px + shake[:, 2] - self._corner_px) / self._shrink
        x, y = (
            cv2.addWeighted(self._points[0], row[0], self._points[1], row[1], offset)
            for row, offset in zip(shake.tolist(), moved.tolist(), strict=True)
        )
        # Clamping here is far quicker than a border mode in the resampling.
        return x.clip(0, self._limits[0], out=x), y.clip(0, self._limits[1], out=y)
