"""What the gripper does to the pieces. It knows where its fingers are, and nothing of moves."""

from __future__ import annotations

import math
from dataclasses import dataclass, replace

from quoridor_core import geometry
from quoridor_sim.scene import GantryPose, Kind, Piece
from quoridor_sim.solids import Point, to_board, to_local, top_mm, underside
from quoridor_sim.table import Table, place_of

# Estimates. Lowered, the fingertips are just above the end of a wall that meets theirs in a T.
_LOWERED_MM, _RAISED_MM = 22.0, 60.0
_OPEN_GAP_MM = 17.5
_FINGER_THICKNESS_MM = 2.0
_FINGER_WIDTH_MM = 14.4
_LEAST_PURCHASE_MM = 3.0  # Of a piece's top, that the fingers need to lift it.
_ALIGNED_DEG = 15.0
_GROOVE_CAPTURE_MM = 2.5  # A wall this near a groove finds its way in.
_HARMLESS_FALL_MM = 4.0
_DROP_AFTER_MM = 12.0
_NEAR_MM = 60.0
_TOUCH_MM = 0.01


@dataclass(frozen=True)
class _Grasp:
    piece: Piece  # As it stood.
    along_mm: float
    height_mm: float
    angle_deg: float


def _width_mm(piece: Piece) -> float:
    return geometry.PAWN_KNOB_MM if piece.kind is Kind.PAWN else geometry.WALL_THICKNESS_MM


def _name(piece: Piece) -> str:
    return f"the {piece.colour} {piece.kind}"


