"""Our firmware's protocol. Events only prompt a poll: the status frame is what counts."""

import contextlib
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from quoridor_core.hazards import Objection
from quoridor_driver.framed import frames, jobs
from quoridor_driver.framed.channel import RESEND_S, Channel, Command, Terms
from quoridor_driver.framed.firmware_errors import (
    BUTTON_STOPS,
    STOP_COMMAND,
    firmware_error,
    too_old,
)
from quoridor_driver.framed.frames import Frame, Report
from quoridor_driver.framed.upload import Upload
from quoridor_driver.goal import Goal
from quoridor_driver.session import Motion, Session, Veto
from quoridor_driver.settings import DriverSettings
from quoridor_driver.status import Code, DriverError, Firmware, Request, State, Status

_IDLE_POLL_S = 0.5
# The guard needs the pose. A status takes 60 ms on the wire, and events need room too.
_MOTION_POLL_S = 0.11
# A longer gap between two ticks is a stall on this side, and does not count towards a time-out.
_LONGEST_TICK_S = 1.0
_STATES = {
    "unhomed": State.UNHOMED,
    "homing": State.HOMING,
    "holding": State.HOLDING,
    "ready": State.IDLE,
    "moving": State.MOVING,
    "alarm": State.STOPPED,
}
_ADVICE = {
    State.UNHOMED: "Call machine/home once nothing is in the gantry's way.",
    State.HOLDING: "Take the piece from the gripper, if there is one, then call machine/home.",
}
_GIVEN_UP = "The move was given up, since the table is not as it was."
_NO_REPORT = Report("unknown", "idle", 0, 0, 0, 0, 0, -1, -1, -1, "")


@dataclass
class _Job:
    request: Request
    command: Command
    accepted: bool = False
    running_s: float = 0.0


@dataclass(frozen=True)
class _Unanswered:
    """An order that got no answer, and may not be written again. It may have arrived."""

    command: Command
    state_before: str
    refuse: Callable[[], None]

    def settle(self, report: Report) -> None:
        if report.done == self.command.sequence or (
            report.busy and report.state != self.state_before
        ):
            self.command.on_answer(0)
        else:
            self.refuse()


