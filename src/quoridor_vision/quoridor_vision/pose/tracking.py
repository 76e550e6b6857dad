"""Follows the camera's shake, by how far each groove has strayed from where it first was."""

import cv2
import numpy as np

from quoridor_core.geometry import BOARD_MM, GROOVE_MM, PITCH_MM
from quoridor_vision.arrays import Flags, Floats, Image
from quoridor_vision.pose.board_pose import BoardPose

_REACH_MM = 5  # more than any tremor. After a larger knock, the board is looked for afresh
_HALF_WIDTH_MM = 6  # a groove, and a little of the tile on either side
_ALONG_TILE_MM = (8.0, 16.0)
_LEAST_LIKENESS = 0.85  # correlation; a groove that a piece or a hand covers is well under this
_LEAST_CONTRAST = 0.015  # a profile's spread as a share of its level: less is something plain
_LEAST_GROOVES = 14  # each way, of 72: the gantry and an arm can hide the others
_AGREEMENT_MM = (1.5, 0.6)  # with the fit, in its first round and its second
_STIFFNESS = np.diag([1e-6, 0.5, 0.5])  # so that a few grooves in one corner cannot tilt the fit
_NO_SHAKE_MM = 0.15  # a tenth of a pixel of the top view

_ACROSS_MM = np.arange(-_REACH_MM - _HALF_WIDTH_MM, _REACH_MM + _HALF_WIDTH_MM + 1.0)
_SHIFTS, _WIDTH = 2 * _REACH_MM + 1, 2 * _HALF_WIDTH_MM + 1
# By point of a profile and by shift: whether the groove's window then holds that point.
_IN_WINDOW = abs(_ACROSS_MM[:, None] - np.arange(-_REACH_MM, _REACH_MM + 1)) <= _HALF_WIDTH_MM
_WINDOW_MEANS = (_IN_WINDOW / _WIDTH).astype(np.float32)
_CORNERS_MM = np.array([(0, 0), (BOARD_MM, 0), (0, BOARD_MM)])


def _profile_points() -> Floats:
    """Two lines across each stretch of groove: first the 72 that tell x, then those that tell y."""
    groove, tile = np.meshgrid(np.arange(1, 9) * PITCH_MM - GROOVE_MM / 2, np.arange(9) * PITCH_MM)
    across = groove.reshape(1, -1, 1) + _ACROSS_MM
    along = tile.reshape(1, -1, 1) + np.reshape(_ALONG_TILE_MM, (-1, 1, 1))
    points = np.stack(np.broadcast_arrays(across, along), axis=-1)
    return np.concatenate([points, points[..., ::-1]], axis=1)


def _tidying() -> Floats:
    """Smooths a profile, so that it is like itself in focus and out of it, and levels it: a slope
    in the light from one tile to the next would seem to move the groove."""
    unit = np.eye(len(_ACROSS_MM))
    on_tiles = np.sign(_ACROSS_MM) * (np.abs(_ACROSS_MM) > _HALF_WIDTH_MM)
    levelling = unit - np.outer(on_tiles / (on_tiles @ _ACROSS_MM), _ACROSS_MM)
    return np.asarray(cv2.GaussianBlur(levelling, (5, 1), 0), np.float32)


def _terms(points_mm: Floats) -> Floats:
    """Of a plane over the board."""
    return np.column_stack([np.ones(len(points_mm)), 2 * points_mm / BOARD_MM - 1])


_POINTS_MM, _TIDYING = _profile_points(), _tidying()
_GROOVE_TERMS = _terms(_POINTS_MM.mean(axis=(0, 2))).reshape(2, -1, 3)
_CORNER_TERMS = _terms(_CORNERS_MM)
_AROUND_BEST = _SHIFTS * np.arange(_POINTS_MM.shape[1]) + np.arange(3)[:, None]


