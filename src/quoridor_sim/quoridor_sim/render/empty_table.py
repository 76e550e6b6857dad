"""The table with no pieces on it: MDF, racks, markers, tiles and the frame's rails."""

from functools import cache
from typing import Any

import cv2
import numpy as np

from quoridor_core import RACK_SLOTS, SQUARES, Colour, geometry
from quoridor_sim.render.canvas import Canvas, rectangle, ring, shaded
from quoridor_sim.render.view import Array, View

FLOOR_MM = -geometry.TILE_HEIGHT_MM
_WOOD = (134, 150, 176)
_GROOVE = (118, 142, 172)
_BURNT_EDGE = (26, 24, 44)
_TILE = (231, 229, 232)
_METAL = (205, 203, 200)
_DESK = np.array([150, 165, 190])
_CARPET = np.array([132, 135, 133])
_TEXTURE_ORIGIN_MM = -300


def draw_table(view: View, table_mm: Array) -> Array:
    """`table_mm` is where a coarse grid over the picture meets the floor."""
    texels = cv2.resize(
        (table_mm - _TEXTURE_ORIGIN_MM).astype(np.float32), (view.width, view.height)
    )
    floor = cv2.remap(_floor(), texels, None, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REFLECT)
    canvas = Canvas(floor, view)
    for x_mm in (-112, 356):
        for y_mm in range(-120, 400, 40):  # in lengths short enough to follow the lens
            canvas.solid(_METAL, rectangle(x_mm, y_mm, x_mm + 20, y_mm + 41, 15))
            canvas.solid((40, 40, 40), rectangle(x_mm + 7, y_mm, x_mm + 13, y_mm + 41, 15))
    _draw_racks(canvas)
    for marker in geometry.MARKER_CENTRES:
        _draw_marker(canvas, marker)
    _draw_tiles(canvas)
    return canvas.image


@cache
def _floor() -> Array:
    """At a pixel a millimetre: mottled MDF, darker between the tiles, and the room beside it."""
    rng = np.random.default_rng(0)

    def grain(depth: float, columns: int, rows: int) -> Array:
        return cv2.resize(rng.normal(0, depth, (rows, columns)), (900, 900))[..., None]

    def span(low_mm: float, high_mm: float) -> slice:
        return slice(round(low_mm) - _TEXTURE_ORIGIN_MM, round(high_mm) - _TEXTURE_ORIGIN_MM)

    floor = np.full((900, 900, 3), _WOOD, float)
    floor[span(0, geometry.BOARD_MM), span(0, geometry.BOARD_MM)] = _GROOVE
    floor *= 1 + grain(0.018, 12, 12) + grain(0.018, 200, 200)
    left, right = span(-300, -112), span(376, 600)
    floor[:, left] = (_DESK * (1 + grain(0.04, 250, 12)))[:, left]
    floor[:, right] = (_CARPET * (1 + grain(0.06, 450, 450)))[:, right]
    return floor.clip(0, 255).astype(np.uint8)


def _draw_racks(canvas: Canvas) -> None:
    """Each rack is a comb cut by laser, whose burnt edges are a dark red."""
    for slot in RACK_SLOTS:
        x_mm, y_mm = geometry.centre(slot)
        inwards = 1 if slot.colour is Colour.RED else -1
        outer, inner = x_mm - 27 * inwards, x_mm + 29 * inwards
        canvas.solid(_BURNT_EDGE, rectangle(outer, y_mm - 3, inner, y_mm + 3, -2))
        floor = rectangle(outer + inwards, y_mm - 2.2, inner + 2 * inwards, y_mm + 2.2, FLOOR_MM)
        canvas.solid(shaded(_WOOD, 0.88), floor)
        canvas.solid(_BURNT_EDGE, rectangle(inner, y_mm + 3, inner + inwards, y_mm + 20, -2))
    for x_mm in (-54, 318):
        for y_mm in (10, 254):
            canvas.solid(_METAL, ring((x_mm, y_mm, 0), 4.2))
            canvas.solid((70, 70, 70), ring((x_mm, y_mm, 0), 1.8))


def _draw_marker(canvas: Canvas, marker: int) -> None:
    side = canvas.view.marker_sides_mm[marker]
    x_mm, y_mm = geometry.MARKER_CENTRES[marker]
    x_mm += canvas.view.marker_slips_mm[marker]
    half = side / 2 * 50 / 48
    paper = canvas.view.project(rectangle(x_mm - half, y_mm - half, x_mm + half, y_mm + half, -4))
    left, top = np.floor(paper.min(axis=0)).astype(int) - 2
    right, bottom = np.ceil(paper.max(axis=0)).astype(int) + 2
    area = canvas.image[max(top, 0) : max(bottom, 0), max(left, 0) : max(right, 0)]
    if area.size:
        # Drawn at three times the size and averaged, since a warp does not smooth edges.
        fine = cv2.resize(area, None, fx=3, fy=3)
        corners = np.array([(0, 50), (50, 50), (50, 0), (0, 0)], np.float32) - 0.5
        target = ((paper - (max(left, 0), max(top, 0))) * 3 + 1).astype(np.float32)
        matrix = cv2.getPerspectiveTransform(corners, target)
        size = fine.shape[1::-1]
        cv2.warpPerspective(_print(marker), matrix, size, fine, borderMode=cv2.BORDER_TRANSPARENT)
        area[:] = cv2.resize(fine, area.shape[1::-1], interpolation=cv2.INTER_AREA)


@cache
def _print(marker: int) -> Array:
    """A marker as cut out with scissors, with next to no white margin."""
    aruco: Any = cv2.aruco
    draw = getattr(aruco, "generateImageMarker", None) or aruco.drawMarker
    cells = draw(aruco.getPredefinedDictionary(aruco.DICT_4X4_50), marker, 48)
    ink = np.where(np.pad(cells, 1, constant_values=255) > 0, 225, 52).astype(np.uint8)
    return cv2.cvtColor(ink, cv2.COLOR_GRAY2BGR)


def _draw_tiles(canvas: Canvas) -> None:
    rng = np.random.default_rng(0)
    half = geometry.TILE_MM / 2 - 0.25  # smoothed edges make up the rest
    tops = [
        rectangle(x - half, y - half, x + half, y + half, 0)
        for x, y in map(geometry.centre, SQUARES)
    ]
    for top in tops:
        canvas.solid(shaded(_TILE, 0.62), top, top + np.array([0, 0, FLOOR_MM]))
    for top in tops:
        canvas.solid(shaded(_TILE, rng.uniform(0.975, 1.01)), top)
