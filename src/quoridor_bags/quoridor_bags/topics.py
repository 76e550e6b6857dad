"""The topics that a bag of the robot holds."""

import struct
from dataclasses import dataclass
from typing import Any

from diagnostic_msgs.msg import DiagnosticArray
from quoridor_interfaces.msg import (
    BoardObservation,
    ButtonPress,
    Clearance,
    GameEvent,
    GameState,
    Interlock,
    MachineStatus,
    Verdict,
)
from rcl_interfaces.msg import Log, ParameterEvent
from sensor_msgs.msg import CameraInfo, CompressedImage, Image
from std_msgs.msg import String
from visualization_msgs.msg import MarkerArray


@dataclass(frozen=True)
class Topic:
    name: str
    message_type: Any
    latched: bool = False

    @property
    def type_name(self) -> str:
        return f"{self.message_type.__module__.split('.')[0]}/msg/{self.message_type.__name__}"

    def under(self, namespace: str) -> str:
        return self.name if self.name.startswith("/") else f"{namespace.rstrip('/')}/{self.name}"


RAW = Topic("camera/image_raw", Image)
COMPRESSED = Topic("camera/image_raw/compressed", CompressedImage)
CAMERA_INFO = Topic("camera/camera_info", CameraInfo)
OBSERVATION = Topic("board/observation", BoardObservation)
CLEAR = Topic("workspace/clear", Clearance)
VERDICT = Topic("workspace/verdict", Verdict)
INTERLOCK = Topic("machine/interlock", Interlock, latched=True)
BUTTON = Topic("machine/button", ButtonPress)
MACHINE = Topic("machine/status", MachineStatus, latched=True)
EVENTS = Topic("game/events", GameEvent, latched=True)
STATE = Topic("game/state", GameState, latched=True)
MARKERS = Topic("game/markers", MarkerArray, latched=True)
DIAGNOSTICS = Topic("/diagnostics", DiagnosticArray)
LOG = Topic("/rosout", Log, latched=True)
PARAMETERS = Topic("/parameter_events", ParameterEvent)
TRUTH = Topic("/clip/truth", String, latched=True)


def header_stamp_ns(data: bytes) -> int:
    """The stamp of a serialised message that begins with a header, without unpacking the rest."""
    if len(data) < 12:
        return 0
    sec, nanosec = struct.unpack_from("<iI" if data[1] & 1 else ">iI", data, 4)
    return int(sec * 1_000_000_000 + nanosec)


def with_header_stamp(data: bytes, time_ns: int) -> bytes:
    stamp = struct.pack("<iI" if data[1] & 1 else ">iI", *divmod(time_ns, 1_000_000_000))
    return data[:4] + stamp + data[12:]


def header_stamp_s(data: bytes) -> float:
    """To the last bit what `stamp_to_s` gives, because events name frames by it."""
    sec, nanosec = divmod(header_stamp_ns(data), 1_000_000_000)
    return sec + nanosec / 1e9
