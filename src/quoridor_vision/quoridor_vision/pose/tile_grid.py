"""Finds the white tiles as a square lattice, without yet knowing which tile is which."""

from dataclasses import dataclass

import cv2
import numpy as np

from quoridor_vision.arrays import Flags, Floats, Image, Ints

MIN_TILES = 12
_PITCH_PER_TILE = 30 / 24
_SEEDS = 4


@dataclass(frozen=True)
class Lattice:
    """Whole tiles: their centres in the picture, and their cells, with the board's handedness."""

    centres_px: Floats
    cells: Ints
    cell_to_px: Floats


def transform(matrix: Floats, points: Floats) -> Floats:
    """Applies a homography to points of shape (..., 2)."""
    moved = points @ matrix[:, :2].T + matrix[:, 2]
    result: Floats = moved[..., :2] / moved[..., 2:]
    return result


def find_lattice(image: Image, long_side_px: int) -> Lattice | None:
    """The largest lattice of bright squares, looked for in a copy of at most the given size."""
    shrink = -(-max(image.shape[:2]) // long_side_px)
    blue, green, red = cv2.split(image)
    whiteness = cv2.min(cv2.min(blue, green), red)
    if shrink > 1:
        rows, columns = (side // shrink for side in whiteness.shape)
        whiteness = whiteness[: rows * shrink, : columns * shrink]
        whiteness = cv2.resize(whiteness, (columns, rows), interpolation=cv2.INTER_AREA)
    centres, areas, axes = _bright_squares(whiteness)
    if len(centres) < MIN_TILES:
        return None
    centres, areas, axes = (centres + 0.5) * shrink - 0.5, areas * shrink**2, axes * shrink
    best = None
    for seed in _best_seeds(centres, areas, axes):
        lattice = _grow(centres, areas, seed, axes[seed])
        if lattice and (best is None or len(lattice.cells) > len(best.cells)):
            best = lattice
            if len(best.cells) > 0.6 * len(centres):
                break
    return best


def _bright_squares(grey: Image) -> tuple[Floats, Floats, Floats]:
    """Each square blob's centre, area, and the steps to where its two neighbours would be."""
    grey = cv2.GaussianBlur(grey, (3, 3), 0.7)
    window = max(grey.shape) // 24 | 1
    # Just under the local mean, so that a tile stays whole whatever its size and light.
    local = cv2.convertScaleAbs(cv2.blur(grey, (window, window)), alpha=0.985)
    bright = cv2.compare(grey, local, cv2.CMP_GT)
    bright = cv2.morphologyEx(bright, cv2.MORPH_OPEN, np.ones((3, 3), np.uint8))
    found = []
    for contour in cv2.findContours(bright, cv2.RETR_LIST, cv2.CHAIN_APPROX_SIMPLE)[0]:
        area = -cv2.contourArea(contour, oriented=True)  # negative for a hole
        if not 30 < area < grey.size / 81:
            continue
        _, (width, height), degrees = cv2.minAreaRect(contour)
        if area < 0.75 * width * height or not 0.6 < width / height < 1 / 0.6:
            continue
        moments = cv2.moments(contour)
        centre = moments["m10"] / moments["m00"], moments["m01"] / moments["m00"]
        found.append((*centre, area, width + 1, height + 1, np.radians(degrees)))
    x, y, areas, widths, heights, angles = np.array(found).reshape(-1, 6).T
    cos, sin = np.cos(angles), np.sin(angles)
    # The second axis points up the picture when the first points right, as the board's do.
    axes = np.array([[widths * cos, heights * sin], [widths * sin, -heights * cos]])
    return np.stack([x, y], axis=1), areas, axes.transpose(2, 0, 1) * _PITCH_PER_TILE


def _near_cells(cells: Floats, tolerance: float) -> Flags:
    near: Flags = np.abs(cells - np.rint(cells)).max(axis=-1) < tolerance
    return near


def _best_seeds(centres: Floats, areas: Floats, axes: Floats) -> Ints:
    """The blobs with the most neighbours of their own size where a lattice would put them."""
    tried = np.argsort(-areas)[:300]
    offsets = centres[None, tried] - centres[tried, None]
    cells = offsets @ np.linalg.inv(axes[tried]).transpose(0, 2, 1)
    alike = np.abs(np.log(areas[None, tried] / areas[tried, None])) < 0.3
    support = (alike & _near_cells(cells, 0.2) & (np.abs(cells).max(axis=2) < 2.5)).sum(axis=1)
    seeds: Ints = tried[np.argsort(-support, kind="stable")[:_SEEDS]]
    return seeds


def _grow(centres: Floats, areas: Floats, seed: int, axes: Floats) -> Lattice | None:
    """Takes in tiles ever farther from the seed, refitting the perspective each time."""
    matrix = np.vstack([np.column_stack([axes, centres[seed]]), [0, 0, 1]])
    for reach in (2, 2, 3, 5, 8, 8):
        cells = transform(np.linalg.inv(matrix), centres)
        depth = np.abs(cells @ matrix[2, :2] + matrix[2, 2])
        sizes = areas * depth**3 / abs(np.linalg.det(matrix))
        taken = _near_cells(cells, 0.22) & (np.abs(cells).max(axis=1) < reach + 0.5)
        taken &= (sizes > 0.3) & (sizes < 0.9)
        if taken.sum() < 4:
            return None
        # A tile that a piece hides part of has its centre in the wrong place.
        taken &= np.abs(sizes / np.percentile(sizes[taken], 65) - 1) < 0.2
        whole = np.rint(cells[taken])
        design = np.column_stack([whole, np.ones(len(whole))])
        if len(whole) < 4 or np.linalg.matrix_rank(design) < 3:
            return None
        if reach == 2 or len(whole) < MIN_TILES:
            affine = np.linalg.lstsq(design, centres[taken], rcond=None)[0]
            matrix = np.vstack([affine.T, [0, 0, 1]])
        else:
            matrix = cv2.findHomography(whole, centres[taken])[0]
        if matrix is None or np.linalg.det(matrix) > -1:
            return None
    if len(whole) < MIN_TILES:
        return None
    return Lattice(centres[taken], whole.astype(int), matrix)
