"""A conversation with one firmware, from its boot until a reset or the loss of the port."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from enum import Enum, auto

from quoridor_core.hazards import Objection
from quoridor_driver.goal import Goal
from quoridor_driver.settings import DriverSettings
from quoridor_driver.status import Code, DriverError, Request, Status


class Motion(Enum):
    """What a write would start."""

    HOMING = auto()
    JOB = auto()


# Asked just before each such write. An error forbids it, and ends the request.
Veto = Callable[[Motion], DriverError | None]


class WasResetError(DriverError):
    """The port is sound, but the conversation must start again."""

    def __init__(self) -> None:
        super().__init__(
            Code.WAS_RESET,
            "The Arduino was reset, by its button or a dip in its power. If that happens again, "
            "check that the servos have a supply of their own.",
        )


class Session(ABC):
    """A command that cannot be tried raises DriverError; one that can is sent by the next `tick`.
    A DriverError from `on_line` or `tick` ends the session."""

    def __init__(
        self, write: Callable[[bytes], None], settings: DriverSettings, veto: Veto
    ) -> None:
        self.settings = settings
        self.presses = 0
        self._write, self._veto = write, veto

    @property
    def can_hold(self) -> bool:
        """It can pause a motion, and the settings ask for that."""
        return False

    @property
    def has_curtain(self) -> bool:
        """The firmware has taken the setting `curtain`, and it is on."""
        return False

    def hold(self, wanted: bool) -> None:  # noqa: B027
        """Pause the motion under way, or let it go on. Only where `can_hold`."""

    def doubt_place(self) -> None:  # noqa: B027
        """Steps may have been lost, so find the switches before the next move, if that can be."""

    @property
    def button_stop(self) -> Objection | None:
        """If one of the machine's own buttons has stopped it."""
        return None

    @property
    def curtain_is_open(self) -> bool:
        return False

    @property
    @abstractmethod
    def at_rest(self) -> bool:
        """While idle: whether the gantry is parked, rather than jogged over the board."""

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

    def check_trip(self, goals: Sequence[Goal]) -> None:
        """Raises DriverError unless it can make all of these moves, one after another."""
        raise DriverError(Code.UNSUPPORTED, "The original firmware makes one move for each press.")

    @abstractmethod
    def stop(self, cause: Code = Code.STOPPED) -> Request: ...

    @abstractmethod
    def home(self) -> Request: ...

    @abstractmethod
    def jog(self, x_mm: float, y_mm: float, relative: bool) -> Request: ...

    @abstractmethod
    def servo(self, name: str, angle: int) -> Request: ...
