"""Reads what stands or lies on the printed board, in frames whose pose is known."""

from collections.abc import Iterator
from functools import partial

import cv2
import numpy as np

from quoridor_core import RACK_SLOTS, WALLS, Board, Colour, Place, geometry
from quoridor_core.hazards import Flaw
from quoridor_core.placement import Placement
from quoridor_vision.arrays import Flags, Floats, Image
from quoridor_vision.layout import BOARD_PLACES, PLACES, nearest_square
from quoridor_vision.pieces.colours import NAMES, OTHER, PieceColours
from quoridor_vision.pieces.cover import blobs, opened, square
from quoridor_vision.pieces.light_doubts import MIN_LEVEL, TOO_DARK
from quoridor_vision.pose.board_pose import BoardPose
from quoridor_vision.pose.top_view import SHAPE, TopView, board_zone, to_mm
from quoridor_vision.printed import grid
from quoridor_vision.printed.paint import PAINTS, Paint, find_paint
from quoridor_vision.printed.pawns import PaperPawn, find_pawns
from quoridor_vision.printed.shapes import area_mm2
from quoridor_vision.printed.walls import (
    HEIGHTS_MM,
    PaperWall,
    PaperWalls,
    colourless_walls,
    find_walls,
)
from quoridor_vision.reading import Doubt, Findings, Reading, Sketch, Status, obstructed, unsure
from quoridor_vision.table_reader import MAX_OFF_CENTRE_MM, PAWN_FLAWS

_STRAY_MM2, _HAND_MM2 = 45, 900  # of colour that no piece explains
_LEAST_LEAD_MM2 = 12
_MOST_BARE_SHARE = 0.25
_SIGMA_MM = 2.0  # Places are tried in steps, and a seam may be out by as much.
_BOARD, _BY_THE_BOARD = board_zone(-1), board_zone(3)

_Pawns = dict[int, PaperPawn]


class PrintedReader:
    """It is used as a TableReader is."""

    def __init__(self, pose: BoardPose, frame_shape: tuple[int, ...], shrink: int = 1) -> None:
        self.pose = pose
        self.top_view = TopView(pose, frame_shape)
        self._shrink = shrink
        self._heights_mm: tuple[float, ...] = HEIGHTS_MM  # For haste: the last that was found.

    def read(
        self,
        view: Image,
        colours: PieceColours,
        steady_light: bool = True,
        hasty: bool = False,
        has_gantry: bool = True,
    ) -> Findings:
        paint = find_paint(view, self.top_view.seen, colours)
        walls = find_walls(self.pose, paint, self._heights_mm if hasty else HEIGHTS_MM)
        self._heights_mm = (walls.height_mm,)
        pawns = find_pawns(self.pose, paint, {c: _grown(_cover(walls.certain, c)) for c in PAINTS})
        doubts = list(_doubts(paint, walls, pawns))
        doubts = [doubt for doubt in doubts if doubt.hazard] or doubts
        sketch = Sketch(
            self.pose,
            self._shrink,
            partial(_outlines_mm, walls.certain, pawns),
            partial(_placements, walls.certain, pawns),
        )
        reading = Reading.despite(doubts, _board(walls.certain, pawns), 1.0, sketch)
        return Findings(reading, doubts[0].hazard if doubts else None)


def _cover(walls: list[PaperWall], colour: int) -> Flags:
    return _union([wall.body for wall in walls if wall.colour == colour])


def _union(masks: list[Flags]) -> Flags:
    return np.asarray(np.any(masks, axis=0) if masks else np.zeros(SHAPE[0] * SHAPE[1], bool))


def _grown(mask: Flags) -> Flags:
    return np.asarray(cv2.dilate(mask.reshape(SHAPE).view(np.uint8), square(3)).ravel() > 0)


def _doubts(paint: Paint, walls: PaperWalls, pawns: _Pawns) -> Iterator[Doubt]:
    if paint.level < MIN_LEVEL:
        yield TOO_DARK
        return
    if cut_off := list(blobs(_BOARD & ~paint.seen)):
        yield unsure(Flaw.CUT_OFF, nearest_square(to_mm(cut_off[0][0].mean(axis=0))))
        return
    near_pieces = _union([w.reach for w in walls.certain] + [p.reach for p in pawns.values()])
    unjudged = near_pieces | (paint.kinds.ravel() > 0)
    if len(walls.certain) == len(RACK_SLOTS) and len(pawns) == len(PAWN_FLAWS):
        unjudged |= paint.is_glaring.ravel()  # It wipes out the grid, but it hides no piece now.
    yield from map(obstructed, grid.hidden_grooves(paint, unjudged)[:1])
    yield from _strays(paint, walls, pawns)
    yield from _pawn_doubts(paint, walls.certain, pawns, near_pieces)
    for wall in walls.certain:
        if wall.colour == OTHER and paint.has_no_hue.ravel()[wall.body].mean() > 0.5:
            yield unsure(Flaw.WASHED_OUT, PLACES[wall.place])
    if len(walls.certain) < len(RACK_SLOTS):  # Otherwise there is no wall left to be hidden.
        on_board = (wall.place for wall in walls.possible if wall.place < BOARD_PLACES)
        yield from (unsure(Flaw.WALL_HIDDEN, PLACES[place]) for place in on_board)
        for place in colourless_walls(paint, near_pieces)[:1]:
            yield Doubt(Status.UNSURE, f"What is at {PLACES[place]} has too little colour to read.")
    if len(walls.certain) > len(RACK_SLOTS):
        yield Doubt(Status.UNSURE, "There seem to be more walls than a set has: is the print grey?")
    if not pawns and not paint.kinds.any():
        yield Doubt(Status.UNSURE, "No piece is in view, or the picture has no colour.")


