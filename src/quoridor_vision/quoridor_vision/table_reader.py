"""Reads what stands on the table, in frames whose pose is known."""

from collections.abc import Iterator

import cv2
import numpy as np

from quoridor_core import Board, Colour, RackSlot, Wall
from quoridor_vision.arrays import Image
from quoridor_vision.board_pose import BoardPose
from quoridor_vision.clutter import find_clutter, find_reaching
from quoridor_vision.colours import BLUE, OTHER, RED, PieceColours, classify
from quoridor_vision.layout import BOARD_PLACES, PLACES
from quoridor_vision.light import Lit, even_out
from quoridor_vision.pawns import PawnFinder, PawnFit, footprints
from quoridor_vision.reading import Doubt, Reading, Sketch, Status
from quoridor_vision.top_view import TopView, to_mm
from quoridor_vision.wall_choice import WallChoice, WallChooser, silhouettes
from quoridor_vision.wall_fit import WallFitter

MIN_LEVEL = 40  # of the tiles, out of 255
_NAMES = {RED: "red", BLUE: "blue", OTHER: "other"}
_MAX_OFF_CENTRE_MM = 9.0
_MAX_SLIDE_MM = 10.5


class TableReader:
    """Making one projects every possible piece, so keep it while the camera stays put."""

    def __init__(self, pose: BoardPose, frame_shape: tuple[int, ...], shrink: int = 1) -> None:
        self.pose = pose
        self.top_view = TopView(pose, frame_shape)
        self._shrink = shrink
        self._walls = WallFitter(pose)
        self._pawns = PawnFinder(pose)

    def read(self, view: Image, colours: PieceColours, watch_margin: bool = False) -> Reading:
        """Reads a frame's top view."""
        lit = even_out(view, self.top_view.seen)
        kinds = classify(lit, self.top_view.seen, colours)
        choice, pawns = self._find_pieces(kinds)
        walls, feet = silhouettes(choice.chosen), footprints(list(pawns.values()))
        doubts = list(_light_doubts(lit, pawns)) or [
            *find_clutter(lit, kinds, walls | feet, feet),
            *(find_reaching(kinds, walls | feet) if watch_margin else ()),
            *_wall_doubts(choice),
            *self._pawn_doubts(pawns, kinds, walls),
        ]
        return self._reading(choice, pawns, doubts)

    def _find_pieces(self, kinds: Image) -> tuple[WallChoice, dict[int, PawnFit]]:
        """Walls first, then pawns; then walls again, in case one was made up of a pawn."""
        chooser = WallChooser(self._walls.candidates(kinds), kinds)
        first = chooser.choose()
        pawns = self._find_pawns(kinds, first)
        second = chooser.choose(cv2.dilate(footprints(list(pawns.values())), None))
        if set(second.chosen) != set(first.chosen):
            pawns = self._find_pawns(kinds, second)
        return second, pawns

    def _find_pawns(self, kinds: Image, choice: WallChoice) -> dict[int, PawnFit]:
        walls = silhouettes(choice.chosen)
        found = {colour: self._pawns.find(kinds, colour, walls) for colour in (RED, BLUE)}
        return {colour: pawn for colour, pawn in found.items() if pawn}

    def _pawn_doubts(
        self, pawns: dict[int, PawnFit], kinds: Image, walls: Image
    ) -> Iterator[Doubt]:
        for colour in (RED, BLUE):
            name, pawn = _NAMES[colour], pawns.get(colour)
            if pawn is None:
                if square := self._pawns.hiding_place(kinds, walls):
                    yield _unsure(f"The {name} pawn is not in view; it may be hidden at", square)
            elif pawn.off_centre_mm > _MAX_OFF_CENTRE_MM:
                yield _unsure(f"The {name} pawn is between squares, near", pawn.square)
            elif pawn.bulk > 1.6 or pawn.filled < 0.8:
                yield _unsure(f"The {name} pawn is lying down or partly covered at", pawn.square)

    def _reading(
        self, choice: WallChoice, pawns: dict[int, PawnFit], doubts: list[Doubt]
    ) -> Reading:
        placed = {PLACES[fit.place]: _NAMES[fit.colour] for fit in choice.chosen}
        slots = [place for place in placed if isinstance(place, RackSlot)]
        board = Board(
            pawns[RED].square if RED in pawns else None,
            pawns[BLUE].square if BLUE in pawns else None,
            {place: colour for place, colour in placed.items() if isinstance(place, Wall)},
            frozenset(slot.index for slot in slots if slot.colour is Colour.RED),
            frozenset(slot.index for slot in slots if slot.colour is Colour.BLUE),
        )
        outlines = [(str(p.square), _NAMES[c], to_mm(p.outline)) for c, p in pawns.items()]
        outlines += [
            (str(PLACES[fit.place]), _NAMES[fit.colour], to_mm(fit.outline / 16))
            for fit in choice.chosen
        ]
        sketch = Sketch(self.pose, self._shrink, outlines)
        fits = [fit.top_seen for fit in choice.chosen if fit.place < BOARD_PLACES]
        confidence = min([1.0, *fits, *(pawn.filled for pawn in pawns.values())])
        if not doubts:
            return Reading(Status.OK, "", board, confidence, _sketch=sketch)
        # Anything in the way matters most, since it may be a hand.
        worst = min(doubts, key=lambda doubt: doubt.status is not Status.OBSTRUCTED)
        places = dict.fromkeys(d.place for d in doubts if d.place and d.status is worst.status)
        confidence /= 2 + len(places)
        return Reading(
            worst.status, worst.message, board, confidence, tuple(places), _sketch=sketch
        )


def _unsure(words: str, place: object) -> Doubt:
    return Doubt(Status.UNSURE, f"{words} {place}.", str(place))


def _light_doubts(lit: Lit, pawns: dict[int, PawnFit]) -> Iterator[Doubt]:
    if lit.level < MIN_LEVEL:
        yield Doubt(Status.UNSURE, "There is too little light: add a lamp or raise the exposure.")
    elif not pawns and np.ptp(lit.wood) < 0.03 * lit.wood.max():
        yield Doubt(Status.UNSURE, "The picture is greyscale, and pieces are told by their colour.")


def _wall_doubts(choice: WallChoice) -> Iterator[Doubt]:
    for fit in choice.chosen:
        if fit.place < BOARD_PLACES:
            if abs(fit.slide_mm) > _MAX_SLIDE_MM:
                yield _unsure("A wall is between two places, near", PLACES[fit.place])
            elif fit.top_seen < 0.85:
                yield _unsure("A wall is askew or partly covered at", PLACES[fit.place])
    for fit in choice.possible:
        if fit.place < BOARD_PLACES and fit.top_seen > 0.99 and fit.score > 13:
            yield _unsure("Other pieces may be hiding a wall at", PLACES[fit.place])
