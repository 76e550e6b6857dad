"""What the driver tells the rest of the robot. The names mirror those of quoridor_interfaces."""

from dataclasses import dataclass
from enum import IntEnum, StrEnum


class Code(IntEnum):
    NONE = 0
    BAD_GOAL = 1
    UNSUPPORTED = 2
    NO_PORT = 3
    NO_PERMISSION = 4
    PORT_BUSY = 5
    SEVERAL_PORTS = 6
    UNKNOWN_FIRMWARE = 7
    NOT_CONNECTED = 8
    NOT_ARMED = 9
    NOT_HOMED = 10
    BUSY = 11
    REFUSED = 12
    NO_REPLY = 13
    BAD_ECHO = 14
    TIMED_OUT = 15
    LINK_LOST = 16
    WAS_RESET = 17
    STOPPED = 18
    CANCELLED = 19
    HOMING_FAILED = 20
    SWITCH_STUCK = 21
    SWITCH_HIT = 22
    LINK_SILENT = 23
    NOT_CONFIGURED = 24
    NOT_CLEAR = 25
    EXPIRED = 26
    OFF_CENTRE = 27
    NOT_LANDED = 28


class State(StrEnum):
    DISCONNECTED = "disconnected"
    CONNECTING = "connecting"
    UNHOMED = "unhomed"
    HOMING = "homing"
    HOLDING = "holding"
    IDLE = "idle"
    MOVING = "moving"
    STOPPED = "stopped"


class Firmware(StrEnum):
    """All that differs between the two follows from this one value."""

    UNKNOWN = ""  # None has spoken yet.
    ORIGINAL = "original"  # It makes one move for each press, and can do nothing else.
    FRAMED = "framed"  # Ours. It can also stop, pause, home, jog and aim.


@dataclass(frozen=True)
class Status:
    state: State
    error_code: Code = Code.NONE
    message: str = ""
    port: str = ""
    firmware: Firmware = Firmware.UNKNOWN
    version: str = ""
    armed: bool = False
    x_mm: float = 0.0
    y_mm: float = 0.0
    lift: int = 0
    gripper: int = 0
    rotation: int = 0
    x_steps: int = 0
    y_steps: int = 0
    x_switch: bool = False
    y_switch: bool = False

    @property
    def in_motion(self) -> bool:
        return self.state in (State.MOVING, State.HOMING)


class DriverError(Exception):
    def __init__(self, code: Code, message: str) -> None:
        super().__init__(code, message)
        self.code = code
        self.message = message

    def __str__(self) -> str:
        return self.message


@dataclass(eq=False)
class Request:
    """Something asked of the machine. It is over once `code` is set, and the first word stands."""

    stage: str = ""
    code: Code | None = None
    message: str = ""

    def finish(self, code: Code = Code.NONE, message: str = "") -> None:
        if self.code is None:
            self.code, self.message = code, message
