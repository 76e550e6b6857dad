"""Gets commands to our firmware exactly once, one at a time, over a line that loses bytes."""

import math
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass

from quoridor_core import timing
from quoridor_core.user_files import COMMAND
from quoridor_driver.framed import frames
from quoridor_driver.framed.frames import Frame
from quoridor_driver.session import WasResetError
from quoridor_driver.status import Code, DriverError

RESEND_S = 0.25
# Counted, not timed, so that a stall on this side is not blamed on the firmware.
_MOST_TRIES = 20
# After a reset the Mega's bootloader listens for about a second, and any byte keeps it listening.
# So when this many frames in a row get not a byte in reply, nothing is written for a while.
_TRIES_BEFORE_QUIET = 3
_QUIET_S = 2.0
# HOLD has no answer, so it is simply repeated.
_HOLD_REPEAT_S = 0.1
# A silent line may as well be a loose cable, with the gantry moving. So a STOP or a HOLD is
# repeated through any quiet for this long, by when a guarded firmware has held by itself.
_INSIST_S, _STOP_REPEAT_S = 2.0, 0.035


@dataclass(frozen=True)
class Terms:
    """For a command that starts motion, which may be written only while it is fresh and allowed."""

    veto: Callable[[], DriverError | None]
    on_dropped: Callable[[DriverError], None]


@dataclass(eq=False)
class Command:
    text: str
    on_answer: Callable[[int], None]  # Given the firmware's error number; 0 is an ACK.
    terms: Terms | None = None
    queued_s: float | None = None
    sequence: int | None = None  # Set once it has been written.


class Channel:
    def __init__(self, write: Callable[[bytes], None]) -> None:
        self._write = write
        self._session = 0
        self._sequence = 0
        self._queue = deque([Command("HELLO", lambda _: None)])
        self._sent_s = self._quiet_until_s = self._insist_until_s = -math.inf
        self._hold_sent_s: float | None = None
        self._tries = self._unheard = 0

    @property
    def idle(self) -> bool:
        return not self._queue

    def send(
        self, text: str, on_answer: Callable[[int], None], terms: Terms | None = None
    ) -> Command:
        self._queue.append(Command(text, on_answer, terms))
        return self._queue[-1]

    def send_stop(self, on_answer: Callable[[int], None]) -> None:
        """Ahead of everything, a command that awaits its answer included."""
        self._queue.appendleft(Command("STOP", on_answer))
        self._quiet_until_s, self._unheard = -math.inf, 0

    def keep_held(self, wanted: bool, now_s: float) -> None:
        """The first HOLD goes out at once, whatever else is going on."""
        if not wanted:
            self._hold_sent_s = None
            return
        if self._hold_sent_s is None:
            self._hold_sent_s, self._insist_until_s = -math.inf, now_s + _INSIST_S
        may_write = now_s >= self._quiet_until_s or now_s < self._insist_until_s
        if may_write and now_s - self._hold_sent_s >= _HOLD_REPEAT_S:
            self._hold_sent_s = now_s
            if now_s < self._quiet_until_s:  # A bootloader would now listen afresh.
                self._quiet_until_s = now_s + _QUIET_S
            self._write(frames.encode("HOLD"))

    def heard_something(self) -> None:
        """Even a damaged line shows that the firmware is running, and not the bootloader."""
        self._quiet_until_s, self._unheard = -math.inf, 0

    def withdraw(self, command: Command) -> None:
        """Never send it again. It may have arrived already."""
        if command in self._queue:
            self._queue.remove(command)

    def accept(self, frame: Frame) -> bool:
        """Takes any answer in the frame. Returns whether the frame belongs to this session."""
        if self._session and frame.session != self._session:
            raise WasResetError
        if not self._queue:
            self._tries = 0
        elif frame.kind in ("ACK", "NAK") and int(frame.words[0]) == self._queue[0].sequence:
            error = int(frame.words[1]) if frame.kind == "NAK" else 0
            if error and self._queue[0].text == "STOP":
                return False  # A damaged frame is also answered under number 0.
            command = self._queue.popleft()
            self._tries = 0
            if command.text == "HELLO":
                self._session = frame.session
            command.on_answer(error)
        return self._session != 0

    def tick(self, now_s: float, poll_period_s: float) -> None:
        """With nothing else to send, it asks for the status, which is also the heartbeat."""
        waited_s = now_s - self._sent_s
        for command in self._queue:
            command.queued_s = now_s if command.queued_s is None else command.queued_s
        if self._insists_on_a_stop(now_s) or now_s < self._quiet_until_s:
            return
        if self._queue:
            command = self._queue[0]
            if command.sequence is not None and waited_s < RESEND_S:
                return
            if command.terms and (refusal := _expiry(command, now_s) or command.terms.veto()):
                self._queue.popleft()
                command.terms.on_dropped(refusal)
                return
            if command.sequence is None:
                command.sequence = 0 if command.text == "STOP" else self._next_sequence()
                self._tries = 0
            numbered = f"{self._session} {command.sequence} {command.text}"
            self._transmit(numbered if command.sequence else command.text, now_s)
        elif waited_s >= (RESEND_S if self._tries else poll_period_s):
            self._transmit(f"{self._session} {self._next_sequence()} STATUS", now_s)

    def poll_soon(self) -> None:
        if self.idle:
            self._sent_s = -math.inf

    def _insists_on_a_stop(self, now_s: float) -> bool:
        stop = self._queue[0] if self._queue and self._queue[0].text == "STOP" else None
        if stop is None or stop.queued_s is None or now_s - stop.queued_s >= _INSIST_S:
            return False
        if stop.sequence is None or now_s - self._sent_s >= _STOP_REPEAT_S:
            stop.sequence, self._sent_s, self._tries = 0, now_s, 0
            self._write(frames.encode("STOP"))
        return True

    def _next_sequence(self) -> int:
        self._sequence = self._sequence % 65535 + 1
        return self._sequence

    def _transmit(self, payload: str, now_s: float) -> None:
        if self._tries >= _MOST_TRIES:
            raise DriverError(
                Code.NO_REPLY,
                f"No reply from the firmware in {_MOST_TRIES * RESEND_S + _QUIET_S:g} s. If the "
                f"machine is moving, cut its power. Check the cable, or try `{COMMAND} doctor`.",
            )
        self._tries += 1
        self._sent_s = now_s
        self._unheard += 1
        if self._unheard == _TRIES_BEFORE_QUIET:
            self._quiet_until_s = now_s + _QUIET_S
        self._write(frames.encode(payload))


def _expiry(command: Command, now_s: float) -> DriverError | None:
    if command.queued_s is None or now_s - command.queued_s <= timing.ORDER_LIFE_S:
        return None
    return DriverError(Code.EXPIRED, "The order did not reach the firmware in time. Ask again.")
