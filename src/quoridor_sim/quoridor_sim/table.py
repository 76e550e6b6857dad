"""The pieces on the simulated table, and where they stand."""

from __future__ import annotations

import cmath
import math
import random
from dataclasses import replace

from quoridor_core import (
    RACK_SLOTS,
    SQUARES,
    WALLS,
    Board,
    Colour,
    Place,
    Position,
    RackSlot,
    Square,
    Wall,
    geometry,
)
from quoridor_sim.scene import Kind, Piece
from quoridor_sim.solids import crowds

# How far from a place's centre a standing piece still counts as being there.
_PAWN_SLACK_MM = 10.0
_WALL_SLACK_MM = 6.0
_WALL_SLACK_DEG = 15.0

_WALL_PLACES: tuple[Place, ...] = (*WALLS, *RACK_SLOTS)
_WALL_CENTRES = [(place, geometry.centre(place)) for place in _WALL_PLACES]
_SQUARE_CENTRES: list[tuple[Place, geometry.Point]] = [(s, geometry.centre(s)) for s in SQUARES]


def place_of(piece: Piece) -> Place | None:
    """The square, wall place or rack slot that a piece properly stands in."""
    if piece.toppled:
        return None
    pawn = piece.kind is Kind.PAWN
    slack_mm = _PAWN_SLACK_MM if pawn else _WALL_SLACK_MM
    for place, (x_mm, y_mm) in _SQUARE_CENTRES if pawn else _WALL_CENTRES:
        if abs(x_mm - piece.x_mm) <= slack_mm and abs(y_mm - piece.y_mm) <= slack_mm:
            turn_deg = math.remainder(piece.angle_deg - geometry.angle_deg(place), 180)
            if pawn or abs(turn_deg) <= _WALL_SLACK_DEG:
                return place
    return None


class Table:
    """Starts set up for a game. A piece in the gripper is not on the table."""

    def __init__(self, rng: random.Random | None = None, off_centre_mm: float = 0.0) -> None:
        """With `rng`, pieces are put down a little askew, and pawns up to `off_centre_mm` out."""
        self._rng, self._off_centre_mm = rng, off_centre_mm
        self._places: dict[Piece, Place | None] = {}
        self.set_up()

    @property
    def pieces(self) -> tuple[Piece, ...]:
        return tuple(self._places)

    def set_up(self) -> None:
        self._places.clear()
        for colour in Colour:
            self.put(Piece(Kind.PAWN, colour.value, 0, 0), Position().pawn(colour))
        for slot in RACK_SLOTS:
            self.put(Piece(Kind.WALL, slot.colour.value, 0, 0), slot)

    def add(self, piece: Piece) -> None:
        """Let go of a piece exactly where it is."""
        self._places[piece] = place_of(piece)

    def remove(self, piece: Piece) -> None:
        del self._places[piece]

    def put(self, piece: Piece, place: Place, with_care: bool = False) -> None:
        """Stand a piece in a place by hand, from wherever it is, on the table or not."""
        is_pawn = piece.kind is Kind.PAWN
        self._places.pop((is_pawn and self.pawn(Colour(piece.colour))) or piece, None)
        x_mm, y_mm = geometry.centre(place)
        angle_deg, lean_deg = geometry.angle_deg(place), 0.0
        if self._rng and is_pawn:
            x_mm += self._rng.uniform(-1.4, 1.4)
            y_mm += self._rng.uniform(-1.4, 1.4)
        elif self._rng:
            slide_mm, lean_deg = self._rng.uniform(-1, 1), self._rng.uniform(-3, 3)
            x_mm, y_mm = (x_mm, y_mm + slide_mm) if angle_deg else (x_mm + slide_mm, y_mm)
        upright = replace(piece, toppled=False, raised_mm=0.0)
        stood = replace(upright, x_mm=x_mm, y_mm=y_mm, angle_deg=angle_deg, lean_deg=lean_deg)
        if self._rng and is_pawn and self._off_centre_mm and not with_care:
            off = cmath.rect(
                self._rng.uniform(0, self._off_centre_mm), self._rng.uniform(0, math.tau)
            )
            x_mm, y_mm = geometry.centre(place)
            astray = replace(stood, x_mm=x_mm + off.real, y_mm=y_mm + off.imag)
            stood = stood if any(crowds(astray, other) for other in self._places) else astray
        for pawn, square in list(self._places.items()):
            if square and pawn.kind is Kind.PAWN and not is_pawn and crowds(pawn, stood):
                self.put(pawn, square, with_care=True)  # The hand makes room for its wall.
        self.add(stood)

    def at(self, place: Place) -> Piece | None:
        return next((piece for piece, there in self._places.items() if there == place), None)

    def pawn(self, colour: Colour) -> Piece | None:
        return next((p for p in self._places if p.kind is Kind.PAWN and p.colour == colour), None)

    def strays(self) -> list[Piece]:
        """The pieces that are toppled, or stand in no proper place."""
        return [piece for piece, place in self._places.items() if place is None]

    def board(self) -> Board:
        """The truth, in the form that a perfect camera would report. Strays are left out."""
        placed = self._places.items()
        pawns = {piece.colour: place for piece, place in placed if isinstance(place, Square)}
        slots = [place for _, place in placed if isinstance(place, RackSlot)]
        return Board(
            pawns.get(Colour.RED),
            pawns.get(Colour.BLUE),
            {place: piece.colour for piece, place in placed if isinstance(place, Wall)},
            frozenset(slot.index for slot in slots if slot.colour is Colour.RED),
            frozenset(slot.index for slot in slots if slot.colour is Colour.BLUE),
        )
