"""What the referee knows of the machine, and getting it ready to move."""

from __future__ import annotations

import math
from dataclasses import replace

from quoridor_core.hazards import Hazard, may_be_the_gantry
from quoridor_game.commands import Command, Home, Resume
from quoridor_game.events import Machine, MachineReported
from quoridor_game.referee.sight import Sight
from quoridor_game.wording.hazards import HELD_FOR_LONG, KEEP_CLEAR, danger_in_motion
from quoridor_game.wording.prompt import Needs, Prompt, ask, tell
from quoridor_game.wording.sentence import Sentence, say

# A driver that still says idle this long after a goal or a home request never got it.
LOST_REQUEST_S = 3.0
# What has kept still in view for this long is worth asking about. Only the answer lets it home.
_ASK_AFTER_S = 4.0
_STUCK_AFTER_S = 10.0  # A gantry that is held for so long may be held by mistake.
# Somebody who has just stopped the machine may well press again, and again.
_STOP_STANDS_S, _PRESSES_APART_S = 3.0, 1.5
_PRESSER_LEAVES_S = 2.0  # For the hand that pressed to get out of the picture.


class Gantry:
    def __init__(self, sight: Sight) -> None:
        self.report = MachineReported()
        self._sight = sight
        self._carry_sent_s: float | None = None
        self._home_sent_s = -math.inf
        self._vouched = self._piece_taken = False
        self._halted = False  # The driver latches a stop, but a reset wipes out an alarm.
        self._last_seen_moving = False
        self._state_since_s = self._pressed_s = self._resume_asked_s = -math.inf

    def take(self, report: MachineReported, now_s: float) -> None:
        if (self.report.state, report.state) == (Machine.MOVING, Machine.IDLE):
            self._sight.carry_is_done()
        if report.state != self.report.state:
            self._sight.ignore_until(now_s)
            self._carry_sent_s, self._piece_taken = None, False
            self._state_since_s, self._resume_asked_s = now_s, -math.inf
        if report.state in (Machine.STOPPED, Machine.HOMING, Machine.HOLDING, Machine.IDLE):
            self._halted = report.state == Machine.STOPPED and not report.by_accident
        unstoppable = (
            report.state == Machine.STOPPED and report.needs_press
        )  # The original firmware.
        if report.state not in (Machine.ABSENT, Machine.DISCONNECTED) and not unstoppable:
            self._last_seen_moving = report.state in (Machine.MOVING, Machine.HOMING)
        self.report = report

    def carry_sent(self, now_s: float) -> None:
        self._carry_sent_s = now_s
        self._sight.carry_begins()

    def carry_ended(self, now_s: float) -> None:
        self._carry_sent_s = None
        self._sight.ignore_until(now_s)

    def pressed(self, stamp_s: float) -> None:
        before_s, self._pressed_s = self._pressed_s, stamp_s
        calm = stamp_s - self._state_since_s >= _STOP_STANDS_S
        if self._halted and calm and stamp_s - before_s >= _PRESSES_APART_S:
            self._resume_asked_s = stamp_s
        self._vouched = self._wants_homing and self._may_be_parked_in_view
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
        return self.report.state == Machine.IDLE and not self.carrying

    @property
    def at_a_standstill(self) -> bool:
        """It is known not to move, and has to home before it can play."""
        return self.report.state in (Machine.UNHOMED, Machine.STOPPED, Machine.HOLDING)

    def step(self, now_s: float) -> list[Command]:
        if self._carry_sent_s is not None and abs(now_s - self._carry_sent_s) > LOST_REQUEST_S:
            self.carry_ended(now_s)
        # A person's word is for the moment at which it is given, and is not kept.
        vouched, self._vouched = self._vouched, False
        clear = self._sight.still and self._sight.clear and not self._home_is_on_its_way(now_s)
        if self._wants_homing and (clear or vouched):
            self._home_sent_s = now_s
            return [Home(vouched)]
        asked = abs(now_s - self._resume_asked_s) <= _PRESSER_LEAVES_S
        if asked and (clear or self._may_be_parked_in_view):
            self._resume_asked_s = -math.inf
            return [Resume()]
        return []

    def warning(self, doing: Sentence | None = None) -> Prompt | None:
        """While the gantry moves, or may start by itself, the person hears nothing else."""
        if self.moving and self.report.not_clear:
            sight = self._sight
            stuck = sight.still and min(sight.held_s, sight.hidden_s) >= _STUCK_AFTER_S
            hazard = Hazard.of(sight.reason)
            if stuck and hazard in (Hazard.INTRUDER, Hazard.BLOCKED, Hazard.GLARE):
                return HELD_FOR_LONG
            return danger_in_motion(self.report.message)
        if self.carrying:
            return replace(tell(doing or say("The gantry is moving."), KEEP_CLEAR), urgent=True)
        if self.report.state in (Machine.CONNECTING, Machine.HOMING):
            return replace(tell(say("The gantry is getting ready."), KEEP_CLEAR), urgent=True)
        return None

    def trouble(self, now_s: float) -> Prompt | None:
        """Why a machine that gives no warning cannot play, if it cannot."""
        state = self.report.state
        if state == Machine.IDLE:
            return None
        if state == Machine.HOLDING and not self._piece_taken:
            take = say("Take any piece from the gripper.")
            return ask(Needs.TAKE_PIECE, take, say("Then keep clear and press the button."))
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
            if self._may_be_parked_in_view:
                return lost, say("If only the gantry is over the board, press Resume on the page.")
            return (lost,)
        stopped = say("The machine has stopped.")
        if report.faulty:
            stopped = say("The machine has stopped, because something went wrong.")
        if report.needs_press and report.armed:  # The original firmware reports no press then.
            return stopped, say("When all is clear, press Resume on the page.")
        return stopped, say("When all is clear, press the button, or Resume on the page.")

    def _before_homing(self, now_s: float) -> Prompt:
        waiting = tell(say("The gantry is getting ready."), KEEP_CLEAR)
        if self._home_is_on_its_way(now_s):
            return waiting
        blindness = self._sight.blindness()
        if self._may_be_parked_in_view:
            words = say("If only the gantry is over the board, keep clear and press the button.")
            return ask(Needs.PRESS, *(blindness.sentences if blindness else ()), words)
        return blindness or self._sight.obstruction() or waiting

    def _home_is_on_its_way(self, now_s: float) -> bool:
        return abs(now_s - self._home_sent_s) <= LOST_REQUEST_S

    @property
    def _wants_homing(self) -> bool:
        if self.report.state == Machine.HOLDING:
            return self._piece_taken
        return self.at_a_standstill and not self._halted

    @property
    def _may_be_parked_in_view(self) -> bool:
        sight = self._sight
        blocked = bool(sight.still and sight.reason) and may_be_the_gantry(sight.reason)
        return blocked and min(sight.held_s, sight.hidden_s) >= _ASK_AFTER_S
