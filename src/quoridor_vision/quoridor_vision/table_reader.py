"""Reads what stands on the table, in frames whose pose is known."""

import math
from collections.abc import Iterator
from dataclasses import replace
from functools import cache, partial

import cv2

from quoridor_core import RACK_SLOTS, WALLS, Board, Colour
from quoridor_core.geometry import PITCH_MM
from quoridor_core.hazards import Flaw, Hazard
from quoridor_vision.arrays import Floats, Image
from quoridor_vision.layout import PLACES
from quoridor_vision.pieces.clutter import find_hidden_grooves, find_strays, find_tinted_grooves
from quoridor_vision.pieces.colours import BLUE, NAMES, RED, PieceColours, classify
from quoridor_vision.pieces.cover import Cover
from quoridor_vision.pieces.flat_walls import find_flat_walls
from quoridor_vision.pieces.light import Balance, Lit
from quoridor_vision.pieces.light_doubts import (
    is_even,
    shifted_hues,
    unusable_light,
    washed_out,
    with_the_light_blamed,
)
from quoridor_vision.pieces.measure import measure
from quoridor_vision.pieces.pale_things import find_pale_things, odd_square
from quoridor_vision.pieces.pawns import PawnFinder, PawnFit, footprints
from quoridor_vision.pieces.wall_choice import WallChoice, WallChooser, silhouettes
from quoridor_vision.pieces.wall_doubts import flat_wall_doubts, rack_doubts, wall_doubts
from quoridor_vision.pieces.wall_fit import WallFit, WallFitter
from quoridor_vision.pose.board_pose import BoardPose
from quoridor_vision.pose.top_view import TopView, to_mm
from quoridor_vision.reading import Doubt, Findings, Reading, Sketch, Status, unsure

PAWN_FLAWS = {
    RED: (Flaw.RED_HIDDEN, Flaw.RED_LYING, Flaw.RED_BETWEEN),
    BLUE: (Flaw.BLUE_HIDDEN, Flaw.BLUE_LYING, Flaw.BLUE_BETWEEN),
}
MAX_OFF_CENTRE_MM = 9.0
_MOST_FOREIGN = 0.35  # of a pawn, in the other side's colour: more is something lying on it
_SIDE_BY_SIDE_MM = 1.7 * PITCH_MM

Pawns = dict[int, PawnFit]  # by colour


