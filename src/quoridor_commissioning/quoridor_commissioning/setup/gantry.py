"""The driver's commands, each waited for. A failure raises QuoridorError or DriverError."""

from collections.abc import Callable
from typing import Any

from quoridor_commissioning.setup.bench import Bench, Subject
from quoridor_commissioning.setup.dialogue import Dialogue, say
from quoridor_core import Place, QuoridorError, Square
from quoridor_core.settings import with_values
from quoridor_driver.driver import Driver
from quoridor_driver.goal import Goal
from quoridor_driver.settings import DriverSettings
from quoridor_driver.status import Code, DriverError, Firmware, Request, State, Status

SERVOS = ("lift", "gripper", "rotation")
_PATIENCE_S = 120.0
_ORIGINAL_HOMING_S = 660.0
_PRESS_S = 60.0
# An idle firmware is asked for its status twice a second.
_FRESH_STATUS_S = 1.2


class GantryCommands:
    def __init__(self, bench: Bench, dialogue: Dialogue, settings: DriverSettings) -> None:
        # No guard runs during set-up: the person is warned before each motion instead.
        self.settings = with_values(settings, {"hand_guard": "off"})
        self._bench, self._dialogue = bench, dialogue

    @property
    def connected(self) -> bool:
        return self._bench.driver is not None and self.status.state is not State.DISCONNECTED

    @property
    def status(self) -> Status:
        return self._driver.status

    @property
    def _driver(self) -> Driver:
        if self._bench.driver is None:
            raise DriverError(Code.NOT_CONNECTED, "The port is not open.")
        return self._bench.driver

    def connect(self) -> None:
        self._dialogue.instruct(
            Subject.KEEP_CLEAR, "Opening the port can move the gantry. Keep your hands clear."
        )
        self._bench.connect(self.settings)
        self._bench.tick()
        self.wait_until(lambda: self.status.state is not State.CONNECTING)
        if self.status.firmware is Firmware.ORIGINAL:
            if self.status.state is State.HOMING:
                say(self.status.message)
            self.wait_until(lambda: self.status.state is not State.HOMING, _ORIGINAL_HOMING_S)
            self.require_idle()

    def configure(self, **values: Any) -> None:
        self.settings = with_values(self.settings, values)
        if self._bench.driver:
            self._bench.driver.change_settings(self.settings)

    def wait_until(
        self, done: Callable[[], object], timeout_s: float = _PATIENCE_S, otherwise: str = ""
    ) -> None:
        deadline_s = self._bench.now_s + timeout_s
        while self.connected and not done():
            if self._bench.now_s > deadline_s:
                raise QuoridorError(otherwise or f"The machine is still {self.status.state}.")
            self._bench.tick()
        if not self.connected:
            raise DriverError(self.status.error_code, self.status.message)

    def pause(self, duration_s: float) -> None:
        until_s = self._bench.now_s + duration_s
        self.wait_until(lambda: self._bench.now_s >= until_s)

    def fresh_status(self) -> Status:
        self.pause(_FRESH_STATUS_S)
        return self.status

    def await_press(self, text: str) -> None:
        self._driver.take_presses()
        self._dialogue.ask(Subject.PRESS_BUTTON, text)
        missed = "No press arrived. The end-turn button belongs between pin 18 and ground."
        self.wait_until(self._driver.take_presses, _PRESS_S, missed)

    def start_homing(self) -> None:
        self.finish(self._driver.session.home())

    def while_homing(self, done: Callable[[], object] = lambda: False) -> None:
        """Wait for the end of homing, or for `done`."""
        while True:
            self.wait_until(lambda: self.status.state is not State.HOMING or done())
            if self.status.state is not State.HOLDING:
                return
            text = "Take the piece from the gripper, if it holds one. Then keep your hands clear."
            self._dialogue.instruct(Subject.KEEP_CLEAR, text)
            self.start_homing()

    def home(self) -> None:
        self.start_homing()
        self.while_homing()
        self.require_idle()

    def let_go(self) -> None:
        """Stop, which frees the motors."""
        self.finish(self._driver.stop())
        self.fresh_status()

    def restart(self) -> None:
        """Free the motors, in a state in which the servos may move."""
        if self.status.state is not State.UNHOMED:
            self.configure(legacy_host=False)  # Or it would home at once. This is not saved.
            self.while_homing()
            self.fresh_status()
            self.connect()

    def jog(self, x_mm: float, y_mm: float) -> None:
        self.finish(self._driver.session.jog(x_mm, y_mm, relative=False))

    def servo(self, name: str, *angles: int) -> None:
        for angle in angles:
            self.finish(self._driver.session.servo(name, angle))

    def carry(self, source: Place, target: Place) -> None:
        self.finish(self.start_carry(source, target))

    def run(self, goal: Goal) -> None:
        self.finish(self._driver.session.move(goal))

    def start_carry(self, source: Place, target: Place) -> Request:
        if self.status.firmware is Firmware.ORIGINAL and not self.status.armed:
            self.await_press("Press the end-turn button: this firmware moves once for each press.")
        piece = "pawn" if isinstance(source, Square) else "wall"
        return self._driver.session.move(Goal(piece, source, target))

    def await_stage(self, request: Request, stage: str) -> None:
        self.wait_until(lambda: request.stage == stage or request.code is not None)
        if request.code is not None:
            self.finish(request)

    def finish(self, request: Request) -> None:
        self.wait_until(lambda: request.code is not None)
        if request.code:
            raise DriverError(request.code, request.message)

    def require_idle(self) -> None:
        if self.status.state is not State.IDLE:
            raise DriverError(self.status.error_code, self.status.message)