class FramedSession(Session):
    def __init__(
        self, write: Callable[[bytes], None], settings: DriverSettings, veto: Veto, version: str
    ) -> None:
        super().__init__(write, settings, veto)
        self._version = version
        self._channel = Channel(write)
        self._report = _NO_REPORT
        self._press_count = 0
        self._upload = Upload(self._channel)
        self._configured = self._hold_wanted = False
        self._job: _Job | None = None
        self._homes: dict[Request, Command] = {}
        self._stops: list[Request] = []
        self._unanswered: _Unanswered | None = None
        self._resume: Command | None = None
        self._place_in_doubt = False
        self._ticked_s = 0.0
        if self.can_hold:
            self._channel.send("GUARD", self._on_guard)

    @property
    def status(self) -> Status:
        report = self._report
        state = _STATES.get(report.state, State.CONNECTING)
        if state is State.IDLE and self._place_in_doubt:
            state = State.UNHOMED
        if self._stops:
            state = State.STOPPED
        elif self._job:
            state = State.MOVING
        elif self._homes:
            state = State.HOMING
        elif not self._configured and not report.busy:
            state = State.CONNECTING
        code, message = Code.NONE, _ADVICE.get(state, "")
        if state is State.STOPPED:
            alarm = firmware_error(report.alarm or STOP_COMMAND)
            code, message = alarm.code, alarm.message
        x_mm, y_mm = self.settings.to_mm(*self._steps)
        return Status(
            state,
            code,
            message,
            firmware=Firmware.FRAMED,
            version=self._version,
            armed=state is State.IDLE,
            x_mm=x_mm,
            y_mm=y_mm,
            lift=max(0, report.lift),
            gripper=max(0, report.gripper),
            rotation=max(0, report.rotation),
            x_steps=report.x_steps,
            y_steps=report.y_steps,
            x_switch="x" in report.flags,
            y_switch="y" in report.flags,
        )

    @property
    def busy(self) -> bool:
        return self._report.busy or not self._channel.idle or not self._configured

    @property
    def can_hold(self) -> bool:
        return self.settings.pauses_for_hands

    @property
    def has_curtain(self) -> bool:
        return self.settings.curtain and self._upload.curtain_taken

    def hold(self, wanted: bool) -> None:
        self._hold_wanted = wanted

    def doubt_place(self) -> None:
        self._place_in_doubt = not self.settings.quick_moves  # A quick move finds the switches.

    @property
    def button_stop(self) -> Objection | None:
        return BUTTON_STOPS.get(self._report.alarm)

    @property
    def curtain_is_open(self) -> bool:
        return "c" in self._report.flags

    @property
    def at_rest(self) -> bool:
        return max(-self._report.x_steps, self._report.y_steps) <= self.settings.rest_steps

    def on_line(self, line: bytes, now_s: float) -> None:
        self._channel.heard_something()
        for frame in frames.decode(line):
            # One damaged frame in 65,536 passes its CRC. If it makes no sense, it is lost.
            with contextlib.suppress(ValueError, IndexError):
                if self._channel.accept(frame):
                    self._on_frame(frame)

    def tick(self, now_s: float) -> None:
        tick_s, self._ticked_s = min(now_s - self._ticked_s, _LONGEST_TICK_S), now_s
        self._hold_or_resume(now_s)
        if job := self._job:
            job.running_s += 0.0 if self._report.held else tick_s
            if job.running_s > jobs.longest_s(self.settings):
                job.request.finish(Code.TIMED_OUT, "The move took far too long, and was stopped.")
                self.stop()
        elif self._report is not _NO_REPORT and not self._report.busy and not self._homes:
            self._upload.send(self.settings)
        period_s = RESEND_S if self.busy else _IDLE_POLL_S
        self._channel.tick(now_s, _MOTION_POLL_S if self._in_motion else period_s)

    def end(self, error: DriverError) -> None:
        for request in (*self._stops, *self._under_way()):
            request.finish(error.code, error.message)

    def move(self, goal: Goal) -> Request:
        return self._start(jobs.move(goal, self._steps, self.settings))

    def check_trip(self, goals: Sequence[Goal]) -> None:
        for goal in goals:
            jobs.move(goal, self._steps, self.settings)

    def jog(self, x_mm: float, y_mm: float, relative: bool) -> Request:
        if self.status.state is State.UNHOMED:
            raise DriverError(Code.NOT_HOMED, _ADVICE[State.UNHOMED])
        return self._start(jobs.jog(x_mm, y_mm, self._steps if relative else None, self.settings))

    def servo(self, name: str, angle: int) -> Request:
        return self._start(jobs.servo(name, angle))

    def home(self) -> Request:
        request = Request()
        state = self.status.state
        if state is State.HOMING:
            request.finish()  # A second HOME could pass for "the piece has been taken".
            return request
        if state is not State.HOLDING:
            self._require_idle()

        def on_answer(error: int) -> None:
            del self._homes[request]
            self._place_in_doubt &= bool(error)
            self._settle(request, error, "homing")
            request.finish()

        self._homes[request] = self._order("HOME", Motion.HOMING, request, on_answer)
        return request

    def stop(self, cause: Code = Code.STOPPED) -> Request:
        told_to_stop = firmware_error(STOP_COMMAND).message
        for request, command in self._under_way().items():
            self._channel.withdraw(command)
            request.finish(cause, _GIVEN_UP if cause is Code.NOT_CLEAR else told_to_stop)
        self._job, self._homes, self._unanswered = None, {}, None

        def on_answer(_: int) -> None:
            self._report = replace(self._report, state="alarm")
            self._stops.pop().finish()
            self._channel.poll_soon()

        self._stops.append(Request())
        self._channel.send_stop(on_answer)
        return self._stops[-1]

    @property
    def _steps(self) -> jobs.Steps:
        return self._report.x_steps, self._report.y_steps

    @property
    def _in_motion(self) -> bool:
        ordered = self._job or self._homes
        return not self._stops and bool(ordered or self._report.state in ("homing", "moving"))

    def _on_guard(self, error: int) -> None:
        if error:  # The banner, which would have told, was lost.
            raise too_old()

    def _hold_or_resume(self, now_s: float) -> None:
        """The firmware also holds by itself, so this goes by its report."""
        self._hold_wanted &= self._in_motion
        self._channel.keep_held(self._hold_wanted, now_s)
        may_resume = self._in_motion and not (self._hold_wanted or self.curtain_is_open)
        if self._resume and not may_resume:
            self._channel.withdraw(self._resume)
            self._resume = None
        elif may_resume and self._report.held and not self._resume:
            self._resume = self._channel.send("RESUME", self._on_resumed)

    def _on_resumed(self, error: int) -> None:
        self._resume, flags = None, self._report.flags
        # Only the curtain refuses it. Polling waits behind commands, so it must not be sent again.
        self._report = replace(self._report, flags=f"{flags}c" if error else flags.replace("h", ""))

    def _order(
        self, text: str, motion: Motion, request: Request, on_answer: Callable[[int], None]
    ) -> Command:
        """Send a command that starts motion, for as long as nothing forbids it."""
        state_before = self._report.state

        def on_dropped(refusal: DriverError) -> None:
            def refuse() -> None:
                request.finish(refusal.code, refusal.message)
                self._homes.pop(request, None)
                self._job = None

            def on_line_drained(_: int) -> None:
                if request.code is None:
                    self._unanswered = _Unanswered(command, state_before, refuse)
                    self._channel.poll_soon()

            if command.sequence is None:
                refuse()
            else:
                # This changes nothing. Any status after its answer is later than the order.
                self._channel.send("SAVE", on_line_drained)

        command = self._channel.send(text, on_answer, Terms(lambda: self._veto(motion), on_dropped))
        return command

    def _under_way(self) -> dict[Request, Command]:
        return self._homes | ({self._job.request: self._job.command} if self._job else {})

    def _require_idle(self) -> None:
        if self._job or self._report.busy or self._homes or self._stops:
            raise DriverError(Code.BUSY, "The machine is busy.")
        if not self._configured:
            raise DriverError(Code.NOT_CONNECTED, "The driver is still sending its settings.")
        self._upload.send(self.settings)

    def _start(self, text: str) -> Request:
        self._require_idle()
        request = Request("sending")

        def on_answer(error: int) -> None:
            self._settle(request, error, "moving")
            job.accepted = True
            if error:
                self._job = None

        self._job = job = _Job(request, self._order(text, Motion.JOB, request, on_answer))
        return request

    def _settle(self, request: Request, error: int, state: str) -> None:
        """Take the answer to a command that starts a job, without waiting for the next report."""
        if error:
            refusal = firmware_error(error)
            request.finish(refusal.code, refusal.message)
        else:
            self._report = replace(self._report, state=state, alarm=0)

    def _on_frame(self, frame: Frame) -> None:
        if frame.kind == "STATUS":
            self._on_report(Report.parse(frame.words))
        elif frame.kind == "BUTTON":
            self._count_presses(int(frame.words[0]))
        elif frame.kind == "STAGE" and self._job:
            self._job.request.stage = frame.words[0]
        elif frame.kind in ("STAGE", "DONE", "ALARM"):
            self._channel.poll_soon()

    def _on_report(self, report: Report) -> None:
        if order := self._unanswered:
            self._unanswered = None
            order.settle(report)
        self._report = report
        self._count_presses(report.presses)
        self._configured |= self._upload.is_saved and "e" not in report.flags
        if not (job := self._job) or not job.accepted:
            return
        if report.held:  # The hand that it paused for may have pushed it.
            self.doubt_place()
        if report.done == job.command.sequence:
            job.request.finish()
        elif report.alarm:
            alarm = firmware_error(report.alarm)
            job.request.finish(alarm.code, alarm.message)
        else:
            job.request.stage = report.stage
            return
        self._job = None

    def _count_presses(self, count: int) -> None:
        self.presses += (count - self._press_count) % 256
        self._press_count = count
