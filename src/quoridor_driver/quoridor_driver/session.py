"""A conversation with one firmware, from its boot until a reset or the loss of the port."""

from abc import ABC, abstractmethod
from collections.abc import Callable

from quoridor_driver.goal import Goal
from quoridor_driver.settings import DriverSettings
from quoridor_driver.status import Code, DriverError, Request, Status


class WasResetError(DriverError):
    """The port is sound, but the conversation must start again."""

    def __init__(self) -> None:
        super().__init__(Code.WAS_RESET, "The Arduino was reset. Check its power and USB cable.")


class Session(ABC):
    """A command that cannot be tried raises DriverError; one that can is sent by the next `tick`.
    A DriverError from `on_line` or `tick` ends the session."""

    def __init__(self, write: Callable[[bytes], None], settings: DriverSettings) -> None:
        self.settings = settings
        self.presses = 0
        self._write = write

    @property
    @abstractmethod
    def status(self) -> Status: ...

    @property
    @abstractmethod
    def busy(self) -> bool:
        """It wants frequent ticks."""

    @abstractmethod
    def on_line(self, line: bytes, now_s: float) -> None: ...

    @abstractmethod
    def tick(self, now_s: float) -> None: ...

    @abstractmethod
    def end(self, error: DriverError) -> None:
        """Fail whatever is under way."""

    @abstractmethod
    def move(self, goal: Goal) -> Request: ...

    @abstractmethod
    def stop(self, cause: Code = Code.STOPPED) -> Request: ...

    @abstractmethod
    def home(self) -> Request: ...

    @abstractmethod
    def jog(self, x_mm: float, y_mm: float, relative: bool) -> Request: ...

    @abstractmethod
    def servo(self, name: str, angle: int) -> Request: ...
