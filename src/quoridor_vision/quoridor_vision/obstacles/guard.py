"""Decides whether the gantry may move. Whatever it cannot tell, it calls not clear."""

import math
from dataclasses import dataclass

import numpy as np

from quoridor_core.hazards import UNWATCHED, Hazard
from quoridor_vision.arrays import Floats, Image
from quoridor_vision.obstacles.changes import AT_REST, Changes, ClearView
from quoridor_vision.obstacles.gantry_looks import GantryLooks
from quoridor_vision.obstacles.gantry_reports import STAMP_EARLY_S, STAMP_LATE_S, GantryReports
from quoridor_vision.obstacles.gantry_track import GantryTrack
from quoridor_vision.obstacles.moved_pieces import (
    standing_on,
    taken_by_a_person,
    taken_by_the_gripper,
    with_shadows,
)
from quoridor_vision.obstacles.stillness import Stillness
from quoridor_vision.obstacles.zones import BOARD, NOWHERE, RESTING_CORNER, WORKSPACE
from quoridor_vision.table_reader import Findings

_LINGER_S = 0.5  # after a hand was last seen, so that one frame which misses it starts nothing
_FROZEN_AFTER_MM = 60  # of travel over the table, with no change in the picture
_LEAST_IN_VIEW_MM2 = 2000  # of a gantry whose place nobody knows, or it may as well be a hand
_LEAST_FILLED = 0.75  # of its outline there
_OUTDATED_AFTER_S = 15  # of perfect stillness: the table itself may have changed
_HOMING_STEP_MM = 15  # from one frame to the next

Verdict = tuple[bool, str]  # clear, and the reason


@dataclass(frozen=True)
class Sighting:
    """One frame in which the board was found."""

    glimpse: Image
    seen: Image
    findings: Findings
    nadir_mm: Floats  # straight under the camera
    steady: Image | None  # the mean glimpse of a still scene, as it was last read


