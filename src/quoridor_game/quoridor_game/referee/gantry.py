"""What the referee knows of the machine, and what it says of it. The driver decides what moves."""

from __future__ import annotations

import math
from dataclasses import replace

from quoridor_core import timing
from quoridor_core.hazards import Hazard
from quoridor_game.commands import Command, Home
from quoridor_game.events import Machine, MachineReported
from quoridor_game.referee.sight import Sight
from quoridor_game.wording.hazards import HELD_FOR_LONG, KEEP_CLEAR, danger_in_motion, in_the_way
from quoridor_game.wording.prompt import Needs, Prompt, ask, tell
from quoridor_game.wording.sentence import Sentence, say

# A carry that is cut short after this long has shown in any live picture. Before, it has lifted
# nothing.
_UNDER_WAY_S = 3.0
_TAKE_PIECE = say("Take any piece from the gripper.")
_ONLY_THE_GANTRY = say("If only the gantry is over the board, press Resume on the page.")
_ASK_FOR_A_SWEEP = (
    say("I must first learn what my gantry looks like, so it will cross the whole board."),
    say("Keep clear and press the button."),
)


class GantryState:
    def __init__(self, sight: Sight) -> None:
        self.report = MachineReported()
        self._sight = sight
        self._carry_sent_s: float | None = None
        self._home_sent_s = self._since_s = -math.inf
        self._piece_taken = self._last_seen_moving = False
        self.was_ever_connected = False

    def take(self, report: MachineReported, now_s: float) -> None:
        if report.why == Hazard.UNGUARDED.code:  # The person stands in, and is always ready.
            report = MachineReported(Machine.IDLE, why=report.why)
        if report.state != self.report.state:
            has_got_far = report.state == Machine.IDLE or now_s - self._since_s > _UNDER_WAY_S
            if self.report.state == Machine.MOVING and has_got_far:
                self._sight.carry_is_done()
            self._since_s = now_s
            self._sight.ignore_until(now_s)
            self._carry_sent_s, self._piece_taken = None, False
        # The original firmware moves on, stopped or not.
        unstoppable = report.state == Machine.STOPPED and report.needs_press
        if report.state not in (Machine.ABSENT, Machine.DISCONNECTED) and not unstoppable:
            self._last_seen_moving = report.state in (Machine.MOVING, Machine.HOMING)
        self.was_ever_connected |= report.state not in (Machine.ABSENT, Machine.DISCONNECTED)
        self.report = report

    @property
    def why(self) -> Hazard | None:
        """The driver does not let it move."""
        return Hazard.coded(self.report.why)

    def carry_sent(self, now_s: float) -> None:
        self._carry_sent_s = now_s
        self._sight.carry_begins()

    def carry_ended(self, now_s: float) -> None:
        self._carry_sent_s = None
        self._sight.ignore_until(now_s)

    def pressed(self, stamp_s: float) -> None:
        if self.report.state == Machine.HOLDING and not self._piece_taken:
            self._piece_taken = True
            self._sight.ignore_until(stamp_s)

    @property
    def carrying(self) -> bool:
        return self._carry_sent_s is not None or self.report.state == Machine.MOVING

    @property
    def moving(self) -> bool:
        return self.carrying or self.report.state == Machine.HOMING

    @property
    def lost_in_motion(self) -> bool:
        return self._last_seen_moving and self.report.state == Machine.ABSENT

    @property
    def at_work(self) -> bool:
        return self.moving or self.report.state == Machine.HOLDING

    @property
    def ready(self) -> bool:
        idle = self.report.state == Machine.IDLE and self.why is not Hazard.NOT_SWEPT
        return idle and not self.carrying

    @property
    def at_a_standstill(self) -> bool:
        """It is known not to move, and has to home before it can play."""
        return self.report.state in (Machine.UNHOMED, Machine.STOPPED, Machine.HOLDING)

    def step(self, now_s: float) -> list[Command]:
        if self._carry_sent_s is not None and abs(now_s - self._carry_sent_s) > timing.LOST_ORDER_S:
            self.carry_ended(now_s)
        clear = self._sight.still and self._sight.clear and not self.report.why
        if self._wants_homing and clear and not self._home_is_on_its_way(now_s):
            self._home_sent_s = now_s
            return [Home()]
        return []

    def warning(self, doing: Sentence | None = None) -> Prompt | None:
        """While the gantry moves, or may start by itself, the person hears nothing else."""
        if self.moving and self.report.not_clear:
            if self.why is Hazard.INTRUDER and self._sight.has_lasted:
                return HELD_FOR_LONG
            return danger_in_motion(self.why, self.report.moves_on, self.report.message)
        if self.carrying:
            return replace(tell(doing or say("The gantry is moving."), KEEP_CLEAR), urgent=True)
        if self.report.state in (Machine.CONNECTING, Machine.HOMING):
            return replace(tell(say("The gantry is getting ready."), KEEP_CLEAR), urgent=True)
        return None

    def trouble(self, now_s: float) -> Prompt | None:
        """Why a machine that gives no warning cannot play, if it cannot."""
        state, sight = self.report.state, self._sight
        if sight.hazard is Hazard.NOT_ACCEPTED and (question := sight.blindness()):
            return question
        if self.why is Hazard.NOT_SWEPT:
            holding = [_TAKE_PIECE] if state == Machine.HOLDING else []
            return ask(Needs.TAKE_PIECE if holding else Needs.PRESS, *holding, *_ASK_FOR_A_SWEEP)
        if state == Machine.IDLE:
            return None
        if state == Machine.HOLDING and not self._piece_taken:
            return ask(Needs.TAKE_PIECE, _TAKE_PIECE, say("Then keep clear and press the button."))
        if self._wants_homing:
            return self._before_homing(now_s)
        prompt = ask(Needs.SEE_TO_MACHINE, *self._what_is_wrong(), detail=self.report.message)
        if self._last_seen_moving:
            prompt = prompt.after(say("The gantry may still be moving."), KEEP_CLEAR)
        blindness = None if state == Machine.ABSENT else self._sight.blindness()
        return prompt.then(*blindness.sentences) if blindness else prompt

    def _what_is_wrong(self) -> tuple[Sentence, ...]:
        report = self.report
        if report.state == Machine.ABSENT:
            return (say("I am waiting for the machine to start."),)
        if report.state == Machine.DISCONNECTED:
            lost = say("The machine is not connected.")
            if self.why is Hazard.BLOCKED:
                return lost, _ONLY_THE_GANTRY
            if self.why in (Hazard.INTRUDER, Hazard.OBJECT) and self._sight.has_lasted:
                return lost, *HELD_FOR_LONG.sentences
            return (lost,)
        stopped = say("The machine has stopped.")
        if self.why is Hazard.FAULT:
            stopped = say("The machine has stopped, because something went wrong.")
        if (
            self.why in (Hazard.BUTTON_STOP, Hazard.FAULT)
            and self._sight.hazard is not Hazard.BLOCKED
        ):
            return stopped, say("When all is clear, press the button, or Resume on the page.")
        return stopped, say("When all is clear, press Resume on the page.")

    def _before_homing(self, now_s: float) -> Prompt:
        waiting = tell(say("The gantry is getting ready."), KEEP_CLEAR)
        if self._home_is_on_its_way(now_s):
            return waiting
        if self.why is Hazard.BLOCKED:
            return ask(Needs.SEE_TO_MACHINE, _ONLY_THE_GANTRY, detail=self.report.message)
        if self.why in (Hazard.CURTAIN, Hazard.OTHER_GUARD):
            return in_the_way(None)
        return self._sight.blindness() or self._sight.obstruction() or waiting

    def _home_is_on_its_way(self, now_s: float) -> bool:
        return abs(now_s - self._home_sent_s) <= timing.LOST_ORDER_S

    @property
    def _wants_homing(self) -> bool:
        """After a stop or a fault, that is for a person to ask."""
        if self.report.state == Machine.HOLDING:
            return self._piece_taken
        if self.report.state == Machine.STOPPED:
            return self.report.by_accident
        return self.report.state == Machine.UNHOMED and self.why is not Hazard.FAULT
