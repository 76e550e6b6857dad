"""When a press of the end-turn button is a person's word to go on."""

import math

from quoridor_core import timing

# Somebody who has just stopped the machine may well press again, and again.
_ASKED_FOR_S, _PRESSES_APART_S = 3.0, 1.5


class ButtonWord:
    """A press answers a question only if that has been asked for a while."""

    def __init__(self) -> None:
        self._question = ""
        self._asked_s = self._pressed_s = self._answered_s = -math.inf

    def ask(self, question: str, now_s: float) -> None:
        """Any name for what a press would allow now; empty if it would allow nothing."""
        if question != self._question:
            self._question, self._asked_s, self._answered_s = question, now_s, -math.inf

    def press(self, now_s: float) -> None:
        before_s, self._pressed_s = self._pressed_s, now_s
        is_calm = now_s - self._asked_s >= _ASKED_FOR_S and now_s - before_s >= _PRESSES_APART_S
        if self._question and is_calm:
            self._answered_s = now_s

    def is_given(self, now_s: float) -> bool:
        """It lasts a moment, for the hand that pressed to get out of the picture."""
        return now_s - self._answered_s <= timing.ORDER_LIFE_S