class Gripper:
    def __init__(self, table: Table) -> None:
        self.pose = GantryPose()
        self.collisions: list[str] = []
        self.pieces_hit: list[Piece] = []  # By the fingers, or by the piece between them.
        self.missed = 0
        self.dropped = 0
        self._table = table
        self._gap_mm = 0.0
        self._grasp: _Grasp | None = None
        self._slipping: Piece | None = None
        self._touching: set[str] = set()
        self._miss_next = self._drop_next = False

    def miss_next_grip(self) -> None:
        self._miss_next = True

    def drop_next_piece(self) -> None:
        self._drop_next = True

    def take_held(self) -> Piece | None:
        """The person takes the held piece. It is then in their hand, not on the table."""
        held, self._grasp = self.pose.held, None
        self.pose = replace(self.pose, held=None)
        return held and replace(held, raised_mm=0.0)

    def update(self, x_mm: float, y_mm: float, lift: float, grip: float, rotation: float) -> None:
        """Go to a pose near the last one. The servos are in their own units."""
        before, gap_before_mm = self.pose, self._gap_mm
        height_mm = _LOWERED_MM + (lift - 10) * (_RAISED_MM - _LOWERED_MM) / 120
        self.pose = GantryPose(x_mm, y_mm, height_mm, rotation * 90 / 65)
        self._gap_mm = _OPEN_GAP_MM * (180 - grip) / 80
        if height_mm > geometry.PAWN_HEIGHT_MM:
            self._slipping = None
        elif self._grasp is None and self._gap_mm < gap_before_mm:
            self._close(gap_before_mm)
        hits = self._carry(self._grasp, before) if self._grasp else []
        hits += self._finger_hits()
        where = f"at x = {x_mm:.0f} mm, y = {y_mm:.0f} mm"
        self.collisions += [f"{hit} {where}." for hit in hits if hit not in self._touching]
        self._touching = set(hits)

    def _hit(self, piece: Piece) -> str:
        if piece not in self.pieces_hit:
            self.pieces_hit.append(piece)
        return f"hit {_name(piece)}"

    def _near(self) -> list[Piece]:
        x_mm, y_mm = self.pose.x_mm, self.pose.y_mm
        return [
            piece
            for piece in self._table.pieces
            if abs(piece.x_mm - x_mm) < _NEAR_MM and abs(piece.y_mm - y_mm) < _NEAR_MM
        ]

    def _on_board(self, along_mm: float, across_mm: float) -> Point:
        return to_board(self.pose.x_mm, self.pose.y_mm, self.pose.angle_deg, (along_mm, across_mm))

    def _close(self, gap_before_mm: float) -> None:
        """The fingers push what stands between them to the middle, and then hold it."""
        pose = self.pose
        for piece in self._near():
            centre = (piece.x_mm, piece.y_mm)
            along_mm, across_mm = to_local(pose.x_mm, pose.y_mm, pose.angle_deg, centre)
            purchase_mm = top_mm(replace(piece, lean_deg=0.0), centre) - pose.height_mm
            askew_deg = abs(math.remainder(piece.angle_deg - pose.angle_deg, 180))
            if (
                piece == self._slipping
                or purchase_mm <= 0
                or abs(along_mm) > _FINGER_WIDTH_MM / 2
                or abs(across_mm) > (gap_before_mm - _width_mm(piece)) / 2 + _TOUCH_MM
                or (piece.kind is Kind.WALL and askew_deg > _ALIGNED_DEG)
            ):
                continue
            play_mm = max(0.0, (self._gap_mm - _width_mm(piece)) / 2)
            x_mm, y_mm = self._on_board(along_mm, max(-play_mm, min(play_mm, across_mm)))
            self._table.remove(piece)
            pushed = replace(piece, x_mm=x_mm, y_mm=y_mm, lean_deg=0.0)
            if play_mm > 0:
                self._table.add(pushed)
            elif self._miss_next or purchase_mm < _LEAST_PURCHASE_MM:
                self.missed += self._miss_next
                self._miss_next, self._slipping = False, pushed
                self._table.add(pushed)
            else:
                self._grasp = _Grasp(pushed, along_mm, pose.height_mm, pose.angle_deg)
            return

    def _carry(self, grasp: _Grasp, before: GantryPose) -> list[str]:
        pose = self.pose
        x_mm, y_mm = self._on_board(grasp.along_mm, 0)
        held = replace(
            grasp.piece,
            x_mm=x_mm,
            y_mm=y_mm,
            angle_deg=grasp.piece.angle_deg + pose.angle_deg - grasp.angle_deg,
            lean_deg=0.0,
            raised_mm=max(0.0, pose.height_mm - grasp.height_mm),
        )
        carried_mm = math.hypot(x_mm - grasp.piece.x_mm, y_mm - grasp.piece.y_mm)
        if self._drop_next and carried_mm > _DROP_AFTER_MM:
            self._drop_next = False
            self.dropped += 1
            self._let_go(replace(held, toppled=True, angle_deg=held.angle_deg + 35))
            return []
        if self._gap_mm > _width_mm(held):
            return self._set_down(held)
        self.pose = replace(pose, held=held)

        bottom_mm = held.raised_mm - (geometry.TILE_HEIGHT_MM if held.kind is Kind.WALL else 0)
        if bottom_mm >= geometry.PAWN_HEIGHT_MM:
            return []
        carrying = f"Carrying {_name(held)}, the gripper"
        points = underside(held)
        hits = [
            f"{carrying} {self._hit(piece)}"
            for piece in self._near()
            if any(top_mm(piece, point) > bottom_mm for point in points)
        ]
        moved = (pose.x_mm, pose.y_mm, pose.angle_deg) != (
            before.x_mm,
            before.y_mm,
            before.angle_deg,
        )
        if moved and bottom_mm <= 0:
            hits.append(f"{carrying} dragged it over the board")
        return hits

    def _set_down(self, held: Piece) -> list[str]:
        if held.raised_mm > _HARMLESS_FALL_MM:
            self._let_go(replace(held, toppled=True))
            return []
        if held.kind is Kind.PAWN:
            self._let_go(held)
            return []
        if (place := place_of(held)) is not None:
            groove = (*geometry.centre(place), geometry.angle_deg(place))
            along_mm, across_mm = to_local(*groove, (held.x_mm, held.y_mm))
            if abs(across_mm) <= _GROOVE_CAPTURE_MM:
                x_mm, y_mm = to_board(*groove, (along_mm, 0))
                self._let_go(replace(held, x_mm=x_mm, y_mm=y_mm, angle_deg=groove[2]))
                return []
        self._let_go(replace(held, toppled=True))
        return [f"The gripper pressed {_name(held)} onto the tiles"]

    def _let_go(self, piece: Piece) -> None:
        self._grasp = None
        # The fingers are still around it, so touching it is no collision until they have risen.
        self._slipping = replace(piece, raised_mm=0.0)
        self._table.add(self._slipping)

    def _finger_hits(self) -> list[str]:
        if self.pose.height_mm >= geometry.PAWN_HEIGHT_MM:
            return []
        inner_mm = self._gap_mm / 2 + 2 * _TOUCH_MM
        if self._grasp:
            inner_mm = _width_mm(self._grasp.piece) / 2
        points = [
            self._on_board(_FINGER_WIDTH_MM * i / 4, side * across_mm)
            for side in (-1, 1)
            for across_mm in (inner_mm, inner_mm + _FINGER_THICKNESS_MM)
            for i in range(-2, 3)
        ]
        return [
            f"The gripper {self._hit(piece)}"
            for piece in self._near()
            if piece != self._slipping
            and any(top_mm(piece, point) > self.pose.height_mm for point in points)
        ]
