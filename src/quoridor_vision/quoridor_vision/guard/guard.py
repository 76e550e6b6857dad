"""Says whether the gantry may move. Whatever it cannot tell, it calls not clear.

At rest, each picture is compared with the table that the operator accepted. In motion it is
compared with the last picture that passed that test, which has today's light and pieces.
"""

from dataclasses import dataclass, replace

import numpy as np

from quoridor_core.hazards import Hazard
from quoridor_vision.arrays import Flags, Floats, Image
from quoridor_vision.guard import view
from quoridor_vision.guard.detector import Detector
from quoridor_vision.guard.gantry_finder import GantryFinder
from quoridor_vision.guard.gantry_looks import REST_MM, GantryLooks, with_its_cables
from quoridor_vision.guard.gantry_reports import GantryReports
from quoridor_vision.guard.hold import Hold
from quoridor_vision.guard.piece_watch import PieceWatch
from quoridor_vision.guard.view import Picture, grown, to_cells, to_mask
from quoridor_vision.guard.zones import (
    RESTING_CORNER,
    Zones,
    crosses_the_board,
    shelter,
)

_AT_REST_MM = 15  # From its place of rest.
_ASKED_FOR_S = 1.5  # An earlier press was meant to end a turn.
_ANSWERED_BY_A_PRESS = (Hazard.OBJECT, Hazard.CHANGED, Hazard.HAND_HIDDEN)


@dataclass(frozen=True)
class Moment:
    """One frame in which the board was found, and what the reader made of it."""

    stamp_s: float
    picture: Picture
    nadir_mm: Floats  # straight under the camera
    still: bool
    changed_s: float  # when the board or the racks last looked different
    obstruction: Hazard | None  # over the board, be it only the gantry


