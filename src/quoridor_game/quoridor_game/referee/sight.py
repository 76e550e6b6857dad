"""What the camera shows now, and whether that may be acted on."""

from __future__ import annotations

import math

from quoridor_core import Board
from quoridor_game.events import Observed
from quoridor_game.wording.prompt import Needs, Prompt, fix

# A hand that is only passing gets no remark, and nor does a short gap in the frames.
_HAND_PATIENCE_S = 1.5
_GAP_PATIENCE_S = 2.5


def looks_the_same(a: Observed, b: Observed) -> bool:
    return (a.status, a.still) == (b.status, b.still) and (
        a.status not in ("ok", "unsure") or a.board.same_places(b.board)
    )


class Sight:
    def __init__(self) -> None:
        self.frame: Observed | None = None
        self.fresh = False
        self.last_good = Board()
        self._unchanged_since_s = 0.0
        self._unclear_since_s = math.inf
        self._after_s = -math.inf
        self._camera_lost = True

    def take(self, frame: Observed) -> None:
        if self.frame is None or not looks_the_same(frame, self.frame):
            self._unchanged_since_s = frame.stamp_s
        self.frame = frame
        if frame.status == "ok" and frame.still:
            self.last_good = frame.board

    def keep_time(self, now_s: float, frame_age_s: float) -> None:
        age_s = abs(now_s - self.frame.stamp_s) if self.frame else math.inf
        self.fresh, self._camera_lost = age_s <= frame_age_s, age_s > frame_age_s + _GAP_PATIENCE_S
        self._unclear_since_s = math.inf if self.clear else min(self._unclear_since_s, now_s)
        # The clock can step back, and nothing must then wait for it to catch up.
        self._after_s = min(self._after_s, now_s + frame_age_s)
        self._unchanged_since_s = min(self._unchanged_since_s, now_s + frame_age_s)

    def ignore_until(self, time_s: float) -> None:
        """Something happened then, so no earlier frame counts."""
        self._after_s = max(self._after_s, time_s)
        self._unclear_since_s = math.inf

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
    def clear(self) -> bool:
        frame = self.frame
        return bool(frame and self.fresh and frame.still and frame.status in ("ok", "unsure"))

    @property
    def board(self) -> Board | None:
        """The board, when there is a frame to decide on."""
        frame = self.still
        return frame.board if frame and frame.status == "ok" else None

    @property
    def held_s(self) -> float:
        """For how long the frames have looked the same."""
        return self.frame.stamp_s - self._unchanged_since_s if self.frame else 0.0

    def blindness(self) -> Prompt | None:
        if self.frame is None or self._camera_lost:
            words = "I have no fresh picture from the camera. Check that it is plugged in."
            return Prompt(Needs.CLEAR_VIEW, words)
        if self.frame.status == "no_board":
            return Prompt(Needs.CLEAR_VIEW, f"I cannot see the board. {self.frame.message}".strip())
        return None

    def doubt(self) -> Prompt | None:
        frame = self.still
        return fix(frame.message, *frame.doubts) if frame and frame.status == "unsure" else None

    def obstruction(self, now_s: float) -> Prompt | None:
        if not self.frame or not self.fresh or now_s - self._unclear_since_s < _HAND_PATIENCE_S:
            return None
        words = "Please take your hands, and anything else, away from the board."
        return Prompt(Needs.CLEAR_VIEW, words, self.frame.doubts)
