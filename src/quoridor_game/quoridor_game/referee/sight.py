"""What the camera shows now, and whether that may be acted on."""

from __future__ import annotations

import math
from dataclasses import replace

from quoridor_core import Board, timing
from quoridor_core.hazards import Flaw, Hazard, Objection
from quoridor_game.events import Observed, Seen
from quoridor_game.wording import hazards
from quoridor_game.wording.prompt import Prompt

# A hand that is only passing gets no remark, and nor does a short gap or delay in the frames.
_HAND_PATIENCE_S = 1.5
_GAP_PATIENCE_S = 2.5
_LATE_PATIENCE_S = 1.0
# A hand that has been asked to move pieces gets a remark only after this long.
WORK_PATIENCE_S = 10.0


def looks_the_same(a: Observed, b: Observed) -> bool:
    return (a.status, a.still) == (b.status, b.still) and (
        a.status not in (Seen.OK, Seen.UNSURE) or a.board.same_places(b.board)
    )


def _shows_a_change(frame: Observed, before: Observed) -> bool:
    # After a gap, as when vision restarts, even a frozen picture is not still for a moment.
    follows_on = frame.stamp_s - before.stamp_s < timing.LONGEST_FRAME_GAP_S
    stirs = before.still and not frame.still and follows_on
    return stirs or not looks_the_same(replace(frame, still=before.still), before)


def objection(frame: Observed) -> Objection | None:
    """Why nothing may be decided on this frame."""
    if frame.clear is False:
        return Objection(frame.code, frame.reason)
    if frame.clear is None and frame.status not in (Seen.OK, Seen.UNSURE):
        return Objection.of(Hazard.NO_BOARD if frame.status == Seen.NO_BOARD else Hazard.INTRUDER)
    return None if frame.still else Objection.of(Hazard.UNSETTLED)


class Sight:
    def __init__(self) -> None:
        self.frame: Observed | None = None
        self.fresh = False
        self.last_good = Board()
        self.watches_motion = False  # The guard has shown that it can tell the gantry from a hand.
        # Why the latest frame is not clear. The first wording of a hazard stands while it lasts,
        # so that a measurement in it does not make the instruction flicker.
        self.objection: Objection | None = None
        self._now_s = self._unchanged_since_s = 0.0
        self._heard_s = self._after_s = self._camera_silent_s = -math.inf
        self._hidden_since_s = self._late_since_s = math.inf
        self._camera_lost = True
        self._owes_a_change = self._frozen = False
        self._saw_the_carry = False  # Otherwise it was the frames that were missing.

    def take(self, frame: Observed, now_s: float, frame_age_s: float) -> None:
        if self.frame is None or not looks_the_same(frame, self.frame):
            self._unchanged_since_s = frame.stamp_s
            if not (self._saw_the_carry and self.frame) or _shows_a_change(frame, self.frame):
                self._owes_a_change = self._frozen = False
        self.frame, self._heard_s = frame, now_s
        if frame.status == Seen.OK and frame.still:
            self.last_good = frame.board
        self.watches_motion |= bool(frame.clear and not frame.still)
        now, age_s = objection(frame), now_s - frame.stamp_s
        if abs(age_s) > frame_age_s and not (now and now.hazard is Hazard.LATE):
            now = hazards.lateness(age_s, frame_age_s)
        if not (now and now.hazard and now.hazard is self.hazard):
            self.objection = now
            self._late_since_s = now_s if self.hazard is Hazard.LATE else math.inf

    def camera_is_silent(self, now_s: float) -> None:
        self._camera_silent_s = now_s

    def keep_time(self, now_s: float, frame_age_s: float) -> None:
        frame, self._now_s = self.frame, now_s
        self.fresh = frame is not None and abs(now_s - frame.stamp_s) <= frame_age_s
        self._camera_lost = abs(now_s - self._heard_s) > frame_age_s + _GAP_PATIENCE_S
        in_view = frame and self.clear and frame.status != Seen.OBSTRUCTED
        self._hidden_since_s = math.inf if in_view else min(self._hidden_since_s, now_s)
        # The clock can step back, and nothing must then wait for it to catch up.
        self._after_s = min(self._after_s, now_s + frame_age_s)
        self._unchanged_since_s = min(self._unchanged_since_s, now_s + frame_age_s)

    def ignore_until(self, time_s: float) -> None:
        """Something happened then, so no earlier frame counts."""
        self._after_s = max(self._after_s, time_s)
        self._hidden_since_s = math.inf

    def carry_begins(self) -> None:
        self._owes_a_change = self._saw_the_carry = True

    def carry_is_done(self) -> None:
        """A picture that never showed the carry is from before it, and is no evidence of how it
        went. Only the referee knows this if the vision node was restarted meanwhile."""
        self._frozen, self._saw_the_carry = self._owes_a_change, self.fresh

    @property
    def hazard(self) -> Hazard | None:
        return self.objection.hazard if self.objection else None

    @property
    def still(self) -> Observed | None:
        """The latest frame, if it is fresh, still, and from after the last event."""
        frame = self.frame
        return (
            frame
            if frame and self.fresh and frame.still and frame.stamp_s > self._after_s
            else None
        )

    @property
    def stirs(self) -> bool:
        return self.fresh and self.frame is not None and not self.frame.still

    @property
    def clear(self) -> bool:
        return self.fresh and not self.objection and not self._frozen

    @property
    def board(self) -> Board | None:
        """The board, when there is a frame to decide on."""
        frame = self.still
        return frame.board if frame and self.clear and frame.status == Seen.OK else None

    @property
    def held_s(self) -> float:
        """For how long the frames have looked the same."""
        return self.frame.stamp_s - self._unchanged_since_s if self.frame else 0.0

    @property
    def hidden_s(self) -> float:
        """For how long since the last event something has been in the way."""
        return self._now_s - self._hidden_since_s

    def blindness(self) -> Prompt | None:
        """What is wrong with the camera or the light."""
        if self.frame is None or self._camera_lost:
            vision_lives = abs(self._now_s - self._camera_silent_s) <= _GAP_PATIENCE_S
            return hazards.NO_FRAMES if vision_lives else hazards.NO_VISION
        if 0 <= self._now_s - self._late_since_s < _LATE_PATIENCE_S:
            return None
        if poor := self.objection and hazards.poor_view(self.objection):
            return poor
        if self.frame.status == Seen.NO_BOARD:
            return hazards.no_board(self.frame.message)
        return hazards.poor_view(Objection.of(Hazard.FROZEN)) if self._frozen else None

    def doubt(self) -> Prompt | None:
        frame = self.still
        if frame and self.clear and frame.status == Seen.UNSURE:
            return hazards.doubt(Flaw.coded(frame.flaw), frame.doubts, frame.message)
        return None

    def obstruction(self, patience_s: float = _HAND_PATIENCE_S) -> Prompt | None:
        if not self.frame or not self.fresh or self.hidden_s < patience_s:
            return None
        return hazards.in_the_way(self.objection, self.has_lasted).marking(*self.frame.doubts)

    @property
    def has_lasted(self) -> bool:
        """Whatever is in the way has kept still for so long that it may be no hand."""
        return self.still is not None and min(self.held_s, self.hidden_s) >= WORK_PATIENCE_S
