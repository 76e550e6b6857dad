"""The pieces on a printed board: folded from card, or flat counters and strips."""

import math

import numpy as np

from quoridor_core.geometry import GROOVE_MM
from quoridor_kit import pieces as kit
from quoridor_sim.render import pieces as machines
from quoridor_sim.render.canvas import Canvas, fill_hull, rectangle, ring, shaded
from quoridor_sim.render.light import Light
from quoridor_sim.render.printed_board import Print
from quoridor_sim.render.view import Array
from quoridor_sim.scene import Kind, Piece

_CARD_MM, _COUNTER_MM = 0.3, 2.0  # Thicknesses.
_WALL_FACES = ([0, 1, 5, 4], [2, 3, 4, 5])
_PAWN_FACES = ([0, 1, 4], [1, 2, 4], [2, 3, 4], [3, 0, 4])


def shape_mm(piece: Piece, printed: Print) -> Array:
    """Points that span a piece, in the print's millimetres, which its own scale has changed."""
    foot = np.array([piece.x_mm, piece.y_mm, 0.0])
    if printed.pieces == "tall":
        local = machines.shape_mm(piece) - foot
    else:
        local = _flat(piece, printed) if printed.pieces == "flat" else _folded(piece)
        cos, sin = math.cos(math.radians(piece.angle_deg)), math.sin(math.radians(piece.angle_deg))
        local = local @ np.array([[cos, sin, 0], [-sin, cos, 0], [0, 0, 1]])
    foot[2] = printed.height_mm(foot[:2])
    return local / printed.scale + foot


def draw_piece(canvas: Canvas, piece: Piece, shape: Array, light: Light, printed: Print) -> None:
    if printed.pieces == "tall":
        machines.draw_piece(canvas, piece, shape, light)
        return
    colour = {"red": light.red, "blue": light.blue}.get(piece.colour, light.other)
    pixels = canvas.view.project(shape)
    if printed.pieces == "flat":
        fill_hull(canvas.image, pixels, colour)
        return
    fill_hull(canvas.image, pixels, shaded(colour, 0.55))  # The open end of a wall is in shade.
    to_lamp = np.array([*(-slope for slope in light.lamp_slope), 1.0])
    for face in _PAWN_FACES if piece.kind is Kind.PAWN else _WALL_FACES:
        first, second, third = shape[face[:3]]
        out = np.cross(second - first, third - first)
        if out @ (canvas.view.camera_mm - first) > 0:
            lit = out @ to_lamp / np.linalg.norm(out) / np.linalg.norm(to_lamp)
            fill_hull(canvas.image, pixels[face], shaded(colour, 0.72 + 0.35 * max(0.0, lit)))


def _flat(piece: Piece, printed: Print) -> Array:
    if piece.kind is Kind.PAWN:
        return np.concatenate([ring((0, 0, z), printed.counter_mm / 2) for z in (0, _COUNTER_MM)])
    half, side = piece.length_mm / 2, printed.strip_mm / 2
    return np.concatenate([rectangle(-half, -side, half, side, z) for z in (0, _CARD_MM)])


def _folded(piece: Piece) -> Array:
    """The corners of the foot, and then the peak or the ends of the ridge."""
    if piece.kind is Kind.PAWN:
        half = kit.PAWN_BASE_MM / 2
        points = np.array([*rectangle(-half, -half, half, half, 0), (0, 0, kit.PAWN_HEIGHT_MM)])
        lying = points[:, ::-1] * [1, 1, -1] + [-kit.PAWN_HEIGHT_MM / 2, 0, half]
        return lying if piece.toppled else points
    half, side = piece.length_mm / 2, GROOVE_MM / 2
    ridge = [(x, 0, kit.WALL_HEIGHT_MM) for x in (-half, half)]
    points = np.array([*rectangle(-half, -side, half, side, 0), *ridge])
    lying = points[:, [0, 2, 1]] * [1, 1, -1] + [0, -kit.WALL_HEIGHT_MM / 2, side]
    return lying if piece.toppled else points
