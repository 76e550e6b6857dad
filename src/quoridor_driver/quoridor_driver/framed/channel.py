"""Gets commands to our firmware exactly once, one at a time, over a line that loses bytes."""

import math
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass

from quoridor_driver.framed import frames
from quoridor_driver.framed.frames import Frame
from quoridor_driver.session import WasResetError
from quoridor_driver.status import Code, DriverError

RESEND_S = 0.25
# Counted, not timed, so that a stall on this side is not blamed on the firmware.
_MOST_TRIES = 20


@dataclass(eq=False)
class Command:
    text: str
    on_answer: Callable[[int], None]  # Given the firmware's error number; 0 is an ACK.
    sequence: int | None = None


class Channel:
    def __init__(self, write: Callable[[bytes], None]) -> None:
        self._write = write
        self._session = 0
        self._sequence = 0
        self._queue = deque([Command("HELLO", lambda _: None)])
        self._sent_s = -math.inf
        self._tries = 0

    @property
    def idle(self) -> bool:
        return not self._queue

    def send(self, text: str, on_answer: Callable[[int], None]) -> Command:
        self._queue.append(Command(text, on_answer))
        return self._queue[-1]

    def send_stop(self, on_answer: Callable[[int], None]) -> None:
        """Ahead of everything, a command that awaits its answer included."""
        self._queue.appendleft(Command("STOP", on_answer))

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
        if self._queue:
            command = self._queue[0]
            if command.sequence is None:
                command.sequence = 0 if command.text == "STOP" else self._next_sequence()
                self._tries = 0
            elif waited_s < RESEND_S:
                return
            numbered = f"{self._session} {command.sequence} {command.text}"
            self._transmit(numbered if command.sequence else command.text, now_s)
        elif waited_s >= (min(RESEND_S, poll_period_s) if self._tries else poll_period_s):
            self._transmit(f"{self._session} {self._next_sequence()} STATUS", now_s)

    def poll_soon(self) -> None:
        if self.idle:
            self._sent_s = -math.inf

    def _next_sequence(self) -> int:
        self._sequence = self._sequence % 65535 + 1
        return self._sequence

    def _transmit(self, payload: str, now_s: float) -> None:
        if self._tries >= _MOST_TRIES:
            raise DriverError(
                Code.NO_REPLY,
                f"No reply from the firmware in {_MOST_TRIES * RESEND_S:g} s. If the machine is "
                "moving, cut its power. Check the cable, or try `./quoridor doctor`.",
            )
        self._tries += 1
        self._sent_s = now_s
        self._write(frames.encode(payload))
