"""What the guards say. The most restrictive of them wins, and each verdict expires."""

import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass

from quoridor_core import timing
from quoridor_core.hazards import Hazard, Objection, Verdict

_NO_VERDICT = Objection.of(Hazard.NO_VERDICT)


@dataclass(frozen=True)
class _Heard:
    objection: Objection | None
    seen_s: float = -math.inf  # On the driver's clock.
    heard_s: float = -math.inf  # On the steady clock.


class Gate:
    """Our guard gives verdicts with codes. It repeats them on workspace/clear without, where other
    guards may speak too. Each `against_` method gives None if the gantry may go ahead."""

    def __init__(self, now_s: Callable[[], float], steady_s: Callable[[], float]) -> None:
        self.watches_motion = True
        self.watched: Mapping[str, float] = {}  # By side, as the guard last knew it.
        self._now_s, self._steady_s = now_s, steady_s
        self._latest = self._for_motion = _Heard(_NO_VERDICT)
        self._has_codes = False
        # When each reason was last heard, with a code and without one.
        self._coded_s: dict[str, float] = {}
        self._uncoded_s: dict[str, float] = {}

    def hear_verdict(self, verdict: Verdict, age_s: float) -> None:
        """From workspace/verdict."""
        self._has_codes, self.watches_motion = True, verdict.watches_motion
        self.watched = verdict.watched or self.watched
        if verdict.objection:
            self._coded_s = self._with(self._coded_s, verdict.objection.reason)
        self._take(verdict.objection, age_s)

    def hear(self, clear: bool, reason: str, age_s: float) -> None:
        """From workspace/clear. It can clear the way only where no guard gives codes."""
        reason = reason or Hazard.OTHER_GUARD.value
        if not self._has_codes:
            self._take(None if clear else Objection(Hazard.OTHER_GUARD.code, reason), age_s)
        elif not clear:
            self._uncoded_s = self._with(self._uncoded_s, reason)

    def against_starting(self) -> Objection | None:
        return self._of_another_guard() or self._against(self._latest)

    def against_going_on(self) -> Objection | None:
        return self._of_another_guard() or self._against(self._for_motion)

    def _take(self, objection: Objection | None, age_s: float) -> None:
        """From now on it ages by the driver's clock, whatever the wall clock does."""
        self._latest = _Heard(objection, self._now_s() - age_s, self._steady_s())
        # When the wall clock steps, the frames in flight seem old. That is no news of a hand,
        # so for a motion under way the verdict before them stands until it expires.
        only_late = age_s > timing.FRAME_LIFE_S and (
            not objection or objection.hazard is Hazard.LATE
        )
        if not (only_late and self._is_fresh(self._for_motion)):
            self._for_motion = self._latest

    def _with(self, reasons_s: dict[str, float], reason: str) -> dict[str, float]:
        now_s = self._steady_s()
        recent = {
            r: at_s for r, at_s in reasons_s.items() if now_s - at_s < 2 * timing.FRAME_LIFE_S
        }
        return recent | {reason: now_s}

    def _of_another_guard(self) -> Objection | None:
        """A reason that our guard did not give at about the same time."""
        for reason, heard_s in self._uncoded_s.items():
            is_ours = self._coded_s.get(reason, -math.inf) > heard_s - timing.LONGEST_FRAME_GAP_S
            if not is_ours and self._steady_s() - heard_s <= timing.FRAME_LIFE_S:
                return Objection(Hazard.OTHER_GUARD.code, reason)
        return None

    def _against(self, heard: _Heard) -> Objection | None:
        says_why = heard.objection and heard.objection.hazard is Hazard.LATE
        if self._is_fresh(heard) or (says_why and self._is_recent(heard)):
            return heard.objection
        return _NO_VERDICT

    def _is_recent(self, heard: _Heard) -> bool:
        """By the steady clock, so that a verdict expires even if simulated time stands still."""
        return self._steady_s() - heard.heard_s <= timing.LONGEST_FRAME_GAP_S

    def _is_fresh(self, heard: _Heard) -> bool:
        return self._is_recent(heard) and self._now_s() - heard.seen_s <= timing.FRAME_LIFE_S
