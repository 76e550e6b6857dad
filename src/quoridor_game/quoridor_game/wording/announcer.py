"""Decides what is said aloud, and when: each new instruction once, and a reminder or two."""

from __future__ import annotations

import math

from quoridor_game.wording.prompt import Needs, Prompt
from quoridor_game.wording.sentence import Sentence, Voice

_SETTLE_S = 0.7  # What is gone again sooner is not worth saying.
_REMINDERS_S = (20.0, 60.0)  # After it was first said.
_THINKING_S = 45.0  # Nobody is reminded to move sooner than this.
_WAVERING_S = 20.0  # A repair that is asked for again within this time is not news.
_HAND_AT_WORK_S = 5.0  # For so long, a hand may be doing what was about to be asked for.


class Announcer:
    def __init__(self) -> None:
        self._standing: list[Sentence] = []
        self._said: list[Sentence] = []
        self._since_s = self._said_s = self._in_view_s = -math.inf
        self._is_new = self._is_asked_for = False
        self._reminders_s: list[float] = []
        self._calls = 0
        self._repairs_s: dict[str, float] = {}  # When each was last asked for.

    def follow(
        self, prompt: Prompt, calls: int, now_s: float, view_clear: bool = True
    ) -> list[Sentence]:
        """What to say now. `calls` counts the times that somebody has sought attention."""
        self._in_view_s = now_s if view_clear else self._in_view_s
        standing = [s for s in prompt.sentences if s.voice is not Voice.SILENT]
        if standing != self._standing or now_s < self._since_s:
            self._standing, self._since_s, self._is_new = standing, now_s, True
        if calls != self._calls:
            self._calls, self._since_s, self._is_asked_for = calls, now_s, True
        if not prompt.urgent and now_s - self._since_s < _SETTLE_S:
            return []
        asks_for_a_piece = prompt.needs in (Needs.MOVE, Needs.FIX_BOARD)
        if asks_for_a_piece and 0 < now_s - self._in_view_s < _HAND_AT_WORK_S:
            return []  # Whoever heard it just after doing it would do it again.
        if self._wavers(prompt, now_s):
            self._said, self._is_new = standing, False
        again = self._is_asked_for and prompt.needs is not Needs.NOTHING
        if self._is_new or again:
            self._said_s = now_s
            self._reminders_s = [_THINKING_S] if prompt.needs is Needs.MOVE else [*_REMINDERS_S]
        elif self._reminders_s and now_s - self._said_s >= self._reminders_s[0]:
            self._reminders_s.pop(0)
            again = prompt.needs is not Needs.NOTHING
        if prompt.urgent and standing[0] not in self._said:
            self._said = []  # Each motion has its own word about hands.
        news = [s for s in standing if s not in self._said or (again and s.voice is not Voice.ONCE)]
        self._said, self._is_new, self._is_asked_for = standing, False, False
        return news

    def _wavers(self, prompt: Prompt, now_s: float) -> bool:
        """A piece between two places is read at each in turn, for as long as it lies there."""
        if prompt.needs is not Needs.FIX_BOARD:
            self._repairs_s = {}
            return False
        lately = {s: at_s for s, at_s in self._repairs_s.items() if now_s - at_s < _WAVERING_S}
        self._repairs_s = lately | {prompt.instruction: now_s}
        return prompt.instruction in lately
