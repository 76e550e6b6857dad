"""The person's turn: from waiting for a move to accepting exactly one legal one."""

from __future__ import annotations

from quoridor_core import Move, QuoridorError, parse_move
from quoridor_game.commands import Command, Note
from quoridor_game.events import Planned
from quoridor_game.journal.entries import Moved
from quoridor_game.journal.match import Match
from quoridor_game.referee.sight import WORK_PATIENCE_S
from quoridor_game.referee.situation import Situation
from quoridor_game.wording.explain import (
    answered_move,
    hinted_move,
    persons_move,
    seen_move,
    whose_turn,
)
from quoridor_game.wording.prompt import Needs, Prompt, ask, tell
from quoridor_game.wording.sentence import Sentence, Voice, say

_HINT_LEVEL = "hard"
_TURNS_EXPLAINED = 2  # After these, the voice says only that it is the person's turn.
_GREETING = (
    say("Welcome to Quoridor: you are blue, and you win by reaching the far side before I do."),
    say("On each turn, step one square, or place a wall to slow me down."),
)


class PersonTurn:
    def __init__(self, pressed: bool = False) -> None:
        self._press_waiting = pressed
        self._pressed_before = False
        self._verdict: Move | Prompt | None = None
        self._hint_asked_s: float | None = None
        self.hint: Move | None = None
        self._hint_reason = ""

    def ends_by_itself(self, now: Situation) -> bool:
        """The original firmware reports no press while armed, so none can be waited for then."""
        report = now.gantry.report
        if report.needs_press:
            return report.armed
        return self._pressed_before or now.by_hand or now.settings.turn_end == "auto"

    @property
    def table_has_changed(self) -> bool:
        """When it was last seen: by a move that is not yet accepted, or by a slip."""
        return self._verdict is not None

    def pressed(self, _now: Situation) -> None:
        self._press_waiting = True

    def ask_for_hint(self, now: Situation) -> list[Command]:
        if self.hint:
            return []
        self._hint_asked_s = now.time_s
        return [now.question(_HINT_LEVEL, is_hint=True)]

    def planned(self, now: Situation, answer: Planned) -> list[Command]:
        try:
            now.match.game.position.play(answer.move)
        except QuoridorError:
            return []
        self.hint, self._hint_asked_s = parse_move(answer.move), None
        self._hint_reason = answer.reason
        return []

    def step(self, now: Situation) -> list[Command]:
        if self._hint_asked_s is not None and now.solver_is_late(self._hint_asked_s):
            return self.ask_for_hint(now)
        if doubt := now.sight.doubt():
            self._verdict = doubt
        if (board := now.board) is None:
            return []
        position, two_people = now.match.game.position, now.match.has_two_people
        verdict = persons_move(position, board, two_people)
        if two_people and isinstance(verdict, Prompt):
            verdict = answered_move(position, board) or verdict
        self._verdict = verdict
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
        if self._press_waiting and verdict is None:
            return tell(say("I am looking at the board.", Voice.SILENT))
        if isinstance(verdict, Prompt):
            return verdict
        if verdict is not None and (ends_by_itself or self._press_waiting):
            return now.sight.obstruction() or tell(seen_move(verdict, Voice.SILENT)).marking(
                verdict
            )
        explain = len(now.match.persons_plies) < _TURNS_EXPLAINED or self._pressed_before
        voice = Voice.ALOUD if explain else Voice.SILENT
        if verdict is not None:
            press = say("Press the button to end your turn.")
            return ask(Needs.PRESS, seen_move(verdict, Voice.SILENT), press).marking(verdict)
        opening = (say("I see no move yet."),) if self._pressed_before else _opening(now)
        prompt = ask(Needs.MOVE, *opening, _how_to_move(now, ends_by_itself, voice))
        if not self.hint:
            return prompt
        prompt = prompt.then(hinted_move(self.hint)).marking(self.hint)
        return prompt.then(Sentence.quoting(self._hint_reason)) if self._hint_reason else prompt


def _opening(now: Situation) -> tuple[Sentence, ...]:
    match = now.match
    if match.has_two_people:
        return (whose_turn(match.game.position.to_move),)
    if match.solutions:
        return _about_the_puzzle(match)
    is_newcomer = now.settings.open_day and not match.persons_plies
    return (*(_GREETING if is_newcomer else ()), say("Your turn."))


def _about_the_puzzle(match: Match) -> tuple[Sentence, ...]:
    if not (moves := match.game.moves):
        return (say("A puzzle: you can win from here, so find the move."),)
    if len(match.persons_plies) > 1:
        return (say("Your turn."),)
    if str(moves[0]) in match.solutions:
        return (say("That was the winning move: now finish the game."),)
    return (say("That move lets the win slip: use Undo to try again."),)


def _how_to_move(now: Situation, ends_by_itself: bool, voice: Voice) -> Sentence:
    position = now.match.game.position
    has_walls = position.walls_left(position.to_move)
    if ends_by_itself:
        if has_walls:
            return say("Move your pawn or place a wall; no press is needed.", voice)
        return say("Move your pawn; no press is needed.", voice)
    if has_walls:
        return say("Move your pawn or place a wall, then press the button.", voice)
    return say("Move your pawn, then press the button.", voice)
