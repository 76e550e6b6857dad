"""The times between turns: setting up, restoring the table after an undo, and the end."""

from __future__ import annotations

import math
from dataclasses import replace

from quoridor_core import Board, Colour, Ending, Outcome, Position
from quoridor_core.game import DRAW_PLIES, DRAW_REPETITIONS
from quoridor_core.notation import WALLS_EACH
from quoridor_game.commands import Command, Note
from quoridor_game.journal.entries import Begun, Restored
from quoridor_game.journal.match import START
from quoridor_game.referee.sight import WORK_PATIENCE_S
from quoridor_game.referee.situation import Situation
from quoridor_game.referee.tidying import Tidier
from quoridor_game.wording.explain import guidance
from quoridor_game.wording.hazards import LOST_HOLD
from quoridor_game.wording.prompt import Phase, Prompt, fix, tell
from quoridor_game.wording.sentence import Sentence, Voice, say

# With walls missing, someone may still be putting them back.
_SHORT_RACKS_WAIT_S = 5.0
# For whoever asked for it to hear that the gantry will move, or to move the piece themselves.
_NOTICE_S = 3.0
_LEAVE_IT_TO_ME = say("I will put back what I can reach.", Voice.ONCE)
_I_SET_IT_UP = say("I will set up what I can reach.", Voice.ONCE)


class Arranging:
    """Brings the table to a position: by the gantry where it may, and by guiding the person."""

    def __init__(self, now: Situation) -> None:
        match, settings = now.match, now.settings
        self.tidier, self._stands_until_s = Tidier(), -math.inf
        self._opening: tuple[Sentence, ...]
        if match.outcome:
            self.phase, self._opening = Phase.GAME_OVER, ()
            self._request = tell(say("Put the pieces back to play again."))
            self._stands_until_s = now.time_s + settings.tidy_after_s
            if settings.tidy:
                self.tidier = Tidier(self._stands_until_s)
                self._request = (
                    tell(_LEAVE_IT_TO_ME) if now.gantry.report.can_tidy else self._request
                )
        elif match.begun:
            self.phase, self._opening = Phase.RESTORING, (say("Taking that back.", Voice.ONCE),)
            self._request = fix(say("Put the pieces as the game has them.", Voice.SILENT))
            if settings.tidy:
                self.tidier = Tidier(now.time_s + _NOTICE_S, own_only=True)
        elif match.solutions:
            self.phase, self._opening = Phase.SETTING_UP, (say("A puzzle.", Voice.ONCE),)
            self._request = tell(say("I am looking at the board.", Voice.SILENT))
            if settings.tidy:
                self.tidier = Tidier(now.time_s + _NOTICE_S)
        else:
            self.phase, self._opening = Phase.SETTING_UP, (say("New game.", Voice.ONCE),)
            self._request = fix(
                say("Put red on e1, blue on e9, and the walls in their racks.", Voice.SILENT)
            )
            if settings.tidy and settings.open_day:
                self.tidier = Tidier(now.time_s + _NOTICE_S)

    def tidy_now(self, now: Situation) -> None:
        self.tidier, self._stands_until_s = Tidier(now.time_s), -math.inf

    def result_stands(self, now: Situation) -> bool:
        """A finished game is left as it is for a while, for the players to look at."""
        return now.time_s < self._stands_until_s

    def wanted(self, now: Situation) -> Board:
        return START if now.match.outcome and not self.result_stands(now) else now.match.board

    def step(self, now: Situation) -> list[Command]:
        if self.result_stands(now):
            return []
        self._request = now.sight.doubt() or self._request
        if (board := now.board) is None:
            return []
        wanted = self.wanted(now)
        if carries := self.tidier.carries(now, board, wanted):
            builds = wanted.walls and self.phase is Phase.SETTING_UP
            self._request = tell(_I_SET_IT_UP if builds else _LEAVE_IT_TO_ME)
            return self.tidier.start(now, board, carries)
        if not board.same_places(wanted):
            self._request = guidance(board, wanted)
            if self.tidier.has_lost_a_piece(board):
                self._request = self._request.after(LOST_HOLD)
            return []
        if self.phase is not Phase.SETTING_UP:
            return [Note(Restored())] if self.phase is Phase.RESTORING else []
        if now.match.solutions:
            return [Note(Begun(now.match.game.start))]
        red, blue = len(board.red_rack), len(board.blue_rack)
        start = replace(now.match.game.start, red_walls_left=red, blue_walls_left=blue)
        self._request = fix(*missing_walls(start))
        full = red == blue == WALLS_EACH
        return [Note(Begun(start))] if full or now.sight.held_s >= _SHORT_RACKS_WAIT_S else []

    def prompt(self, now: Situation) -> Prompt:
        obstruction = None if self.result_stands(now) else now.sight.obstruction(WORK_PATIENCE_S)
        return now.sight.blindness() or obstruction or self._request.after(*self._opening)


def missing_walls(start: Position) -> tuple[Sentence, ...]:
    if start.walls or start.red_walls_left == start.blue_walls_left == WALLS_EACH:
        return ()
    words = say(
        "Walls are missing from the racks: we play with {red} for red and {blue} for blue.",
        Voice.ONCE,
        red=start.red_walls_left,
        blue=start.blue_walls_left,
    )
    return (words,)


def announcement(outcome: Outcome) -> Sentence:
    match outcome.ending:
        case Ending.GOAL if outcome.winner is Colour.RED:
            return say("Red wins: good game.", Voice.ONCE)
        case Ending.GOAL:
            return say("Blue wins: well played.", Voice.ONCE)
        case Ending.RESIGNATION if outcome.winner is Colour.BLUE:
            return say("Red resigns, so blue wins.", Voice.ONCE)
        case Ending.RESIGNATION:
            return say("Blue resigns, so red wins.", Voice.ONCE)
        case Ending.REPETITION:
            times = DRAW_REPETITIONS
            return say("A draw: this position has come up {count} times.", Voice.ONCE, count=times)
        case Ending.LENGTH:
            return say("A draw: {count} moves have been played.", Voice.ONCE, count=DRAW_PLIES)
