"""Tells from the markers which tile of a lattice is a1, and which way up the board is.

An anchor is a 3x3 matrix that takes a square's (file, rank) to its cell in the lattice.
"""

from collections.abc import Iterator
from functools import cache

import cv2
import numpy as np

from quoridor_vision.arrays import Flags, Floats, Image
from quoridor_vision.layout import MARKER_CENTRES_MM, MM_TO_SQUARE
from quoridor_vision.pose.markers import MARKER_IDS, marker_image
from quoridor_vision.pose.tile_grid import Lattice, transform

_TURNS = [np.linalg.matrix_power(np.array([[0, -1], [1, 0]]), turn) for turn in range(4)]
_MIRRORED_TURNS = [turn @ np.diag([-1, 1]) for turn in _TURNS]
_MARKER_SIDES_MM = (15, 17, 19, 21, 23, 25)
_PATCH_MM = 38
_MIN_LIKENESS = 0.68
_MIN_LEAD = 0.08  # over the next best way round


def on_board(lattice: Lattice, anchor: Floats) -> Flags:
    """Which of the lattice's tiles the anchor puts on the board."""
    squares = transform(np.linalg.inv(anchor), lattice.cells)
    inside: Flags = (np.abs(squares - 4) < 4.5).all(axis=1)
    return inside


def anchor_by_corners(lattice: Lattice, markers: list[tuple[int, Floats]]) -> Floats | None:
    """The anchor that at least two decoded markers agree on."""
    votes: dict[bytes, list[Floats]] = {}
    for anchor in _anchors_of(lattice, markers):
        votes.setdefault(anchor.astype(int).tobytes(), []).append(anchor)
    agreed = max(votes.values(), key=len, default=[])
    return agreed[0] if len(agreed) >= 2 else None


def _anchors_of(lattice: Lattice, markers: list[tuple[int, Floats]]) -> Iterator[Floats]:
    for marker, corners_px in markers:
        corners = transform(np.linalg.inv(lattice.cell_to_px), corners_px)
        rightwards = corners[1] + corners[2] - corners[0] - corners[3]
        turn = max(_TURNS, key=lambda turn: float(turn[:, 0] @ rightwards))
        shift = corners.mean(axis=0) - turn @ transform(MM_TO_SQUARE, MARKER_CENTRES_MM[marker])
        anchor = _anchor(turn, np.rint(shift))
        if np.abs(shift - np.rint(shift)).max() < 0.4 and on_board(lattice, anchor).mean() > 0.85:
            yield anchor


def anchor_by_likeness(
    lattice: Lattice, image: Image, markers: list[tuple[int, Floats]]
) -> Floats | None:
    """The anchor under which the markers' places look most like them; it may be a mirror image.

    This still works on markers too blurred, too small or too covered to decode.
    """
    grey = cv2.cvtColor(image, cv2.COLOR_BGR2GRAY)
    # Where few tiles were found, they do not tell where the middle is. One decoded marker does.
    suggested = [transform(a, np.full(2, 4.0)) for a in _anchors_of(lattice, markers)]
    scored = []
    for middle in np.unique(np.rint([*_likely_middles(lattice), *suggested]) + 0.0, axis=0):
        for turn in _TURNS + _MIRRORED_TURNS:
            anchor = _anchor(turn, middle - turn @ [4, 4])
            mm_to_px = lattice.cell_to_px @ anchor @ MM_TO_SQUARE
            scored.append((float(np.sort(marker_likeness(grey, mm_to_px))[2:].mean()), anchor))
    scored.sort(key=lambda entry: -entry[0])
    (best, anchor), (second, _) = scored[:2]
    return anchor if best > max(_MIN_LIKENESS, second + _MIN_LEAD) else None


def anchor_by_memory(lattice: Lattice, mm_to_px: Floats) -> Floats | None:
    """The anchor that leaves the board where it was, if the lattice has barely moved since."""
    anchor = np.linalg.inv(lattice.cell_to_px) @ mm_to_px @ np.linalg.inv(MM_TO_SQUARE)
    middle, right, up = transform(anchor, np.array([[4.0, 4.0], [5.0, 4.0], [4.0, 5.0]]))
    turn = np.column_stack([right - middle, up - middle])
    if np.abs(turn - np.rint(turn)).max() > 0.2 or round(np.linalg.det(np.rint(turn))) != 1:
        return None
    middles = _likely_middles(lattice)
    if len(middles) == 1 and np.abs(middles[0] - middle).max() < 2:
        middle = middles[0]  # all four edges are in view, so only the way up is remembered
    elif np.abs(middle - np.rint(middle)).max() > 0.25:
        return None
    anchor = _anchor(np.rint(turn), np.rint(middle) - np.rint(turn) @ [4, 4])
    return anchor if on_board(lattice, anchor).mean() > 0.9 else None


def marker_likeness(grey: Image, mm_to_px: Floats) -> Floats:
    """For each marker, the best correlation with it near its place."""
    likeness = []
    for marker in MARKER_IDS:
        x, y = MARKER_CENTRES_MM[marker]
        patch_to_mm = np.array([[1, 0, x - _PATCH_MM / 2], [0, -1, y + _PATCH_MM / 2], [0, 0, 1]])
        patch = cv2.warpPerspective(
            grey,
            mm_to_px @ patch_to_mm,
            (_PATCH_MM, _PATCH_MM),
            flags=cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP,
            borderMode=cv2.BORDER_REPLICATE,
        )
        matches = (cv2.matchTemplate(patch, t, cv2.TM_CCOEFF_NORMED) for t in _templates(marker))
        likeness.append(max(float(match.max()) for match in matches))
    return np.array(likeness)


@cache
def _templates(marker: int) -> list[Image]:
    return [cv2.GaussianBlur(marker_image(marker, side), (3, 3), 0.7) for side in _MARKER_SIDES_MM]


def _anchor(turn: Floats, shift: Floats) -> Floats:
    return np.vstack([np.column_stack([turn, shift]), [0.0, 0.0, 1.0]])


def _likely_middles(lattice: Lattice) -> Floats:
    """The cells that could be e5: those with about the most tiles within four steps."""
    steps = np.arange(-4, 5)
    middles = np.stack(np.meshgrid(steps, steps), axis=-1).reshape(-1, 2)
    middles = middles + np.rint(lattice.cells.mean(axis=0))
    counts = (np.abs(lattice.cells[None] - middles[:, None]).max(axis=2) <= 4).sum(axis=1)
    best = np.argsort(-counts, kind="stable")[:9]
    likely: Floats = middles[best[counts[best] >= counts.max() - 1]]
    return likely
