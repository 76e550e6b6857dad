"""The robot's turn: plan, carry, and confirm by camera.

What to do next follows from the journal and the table alone, so a restart at any point carries on.
"""

from __future__ import annotations

import math
from dataclasses import replace

from quoridor_core import Board, Move, Place, QuoridorError, RackSlot, Square, geometry, parse_move
from quoridor_core.hazards import Hazard
from quoridor_game.commands import Carry, Command, Note
from quoridor_game.events import Machine, Planned
from quoridor_game.journal.entries import Attempt, Chosen, Moved
from quoridor_game.journal.match import ROBOT, Match
from quoridor_game.referee.attempts import Attempts
from quoridor_game.referee.sight import WORK_PATIENCE_S
from quoridor_game.referee.situation import Situation
from quoridor_game.wording.explain import guidance, my_move
from quoridor_game.wording.hazards import LOST_HOLD, centre_it, in_the_way
from quoridor_game.wording.prompt import Needs, Phase, Prompt, ask, tell
from quoridor_game.wording.sentence import Sentence, Voice, say

_UNGUARDED = say(
    "My gantry is not guarded on every side, so please move my pieces for me.", Voice.ONCE
)


class RobotTurn:
    def __init__(self, match: Match) -> None:
        self._asked_s: float | None = None
        self._request: Prompt | None = None
        self._handed_over = False
        self.solver_trouble = ""
        self.attempts = Attempts(match)
        # A quick player can move and press before the robot's own move has been confirmed.
        self.pressed_early = False

    def phase(self, now: Situation) -> Phase:
        if now.match.plan is None:
            return Phase.THINKING
        if now.gantry.carrying:
            return Phase.MOVING
        return Phase.CHECKING if self.attempts.ran and not self._request else Phase.WAITING

    def wanted(self, now: Situation) -> Board:
        match = now.match
        return _with_move(match.board, match.plan) if self._handed_over else match.board

    def pressed(self, now: Situation) -> None:
        self.pressed_early = self.phase(now) is Phase.CHECKING

    def planned(self, now: Situation, answer: Planned) -> list[Command]:
        if now.match.plan is not None or now.match.red == "page":
            return []
        try:
            now.match.game.position.play(answer.move)
        except QuoridorError:
            self.solver_trouble = f"The solver gave no legal move. {answer.message}".strip()
            return []
        self.solver_trouble = ""
        return [Note(Chosen(parse_move(answer.move)))]

    def step(self, now: Situation) -> list[Command]:
        if (plan := now.match.plan) is None:
            return [] if now.match.red == "page" else self._think(now)
        if now.sight.stirs:
            self.attempts.table_stirs()
        if now.gantry.at_work:
            self._request = None
            if now.gantry.report.state == Machine.MOVING:
                self.attempts.seen_running(now.match)
        elif doubt := now.sight.doubt():
            self._handed_over = self.attempts.ran or now.by_hand
            self.attempts.unchecked = False
            self._request = doubt.then(_finish(plan)).marking(plan) if self._handed_over else doubt
        elif (board := now.board) is not None:
            self.attempts.unchecked = False
            return self._act(now, plan, board)
        return []

    def prompt(self, now: Situation) -> Prompt:
        if (plan := now.match.plan) is None:
            if now.match.red == "page":
                return ask(Needs.CHOOSE, say("Red's turn."), say("Choose red's move on the page."))
            if self.solver_trouble:
                return tell(say("I have no move yet, and am thinking again.", Voice.ONCE))
            return tell(say("I am thinking.", Voice.SILENT))
        checking = say("I am checking my move.", Voice.SILENT)
        doing = checking if self.attempts.ran else replace(my_move(plan), voice=Voice.SILENT)
        return (
            now.sight.blindness()
            or now.sight.obstruction(WORK_PATIENCE_S)
            or self._request
            or now.sight.obstruction()
            or tell(doing).marking(plan)
        )

    def _think(self, now: Situation) -> list[Command]:
        if self._asked_s is not None:
            if not now.solver_is_late(self._asked_s):
                return []
            self.solver_trouble = self.solver_trouble or "The solver has not answered."
        self._asked_s = now.time_s
        return [now.question(now.match.level)]

    def _act(self, now: Situation, plan: Move, board: Board) -> list[Command]:
        """Confirm the move, start the gantry, or say what the person has to do first."""
        match, after = now.match, _with_move(now.match.board, plan)
        # After a carry, whatever else has changed is the person's doing, and is judged next.
        arrived = board.red == plan if isinstance(plan, Square) else plan in board.walls
        if arrived if match.attempts else board.same_places(after):
            return [Note(Moved(plan))]
        self._handed_over, self._request = False, None
        source = self._source(match, plan, board)
        if now.by_hand:
            self._handed_over, self._request = True, guidance(board, after).after(my_move(plan))
            if now.gantry.why is Hazard.UNGUARDED:
                self._request = self._request.after(_UNGUARDED)
        elif not board.same_places(match.board) and not self.attempts.ran:
            changed = say("It is my turn, and the board has changed.")
            self._request = guidance(board, match.board).after(changed)
        elif excuse := self._excuse(now, board, source):
            request = guidance(board, after).after(excuse)
            self._handed_over, self._request = True, replace(request, detail=self.attempts.error)
        elif source and now.gantry.ready and not now.requests_wait:
            self._request = self._delay(now, plan)
            if self._request is None:
                self.pressed_early = False
                attempt = Attempt(source, len(board.red_rack))
                return [*self.attempts.begin(match, attempt), Carry(source, plan)]
        return []

    def _delay(self, now: Situation, plan: Move) -> Prompt | None:
        """Why a gantry that is ready may not start yet."""
        if place := self.attempts.to_centre(now.time_s):
            return centre_it(place, is_red=place == now.match.game.position.red)
        # The camera does not show these two.
        if now.gantry.why in (Hazard.CURTAIN, Hazard.OTHER_GUARD):
            return in_the_way(None)
        if refusal := self.attempts.refusal(now.time_s):
            return tell(say("I will try my move again.", Voice.SILENT), detail=refusal).marking(
                plan
            )
        if now.gantry.report.needs_press and not now.gantry.report.armed:
            again = [say("I missed.")] if self.attempts.missed(now.match) else []
            words = say("Press the button so that I can make my move.")
            return ask(Needs.PRESS, *again, words).marking(plan)
        return None

    def _excuse(self, now: Situation, board: Board, source: Place | None) -> Sentence | None:
        """Why the person has to make the robot's move, if they have to."""
        match = now.match
        last = match.attempts[-1] if match.attempts else None
        wall_lost = (
            last is not None
            and isinstance(last.source, RackSlot)
            and last.source.index not in board.red_rack
            and len(board.red_rack) < last.rack
        )
        if board.red is None or (wall_lost and board.same_places(match.board)):
            return LOST_HOLD
        if not board.same_places(match.board):
            return say("My move went wrong.")
        if (
            max(len(self.attempts.missed(match)), len(self.attempts.off_centre))
            >= now.settings.grip_attempts
        ):
            return say("I cannot make my move.")
        return None if source else say("I see no wall in my rack.")

    def _source(self, match: Match, plan: Move, board: Board) -> Place | None:
        """For a wall: the nearest slot seen to hold one, among those missed least."""
        if isinstance(plan, Square):
            return match.game.position.red
        target, missed = geometry.centre(plan), [a.source for a in self.attempts.missed(match)]
        missed += self.attempts.off_centre
        return min(
            (RackSlot(ROBOT, index) for index in sorted(board.red_rack)),
            key=lambda slot: (missed.count(slot), math.dist(geometry.centre(slot), target)),
            default=None,
        )


def _with_move(board: Board, move: Move | None) -> Board:
    if move is None:
        return board
    if isinstance(move, Square):
        return replace(board, red=move)
    return replace(board, walls={**board.walls, move: ROBOT.value})


def _finish(plan: Move) -> Sentence:
    if isinstance(plan, Square):
        return say("Please finish my move: stand the red pawn on {place}.", place=plan)
    return say("Please finish my move: stand a red wall at {place}.", place=plan)
