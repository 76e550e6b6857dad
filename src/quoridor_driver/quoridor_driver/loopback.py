"""The driver wired straight to a simulated machine: one thread, simulated time, no ROS."""

from collections.abc import Callable
from typing import Protocol

from quoridor_core import QuoridorError
from quoridor_driver.driver import Driver
from quoridor_driver.goal import Goal
from quoridor_driver.settings import DriverSettings
from quoridor_driver.status import Request, State


class Machine(Protocol):
    """An Arduino whose time is in its caller's hands."""

    def reset(self) -> None: ...
    def write(self, data: bytes) -> None: ...
    def read(self) -> bytes: ...
    def set_button(self, pressed: bool) -> None: ...
    def advance(self, dt_s: float) -> None: ...


class Loopback:
    """`on_wire` sees the bytes in each direction, and returns what arrives."""

    def __init__(
        self, machine: Machine, settings: DriverSettings | None = None, step_s: float = 0.02
    ) -> None:
        self.machine = machine
        self.driver = Driver(settings or DriverSettings(), lambda _: "loopback", self.open)
        self.step_s = step_s
        self.now_s = 0.0
        self.view_clear = True
        self.written: list[bytes] = []
        self.on_wire: Callable[[bytes], bytes] = bytes
        self._buffer = b""

    def poll(self) -> None:
        self.driver.poll(self.now_s, self.view_clear)

    def step(self) -> None:
        self.poll()
        self.machine.advance(self.step_s)
        self.now_s += self.step_s

    def run(self, duration_s: float) -> None:
        for _ in range(round(duration_s / self.step_s)):
            self.step()

    def run_until(self, done: Callable[[], object], timeout_s: float = 60.0) -> None:
        deadline_s = self.now_s + timeout_s
        while not done():
            if self.now_s > deadline_s:
                raise QuoridorError(f"the machine got no further than {self.driver.status}.")
            self.step()

    def reach(self, *states: State, timeout_s: float = 60.0) -> None:
        self.run_until(lambda: self.driver.status.state in states, timeout_s)

    def wait(self, request: Request) -> Request:
        self.run_until(lambda: request.code is not None)
        return request

    def get_ready(self) -> None:
        self.reach(State.IDLE, State.UNHOMED, State.STOPPED)
        if self.driver.status.state is not State.IDLE:
            self.wait(self.driver.session.home())
            self.reach(State.IDLE)

    def press(self) -> None:
        for pressed in (True, False):
            self.machine.set_button(pressed)
            self.run(0.1)

    def start(self, piece: str, source: str, target: str) -> Request:
        return self.driver.session.move(Goal.parse(piece, source, target))

    # The rest is the driver's Link.

    def open(self, _device: str) -> "Loopback":
        self.machine.reset()
        self._buffer = b""
        return self

    def read_lines(self) -> list[bytes]:
        *lines, self._buffer = (self._buffer + self.on_wire(self.machine.read())).split(b"\n")
        return [line.strip() for line in lines]

    def write(self, data: bytes) -> None:
        self.written.append(data)
        self.machine.write(self.on_wire(data))

    def close(self) -> None:
        pass