class TableReader:
    """Making one projects every possible piece, so keep it while the camera stays put."""

    def __init__(self, pose: BoardPose, frame_shape: tuple[int, ...], shrink: int = 1) -> None:
        self.pose = pose
        self.top_view = TopView(pose, frame_shape)
        self._shrink = shrink
        self._walls = WallFitter(pose)
        self._pawns = PawnFinder(pose)
        self._balance: Balance | None = None

    def read(
        self,
        view: Image,
        colours: PieceColours,
        steady_light: bool = True,
        hasty: bool = False,
        has_gantry: bool = True,
    ) -> Findings:
        """Reads a frame's top view. A `hasty` reading misses faint things, and makes do with the
        last frame's balance of the light."""
        kept = self._balance
        balance = (
            kept if kept and kept.holds(view, roughly=hasty) else Balance(view, self.top_view.seen)
        )
        lit = balance.even_out(view)
        kinds = classify(lit, colours)
        choice, pawns, cover = self._find_pieces(kinds)
        faint_too = steady_light and not hasty and is_even(lit)
        doubts = list(unusable_light(lit, view, bool(pawns))) or [
            *flat_wall_doubts(find_flat_walls(lit, kinds), choice),
            *self._pawn_doubts(pawns, lit, kinds, cover, faint_too),
            *find_strays(lit, kinds, cover),
            *find_hidden_grooves(lit, kinds, cover),
            *wall_doubts(choice, kinds, cover),
            *(rack_doubts(choice, kinds, cover) if has_gantry and not hasty else ()),
            *washed_out(lit, colours, cover),
            *find_tinted_grooves(lit, cover),
            *shifted_hues(lit, choice.chosen),
        ]
        # A fallen piece has a shadow too, which is no reason to call the view obstructed.
        doubts = doubts or list(find_pale_things(lit, kinds, cover, faint_too))
        # A hand may have swayed the balance, or a stale balance may have caused the doubt.
        self._balance = None if doubts else balance
        if not hasty:  # A pale hand that passes looks much like glare.
            doubts = [with_the_light_blamed(doubt, lit) for doubt in doubts]
        hazards = {doubt.hazard for doubt in doubts}
        hazard = next((hazard for hazard in Hazard if hazard in hazards), None)
        return Findings(self._reading(choice.chosen, pawns, doubts, kinds), hazard)

    def _find_pieces(self, kinds: Image) -> tuple[WallChoice, Pawns, Cover]:
        """Walls first, then pawns; then walls again, in case one was made up of a pawn."""
        chooser = WallChooser(self._walls.candidates(kinds), kinds)
        first = chooser.choose()
        pawns, cover = self._find_pawns(kinds, first.chosen)
        for colour in sorted({RED, BLUE} - pawns.keys()):
            suspects = [fit for fit in first.chosen if fit.colour == colour and fit.on_board]
            for suspect in sorted(suspects, key=lambda fit: fit.score)[:2]:
                found, without = self._find_pawns(
                    kinds, [f for f in first.chosen if f is not suspect]
                )
                if colour in found and suspect not in chooser.choose(without.pawns).chosen:
                    pawns, cover = found, replace(cover, pawns=without.pawns)
                    break
        if not cv2.countNonZero(cover.pawns & cover.walls):
            return first, pawns, cover
        second = chooser.choose(cover.pawns)
        if set(second.chosen) != set(first.chosen):
            pawns, cover = self._find_pawns(kinds, second.chosen)
        return second, pawns, cover

    def _find_pawns(self, kinds: Image, walls: list[WallFit]) -> tuple[Pawns, Cover]:
        along_x, along_y = silhouettes(walls)
        pawns = self._pawns.find(kinds, along_x | along_y)
        return pawns, Cover(along_x, along_y, footprints(pawns.values()))

    def _pawn_doubts(
        self, pawns: Pawns, lit: Lit, kinds: Image, cover: Cover, faint_too: bool
    ) -> Iterator[Doubt]:
        for colour, (hidden, lying, between) in PAWN_FLAWS.items():
            pawn = pawns.get(colour)
            if pawn is None:
                if square := (
                    self._pawns.hiding_place(kinds, cover.walls)
                    or (lit.glare and lit.glare.blind_square())
                    or odd_square(lit, cover, faint_too)
                ):
                    yield unsure(hidden, square)
            elif pawn.misshapen or (pawn.foreign > _MOST_FOREIGN and not _side_by_side(pawns)):
                yield unsure(lying, pawn.square)
            elif pawn.off_centre_mm > MAX_OFF_CENTRE_MM:
                yield unsure(between, pawn.square)

    def _reading(
        self, walls: list[WallFit], pawns: Pawns, doubts: list[Doubt], kinds: Image
    ) -> Reading:
        # Anything in the way matters most, since it may be a hand.
        doubts = [doubt for doubt in doubts if doubt.status is Status.OBSTRUCTED] or doubts
        if doubts:
            # Skin or a sleeve has room for a wall anywhere, but gives it no edges.
            walls = [fit for fit in walls if not fit.engulfed]
        fits = [fit.top_seen for fit in walls if fit.on_board]
        confidence = min([1.0, *fits, *(pawn.filled for pawn in pawns.values())])
        sketch = Sketch(
            self.pose,
            self._shrink,
            partial(_outlines_mm, walls, pawns),
            cache(lambda: tuple(measure(self.pose, kinds, pawns, walls))),
        )
        return Reading.despite(doubts, _board(walls, pawns), confidence, sketch)


def _side_by_side(pawns: Pawns) -> bool:
    """Whether one pawn is near enough to hide part of the other."""
    return len(pawns) == 2 and math.dist(pawns[RED].foot_mm, pawns[BLUE].foot_mm) < _SIDE_BY_SIDE_MM


def _board(walls: list[WallFit], pawns: Pawns) -> Board:
    slots = [RACK_SLOTS[fit.place - len(WALLS)] for fit in walls if not fit.on_board]
    return Board(
        pawns[RED].square if RED in pawns else None,
        pawns[BLUE].square if BLUE in pawns else None,
        {WALLS[fit.place]: NAMES[fit.colour] for fit in walls if fit.on_board},
        frozenset(slot.index for slot in slots if slot.colour is Colour.RED),
        frozenset(slot.index for slot in slots if slot.colour is Colour.BLUE),
    )


def _outlines_mm(walls: list[WallFit], pawns: Pawns) -> Iterator[tuple[str, str, Floats]]:
    for colour, pawn in pawns.items():
        yield str(pawn.square), NAMES[colour], to_mm(pawn.outline)
    for fit in walls:
        yield str(PLACES[fit.place]), NAMES[fit.colour], to_mm(fit.outline[:, 0] / 16)
