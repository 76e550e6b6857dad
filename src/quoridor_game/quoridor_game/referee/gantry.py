"""What the referee knows of the machine, and getting it ready to move."""

from __future__ import annotations

import math

from quoridor_game.commands import Command, Home
from quoridor_game.events import MachineReported
from quoridor_game.referee.sight import Sight
from quoridor_game.wording.prompt import Needs, Prompt

# A driver that still says idle this long after a goal or a home request never got it.
_LOST_REQUEST_S = 3.0
# No hand stays perfectly still for this long, so what is in view is probably the gantry.
_PARKED_S = 4.0
_RESUME = "press Resume on the page, or call machine/home."


class Gantry:
    def __init__(self, sight: Sight) -> None:
        self.report = MachineReported()
        self._sight = sight
        self._carry_sent_s: float | None = None
        self._home_sent_s = -math.inf
        self._go_ahead = self._piece_taken = False
        self._halted = False  # A reset makes the firmware forget a stop, but it still stands.

    def take(self, report: MachineReported, now_s: float) -> None:
        if report.state != self.report.state:
            self._sight.ignore_until(now_s)
            self._carry_sent_s = None
            self._go_ahead = self._piece_taken = False
        if report.state in ("stopped", "homing", "holding", "idle"):
            self._halted = report.state == "stopped" and not report.by_accident
        self.report = report

    def carry_sent(self, now_s: float) -> None:
        self._carry_sent_s = now_s

    def carry_ended(self, now_s: float) -> None:
        self._carry_sent_s = None
        self._sight.ignore_until(now_s)

    def pressed(self, stamp_s: float) -> None:
        self._go_ahead = self._wants_homing and self._parked_in_view
        if self.report.state == "holding":
            self._piece_taken = True
            self._sight.ignore_until(stamp_s)

    @property
    def carrying(self) -> bool:
        return self._carry_sent_s is not None or self.report.state == "moving"

    @property
    def at_work(self) -> bool:
        return self.carrying or self.report.state in ("homing", "holding")

    @property
    def ready(self) -> bool:
        return self.report.state == "idle" and not self.carrying

    def step(self, now_s: float) -> list[Command]:
        if self._carry_sent_s is not None and abs(now_s - self._carry_sent_s) > _LOST_REQUEST_S:
            self.carry_ended(now_s)
        self._go_ahead = (self._go_ahead or self._piece_taken) and self._parked_in_view
        may_home = self._sight.still and (self._sight.clear or self._go_ahead)
        if self._wants_homing and may_home and abs(now_s - self._home_sent_s) > _LOST_REQUEST_S:
            self._home_sent_s = now_s
            return [Home()]
        return []

    def trouble(self, now_s: float) -> Prompt | None:
        """Why the machine cannot play, if it cannot."""
        state, message, sight = self.report.state, self.report.message, self._sight
        if state in ("idle", "moving"):
            return None
        if state in ("connecting", "homing"):
            return Prompt(Needs.NOTHING, "The gantry is getting ready. Keep your hands clear.")
        if state == "holding" and not self._piece_taken:
            words = "Take any piece from the gripper. Then keep clear and press the button."
            return Prompt(Needs.TAKE_PIECE, words)
        if self._wants_homing:
            if self._parked_in_view and not self._go_ahead:
                words = "If only the gantry is over the board, keep clear and press the button."
                return Prompt(Needs.PRESS, words)
            waiting = Prompt(Needs.NOTHING, "The gantry is about to move. Keep your hands clear.")
            return sight.blindness() or sight.obstruction(now_s) or waiting
        if state in ("stopped", "unhomed"):
            words = f"The machine has stopped. {message} When all is clear, {_RESUME}"
        elif state == "disconnected" and self._parked_in_view:
            words = f"{message} If only the gantry is over the board, {_RESUME}"
        elif state == "disconnected":
            words = f"{message} {blind.instruction if (blind := sight.blindness()) else ''}"
        else:
            words = "I am waiting for the machine's driver to start."
        return Prompt(Needs.SEE_TO_MACHINE, " ".join(words.split()))

    @property
    def _wants_homing(self) -> bool:
        at_a_standstill = self.report.state in ("unhomed", "stopped") and not self._halted
        return at_a_standstill or self._piece_taken

    @property
    def _parked_in_view(self) -> bool:
        frame = self._sight.still
        return (
            frame is not None and frame.status == "obstructed" and self._sight.held_s >= _PARKED_S
        )
