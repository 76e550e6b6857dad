"""The original protocol. That firmware takes any bytes for a move, so the only thing ever
written is one whole command, after a press."""

import math
from collections.abc import Callable
from dataclasses import dataclass

from quoridor_core.user_files import COMMAND
from quoridor_driver.calibration import Calibration
from quoridor_driver.goal import Goal
from quoridor_driver.original import move as original_move
from quoridor_driver.original.move import Waypoint
from quoridor_driver.session import Motion, Session, Veto
from quoridor_driver.settings import DriverSettings
from quoridor_driver.status import Code, DriverError, Firmware, Request, State, Status

PRESS = b"Get next move"

_HOMING_TIMEOUT_S = 600.0  # From the far corner, at its 14 steps/s, it takes 400 s.
_HELP_LINES_S = 0.4
_ECHO_TIMEOUT_S = 4.0
_LONGEST_MOVE_S = 20.0
_FORECAST_MARGIN_S = 0.15
_FORECAST_STRIDE_S = 0.125


@dataclass
class _Move:
    goal: Goal
    request: Request
    path: list[Waypoint]
    sent_s: float | None = None
    echoed_s: float | None = None
    wrong_echo: bytes | None = None


class OriginalSession(Session):
    def __init__(
        self,
        write: Callable[[bytes], None],
        settings: DriverSettings,
        veto: Veto,
        homing_since_s: float | None,
    ) -> None:
        super().__init__(write, settings, veto)
        self._homing_since_s = homing_since_s
        self._homed_at_s = math.inf
        self._homing_failed = False
        self._armed = False
        self._move: _Move | None = None
        self._pose = Waypoint(gripper=180)

    @property
    def status(self) -> Status:
        state, code, message = State.MOVING if self._move else State.IDLE, Code.NONE, ""
        if self._homing_failed:
            state, code = State.STOPPED, Code.HOMING_FAILED
            message = "The machine has not found its end switches. Cut the power and check them."
        elif self._homing_since_s is not None:
            state, message = State.HOMING, "The original firmware homes slowly: allow minutes."
        pose = self._pose
        x_mm, y_mm = Calibration().to_mm(pose.x_steps, pose.y_steps)
        return Status(
            state,
            code,
            message,
            firmware=Firmware.ORIGINAL,
            armed=self._armed,
            x_mm=x_mm,
            y_mm=y_mm,
            lift=pose.lift,
            gripper=pose.gripper,
            rotation=pose.rotation,
            x_steps=pose.x_steps,
            y_steps=pose.y_steps,
        )

    @property
    def busy(self) -> bool:
        return self._move is not None or self._homing_since_s is not None

    @property
    def at_rest(self) -> bool:
        return True  # Every move ends there.

    @property
    def command_unread(self) -> bool:
        """Bytes have been written that the firmware has not echoed."""
        return bool(self._move and self._move.sent_s is not None and self._move.echoed_s is None)

    def on_line(self, line: bytes, now_s: float) -> None:
        move = self._move
        if line.endswith(PRESS):
            if move and move.sent_s is not None:  # It reports no press until its move has ended.
                self._finish(move)
            self._homing_since_s, self._homing_failed = None, False
            self._armed = self._move is None
            self.presses += 1
        elif line == b"0 for Y":
            self._homed_at_s = now_s + _HELP_LINES_S
        elif move and move.sent_s is not None:
            if line == b"NOT VALID POSITION" or line.startswith(b"ERROR "):
                said = line.decode(errors="replace")
                move.request.finish(Code.REFUSED, f"The firmware refused the move: {said}.")
                self._move, self._pose = None, move.path[0]
            elif move.echoed_s is None:
                move.echoed_s = now_s
                if line != original_move.echo(move.goal):
                    move.wrong_echo = line

    def tick(self, now_s: float) -> None:
        if now_s >= self._homed_at_s:
            self._homing_since_s, self._homing_failed = None, False
        if self._homing_since_s is not None:
            self._homing_failed = now_s - self._homing_since_s > _HOMING_TIMEOUT_S
        if (move := self._move) is None:
            return
        if move.sent_s is None:
            if refusal := self._veto(Motion.JOB):
                move.request.finish(refusal.code, refusal.message)
                self._move, self._armed = None, True
                return
            move.sent_s = now_s
            self._write(original_move.command(move.goal))
        if move.echoed_s is None:
            # It may be moving unannounced, so let that end first. It may also still be armed,
            # and then only a reset makes it report presses again.
            if now_s - move.sent_s > _ECHO_TIMEOUT_S + move.path[-1].time_s:
                raise DriverError(
                    Code.NO_REPLY, "The firmware did not echo the move. Check the cable."
                )
            return
        elapsed_s = now_s - move.echoed_s
        self._pose = original_move.waypoint_at(
            move.path, elapsed_s - elapsed_s % _FORECAST_STRIDE_S
        )
        move.request.stage = self._pose.stage
        if elapsed_s >= (
            _LONGEST_MOVE_S if move.wrong_echo else move.path[-1].time_s + _FORECAST_MARGIN_S
        ):
            self._finish(move)

    def end(self, error: DriverError) -> None:
        if self._move:
            self._move.request.finish(error.code, error.message)

    def move(self, goal: Goal) -> Request:
        original_move.command(goal)
        if self._move or self._homing_since_s is not None:
            raise DriverError(Code.BUSY, f"The machine is {self.status.state}.")
        if not self._armed:
            raise DriverError(
                Code.NOT_ARMED,
                "The original firmware moves once per press: press the button first.",
            )
        self._armed = False
        self._move = _Move(goal, Request("sending"), original_move.forecast(goal, self._pose))
        return self._move.request

    def stop(self, cause: Code = Code.STOPPED) -> Request:
        raise DriverError(Code.UNSUPPORTED, "The original firmware cannot stop: cut the power.")

    def home(self) -> Request:
        raise _needs_our_firmware("home on request")

    def jog(self, x_mm: float, y_mm: float, relative: bool) -> Request:
        raise _needs_our_firmware("jog")

    def servo(self, name: str, angle: int) -> Request:
        raise _needs_our_firmware("move one servo")

    def _finish(self, move: _Move) -> None:
        self._move, self._pose = None, move.path[-1]
        if move.echoed_s is not None and move.wrong_echo is None:
            move.request.finish()
            return
        heard = (move.wrong_echo or b"").decode(errors="replace")
        move.request.finish(
            Code.BAD_ECHO,
            f"The firmware echoed {heard!r}, and may have made another move. Check the board.",
        )


def _needs_our_firmware(action: str) -> DriverError:
    return DriverError(
        Code.UNSUPPORTED,
        f"The original firmware cannot {action}. For that, run `{COMMAND} firmware flash`.",
    )
