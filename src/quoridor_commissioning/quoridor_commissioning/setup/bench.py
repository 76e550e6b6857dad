"""What set-up works with: a camera, a machine, and someone to ask."""

from contextlib import AbstractContextManager
from dataclasses import dataclass
from enum import Enum, auto
from typing import Protocol

from quoridor_driver.driver import Driver
from quoridor_driver.settings import DriverSettings
from quoridor_vision import CameraSettings
from quoridor_vision.arrays import Image


class Subject(Enum):
    """What a question is about. A person reads its text; the simulated operator goes by this."""

    CAMERA = auto()
    PORT = auto()
    KEEP_CLEAR = auto()
    STICK_MARKERS = auto()
    ACCEPT_VIEW = auto()
    SET_UP_PIECES = auto()
    PUSH_TO_MIDDLE = auto()
    HOLD_SWITCH = auto()
    PRESS_BUTTON = auto()
    WHICH_SERVO = auto()
    SERVO_RIGHT = auto()
    SECOND_MOTOR = auto()
    DIRECTION = auto()
    CENTRE = auto()
    PAWN_IN_GRIPPER = auto()
    MEASURE_REACH = auto()
    PUSH_TO_FAR_END = auto()
    GO_BEYOND = auto()
    SCREENED_SIDES = auto()
    TRY_AGAIN = auto()
    SAVE_PART = auto()


@dataclass(frozen=True)
class Question:
    subject: Subject
    text: str
    about: str = ""  # The axis, servo or place.


class Bench(Protocol):
    driver: Driver | None

    @property
    def now_s(self) -> float: ...

    def tick(self) -> None:
        """Let a moment pass, in which the driver runs."""

    def answer(self, question: Question) -> str:
        """A line of text. The driver keeps running meanwhile."""

    def cameras(self) -> list[str]: ...

    def ports(self) -> list[str]: ...

    def use_camera(self, settings: CameraSettings) -> None: ...

    def picture(self) -> Image:
        """Taken after this call."""

    def filming(self) -> AbstractContextManager[None]:
        """Keeps the camera running, so that pictures come at once and are exposed alike."""

    def connect(self, settings: DriverSettings) -> Driver:
        """The next tick opens the port, which can move the machine."""

    def close(self) -> None: ...