class Guard:
    def __init__(self, looks: GantryLooks | None) -> None:
        self.looks = looks
        self.table = looks.table if looks else None  # As it was accepted.
        self.zones = Zones()
        self.reports, self.detector = GantryReports(), Detector()
        self._finder, self._hold = GantryFinder(self.reports), Hold()
        self._last_clear: tuple[Picture, Image, Flags] | None = None  # See `_start_of_move`.
        self._start: tuple[Picture, PieceWatch] | None = None
        self._piece_was_moved = False
        self._hazard: Hazard | None = None
        self._hazard_since_s = 0.0

    def judge(self, now: Moment) -> Hazard | None:
        state = self.reports.state(now.stamp_s)
        if state in ("idle", "homing"):  # It has been let go, and the board is read before a move.
            self._piece_was_moved = False
            self._hold = Hold() if self._hold.hazard is Hazard.HAND_HIDDEN else self._hold
        moving = self.reports.is_moving(now.stamp_s)
        hazard = self._in_motion(now) if moving else self._at_a_standstill(now)
        if hazard is not self._hazard:
            self._hazard, self._hazard_since_s = hazard, now.stamp_s
        return hazard

    def judge_blind(self, hazard: Hazard, stamp_s: float, changed_s: float) -> Hazard:
        """With no board in view, or no light."""
        self._hazard = hazard
        if self._start:
            self._start[1].interrupt()
        if hazard is Hazard.DARK:
            return hazard
        unwatched = not self.looks and self.reports.is_moving(stamp_s)
        fault = self._finder.fault(stamp_s, changed_s, is_found=False)
        return fault or (Hazard.UNWATCHED if unwatched else hazard)

    @property
    def gantry_is_away(self) -> bool:
        """From its rest, and so perhaps over the board."""
        return bool(np.hypot(*(self._finder.place_mm - REST_MM)) > _AT_REST_MM)

    @property
    def obstacle_mm(self) -> Floats | None:
        """The middle of what is in the way."""
        cells = self._hold.cells
        return None if cells is None else np.asarray(view.CELLS_MM[cells].mean(axis=0))

    def use_looks(self, looks: GantryLooks, now: Moment) -> None:
        """After a sweep. The table stays as it was accepted, less the resting gantry."""
        self.looks, self._finder = looks, GantryFinder(self.reports)
        hidden = with_its_cables(self._outline(now))
        self.table = self.table.filled_in(hidden, looks.table) if self.table else looks.table

    def accept(self, now: Moment) -> None:
        """The operator's word that nothing in view is a hand."""
        self.table = now.picture
        if self.looks:  # What the gantry hides is as the sweep saw it.
            self.table = now.picture.filled_in(
                with_its_cables(self._outline(now)), self.looks.table
            )
        self._hold, self._last_clear, self._start = Hold(), None, None
        self._piece_was_moved = self.reports.state(now.stamp_s) == "moving"

    def press(self, now: Moment) -> None:
        """A person's word that no hand is there. It clears nothing that an arm could lead to."""
        asked = now.stamp_s - self._hazard_since_s >= _ASKED_FOR_S
        if not (asked and self._hazard in _ANSWERED_BY_A_PRESS and now.still):
            return
        if self.table and self._hold.cells is not None:
            self.table = self.table.filled_in(to_mask(grown(self._hold.cells, 2)), now.picture)
        self._hold, self._piece_was_moved = Hold(), False

    def _at_a_standstill(self, now: Moment) -> Hazard | None:
        self._start = None
        if not self.zones.board_only and self.table is None:
            return Hazard.NOT_ACCEPTED
        if not now.still:
            frozen = self._finder.fault(now.stamp_s, now.changed_s, is_found=False)
            return frozen or (Hazard.INTRUDER if now.obstruction else Hazard.UNSETTLED)
        outline, found = RESTING_CORNER, np.zeros(view.CELLS_SHAPE, np.float32)
        if self.table:
            picture, table = view.continued(now.picture, self.table)
            outline, found, _ = self._look(replace(now, picture=picture), table)
        if fault := self._finder.fault(now.stamp_s, now.changed_s, is_found=bool(self.looks)):
            return fault
        placed = self.reports.is_placed(now.stamp_s)
        if self._hold.hazard and not (self.looks or placed) and crosses_the_board(found):
            return Hazard.BLOCKED
        if now.obstruction and not self.gantry_is_away:
            return Hazard.GLARE if now.obstruction is Hazard.GLARE else Hazard.INTRUDER
        if hazard := self._hold.hazard or (Hazard.CHANGED if self._piece_was_moved else None):
            return hazard
        self._last_clear = now.picture, outline, found > 0.5
        return None

    def _in_motion(self, now: Moment) -> Hazard | None:
        if self.looks is None:
            return (
                self._finder.fault(now.stamp_s, now.changed_s, is_found=False) or Hazard.UNWATCHED
            )
        before, pieces = self._start = self._start or self._start_of_move(self.looks)
        outline, _, moved = self._look(now, before)
        fault = self._finder.fault(now.stamp_s, now.changed_s, is_found=True)
        if hazard := (fault if fault is Hazard.FROZEN else self._hold.hazard or fault):
            pieces.interrupt()
            return hazard
        if self._last_clear and self.reports.is_placed(now.stamp_s):
            gripper_mm = self.reports.place_mm(now.stamp_s)
            changed = pieces.has_changed(moved, to_cells(outline) > 0, gripper_mm, now.stamp_s)
            self._piece_was_moved = changed
        return Hazard.CHANGED if self._piece_was_moved else None

    def _start_of_move(self, looks: GantryLooks) -> tuple[Picture, PieceWatch]:
        """The last clear picture, less the gantry, and less whoever stood beside the table."""
        table = self.table or looks.table
        if self._last_clear is None:
            return table, PieceWatch(~view.TABLE)
        picture, outline, bystanders = self._last_clear
        hidden = with_its_cables(outline)
        unwatched = to_mask(grown(bystanders, 2) & ~view.TABLE) | ~table.seen
        start = picture.filled_in(hidden, table).without(unwatched)
        return start, PieceWatch(~self.zones.where_pieces_go | grown(to_cells(hidden) > 0, 1))

    def _look(self, now: Moment, before: Picture) -> tuple[Image, Floats, Floats]:
        """Follows the gantry and the hold. Returns the gantry's outline, then the intruders and
        the moved pieces in the whole view."""
        differences = self.detector.compare(now.picture, before)
        seen = now.picture.seen_cells & before.seen_cells
        if self.looks:
            # Some gantries are of a piece's colour. Where no piece goes, that is the gantry.
            # Elsewhere it says nothing either way.
            pieces = differences.moved_pieces * self.zones.where_pieces_go
            covered = np.minimum(differences.covered + differences.moved_pieces - pieces, 1)
            telling = to_cells(now.picture.seen & before.seen) * (1 - pieces)
            is_held = self._hold.hazard is Hazard.INTRUDER
            self._finder.find(self.looks, covered, telling, now.stamp_s, is_held)
        outline = self._outline(now)
        found = self.detector.intruders(differences, outline)
        at_work = self.reports.is_moving(now.stamp_s) or self.gantry_is_away
        watched = seen & self.zones.watched(self._finder.place_mm if at_work else None)
        gantry = to_cells(outline) > 0.5
        hiding = shelter(gantry, watched, self._finder.place_mm) & at_work
        self._hold.follow(found * watched, ~watched | gantry, hiding, now.stamp_s)
        return outline, found, differences.moved_pieces

    def _outline(self, now: Moment) -> Image:
        """Where only a sliver of the gantry shows, the picture leaves its place open."""
        if self.looks is None:
            return RESTING_CORNER
        places_mm = self._finder.place_mm, self._finder.or_else_mm
        found, reported = (self.looks.mask(place_mm, now.nadir_mm) for place_mm in places_mm)
        return found | reported
