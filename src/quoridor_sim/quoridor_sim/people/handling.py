"""Rearranging the simulated table by hand. Each change is made in an instant."""

from __future__ import annotations

import math

from quoridor_core import (
    RACK_SLOTS,
    SQUARES,
    Board,
    Colour,
    Move,
    Place,
    QuoridorError,
    RackSlot,
    Square,
    Wall,
    geometry,
    parse_place,
)
from quoridor_core.rules import clash
from quoridor_sim.scene import Kind, Piece
from quoridor_sim.table import Table, place_of


def racked_wall(table: Table, colour: Colour) -> Piece | None:
    slots = sorted(table.board().rack(colour))
    return table.at(RackSlot(colour, slots[-1])) if slots else None


def free_slot(table: Table, colour: str) -> RackSlot:
    """In the wall's own rack if there is room."""
    free = [slot for slot in RACK_SLOTS if table.at(slot) is None]
    if not free:
        raise QuoridorError("Both racks are full.")
    return next((slot for slot in free if slot.colour == colour), free[0])


def put_aside(table: Table, piece: Piece) -> None:
    """A wall goes in its rack, and a pawn on the nearest free square."""
    if piece.kind is Kind.WALL:
        table.put(piece, free_slot(table, piece.colour))
        return
    here = piece.x_mm, piece.y_mm
    free = (square for square in SQUARES if table.at(square) is None)
    table.put(piece, min(free, key=lambda square: math.dist(geometry.centre(square), here)))


def piece_for(table: Table, move: Move, colour: Colour = Colour.BLUE) -> Piece | None:
    """What the person picks up to make a move."""
    if isinstance(move, Square):
        return table.pawn(colour)
    return racked_wall(table, colour) or racked_wall(table, colour.other)


def arrange(table: Table, wanted: Board, in_hand: Piece | None = None) -> None:
    """Put the pawns and walls as wanted, and every other wall in its rack."""
    pieces = [*table.pieces, *([in_hand] if in_hand else [])]
    spare = []
    for piece in pieces:
        place = place_of(piece) if piece is not in_hand else None
        if piece.kind is Kind.PAWN:
            if (square := wanted.pawn(Colour(piece.colour))) and place != square:
                table.put(piece, square)
        elif not (isinstance(place, RackSlot) or place in wanted.walls):
            spare.append(piece)
    for wall, colour in sorted(wanted.walls.items()):
        if table.at(wall) is None:
            own = Colour.RED if colour == Colour.RED else Colour.BLUE
            found = (
                spare.pop() if spare else racked_wall(table, own) or racked_wall(table, own.other)
            )
            if found:
                table.put(found, wall)
    for piece in spare:
        table.put(piece, free_slot(table, piece.colour))


def resolve(table: Table, source: str, target: str) -> tuple[Piece, Place]:
    """The piece and the place that a MoveByHand request names."""
    source, target = source.strip().lower(), target.strip().lower()
    if source in ("red", "blue"):
        piece = table.pawn(Colour(source))
    elif source in ("red:", "blue:"):
        piece = racked_wall(table, Colour(source[:-1]))
    else:
        piece = table.at(parse_place(source))
    if piece is None:
        where = f"in the {source[:-1]} rack" if source.endswith(":") else f"at {source}"
        raise QuoridorError(f"There is no piece {where}.")
    place = free_slot(table, target[:-1]) if target in ("red:", "blue:") else parse_place(target)
    if isinstance(place, Square) != (piece.kind is Kind.PAWN):
        raise QuoridorError(f"A {piece.kind} cannot stand at {place}.")
    if table.at(place) not in (None, piece):
        raise QuoridorError(f"There is already a piece at {place}.")
    if isinstance(place, Wall) and (other := in_the_way(table, place, piece)):
        raise QuoridorError(f"A wall does not fit at {place}: the one at {other} is in the way.")
    return piece, place


def in_the_way(table: Table, wall: Wall, moved: Piece | None = None) -> Wall | None:
    """Walls that overlap or cross cannot both stand in the grooves."""
    others = (other for other in table.board().walls if table.at(other) != moved)
    return next((other for other in others if clash(wall, other)), None)