def _pawn_doubts(
    paint: Paint, walls: list[PaperWall], pawns: _Pawns, near_pieces: Flags
) -> Iterator[Doubt]:
    for colour, (hidden, lying, between) in PAWN_FLAWS.items():
        by_walls = _union([wall.reach for wall in walls if wall.colour == colour])
        no_wall = (paint.kinds.ravel() == colour) & ~by_walls
        if (pawn := pawns.get(colour)) is None:
            glimpses = blobs(no_wall.reshape(SHAPE).view(np.uint8) * 255 & _BOARD)
            places = [nearest_square(to_mm(outline.mean(axis=0))) for outline, _ in glimpses]
            places += grid.covered_squares(paint, near_pieces)
            others = [other.square for other in pawns.values()]
            yield from [unsure(hidden, place) for place in places if place not in others][:1]
        elif pawn.off_centre_mm > MAX_OFF_CENTRE_MM:
            yield unsure(between, pawn.square)
        elif pawn.bare_share > _MOST_BARE_SHARE:
            yield unsure(lying, pawn.square)
        else:
            # A wall may bulge beyond its outline, so within its reach a pawn must show more.
            stands_clear = area_mm2(no_wall & pawn.reach) >= _LEAST_LEAD_MM2
            if pawn.lead_mm2 < (_LEAST_LEAD_MM2 if stands_clear else _STRAY_MM2):
                yield unsure(hidden, pawn.square)


def _strays(paint: Paint, walls: PaperWalls, pawns: _Pawns) -> Iterator[Doubt]:
    """Colour that no piece explains. Two colours mix where they meet, so any will do for that."""
    kinds, pieces = paint.kinds.ravel(), [(wall.colour, wall.reach) for wall in walls.certain]
    pieces += [(colour, pawn.reach) for colour, pawn in pawns.items()]
    loose = (kinds > 0) & ~_union([reach for _, reach in pieces])
    for colour in PAWN_FLAWS:
        loose |= (kinds == colour) & ~_union([reach for own, reach in pieces if own == colour])
    mask = opened(loose.reshape(SHAPE).view(np.uint8) * 255, 2) & _BY_THE_BOARD
    for outline, size_mm2 in sorted(blobs(mask), key=lambda blob: -blob[1]):
        place = nearest_square(to_mm(outline.mean(axis=0)))
        if size_mm2 > _STRAY_MM2:
            yield obstructed(place) if size_mm2 > _HAND_MM2 else unsure(Flaw.MISPLACED, place)


def _board(walls: list[PaperWall], pawns: _Pawns) -> Board:
    slots = [RACK_SLOTS[wall.place - BOARD_PLACES] for wall in walls if wall.place >= BOARD_PLACES]
    squares = {NAMES[colour]: pawn.square for colour, pawn in pawns.items()}
    return Board(
        squares.get("red"),
        squares.get("blue"),
        {WALLS[wall.place]: NAMES[wall.colour] for wall in walls if wall.place < BOARD_PLACES},
        *(frozenset(slot.index for slot in slots if slot.colour is side) for side in Colour),
    )


def _outlines_mm(walls: list[PaperWall], pawns: _Pawns) -> Iterator[tuple[str, str, Floats]]:
    for colour, pawn in pawns.items():
        yield str(pawn.square), NAMES[colour], pawn.outline_mm
    for wall in walls:
        yield str(PLACES[wall.place]), NAMES[wall.colour], wall.outline_mm


def _placements(walls: list[PaperWall], pawns: _Pawns) -> tuple[Placement, ...]:
    found: list[tuple[Place, int, Floats]] = [
        (pawn.square, colour, pawn.foot_mm) for colour, pawn in pawns.items()
    ]
    found += [(PLACES[wall.place], wall.colour, wall.ends_mm.mean(axis=0)) for wall in walls]
    return tuple(
        Placement(place, NAMES[colour], geometry.Point(*at.tolist()), _SIGMA_MM)
        for place, colour, at in found
    )
