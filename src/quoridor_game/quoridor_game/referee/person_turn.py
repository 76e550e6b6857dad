"""The person's turn: from waiting for a move to accepting exactly one legal one."""

from __future__ import annotations

from quoridor_core import Move, QuoridorError, parse_move
from quoridor_game.events import Planned
from quoridor_game.referee.context import Context
from quoridor_game.referee.sight import WORK_PATIENCE_S
from quoridor_game.wording.explain import in_words, persons_move
from quoridor_game.wording.prompt import Needs, Prompt

_HINT_LEVEL = "hard"


class PersonTurn:
    def __init__(self, context: Context, pressed: bool = False) -> None:
        self._context = context
        self._press_waiting = pressed
        self._pressed_before = False
        self._verdict: Move | Prompt | None = None
        self._hint_asked_s: float | None = None
        self.hint: Move | None = None

    @property
    def ends_by_itself(self) -> bool:
        """The original firmware reports no press while armed, so none can be waited for then."""
        report = self._context.gantry.report
        if report.needs_press:
            return report.armed
        return self._pressed_before or self._context.settings.turn_end == "auto"

    def pressed(self) -> None:
        self._press_waiting = True

    def ask_for_hint(self) -> None:
        if self.hint is None:
            self._hint_asked_s = self._context.now_s
            self._context.ask_solver(_HINT_LEVEL)

    def planned(self, answer: Planned) -> None:
        try:
            self._context.match.game.position.play(answer.move)
        except QuoridorError:
            return
        self.hint, self._hint_asked_s = parse_move(answer.move), None

    def step(self) -> None:
        context = self._context
        if self._hint_asked_s is not None and context.solver_is_late(self._hint_asked_s):
            self.ask_for_hint()
        if doubt := context.sight.doubt():
            self._verdict = doubt
        if (board := context.board) is None:
            return
        self._verdict = verdict = persons_move(context.match.game.position, board)
        has_stood = self.ends_by_itself and context.sight.held_s >= context.settings.auto_end_s
        if isinstance(verdict, Move) and (self._press_waiting or has_stood):
            context.note("move", move=str(verdict))
        elif self._press_waiting:
            self._press_waiting, self._pressed_before = False, True

    def prompt(self) -> Prompt:
        """While a hand is at work, the last thing said stands."""
        context, verdict = self._context, self._verdict
        if blindness := context.sight.blindness():
            return blindness
        if self._press_waiting and (obstruction := context.sight.obstruction()):
            return obstruction
        if self.ends_by_itself and (obstruction := context.sight.obstruction(WORK_PATIENCE_S)):
            return obstruction
        if isinstance(verdict, Prompt):
            return verdict
        if verdict is not None and (self.ends_by_itself or self._press_waiting):
            seen = Prompt(Needs.NOTHING, f"I see {in_words(verdict)}.", (str(verdict),))
            return context.sight.obstruction() or seen
        if verdict is not None:
            words = f"I see {in_words(verdict)}. Press the button to end your turn."
            return Prompt(Needs.PRESS, words, (str(verdict),))
        words = "I see no move yet. " if self._pressed_before else "Your turn. "
        has_walls = context.match.game.position.blue_walls_left
        words += "Move your pawn or place a wall" if has_walls else "Move your pawn"
        words += "; no press is needed." if self.ends_by_itself else ", then press the button."
        if self.hint:
            return Prompt(Needs.MOVE, f"{words} Hint: {in_words(self.hint)}.", (str(self.hint),))
        return Prompt(Needs.MOVE, words)
