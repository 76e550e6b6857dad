"""Where the board is in the picture, and where the camera is above the board."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from quoridor_core.geometry import BOARD_MM
from quoridor_vision.arrays import Floats, Image
from quoridor_vision.layout import MM_TO_SQUARE
from quoridor_vision.pose.markers import detect_markers
from quoridor_vision.pose.orientation import (
    anchor_by_corners,
    anchor_by_likeness,
    anchor_by_memory,
    on_board,
)
from quoridor_vision.pose.tile_grid import MIN_TILES, Lattice, find_lattice, transform

_USUAL_HEIGHT_MM = 460.0
_MIDDLE_MM = np.full(2, BOARD_MM / 2)


class NoBoardError(Exception):
    """The board could not be placed in the picture. `covered`: its markers are there, though."""

    def __init__(self, message: str, covered: bool = False) -> None:
        super().__init__(message)
        self.covered = covered


@dataclass(frozen=True)
class Intrinsics:
    """A calibrated camera's focal length and principal point, as fractions of the frame's width."""

    focal: float
    centre_x: float
    centre_y: float

    @staticmethod
    def of_matrix(k: Sequence[float], width: int) -> "Intrinsics | None":
        """From camera_info's fields; None for a camera that is not calibrated."""
        if not (0.2 * width < k[0] < 10 * width and 0 < k[2] < width and 0 < k[5] < 2 * width):
            return None
        return Intrinsics(float(k[0]) / width, float(k[2]) / width, float(k[5]) / width)


@dataclass(frozen=True, eq=False)
class BoardPose:
    """The tiles' plane in the picture, a radial lens term, and the camera's place in mm."""

    mm_to_px: Floats
    lens_centre_px: Floats
    lens_bend: float  # per square pixel
    camera_mm: Floats

    def to_px(self, points_mm: Floats) -> Floats:
        """Where points on the tiles' plane are in the picture."""
        return _bent(transform(self.mm_to_px, points_mm), self.lens_centre_px, self.lens_bend)

    def flatten(self, points_mm: Floats, height_mm: Floats | float) -> Floats:
        """The points of the tiles' plane that are seen behind points at a height above it."""
        growth = self.camera_mm[2] / (self.camera_mm[2] - np.asarray(height_mm))
        nadir = self.camera_mm[:2]
        flat: Floats = nadir + (points_mm - nadir) * growth[..., None]
        return flat

    @property
    def px_per_mm(self) -> float:
        """The picture's scale at the board's middle."""
        return _scale(self.mm_to_px)


def find_pose(
    image: Image,
    intrinsics: Intrinsics | None = None,
    last: BoardPose | None = None,
    tiles: Image | None = None,
) -> BoardPose:
    """Places the board from its tiles and markers. `last` stands in for hidden markers. `tiles`
    is the picture in which to look for those, if it is another."""
    markers = detect_markers(image)
    lattice = None
    for long_side_px in (800, 1600):
        lattice = find_lattice(image if tiles is None else tiles, long_side_px)
        if lattice or max(image.shape) <= long_side_px:
            break
    if lattice is None:
        if markers:
            words = "Markers are in view but the squares are hidden, or in very patchy light."
            raise NoBoardError(words, covered=True)
        raise NoBoardError("No board in the picture: found neither its markers nor its squares.")
    anchor = anchor_by_corners(lattice, markers)
    if anchor is None:
        anchor = anchor_by_likeness(lattice, image, markers)
    if anchor is None and last is not None:
        anchor = anchor_by_memory(lattice, last.mm_to_px)
    if anchor is None or on_board(lattice, anchor).sum() < MIN_TILES:
        raise NoBoardError(
            "The squares are in view but two of the four markers must be too: uncover them.",
            covered=bool(markers),
        )
    if np.linalg.det(anchor) < 0:
        raise NoBoardError("The picture is mirrored: turn off the camera's mirror setting.")
    return _refine(lattice, anchor, image.shape[1], image.shape[0], intrinsics)


