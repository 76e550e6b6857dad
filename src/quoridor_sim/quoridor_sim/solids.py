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
    along, left = to_local(piece.x_mm, piece.y_mm, piece.angle_deg, point)
    along, across = abs(along), abs(left)
    if piece.kind is Kind.WALL:
        if piece.toppled:
            under = along <= piece.length_mm / 2 and across <= geometry.WALL_PEAK_MM / 2
            return geometry.WALL_THICKNESS_MM if under else -math.inf
        return _wall_top_mm(piece, along, left)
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


def _wall_top_mm(wall: Piece, along_mm: float, left_mm: float) -> float:
    """A wall that leans overhangs on one side, and slopes on the other."""
    if along_mm > wall.length_mm / 2:
        return -math.inf
    gable_mm = geometry.WALL_PEAK_MM - geometry.WALL_END_MM
    height_mm = geometry.WALL_PEAK_MM - gable_mm * along_mm / (wall.length_mm / 2)
    slope, half_mm = math.tan(math.radians(abs(wall.lean_deg))), geometry.WALL_THICKNESS_MM / 2
    leeward_mm = -left_mm if wall.lean_deg < 0 else left_mm
    if not -half_mm <= leeward_mm <= half_mm + slope * height_mm:
        return -math.inf
    return min(height_mm, (leeward_mm + half_mm) / slope) if slope else height_mm


def crowds(pawn: Piece, other: Piece) -> bool:
    """Whether a standing pawn's base overlaps the foot of another piece."""
    along, across = map(
        abs, to_local(other.x_mm, other.y_mm, other.angle_deg, (pawn.x_mm, pawn.y_mm))
    )
    if other.kind is Kind.PAWN:
        return math.hypot(along, across) < geometry.PAWN_BASE_MM
    beyond = (
        max(0.0, along - other.length_mm / 2),
        max(0.0, across - geometry.WALL_THICKNESS_MM / 2),
    )
    return math.hypot(*beyond) < geometry.PAWN_BASE_MM / 2


def underside(piece: Piece) -> list[Point]:
    """Points under a standing piece, close enough that no other piece fits between them."""
    if piece.kind is Kind.WALL:
        half_mm = piece.length_mm / 2 - _GIVE_MM
        local = [(half_mm * i / 6, 0.0) for i in range(-6, 7)]
    else:
        rim_mm = geometry.PAWN_BASE_MM / 2 - _GIVE_MM
        local = [(0.0, 0.0), *(to_board(0, 0, deg, (rim_mm, 0)) for deg in range(0, 360, 45))]
    return [to_board(piece.x_mm, piece.y_mm, piece.angle_deg, point) for point in local]