class Guard:
    def __init__(self) -> None:
        self.reports = GantryReports()
        # Only a view that was judged clear becomes this, so a resting hand never does.
        self._clear_view: ClearView | None = None
        self._track = GantryTrack(self.reports)
        self._excused = NOWHERE  # what has changed since that view, and is no hand
        self._frozen = False
        self._intruded_s, self._intrusion = -math.inf, Hazard.INTRUDER

    def judge(
        self,
        sighting: Sighting,
        stillness: Stillness,
        stamp_s: float,
        looks: GantryLooks | None,
        watch_margin: bool,
    ) -> Verdict:
        hazard, moving = sighting.findings.hazard, self.reports.is_moving(stamp_s)
        if hazard is Hazard.DARK or (moving and not looks):
            return self.judge_blind(hazard, stillness, stamp_s, looks)
        if self._is_frozen(stillness, stamp_s):
            return _verdict(Hazard.FROZEN)
        if not moving and not stillness.still:
            return _verdict(hazard or Hazard.UNSETTLED)
        zone = None if watch_margin else BOARD
        # A white gantry looks much like glare.
        in_view = hazard in (Hazard.BLOCKED, Hazard.GLARE) and not self.reports.is_placed(stamp_s)
        if looks and (moving or in_view):
            intrusion = self._beside_the_gantry(sighting, stamp_s, looks, zone)
            intrusion = (hazard or intrusion) if intrusion is Hazard.BLOCKED else intrusion
        elif hazard:
            return _verdict(hazard)
        else:
            intrusion = self._at_the_edge(sighting, looks) if watch_margin else None
        if in_view and not moving and stamp_s - stillness.since_s > _OUTDATED_AFTER_S and intrusion:
            self._clear_view = None  # Then a person's word can settle what is there.
        if intrusion:
            self._intruded_s, self._intrusion = stamp_s, intrusion
        if 0 <= stamp_s - self._intruded_s < _LINGER_S:
            return _verdict(self._intrusion)
        if sighting.steady is not None and not moving and not hazard:
            self._clear_view = ClearView(sighting.steady, sighting.seen, sighting.findings.painted)
            self._excused = NOWHERE
        return _verdict(None)

    def judge_blind(
        self, hazard: Hazard | None, stillness: Stillness, stamp_s: float, looks: GantryLooks | None
    ) -> Verdict:
        """With no board in view, no light, or a moving gantry that has not been learned."""
        if hazard is not Hazard.DARK and self._is_frozen(stillness, stamp_s):
            return _verdict(Hazard.FROZEN)
        if hazard is not Hazard.DARK and not looks and self.reports.is_moving(stamp_s):
            self._clear_view = None  # Nobody knows how the gantry will look when it has parked.
            return True, UNWATCHED
        return _verdict(hazard)

    def _is_frozen(self, stillness: Stillness, stamp_s: float) -> bool:
        # A whole move may fall into a gap in the frames, and leave the table as it was.
        same_s = stillness.changed_s if self.reports.is_moving(stamp_s) else stillness.since_s
        unseen_mm = self.reports.travel_mm(same_s + STAMP_EARLY_S, stamp_s - STAMP_LATE_S)
        self._frozen = not stillness.changed and (self._frozen or unseen_mm > _FROZEN_AFTER_MM)
        return self._frozen

    def _at_the_edge(self, sighting: Sighting, looks: GantryLooks | None) -> Hazard | None:
        """The gantry is out of the way, and the picture alone shows no hand. One of the table's
        own colour still shows as a change."""
        if self._clear_view is None:
            return None
        now, painted = sighting.findings.pieces, sighting.findings.painted
        gantry = looks.at_rest if looks else RESTING_CORNER
        # Set-up's picture is the second opinion, should fingertips have got into the first.
        for before in (self._clear_view, looks.table) if looks else (self._clear_view,):
            changes = Changes(before, sighting.glimpse, sighting.seen, AT_REST)
            explained = BOARD | gantry | before.pieces | now | with_shadows(before.pieces ^ now)
            if not changes.intruder(explained, painted, WORKSPACE) or not changes.intruder(
                explained | changes.shadow_edges(gantry), painted, WORKSPACE
            ):
                return None
        return Hazard.BLOCKED

    def _beside_the_gantry(
        self, sighting: Sighting, stamp_s: float, looks: GantryLooks, zone: Image | None
    ) -> Hazard | None:
        before, track = self._clear_view or looks.table, self._track
        changes = Changes(before, sighting.glimpse, sighting.seen)
        findings, placed = sighting.findings, self.reports.is_placed(stamp_s)
        shown = sighting.seen & before.seen & ~looks.at_rest
        missing = before.pieces & ~findings.pieces & changes.mask
        arrived = with_shadows(findings.pieces & ~before.pieces)
        painted = findings.painted | arrived
        if placed and before is self._clear_view:
            moved = missing | findings.pieces & ~before.pieces  # Tidying sets many down in a row.
            gone = self._excused | taken_by_the_gripper(moved, self.reports.stops_mm)
        else:  # It has stood there for who knows how long.
            gone = before.pieces | with_shadows(missing)

        def nothing_but(gantry: Image) -> bool:
            if not changes.intruder(gantry | gone, painted, zone, gantry):
                return True
            if sighting.steady is None:
                return False
            # The light or the camera may have shifted for good, or a hand gone with a piece.
            pieces = standing_on(before.pieces, findings.pieces) | arrived
            pieces |= taken_by_a_person(missing & ~(gantry | gone))
            # A hand of nearly the table's tint shows mostly by the pieces that it covers.
            pieces &= ~changes.near_a_new_tint(gantry | gone)
            excused = pieces | changes.shadow_edges(gantry)
            if changes.intruder(gantry | gone | excused, painted, zone):
                return False
            # No more than is needed, since a hand that comes there later is not seen.
            self._excused = self._excused | excused & changes.loose(gantry | gone)
            return True

        def alone_at(place_mm: Floats) -> bool:
            alone = nothing_but(looks.at_rest | looks.mask(place_mm, sighting.nadir_mm))
            if alone:
                track.found(place_mm, stamp_s)
            return alone

        def alone_near(places_mm: Floats, within_mm: float) -> bool:
            return alone_at(looks.best_fit(changes.mask, shown, places_mm, within_mm).place_mm)

        if placed:
            if any(map(alone_at, track.expected_mm(stamp_s))) or alone_near(
                track.path_mm(stamp_s), self.reports.unreported_mm(stamp_s)
            ):
                return None
            track.lost()
            return Hazard.INTRUDER
        # While it homes, it is out of view, or has gone on from where it was.
        if self.reports.is_moving(stamp_s) and (
            nothing_but(looks.at_rest) or alone_near(track.found_mm[None], _HOMING_STEP_MM)
        ):
            return None
        fit = looks.best_fit(changes.mask, shown, np.zeros((1, 2)), math.inf)
        if fit.in_view_mm2 < _LEAST_IN_VIEW_MM2 or fit.filled < _LEAST_FILLED:
            return Hazard.BLOCKED
        if alone_at(fit.place_mm):
            return None
        # Against set-up's own picture, another light may be all that differs.
        return Hazard.INTRUDER if self._clear_view else Hazard.BLOCKED


def _verdict(hazard: Hazard | None) -> Verdict:
    return hazard is None, str(hazard or "")
