"""Keeps a session going with whichever firmware is on the port. Time is passed in."""

import math
from collections.abc import Callable
from dataclasses import replace
from typing import Protocol

from quoridor_core.user_files import COMMAND
from quoridor_driver.banner import BANNER_TIMEOUT_S, Banner, read_banner
from quoridor_driver.framed.session import FramedSession
from quoridor_driver.original.session import PRESS, OriginalSession
from quoridor_driver.session import Session, Veto, WasResetError
from quoridor_driver.settings import DriverSettings
from quoridor_driver.status import Code, DriverError, Firmware, Request, State, Status

_RETRY_S = 0.5
# Opening the port resets the Arduino, so one that is not understood is not pestered.
_RETRY_UNKNOWN_S = 10.0
# How long a request to home may wait for the firmware to boot and take its settings.
HOME_WAITS_S = BANNER_TIMEOUT_S + 4.0


class Link(Protocol):
    def read_lines(self) -> list[bytes]: ...
    def write(self, data: bytes) -> None: ...
    def close(self) -> None: ...


class Driver:
    def __init__(
        self,
        settings: DriverSettings,
        find_port: Callable[[str], str],
        open_port: Callable[[str], Link],
    ) -> None:
        self.has_connected = False
        self.veto: Veto = lambda _: None
        self.settings = settings
        self._find_port, self._open_port = find_port, open_port
        self._device = "" if settings.port == "auto" else settings.port
        self._link: Link | None = None
        self._session: Session | None = None
        self._problem: DriverError | None = None
        self._opened_s = self._retry_s = -math.inf
        self._presses = 0
        self._home_until_s: float | None = None
        self._was_reset = False

    @property
    def status(self) -> Status:
        if self._session:
            status = replace(self._session.status, port=self._device)
            if self._was_reset and not status.error_code:
                message = f"{WasResetError()} {status.message}".strip()
                return replace(status, error_code=Code.WAS_RESET, message=message)
            return status
        # Otherwise the gantry would seem to stand over a1.
        x_mm, y_mm = self.settings.to_mm(0, 0)
        status = Status(State.CONNECTING, port=self._device, x_mm=x_mm, y_mm=y_mm)
        if self._link:
            return replace(status, message=f"Waiting for the firmware on {self._device} to start.")
        problem = self._problem or self._waiting_for_view()
        return replace(
            status, state=State.DISCONNECTED, error_code=problem.code, message=problem.message
        )

    @property
    def session(self) -> Session:
        """To give commands to; call `poll` straight afterwards. Raises DriverError."""
        if self._session is None:
            raise DriverError(self.status.error_code or Code.NOT_CONNECTED, self.status.message)
        return self._session

    @property
    def busy(self) -> bool:
        return self._session is not None and self._session.busy

    @property
    def homing_is_due(self) -> bool:
        """`home` was called, and the firmware is not yet ready for it."""
        return self._home_until_s is not None

    def home(self, now_s: float) -> Request:
        """With the port closed, this is the person's word that opening it is safe. Without that
        a gantry left over the board would block the view, and so the port, for ever."""
        if self._link is None:
            self._retry_s = -math.inf
            self.poll(now_s, may_open=True)
        if self._link is None:
            raise DriverError(self.status.error_code, self.status.message)
        if self.status.state is not State.CONNECTING:
            return self.session.home()
        self._home_until_s = now_s + HOME_WAITS_S
        return Request(code=Code.NONE)

    def cancel_homing(self) -> None:
        self._home_until_s = None

    def stop(self, cause: Code = Code.STOPPED) -> Request:
        self.cancel_homing()
        return self.session.stop(cause)

    def change_settings(self, settings: DriverSettings) -> None:
        self.settings = settings
        if self._session:
            self._session.settings = settings

    def take_presses(self) -> int:
        self._collect_presses()
        presses, self._presses = self._presses, 0
        return presses

    def poll(self, now_s: float, may_open: bool) -> None:
        try:
            if self._link is None:
                self._connect(now_s, may_open)
            else:
                self._converse(self._link, now_s)
        except DriverError as error:
            self.disconnect(error)
            unknown = error.code in (Code.UNKNOWN_FIRMWARE, Code.NOT_CONFIGURED)
            self._retry_s = now_s + (_RETRY_UNKNOWN_S if unknown else _RETRY_S)

    def disconnect(self, reason: DriverError) -> None:
        self._end_session(reason)
        if self._link:
            self._link.close()
        self._link, self._problem, self._home_until_s = None, reason, None

    def _waiting_for_view(self) -> DriverError:
        return DriverError(
            Code.NOT_CONNECTED,
            f"Waiting for the referee to see a clear board before opening {self._device}, "
            "because opening it can move the machine. To go ahead anyway, call machine/home.",
        )

    def _connect(self, now_s: float, may_open: bool) -> None:
        if now_s < self._retry_s:
            return
        self._device = self._find_port(self.settings.port)
        if may_open:
            self._link = self._open_port(self._device)
            self._opened_s = now_s
        self._problem = None

    def _converse(self, link: Link, now_s: float) -> None:
        for line in link.read_lines():
            if banner := read_banner(line):
                self._on_boot(link, banner, now_s)
                continue
            if not self._session and line == PRESS and self.settings.protocol == "original":
                self._begin(OriginalSession(link.write, self.settings, self.veto, None))
            try:
                if self._session:
                    self._session.on_line(line, now_s)
            except WasResetError:  # Its banner was lost.
                self._on_boot(link, Banner(Firmware.FRAMED), now_s)
        if not self._session and now_s - self._opened_s > BANNER_TIMEOUT_S:
            self._on_silence(link)
        if self._home_until_s is not None and now_s > self._home_until_s:
            self.cancel_homing()
        if self._session:
            self._home_if_due(self._session)
            self._session.tick(now_s)
            self._was_reset = self._was_reset and self._session.status.state is not State.IDLE

    def _home_if_due(self, session: Session) -> None:
        if not self.homing_is_due or session.busy:
            return
        self.cancel_homing()
        status = session.status
        unhomed = status.firmware is Firmware.FRAMED and status.state in (
            State.UNHOMED,
            State.STOPPED,
        )
        if unhomed and not session.button_stop:
            session.home()

    def _on_boot(self, link: Link, banner: Banner, now_s: float) -> None:
        if isinstance(self._session, OriginalSession) and self._session.command_unread:
            # It may lie in the buffer, and would run at the next press. Reopening clears it.
            raise WasResetError
        self._was_reset = self._session is not None
        self._end_session(WasResetError())
        protocol = self.settings.protocol
        if banner.firmware is Firmware.FRAMED and protocol != "original":
            self._begin(FramedSession(link.write, self.settings, self.veto, banner.version))
        elif protocol == "framed":
            raise DriverError(
                Code.UNKNOWN_FIRMWARE,
                f"{self._device} has the original firmware, which would take a frame for a move. "
                f"Use protocol:=auto, or run `{COMMAND} firmware flash`.",
            )
        else:
            homing_since_s = now_s if banner.firmware is Firmware.ORIGINAL else None
            self._begin(OriginalSession(link.write, self.settings, self.veto, homing_since_s))

    def _on_silence(self, link: Link) -> None:
        if self.settings.protocol == "original":
            self._begin(OriginalSession(link.write, self.settings, self.veto, None))
        elif self.settings.protocol == "framed":
            self._begin(FramedSession(link.write, self.settings, self.veto, ""))
        else:
            raise DriverError(
                Code.UNKNOWN_FIRMWARE,
                f"No known banner on {self._device} in {BANNER_TIMEOUT_S:g} s. Is it the robot's "
                "Arduino, is the firmware flashed, and has no other program opened it? Try "
                f"`{COMMAND} doctor`.",
            )

    def _begin(self, session: Session) -> None:
        self._session, self.has_connected = session, True

    def _end_session(self, reason: DriverError) -> None:
        self._collect_presses()
        if self._session:
            self._session.end(reason)
        self._session = None

    def _collect_presses(self) -> None:
        if self._session:
            self._presses += self._session.presses
            self._session.presses = 0
