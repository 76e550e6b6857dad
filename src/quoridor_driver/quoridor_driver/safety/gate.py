"""The rule for whether the gantry may move, given the guard's verdicts and a person's word."""

import math
from collections.abc import Callable
from dataclasses import dataclass

from quoridor_core.hazards import UNWATCHED, VERDICT_LIFE_S, Hazard, may_be_the_gantry

# On the steady clock, so that a verdict also expires when simulated time stands still.
GUARD_SILENT_S = 1.0
NO_VERDICT = "No fresh verdict on workspace/clear: check the camera and the vision node."


@dataclass(frozen=True)
class _Verdict:
    clear: bool
    reason: str
    seen_s: float  # On the driver's clock.
    heard_s: float  # On the steady clock.


class Gate:
    """Each `against_` method gives the reason why not, or None if the gantry may go ahead."""

    def __init__(self, now_s: Callable[[], float], steady_s: Callable[[], float]) -> None:
        self._now_s, self._steady_s = now_s, steady_s
        self._latest = self._for_motion = _Verdict(False, "", -math.inf, -math.inf)

    def hear(self, clear: bool, reason: str, age_s: float) -> None:
        """From now on it ages by the driver's clock, whatever the wall clock does."""
        self._latest = _Verdict(clear, reason, self._now_s() - age_s, self._steady_s())
        # When the wall clock steps, the frames in flight seem old. That is no news of a hand,
        # so for a motion under way the verdict before them stands until it expires.
        only_late = age_s > VERDICT_LIFE_S and (clear or Hazard.of(reason) is Hazard.LATE)
        if not (only_late and self._is_fresh(self._for_motion)):
            self._for_motion = self._latest

    def against_starting(self, vouched: bool = False) -> str | None:
        """`vouched`: a person says that what is in view is the gantry, and it may well be."""
        return self._against(self._latest, vouched)

    @property
    def is_unwatched(self) -> bool:
        """The latest verdict is on a motion, from a guard that could not look for hands."""
        return self._latest.reason == UNWATCHED

    def against_going_on(self, vouched: bool = False) -> str | None:
        return self._against(self._for_motion, vouched)

    def _against(self, verdict: _Verdict, vouched: bool) -> str | None:
        if not self._is_heard(verdict):
            return NO_VERDICT
        if not self._is_fresh(verdict):
            return verdict.reason if Hazard.of(verdict.reason) is Hazard.LATE else NO_VERDICT
        if verdict.clear or (vouched and may_be_the_gantry(verdict.reason)):
            return None
        return verdict.reason or "The way is not clear."

    def _is_heard(self, verdict: _Verdict) -> bool:
        return self._steady_s() - verdict.heard_s <= GUARD_SILENT_S

    def _is_fresh(self, verdict: _Verdict) -> bool:
        return self._is_heard(verdict) and self._now_s() - verdict.seen_s <= VERDICT_LIFE_S
