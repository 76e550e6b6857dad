"""Random tables, as untidy as people leave them, and the mishaps that must never read as ok."""

import math
import random
from collections.abc import Callable
from dataclasses import replace

from quoridor_core import RACK_SLOTS, SQUARES, WALLS, Board, Colour, Place, Square, Wall, geometry
from quoridor_core.rules import clash
from quoridor_sim.scene import Hand, Kind, Piece, Scene


def random_board(rng: random.Random, wall_count: int | None = None) -> Board:
    """Up to 20 walls from the racks. As in play, many touch one another or stand by a pawn."""
    red, blue = rng.sample(SQUARES, 2)
    slots = rng.sample(RACK_SLOTS, len(RACK_SLOTS))
    wall_count = rng.randint(0, 20) if wall_count is None else wall_count
    walls: dict[Wall, str] = {}
    for slot in slots[:wall_count]:
        free = [wall for wall in WALLS if not any(clash(wall, other) for other in walls)]
        pieces: list[Place] = [red, blue, *walls]
        anchor = geometry.centre(rng.choice(pieces))
        near = [wall for wall in free if math.dist(geometry.centre(wall), anchor) < 61]
        place = rng.choice(near if near and rng.random() < 0.5 else free)
        walls[place] = "other" if rng.random() < 0.03 else slot.colour.value
    racks = (frozenset(s.index for s in slots[wall_count:] if s.colour is side) for side in Colour)
    return Board(red, blue, walls, *racks)


def stand(board: Board, rng: random.Random) -> Scene:
    """Pawns up to 4.5 mm off centre; walls of any length, leaning and slid along their grooves."""
    pieces = []
    for side in Colour:
        if square := board.pawn(side):
            x_mm, y_mm = (mm + rng.uniform(-4.5, 4.5) for mm in geometry.centre(square))
            pieces.append(Piece(Kind.PAWN, side.value, x_mm, y_mm))
    for slot in RACK_SLOTS:
        if slot.index in board.rack(slot.colour):
            pieces.append(_wall(slot, slot.colour.value, 20, 4, rng))
    for wall, colour in board.walls.items():
        x_mm, y_mm = geometry.centre(wall)
        along, across = (0, 1) if wall.horizontal else (1, 0)
        gaps = [(abs(x - x_mm), abs(y - y_mm)) for x, y in map(geometry.centre, board.walls)]
        hemmed_in = any(0 < gap[along] < 61 and gap[across] < 1 for gap in gaps)
        pieces.append(_wall(wall, colour, 15, 1.5 if hemmed_in else 6, rng))
    return Scene(tuple(pieces))


def _wall(place: Place, colour: str, lean_deg: float, slide_mm: float, rng: random.Random) -> Piece:
    x_mm, y_mm = geometry.centre(place)
    angle_deg, slide = geometry.angle_deg(place), rng.uniform(-slide_mm, slide_mm)
    x_mm, y_mm = (x_mm, y_mm + slide) if angle_deg else (x_mm + slide, y_mm)
    lean = rng.triangular(-lean_deg, lean_deg)
    return Piece(Kind.WALL, colour, x_mm, y_mm, angle_deg, lean, rng.uniform(48, 56))


def _arm(scene: Scene, rng: random.Random) -> Scene:
    """The palm is over a square. It is low, or a slanting view could see under it."""
    x_mm, y_mm = geometry.centre(rng.choice(SQUARES))
    arm = rng.uniform(0, math.tau)
    x_mm, y_mm = x_mm - 70 * math.cos(arm), y_mm - 70 * math.sin(arm)
    return replace(scene, hand=Hand(x_mm, y_mm, math.degrees(arm), 30, rng.randrange(30)))


def _flat_wall(scene: Scene, rng: random.Random) -> Scene:
    """Half of them lie square to the grooves, as one that has just fallen over does."""
    angle_deg = rng.choice((rng.uniform(0, 360), 90.0 * rng.randrange(4)))
    wall = Piece(Kind.WALL, rng.choice(("red", "blue")), 0, 0, angle_deg, toppled=True)
    return _dropped(scene, wall, 28, rng)


def _toppled_pawn(scene: Scene, rng: random.Random) -> Scene:
    pawn = replace(scene.pieces[0], angle_deg=rng.uniform(0, 360), toppled=True)
    return _dropped(replace(scene, pieces=scene.pieces[1:]), pawn, 16, rng)


def _straddling_pawn(scene: Scene, rng: random.Random) -> Scene:
    """Within 2 mm of the middle of a groove that has no wall in it."""
    while True:
        x_mm, y_mm = geometry.centre(Square(rng.randrange(8), rng.randrange(9)))
        x_mm, y_mm = x_mm + rng.uniform(13, 17), y_mm + rng.uniform(-4, 4)
        pawn = replace(scene.pieces[0], x_mm=x_mm, y_mm=y_mm)
        pawn = rng.choice((pawn, replace(pawn, x_mm=y_mm, y_mm=x_mm)))
        if _room_mm(pawn, scene.pieces[1:]) > 10:
            return replace(scene, pieces=(pawn, *scene.pieces[1:]))


def _dropped(scene: Scene, piece: Piece, room_mm: float, rng: random.Random) -> Scene:
    """With the piece somewhere that has room for it, or failing that, the most room."""
    spots = [
        replace(piece, x_mm=rng.uniform(15, 249), y_mm=rng.uniform(15, 249)) for _ in range(40)
    ]
    best = max(spots, key=lambda spot: min(room_mm, _room_mm(spot, scene.pieces)))
    return replace(scene, pieces=(*scene.pieces, best))


def _room_mm(spot: Piece, pieces: tuple[Piece, ...]) -> float:
    def gap_mm(piece: Piece) -> float:
        x, y = abs(piece.x_mm - spot.x_mm), abs(piece.y_mm - spot.y_mm)
        if piece.kind is Kind.PAWN:
            return math.hypot(x, y) - geometry.PAWN_BASE_MM / 2
        along, across = (y, x) if piece.angle_deg else (x, y)
        return math.hypot(max(0, along - piece.length_mm / 2), across)

    return min(map(gap_mm, pieces), default=math.inf)


# Each takes a scene from `stand`, whose first piece is a pawn.
MISHAPS: dict[str, Callable[[Scene, random.Random], Scene]] = {
    "arm": _arm,
    "flat wall": _flat_wall,
    "toppled pawn": _toppled_pawn,
    "straddling pawn": _straddling_pawn,
}
