"""The person's turn: from waiting for a move to accepting exactly one legal one."""

from __future__ import annotations

from quoridor_core import Move, QuoridorError, parse_move
from quoridor_game.commands import Command, Note
from quoridor_game.events import Planned
from quoridor_game.journal.entries import Moved
from quoridor_game.referee.sight import WORK_PATIENCE_S
from quoridor_game.referee.situation import Situation
from quoridor_game.wording.explain import in_words, persons_move
from quoridor_game.wording.prompt import Needs, Prompt

_HINT_LEVEL = "hard"


class PersonTurn:
    def __init__(self, pressed: bool = False) -> None:
        self._press_waiting = pressed
        self._pressed_before = False
        self._verdict: Move | Prompt | None = None
        self._hint_asked_s: float | None = None
        self.hint: Move | None = None

    def ends_by_itself(self, now: Situation) -> bool:
        """The original firmware reports no press while armed, so none can be waited for then."""
        report = now.gantry.report
        if report.needs_press:
            return report.armed
        return self._pressed_before or now.settings.turn_end == "auto"

    def pressed(self, _now: Situation) -> None:
        self._press_waiting = True

    def ask_for_hint(self, now: Situation) -> list[Command]:
        if self.hint:
            return []
        self._hint_asked_s = now.time_s
        return [now.question(_HINT_LEVEL)]

    def planned(self, now: Situation, answer: Planned) -> list[Command]:
        try:
            now.match.game.position.play(answer.move)
        except QuoridorError:
            return []
        self.hint, self._hint_asked_s = parse_move(answer.move), None
        return []

    def step(self, now: Situation) -> list[Command]:
        if self._hint_asked_s is not None and now.solver_is_late(self._hint_asked_s):
            return self.ask_for_hint(now)
        if doubt := now.sight.doubt():
            self._verdict = doubt
        if (board := now.board) is None:
            return []
        self._verdict = verdict = persons_move(now.match.game.position, board)
        has_stood = self.ends_by_itself(now) and now.sight.held_s >= now.settings.auto_end_s
        if isinstance(verdict, Move) and (self._press_waiting or has_stood):
            return [Note(Moved(verdict))]
        if self._press_waiting:
            self._press_waiting, self._pressed_before = False, True
        return []

    def prompt(self, now: Situation) -> Prompt:
        """While a hand is at work, the last thing said stands."""
        verdict, ends_by_itself = self._verdict, self.ends_by_itself(now)
        if blindness := now.sight.blindness():
            return blindness
        if self._press_waiting and (obstruction := now.sight.obstruction()):
            return obstruction
        if ends_by_itself and (obstruction := now.sight.obstruction(WORK_PATIENCE_S)):
            return obstruction
        if isinstance(verdict, Prompt):
            return verdict
        if verdict is not None and (ends_by_itself or self._press_waiting):
            seen = Prompt(Needs.NOTHING, f"I see {in_words(verdict)}.", (str(verdict),))
            return now.sight.obstruction() or seen
        if verdict is not None:
            words = f"I see {in_words(verdict)}. Press the button to end your turn."
            return Prompt(Needs.PRESS, words, (str(verdict),))
        words = "I see no move yet. " if self._pressed_before else "Your turn. "
        has_walls = now.match.game.position.blue_walls_left
        words += "Move your pawn or place a wall" if has_walls else "Move your pawn"
        words += "; no press is needed." if ends_by_itself else ", then press the button."
        if self.hint:
            return Prompt(Needs.MOVE, f"{words} Hint: {in_words(self.hint)}.", (str(self.hint),))
        return Prompt(Needs.MOVE, words)
