"""Pawns and walls as solids, drawn from the back to the front."""

import math
from graphlib import CycleError, TopologicalSorter

import numpy as np

from quoridor_core import geometry
from quoridor_sim.render.canvas import Canvas, fill_hull, ring, shaded
from quoridor_sim.render.light import Bgr, Light
from quoridor_sim.render.view import Array
from quoridor_sim.scene import Kind, Piece

_KNOB_MM = geometry.PAWN_KNOB_MM / 2
_BASE_MM = geometry.PAWN_BASE_MM / 2
_KNOB_HEIGHT_MM = geometry.PAWN_HEIGHT_MM - _KNOB_MM
_WALL_HEIGHTS_MM = [0, geometry.WALL_END_MM, geometry.WALL_PEAK_MM, geometry.WALL_END_MM, 0]


def shape_mm(piece: Piece) -> Array:
    """Points that span a piece. For a wall, five corners of one face and then of the other."""
    local = _wall(piece) if piece.kind is Kind.WALL else _pawn(piece)
    cos, sin = math.cos(math.radians(piece.angle_deg)), math.sin(math.radians(piece.angle_deg))
    turned = local @ np.array([[cos, sin, 0], [-sin, cos, 0], [0, 0, 1]])
    return turned + np.array([piece.x_mm, piece.y_mm, piece.raised_mm])


def _wall(piece: Piece) -> Array:
    along = np.tile([-0.5, -0.5, 0, 0.5, 0.5], 2) * piece.length_mm
    across = np.repeat([-0.5, 0.5], 5) * geometry.WALL_THICKNESS_MM
    up = np.tile(_WALL_HEIGHTS_MM, 2).astype(float)
    if piece.toppled:
        up[up == 0] = -geometry.TILE_HEIGHT_MM  # the foot that a groove would hide
        return np.column_stack([along, up - (up.max() + up.min()) / 2, across - across.min()])
    lean = math.radians(piece.lean_deg)
    return np.column_stack([along, across + up * math.sin(lean), up * math.cos(lean)])


def _pawn(piece: Piece) -> Array:
    """The base's rim, the neck, and the knob's equator."""
    if piece.toppled:
        foot = -geometry.PAWN_HEIGHT_MM / 2
        base = ring((0, 0, 0), _BASE_MM)[:, ::-1] + [foot, 0, _BASE_MM]
        knob = (foot + _KNOB_HEIGHT_MM, 0, _KNOB_MM)
        return np.concatenate([base, ring(knob, 3), ring(knob, _KNOB_MM)])
    knob = (0, 0, _KNOB_HEIGHT_MM)
    return np.concatenate([ring((0, 0, 0), _BASE_MM), ring(knob, 3.5), ring(knob, _KNOB_MM)])


def back_to_front(pieces: list[Piece], shapes: list[Array], camera_mm: Array) -> list[int]:
    """An order in which no piece is drawn over one that stands between it and the camera."""
    feet = [shape[shape[:, 2] <= shape[:, 2].min() + 1, :2] for shape in shapes]
    low, high = (np.array([end(foot, axis=0) for foot in feet]) for end in (np.min, np.max))
    gap = (low[None] - high[:, None]).clip(min=-1)  # [i, j, axis] > 0: i lies wholly below j
    divide = (low[None] + high[:, None]) / 2
    nearer = ((gap > -1) & (camera_mm[:2] < divide)).any(axis=2)
    nearer |= ((gap > -1) & (camera_mm[:2] > divide)).any(axis=2).T
    close = np.maximum(gap, gap.transpose(1, 0, 2)).max(axis=2) < 40
    hides = nearer & ~nearer.T & close
    try:
        behind = {i: np.flatnonzero(row).tolist() for i, row in enumerate(hides)}
        order = list(TopologicalSorter(behind).static_order())
    except CycleError:
        order = np.argsort(-np.hypot(*((low + high) / 2 - camera_mm[:2]).T)).tolist()
    return sorted(order, key=lambda i: (pieces[i].raised_mm, not pieces[i].toppled))


def draw_piece(canvas: Canvas, piece: Piece, shape: Array, light: Light) -> None:
    colour = {"red": light.red, "blue": light.blue}.get(piece.colour, light.other)
    pixels = canvas.view.project(shape)
    if piece.kind is Kind.PAWN:
        fill_hull(canvas.image, pixels[:32], shaded(colour, 0.9))
        fill_hull(canvas.image, pixels[32:], shaded(colour, 1.02))
        glint = pixels[32:] * 0.25 + pixels[34] * 0.25 + pixels[32:].mean(axis=0) * 0.5
        fill_hull(canvas.image, glint, shaded(colour, 1, white=0.5))
    elif piece.toppled:
        fill_hull(canvas.image, pixels, shaded(colour, 0.8))
        fill_hull(canvas.image, pixels[5:], colour)
    else:
        _draw_wall(canvas, piece, shape, pixels, colour, light.mirror)


def _draw_wall(
    canvas: Canvas, piece: Piece, shape: Array, pixels: Array, colour: Bgr, mirror: float
) -> None:
    fill_hull(canvas.image, pixels, shaded(colour, 0.75))
    if 0 < piece.x_mm < geometry.BOARD_MM and not piece.raised_mm:
        towards = (shape[5] - shape[0]) @ (np.array(canvas.view.camera_mm) - shape[2])
        face = pixels[5:] if towards > 0 else pixels[:5]
        fill_hull(canvas.image, face, shaded(colour, 0.9, white=mirror))
        # Between the two tiles that it mirrors, it mirrors a groove.
        foot, step = (face[0] + face[4]) / 2, (face[4] - face[0]) * 0.05
        groove = np.array([foot - step, foot + step, face[2] - step, face[2] + step])
        fill_hull(canvas.image, groove, shaded(colour, 0.8, white=mirror / 3))
    fill_hull(canvas.image, pixels[[1, 2, 6, 7]], shaded(colour, 1.03))
    fill_hull(canvas.image, pixels[[2, 3, 7, 8]], shaded(colour, 0.95))
