"""Decides whether the gantry may move, and enforces it. Every order to the machine passes here."""

import contextlib
import math
from collections.abc import Callable, Sequence
from dataclasses import replace

from quoridor_core.hazards import Hazard, Objection
from quoridor_driver.aiming.aimer import Aimer
from quoridor_driver.driver import HOME_WAITS_S, Driver
from quoridor_driver.framed.firmware_errors import HOW_TO_GO_ON
from quoridor_driver.goal import Goal
from quoridor_driver.safety.button import ButtonWord
from quoridor_driver.safety.gate import Gate
from quoridor_driver.safety.latch import StopLatch
from quoridor_driver.safety.sides import unguarded
from quoridor_driver.session import Motion, Session
from quoridor_driver.status import Code, DriverError, Firmware, Request, State, Status
from quoridor_driver.sweep import Sweep
from quoridor_driver.trip import Trip

_CANNOT_STOP = "The original firmware cannot stop: if it is moving, cut the power."
_NOT_TOLD = "The machine is not connected: if it is moving, cut the power."
_NO_PAUSE = "KEEP CLEAR: the gantry is moving, and will not pause."
_HOW_TO_SWEEP = "Keep clear, and press the button or call machine/home: it will cross the board."
# All that a person's word overrides, and then for one homing only. An unknown code is not here.
_LEFT_TO_A_WORD = (Hazard.BLOCKED, Hazard.CHANGED, Hazard.HAND_HIDDEN, Hazard.NOT_SWEPT)
# A hold for one of these ends the move, so that the board is read again before anything moves.
_ENDS_A_MOVE, _ENDS_AFTER_S = (Hazard.OBJECT, Hazard.CHANGED, Hazard.HAND_HIDDEN), 3.0
_CURTAIN_LINGERS_S = 1.0  # Until the guard has seen what the hand has left behind.
_FAULTS = (Code.HOMING_FAILED, Code.SWITCH_STUCK, Code.SWITCH_HIT)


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
        self._resume: Request | None = None  # A person's homing, which lifts the latch.
        self._word_until_s = self._curtain_open_s = -math.inf
        self._homing_on_word = self._at_rest = self._gave_up = False
        self._in_the_way: Objection | None = None  # Of the motion under way.
        self._in_the_way_since_s = 0.0
        self._fault: Objection | None = None  # It outlasts a reset, which wipes out the alarm.
        self._sweep: Sweep | None = None
        self._trip: Trip | None = None
        self._button, self._presses = ButtonWord(), 0

    @property
    def guarded(self) -> bool:
        return self._driver.settings.hand_guard != "off"

    @property
    def sweeping(self) -> bool:
        return self._sweep is not None

    @property
    def on_an_errand(self) -> bool:
        """A sweep or a trip. Between its steps the gantry stands, but may set off at any moment."""
        return bool(self._sweep or self._trip)

    @property
    def objection(self) -> Objection | None:
        """Why the gantry does not start, or does not go on."""
        if self._latch.cause:
            return Objection(self._latch.cause.code, self._stop_message())
        if self._driver.status.in_motion or self.on_an_errand:
            return self._in_the_way
        return self._fault or self._against_starting(on_word=False)

    @property
    def moves_on(self) -> bool:
        """Something is in the way, and the gantry cannot pause for it."""
        if not self._in_the_way or self._in_the_way.hazard is Hazard.CURTAIN:
            return False
        return self._driver.status.in_motion and not self._driver.session.can_hold

    @property
    def status(self) -> Status:
        status = self._driver.status
        if self._latch.cause:
            return replace(
                status,
                state=State.STOPPED,
                error_code=Code.STOPPED,
                message=self._stop_message(),
                armed=status.armed and status.firmware is Firmware.ORIGINAL,
            )
        if self._gave_up and status.state is State.STOPPED:
            return replace(status, state=State.UNHOMED, error_code=Code.NONE, message=HOW_TO_GO_ON)
        if self.on_an_errand and status.state is State.IDLE:
            status = replace(status, state=State.MOVING, armed=False)
        if self._in_the_way and status.in_motion:
            message = f"{_NO_PAUSE if self.moves_on else ''} {self._in_the_way.reason}".strip()
            return replace(status, error_code=Code.NOT_CLEAR, message=message)
        waiting = status.state is State.DISCONNECTED and status.error_code is Code.NOT_CONNECTED
        if waiting and self.guarded and (objection := self._against_starting(on_word=False)):
            opening = "The port stays closed, as opening it can move the machine."
            return replace(status, message=f"{opening} {objection.reason}")
        return status

    def take_presses(self) -> int:
        presses, self._presses = self._presses, 0
        return presses

    def start(self, order: Callable[[Session], Request]) -> Request:
        """A goal, a jog or a servo's move."""
        self._admit_a_job()
        return order(self._driver.session)

    def start_trip(self, aimer: Aimer, goals: Sequence[Goal]) -> Request:
        self._admit_a_job()
        trip = Trip(self._driver, aimer, goals, self._now_s)
        self._trip = trip if trip.go_on(is_paused=False) else None
        return trip.request

    def resume(self) -> Request:
        """A person's word: lift the latch, and home. If a sweep was asked for, that follows."""
        asked = self.objection
        self._admit_homing(on_word=True)
        if self._latch.cause and self._driver.status.firmware is Firmware.ORIGINAL:
            self._resume = Request(code=Code.NONE)  # It homes only when it boots.
        else:
            self._resume = self._driver.home(self._now_s())
        if asked and asked.hazard is Hazard.NOT_SWEPT:
            self._sweep = Sweep(self._driver, self._now_s)
        return self._resume

    def prepare(self, on_word: bool, referee_sees_clear: bool = True) -> Request:
        """A program's request to home, which no stop gives way to."""
        status = self.status
        closed = status.state is State.DISCONNECTED
        if status.error_code is Code.STOPPED or (
            closed and not (self.guarded or on_word or referee_sees_clear)
        ):
            raise DriverError(status.error_code, status.message)
        self._admit_homing(on_word)
        return self._driver.home(self._now_s())

    def stop(self, cause: Code = Code.STOPPED, why: str = Hazard.STOPPED.value) -> Request:
        """Only `resume` lifts it."""
        if self.guarded or self._driver.status.firmware is not Firmware.ORIGINAL:
            self._latch.set(Objection(Hazard.STOPPED.code, why))
        return self._halt(cause)

    def poll(self, referee_sees_clear: bool = True) -> None:
        """The referee's view opens the port only where there is no guard."""
        view_allows = self.guarded or referee_sees_clear
        self._settle_resume()
        self._watch_motion()
        may_open = self._veto(Motion.JOB) is None and view_allows
        self._driver.poll(self._now_s(), may_open or self._opening_moves_nothing)
        self._settle_resume()
        self._follow_machine()
        self._follow_button(view_allows)
        if self._sweep and not self._sweep.go_on():
            self._sweep = None
        if self._trip and not self._trip.go_on(self._trip_is_paused):
            self._trip = None
        self._latch.save()  # Last, so that a slow disk never delays a STOP.

    @property
    def _opening_moves_nothing(self) -> bool:
        """By the user's word. The button is then heard even after a stop, or with no clear view."""
        settings = self._driver.settings
        return self.guarded and settings.protocol == "framed" and not settings.legacy_host

    @property
    def _session(self) -> Session | None:
        """Once it is known what the firmware can do."""
        unknown = self._driver.status.state in (State.DISCONNECTED, State.CONNECTING)
        return None if unknown else self._driver.session

    @property
    def _needs_a_sweep(self) -> bool:
        session = self._session
        return session is not None and session.can_hold and not self._gate.watches_motion

    @property
    def _trip_is_paused(self) -> bool:
        """It does not wait for what only the end of the trip can clear."""
        objection = self._against_starting(on_word=False)
        return objection is not None and objection.hazard not in (*_ENDS_A_MOVE, Hazard.UNWATCHED)

    def _halt(self, cause: Code) -> Request:
        if self._trip:
            self._trip.request.finish(cause, "The machine was stopped, with pieces left to carry.")
        self._resume = self._sweep = self._trip = None
        self._forget_word()
        try:
            return self._driver.stop(cause)
        except DriverError:
            if self._driver.status.firmware is Firmware.ORIGINAL:
                raise
            return Request(code=Code.NONE, message=_NOT_TOLD)

    def _admit_a_job(self) -> None:
        if self.on_an_errand:
            raise DriverError(Code.BUSY, "The machine is busy.")
        if refusal := self._veto(Motion.JOB):
            raise refusal

    def _veto(self, motion: Motion) -> DriverError | None:
        """Sessions ask this again at the moment of each write."""
        homing = motion is Motion.HOMING
        if self._latch.cause and not (homing and self._resume):
            return DriverError(Code.STOPPED, self._stop_message())
        return _refusal(self._against_starting(homing and self._now_s() < self._word_until_s))

    def _against_starting(self, on_word: bool) -> Objection | None:
        if self._order_may_be_old():
            return Objection.of(Hazard.STALLED)
        objection = self._gate.against_starting() if self.guarded else None
        if self._gate.watched or not objection:  # Until then, it is not known what the camera sees.
            objection = (
                unguarded(self._driver.settings, self._session, self._gate.watched) or objection
            )
        if not objection and self._needs_a_sweep and not self._sweep:
            objection = Objection.of(Hazard.NOT_SWEPT, _HOW_TO_SWEEP)
        return self._curtain() or self._unless_allowed(objection, on_word, self._sweep is not None)

    def _against_going_on(self, state: State) -> Objection | None:
        objection = self._gate.against_going_on() if self.guarded else None
        on_word = self._homing_on_word and state is State.HOMING
        # A firmware that cannot pause gains nothing from a sweep, and plays without one.
        blind = on_word or self._sweep is not None or not self._driver.session.can_hold
        return self._curtain() or self._unless_allowed(objection, on_word, blind)

    @staticmethod
    def _unless_allowed(
        objection: Objection | None, on_word: bool, blind: bool
    ) -> Objection | None:
        hazard = objection.hazard if objection else None
        allowed = (on_word and hazard in _LEFT_TO_A_WORD) or (blind and hazard is Hazard.UNWATCHED)
        return None if allowed else objection

    def _curtain(self) -> Objection | None:
        if (session := self._session) and session.curtain_is_open:
            self._curtain_open_s = self._now_s()
        is_recent = self._now_s() - self._curtain_open_s < _CURTAIN_LINGERS_S
        return Objection.of(Hazard.CURTAIN) if is_recent else None

    def _admit_homing(self, on_word: bool) -> None:
        if self._trip:
            raise DriverError(Code.BUSY, "The machine is busy.")
        objection = self._against_starting(on_word=False)
        # What is in view cannot be a gantry that was last known to stand at rest.
        on_word &= not (self._at_rest and objection and objection.hazard is Hazard.BLOCKED)
        if refusal := _refusal(self._against_starting(on_word)):
            raise refusal
        if on_word:
            self._word_until_s, self._homing_on_word = self._now_s() + HOME_WAITS_S, True

    def _forget_word(self) -> None:
        self._word_until_s, self._homing_on_word = -math.inf, False

    def _settle_resume(self) -> None:
        if self._resume and self._resume.code is not None:
            if self._resume.code is Code.NONE:
                self._latch.lift()
            self._resume = None

    def _watch_motion(self) -> None:
        status, before, self._in_the_way = self._driver.status, self._in_the_way, None
        if not status.in_motion:
            if self.on_an_errand:
                self._in_the_way = self._against_starting(on_word=False)
            return
        if self._latch.cause and not self._resume and status.firmware is Firmware.FRAMED:
            self._halt(Code.STOPPED)  # With legacy_host, it homes by itself at every boot.
            return
        session, now_s = self._driver.session, self._now_s()
        self._in_the_way = objection = self._against_going_on(status.state)
        if objection != before:
            self._in_the_way_since_s = now_s
        if session.can_hold:
            # The verdicts that queued up during a stall are as old as the orders.
            session.hold(objection is not None or self._order_may_be_old())
            lasts = now_s - self._in_the_way_since_s >= _ENDS_AFTER_S
            if objection and objection.hazard in _ENDS_A_MOVE and lasts:
                self._halt(Code.NOT_CLEAR)
                self._gave_up = True

    def _follow_machine(self) -> None:
        status = self._driver.status
        if status.state is State.STOPPED and (cause := self._driver.session.button_stop):
            self._latch.set(cause)
        if status.error_code in _FAULTS:
            self._fault = Objection(Hazard.FAULT.code, status.message)
        if status.state is State.IDLE or status.in_motion:
            self._at_rest = status.state is State.IDLE and self._driver.session.at_rest
            self._fault, self._gave_up = None, False
        if status.state is not State.HOMING and not self._driver.homing_is_due:
            self._forget_word()  # It was for one homing.

    def _follow_button(self, view_allows: bool) -> None:
        """It lifts its own stop and a fault, and starts a sweep. It lifts no other stop."""
        if self._latch.cause:
            question = Hazard.BUTTON_STOP if self._latch.is_the_buttons else ""
        else:
            wants_a_sweep = self._needs_a_sweep and not self.status.in_motion
            question = Hazard.FAULT if self._fault else Hazard.NOT_SWEPT if wants_a_sweep else ""
        now_s = self._now_s()
        self._button.ask(question, now_s)
        if presses := self._driver.take_presses():
            self._presses += presses
            self._button.press(now_s)
            if self.on_an_errand:  # Between two steps, the firmware sees no job to stop.
                self._latch.set(Objection.of(Hazard.BUTTON_STOP))
                self._halt(Code.STOPPED)
        # An unswept gantry over the board looks like an arm, and that is for the operator to judge.
        objection = self._against_starting(on_word=False)
        is_in_doubt = objection and objection.hazard is Hazard.BLOCKED
        if self._button.is_given(now_s) and view_allows and not (self._resume or is_in_doubt):
            with contextlib.suppress(DriverError):  # It is tried for as long as the word lasts.
                self.resume()

    def _stop_message(self) -> str:
        original = self._driver.status.firmware is Firmware.ORIGINAL
        cause = self._latch.cause.reason if self._latch.cause else ""
        parts = (cause, original and _CANNOT_STOP, HOW_TO_GO_ON, self._latch.problem)
        return " ".join(part for part in parts if part)


def _refusal(objection: Objection | None) -> DriverError | None:
    if objection is None:
        return None
    stalled = objection.hazard is Hazard.STALLED
    return DriverError(Code.EXPIRED if stalled else Code.NOT_CLEAR, objection.reason)