class Tracker:
    """Made from the frame in which the pose was found."""

    def __init__(self, pose: BoardPose, frame: Image) -> None:
        points_px = pose.to_px(_POINTS_MM).astype(np.float32).reshape(len(_ALONG_TILE_MM), -1, 2)
        self._maps = cv2.convertMaps(
            points_px[..., 0].copy(), points_px[..., 1].copy(), cv2.CV_16SC2
        )
        self._corners_px = pose.to_px(_CORNERS_MM).astype(np.float32)
        steps_px = [pose.to_px(_CORNERS_MM + step) - self._corners_px for step in np.eye(2)]
        self._px_per_mm = np.stack(steps_px, axis=-1)  # at each of those corners
        first = self._profiles(frame)[:, _REACH_MM:-_REACH_MM]
        first = (first - first.mean(axis=1, keepdims=True)) / _WIDTH
        first /= _spreads(self._profiles(frame))[:, _REACH_MM, None]
        self._shifted = np.zeros((len(first), _SHIFTS, len(_ACROSS_MM)), np.float32)
        self._shifted[:, _IN_WINDOW.T] = np.tile(first, _SHIFTS)

    def shake(self, frame: Image) -> Floats | None:
        """The 2 x 3 matrix from the first frame's pixels to this one's, or None if it is lost."""
        profiles = self._profiles(frame)
        likeness = np.einsum("gsp,gp->gs", self._shifted, profiles) / _spreads(profiles)
        best = likeness[:, 1:-1].argmax(axis=1)
        before, peak, after = likeness.take(_AROUND_BEST + best)
        # The top of a parabola through the best shift and its neighbours.
        between = (after - before) / np.maximum(2 * (2 * peak - before - after), 1e-6)
        found = (peak > _LEAST_LIKENESS) & (np.abs(between) <= 0.5)
        planes = _planes((best + between + (1 - _REACH_MM)).reshape(2, -1), found.reshape(2, -1))
        if planes is None:
            return None
        moved_mm = _CORNER_TERMS @ planes.T
        if np.abs(moved_mm).max() < _NO_SHAKE_MM:
            return np.eye(2, 3)
        moved_px = (self._px_per_mm @ moved_mm[..., None])[..., 0].astype(np.float32)
        return cv2.getAffineTransform(self._corners_px, self._corners_px + moved_px)

    def _profiles(self, frame: Image) -> Floats:
        one, other = cv2.remap(frame, *self._maps, cv2.INTER_LINEAR)[..., 1].astype(np.float32)
        profiles: Floats = (one + other).reshape(-1, len(_ACROSS_MM)) @ _TIDYING
        return profiles


def _spreads(profiles: Floats) -> Floats:
    """The standard deviation in each groove's window, at each shift."""
    squared_level = (profiles @ _WINDOW_MEANS) ** 2
    variance = profiles**2 @ _WINDOW_MEANS - squared_level
    return np.sqrt(np.maximum(variance, _LEAST_CONTRAST**2 * squared_level + 0.1))


def _planes(shifts_mm: Floats, found: Flags) -> Floats | None:
    """For x and for y, the plane on which most of the shifts lie."""
    counts = found.sum(axis=1)
    middles = np.sort(np.where(found, shifts_mm, np.inf))[(0, 1), counts // 2]
    expected_mm = middles[:, None]
    for agreement_mm in _AGREEMENT_MM:
        agree = found & (np.abs(shifts_mm - expected_mm) < agreement_mm)
        weighted = _GROOVE_TERMS.transpose(0, 2, 1) * agree[:, None]
        planes = np.linalg.solve(
            weighted @ _GROOVE_TERMS + _STIFFNESS, weighted @ shifts_mm[..., None]
        )
        expected_mm = (_GROOVE_TERMS @ planes)[..., 0]
    enough = agree.sum(axis=1) >= np.maximum(_LEAST_GROOVES, counts / 2)
    return planes[..., 0] if enough.all() else None
