"""The robot's turn: plan, carry, and confirm by camera.

What to do next follows from the journal and the table alone, so a restart at any point carries on.
"""

from __future__ import annotations

import math
from collections.abc import Callable
from dataclasses import replace

from quoridor_core import Board, Move, Place, QuoridorError, RackSlot, Square, geometry
from quoridor_game.commands import Carry
from quoridor_game.events import Planned
from quoridor_game.journal.match import ROBOT, Attempt
from quoridor_game.referee.attempts import Attempts
from quoridor_game.referee.context import Context
from quoridor_game.referee.sight import WORK_PATIENCE_S
from quoridor_game.wording.explain import guidance, in_words
from quoridor_game.wording.prompt import Needs, Phase, Prompt


class RobotTurn:
    def __init__(self, context: Context, may_carry: Callable[[], bool]) -> None:
        self._context, self._may_carry = context, may_carry
        self._asked_s: float | None = None
        self._solver_trouble = ""
        self._request: Prompt | None = None
        self._handed_over = False
        self.attempts = Attempts(context)
        # A quick player can move and press before the robot's own move has been confirmed.
        self.pressed_early = False

    @property
    def phase(self) -> Phase:
        context = self._context
        if context.match.plan is None:
            return Phase.THINKING
        if context.gantry.carrying:
            return Phase.MOVING
        return Phase.CHECKING if self.attempts.ran and not self._request else Phase.WAITING

    @property
    def wanted(self) -> Board:
        match = self._context.match
        return _with_move(match.board, match.plan) if self._handed_over else match.board

    def pressed(self) -> None:
        self.pressed_early = self.phase is Phase.CHECKING

    def planned(self, answer: Planned) -> None:
        if self._context.match.plan is not None:
            return
        try:
            self._context.note("plan", move=answer.move)
        except QuoridorError:
            self._solver_trouble = f"The solver gave no legal move. {answer.message}".strip()

    def step(self) -> None:
        context, plan = self._context, self._context.match.plan
        if plan is None:
            self._think()
        elif context.gantry.at_work:
            self._request = None
            if context.gantry.report.state == "moving":
                self.attempts.seen_running()
        elif doubt := context.sight.doubt():
            self._handed_over, self.attempts.unchecked = self.attempts.ran, False
            marks = (*doubt.marks, str(plan))
            mine = replace(doubt, instruction=f"{doubt.instruction} {_finish(plan)}", marks=marks)
            self._request = mine if self._handed_over else doubt
        elif (board := context.board) is not None:
            self.attempts.unchecked = False
            self._request = self._act(plan, board)

    def prompt(self) -> Prompt:
        context, plan = self._context, self._context.match.plan
        if plan is None:
            trouble = self._solver_trouble
            return Prompt(
                Needs.NOTHING, f"{trouble} Asking again." if trouble else "I am thinking."
            )
        doing = "Checking" if self.attempts.ran else "Ready for"
        return (
            context.sight.blindness()
            or context.sight.obstruction(WORK_PATIENCE_S)
            or self._request
            or context.sight.obstruction()
            or Prompt(Needs.NOTHING, f"{doing} my move, {in_words(plan)}.", (str(plan),))
        )

    def _think(self) -> None:
        context = self._context
        if self._asked_s is not None:
            if not context.solver_is_late(self._asked_s):
                return
            self._solver_trouble = self._solver_trouble or "The solver has not answered."
        self._asked_s = context.now_s
        context.ask_solver(context.match.options.level)

    def _act(self, plan: Move, board: Board) -> Prompt | None:
        """Confirm the move, start the gantry, or say what the person has to do first."""
        context, match = self._context, self._context.match
        after = _with_move(match.board, plan)
        # After a carry, whatever else has changed is the person's doing, and is judged next.
        arrived = board.red == plan if isinstance(plan, Square) else plan in board.walls
        if arrived if match.attempts else board.same_places(after):
            context.note("move", move=str(plan))
            return None
        self._handed_over = False
        if not board.same_places(match.board) and not self.attempts.ran:
            return guidance(board, match.board).after("It is my turn, and the board has changed.")
        source = self._source(plan, board)
        if excuse := self._excuse(board, source):
            self._handed_over = True
            return guidance(board, after).after(excuse)
        if source is None or not context.gantry.ready or not self._may_carry():
            return None
        if refusal := self.attempts.refusal:
            return Prompt(Needs.NOTHING, f"I will try my move again. {refusal}", (str(plan),))
        if context.gantry.report.needs_press and not context.gantry.report.armed:
            again = "I missed. " if self.attempts.missed else ""
            words = f"{again}Press the button so that I can make my move."
            return Prompt(Needs.PRESS, words, (str(plan),))
        self.attempts.begin(Attempt(source, len(board.red_rack)))
        context.commands.append(Carry(source, plan))
        context.gantry.carry_sent(context.now_s)
        self.pressed_early = False
        return None

    def _excuse(self, board: Board, source: Place | None) -> str:
        """Why the person has to make the robot's move, if they have to."""
        match = self._context.match
        last = match.attempts[-1] if match.attempts else None
        wall_lost = (
            last is not None
            and isinstance(last.source, RackSlot)
            and last.source.index not in board.red_rack
            and len(board.red_rack) < last.walls_in_rack
        )
        if board.red is None or (wall_lost and board.same_places(match.board)):
            return "I lost hold of my piece, or it is still in the gripper."
        if not board.same_places(match.board):
            return "My move went wrong."
        if len(self.attempts.missed) >= self._context.settings.grip_attempts:
            return f"I cannot make my move. {self.attempts.error}".strip()
        return "" if source else "I see no wall in my rack."

    def _source(self, plan: Move, board: Board) -> Place | None:
        """For a wall: the nearest slot seen to hold one, among those missed least."""
        match = self._context.match
        if isinstance(plan, Square):
            return match.game.position.red
        target, missed = geometry.centre(plan), self.attempts.times_missed
        return min(
            (RackSlot(ROBOT, index) for index in sorted(board.red_rack)),
            key=lambda slot: (missed(slot), math.dist(geometry.centre(slot), target)),
            default=None,
        )


def _with_move(board: Board, move: Move | None) -> Board:
    if move is None:
        return board
    if isinstance(move, Square):
        return replace(board, red=move)
    return replace(board, walls={**board.walls, move: ROBOT.value})


def _finish(plan: Move) -> str:
    piece = "the red pawn on" if isinstance(plan, Square) else "a red wall at"
    return f"Please finish my move: stand {piece} {plan}."