def _refine(
    lattice: Lattice, anchor: Floats, width: int, height: int, intrinsics: Intrinsics | None
) -> BoardPose:
    """Fits perspective and lens to the tiles' centres, ignoring those that a piece has shifted."""
    inside = on_board(lattice, anchor)
    tiles_px = lattice.centres_px[inside]
    tiles_mm = transform(np.linalg.inv(anchor @ MM_TO_SQUARE), lattice.cells[inside])
    rough = lattice.cell_to_px @ anchor @ MM_TO_SQUARE
    scale = _scale(rough)
    centre = np.array([width - 1, height - 1]) / 2
    if intrinsics:
        centre = np.array([intrinsics.centre_x, intrinsics.centre_y]) * width
    # Each unknown is scaled to move the board's edge by about a millimetre.
    half = BOARD_MM / 2
    to_unit = np.array([[1 / half, 0, -1], [0, 1 / half, -1], [0, 0, 1]])
    from_unit = rough @ np.linalg.inv(to_unit)
    bend_unit = 1 / (half * (half * scale) ** 2)

    def matrix_of(unknowns: Floats) -> Floats:
        nudge = np.eye(3) + np.append(unknowns[:8], 0).reshape(3, 3) / half
        matrix: Floats = from_unit @ nudge @ to_unit
        return matrix

    def errors_mm(unknowns: Floats) -> Floats:
        seen = _bent(transform(matrix_of(unknowns), tiles_mm), centre, unknowns[8] * bend_unit)
        errors: Floats = (seen - tiles_px) / scale
        return errors

    unknowns = np.zeros(9)
    for trusted_mm in (1.5, 0.6, 0.4):
        weights = 1 / (1 + (errors_mm(unknowns) ** 2).sum(axis=1, keepdims=True) / trusted_mm**2)
        unknowns = _gauss_newton_step(
            lambda x: np.append(errors_mm(x) * weights, 0.15 * x[8]),  # noqa: B023
            unknowns,
        )
    matrix = matrix_of(unknowns)
    focal_px = intrinsics.focal * width if intrinsics else None
    camera = _locate_camera(matrix, centre, focal_px)
    return BoardPose(matrix, centre, float(unknowns[8] * bend_unit), camera)


def _locate_camera(mm_to_px: Floats, centre_px: Floats, focal_px: float | None) -> Floats:
    """The place from which a plausible camera would see the board so.

    Each place implies one camera matrix. It should have square pixels, and its principal point
    near the picture's middle (only near: the picture may be a crop). A view from straight above
    says nothing of height, so there the usual height decides.
    """
    across_px = _scale(mm_to_px) * BOARD_MM
    centred = np.array([[1, 0, -centre_px[0]], [0, 1, -centre_px[1]], [0, 0, 1]]) @ mm_to_px
    centre_error_px = (0.01 if focal_px else 0.1) * across_px

    def implausibility(camera: Floats) -> Floats:
        up = -(centred @ [camera[0], camera[1], 1]) / camera[2]
        rows = np.column_stack([centred[:, :2], up])
        conic = rows @ rows.T / (rows[2] @ rows[2])
        principal = conic[:2, 2]
        (xx, xy), (_, yy) = conic[:2, :2] - np.outer(principal, principal)
        if focal_px:
            height = np.log(np.sqrt(xx) / focal_px) / 0.01
        else:
            height = np.log(abs(camera[2]) / _USUAL_HEIGHT_MM) / 0.2
        squareness = np.array([(xx - yy) / 2, xy]) / (xx + yy) / 0.002
        return np.array([*(principal / centre_error_px), *squareness, height])

    camera = np.append(_MIDDLE_MM, _USUAL_HEIGHT_MM)
    for _ in range(8):
        camera += np.clip(_gauss_newton_step(implausibility, camera) - camera, -100, 100)
        camera[2] = np.clip(camera[2], 200, 1500)
    return camera


def _gauss_newton_step(residuals: Callable[[Floats], Floats], unknowns: Floats) -> Floats:
    here = residuals(unknowns)
    slopes = [(residuals(unknowns + step) - here) / 0.01 for step in np.eye(len(unknowns)) * 0.01]
    better: Floats = unknowns - np.linalg.lstsq(np.transpose(slopes), here, rcond=None)[0]
    return better


def _bent(points_px: Floats, centre_px: Floats, bend: float) -> Floats:
    offsets = points_px - centre_px
    squared = offsets[..., :1] ** 2 + offsets[..., 1:] ** 2
    bent: Floats = points_px + offsets * (bend * squared)
    return bent


def _scale(mm_to_px: Floats) -> float:
    middle, right, up = transform(mm_to_px, _MIDDLE_MM + np.array([[0, 0], [1, 0], [0, 1]]))
    return float(np.sqrt(abs(np.linalg.det([right - middle, up - middle]))))
