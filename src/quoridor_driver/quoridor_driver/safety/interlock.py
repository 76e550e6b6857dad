"""Enforces the gate and the stop latch on a driver. Every order to the machine passes here."""

import math
from collections.abc import Callable
from dataclasses import replace

from quoridor_core.hazards import NO_PAUSE, Hazard
from quoridor_driver.driver import HOME_WAITS_S, Driver
from quoridor_driver.framed.firmware_errors import HOW_TO_GO_ON
from quoridor_driver.safety.gate import Gate
from quoridor_driver.safety.latch import StopLatch
from quoridor_driver.session import Motion, Session
from quoridor_driver.status import Code, DriverError, Firmware, Request, State, Status

_TOLD_TO_STOP = "The machine was told to stop."
_CANNOT_STOP = "The original firmware cannot stop: if it is moving, cut the power."
_NOT_TOLD = "The machine is not connected: if it is moving, cut the power."
_STALLED = "The driver stood still for a while, so this order may be old. Ask again."


class Interlock:
    """Orders raise DriverError if they are refused. Call `poll` straight after each.

    `order_may_be_old` says whether this process has just come out of a stall.
    """

    def __init__(
        self,
        driver: Driver,
        gate: Gate,
        latch: StopLatch,
        now_s: Callable[[], float],
        order_may_be_old: Callable[[], bool] = lambda: False,
    ) -> None:
        self._driver, self._gate, self._latch = driver, gate, latch
        self._now_s, self._order_may_be_old = now_s, order_may_be_old
        driver.veto = self._veto
        self._resume: Request | None = (
            None  # A person's homing, which lifts the latch if it starts.
        )
        self._word_until_s = -math.inf
        self._homing_on_word = False
        self._at_rest = False
        self._hazard: str | None = None  # What is in the way of the motion under way.

    @property
    def guarded(self) -> bool:
        return self._driver.settings.hand_guard != "off"

    @property
    def status(self) -> Status:
        status = self._driver.status
        if self._latch.cause is not None:
            return replace(
                status,
                state=State.STOPPED,
                error_code=Code.STOPPED,
                message=self._stop_message(),
                armed=status.armed and status.needs_press,
            )
        if self._hazard and status.in_motion:
            message = (
                self._hazard if self._driver.session.can_hold else f"{NO_PAUSE} {self._hazard}"
            )
            return replace(status, error_code=Code.NOT_CLEAR, message=message)
        waiting = status.state is State.DISCONNECTED and status.error_code is Code.NOT_CONNECTED
        if waiting and self.guarded and (reason := self._gate.against_starting()):
            message = (
                f"Waiting for a clear view, as opening the port can move the machine. {reason}"
            )
            return replace(status, message=message)
        return status

    @property
    def warning(self) -> bool:
        """Something is in the way, and the gantry moves on all the same."""
        return self.status.error_code is Code.NOT_CLEAR and not self._driver.session.can_hold

    def start(self, order: Callable[[Session], Request]) -> Request:
        """A goal, a jog or a servo's move."""
        if refusal := self._veto(Motion.JOB):
            raise refusal
        return order(self._driver.session)

    def resume(self) -> Request:
        """A person's word: lift the latch, and home."""
        self._admit_homing(vouched=True)
        if self._latch.cause is not None and self._driver.status.firmware is Firmware.ORIGINAL:
            self._resume = Request(code=Code.NONE)  # It homes only when it boots.
        else:
            self._resume = self._driver.home(self._now_s())
        return self._resume

    def prepare(self, vouched: bool, referee_sees_clear: bool = True) -> Request:
        """A program's request to home, which no stop gives way to."""
        status = self.status
        closed = status.state is State.DISCONNECTED
        if status.error_code is Code.STOPPED or (
            closed and not (self.guarded or vouched or referee_sees_clear)
        ):
            raise DriverError(status.error_code, status.message)
        self._admit_homing(vouched)
        return self._driver.home(self._now_s())

    def stop(self, cause: Code = Code.STOPPED, why: str = _TOLD_TO_STOP) -> Request:
        status = self._driver.status
        if self.guarded or status.firmware is not Firmware.ORIGINAL:
            self._latch.set(why)
        self._resume = None
        self._forget_word()
        try:
            return self._driver.stop(cause)
        except DriverError:
            if status.firmware is Firmware.ORIGINAL:
                raise
            return Request(code=Code.NONE, message=_NOT_TOLD)

    def poll(self, referee_sees_clear: bool = True) -> None:
        """The referee's view opens the port only where there is no guard."""
        self._settle_resume()
        self._watch_motion()
        may_open = self._veto(Motion.JOB) is None and (self.guarded or referee_sees_clear)
        self._driver.poll(self._now_s(), may_open or self._opening_moves_nothing)
        self._settle_resume()
        self._follow_machine()
        self._latch.save()  # Last, so that a slow disk never delays a STOP.

    @property
    def _opening_moves_nothing(self) -> bool:
        """By the user's word. The button is then heard even after a stop, or with no clear view."""
        settings = self._driver.settings
        return self.guarded and settings.protocol == "framed" and not settings.legacy_host

    def _veto(self, motion: Motion) -> DriverError | None:
        """Sessions ask this again at the moment of each write."""
        homing = motion is Motion.HOMING
        if self._latch.cause is not None and not (homing and self._resume):
            return DriverError(Code.STOPPED, self._stop_message())
        return self._objection(vouched=homing and self._now_s() < self._word_until_s)

    def _objection(self, vouched: bool) -> DriverError | None:
        if self._order_may_be_old():
            return DriverError(Code.EXPIRED, _STALLED)
        if self.guarded and (reason := self._gate.against_starting(vouched)):
            return DriverError(Code.NOT_CLEAR, reason)
        if self.guarded and self._gate.is_unwatched and not self._driver.status.in_motion:
            return DriverError(Code.NOT_CLEAR, Hazard.UNSETTLED)
        return None

    def _admit_homing(self, vouched: bool) -> None:
        if refusal := self._objection(vouched and not self._at_rest):
            raise refusal
        if self.guarded and self._gate.against_starting():  # Only the word lets it through.
            self._word_until_s = self._now_s() + HOME_WAITS_S
            self._homing_on_word = True

    def _forget_word(self) -> None:
        self._word_until_s, self._homing_on_word = -math.inf, False

    def _settle_resume(self) -> None:
        if self._resume and self._resume.code is not None:
            if self._resume.code is Code.NONE:
                self._latch.lift()
            self._resume = None

    def _watch_motion(self) -> None:
        status, self._hazard = self._driver.status, None
        if not status.in_motion:
            return
        session = self._driver.session
        if self._latch.cause is not None and not self._resume and status.can_stop:
            self.stop()  # With legacy_host, it homes by itself at every boot.
            return
        if not self.guarded:
            return
        vouched = self._homing_on_word and status.state is State.HOMING
        self._hazard = self._gate.against_going_on(vouched)
        if session.can_hold:
            # The verdicts that queued up during a stall are as old as the orders.
            session.hold(self._hazard is not None or self._order_may_be_old())
        elif self._hazard and status.can_stop and self._driver.settings.hand_guard != "warn":
            self.stop(why=f"{self._hazard} This firmware cannot pause, so it was stopped.")

    def _follow_machine(self) -> None:
        status = self._driver.status
        if status.state is State.STOPPED and (cause := self._driver.session.button_stop):
            self._latch.set(cause)
        if status.state is State.IDLE or status.in_motion:
            self._at_rest = status.state is State.IDLE and self._driver.session.at_rest
        if status.state is not State.HOMING and not self._driver.homing_is_due:
            self._forget_word()  # It was for one homing.

    def _stop_message(self) -> str:
        original = self._driver.status.firmware is Firmware.ORIGINAL
        parts = (self._latch.cause, original and _CANNOT_STOP, HOW_TO_GO_ON, self._latch.problem)
        return " ".join(part for part in parts if part)
