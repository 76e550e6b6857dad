"""The shapes of the pieces, as far as the gripper can touch them."""

import math

from quoridor_core import geometry
from quoridor_sim.scene import Kind, Piece

Point = tuple[float, float]

_KNOB_FOOT_MM = 21.0
# Pieces that overlap by less than this nudge each other aside.
_GIVE_MM = 1.0


def to_local(x_mm: float, y_mm: float, angle_deg: float, point: Point) -> Point:
    """How far a point lies along, and to the left of, a line through (x, y)."""
    cos, sin = math.cos(math.radians(angle_deg)), math.sin(math.radians(angle_deg))
    dx, dy = point[0] - x_mm, point[1] - y_mm
    return dx * cos + dy * sin, dy * cos - dx * sin


def to_board(x_mm: float, y_mm: float, angle_deg: float, local: Point) -> Point:
    dx, dy = to_local(0, 0, -angle_deg, local)
    return x_mm + dx, y_mm + dy


def top_mm(piece: Piece, point: Point) -> float:
    """The height of a piece at a point; minus infinity beside it."""
    along, across = map(abs, to_local(piece.x_mm, piece.y_mm, piece.angle_deg, point))
    if piece.kind is Kind.WALL:
        if piece.toppled:
            under = along <= piece.length_mm / 2 and across <= geometry.WALL_PEAK_MM / 2
            return geometry.WALL_THICKNESS_MM if under else -math.inf
        if along > piece.length_mm / 2 or across > geometry.WALL_THICKNESS_MM / 2:
            return -math.inf
        gable_mm = geometry.WALL_PEAK_MM - geometry.WALL_END_MM
        return geometry.WALL_PEAK_MM - gable_mm * along / (piece.length_mm / 2)
    base_mm, knob_mm = geometry.PAWN_BASE_MM / 2, geometry.PAWN_KNOB_MM / 2
    if piece.toppled:
        under = along <= geometry.PAWN_HEIGHT_MM / 2 and across <= base_mm
        return geometry.PAWN_BASE_MM if under else -math.inf
    radius_mm = math.hypot(along, across)
    if radius_mm <= knob_mm:
        return geometry.PAWN_HEIGHT_MM
    if radius_mm > base_mm:
        return -math.inf
    return _KNOB_FOOT_MM * (base_mm - radius_mm) / (base_mm - knob_mm)


def underside(piece: Piece) -> list[Point]:
    """Points under a standing piece, close enough that no other piece fits between them."""
    if piece.kind is Kind.WALL:
        half_mm = piece.length_mm / 2 - _GIVE_MM
        local = [(half_mm * i / 6, 0.0) for i in range(-6, 7)]
    else:
        rim_mm = geometry.PAWN_BASE_MM / 2 - _GIVE_MM
        local = [(0.0, 0.0), *(to_board(0, 0, deg, (rim_mm, 0)) for deg in range(0, 360, 45))]
    return [to_board(piece.x_mm, piece.y_mm, piece.angle_deg, point) for point in local]
