"""The topics that a bag of the robot holds."""

import struct
from dataclasses import dataclass
from typing import Any

from ament_index_python import get_packages_with_prefixes
from diagnostic_msgs.msg import DiagnosticArray
from geometry_msgs.msg import PoseStamped
from quoridor_interfaces.msg import (
    BoardObservation,
    ButtonPress,
    Clearance,
    GameDetails,
    GameEvent,
    GameState,
    Interlock,
    MachineStatus,
    Placements,
    Verdict,
)
from rcl_interfaces.msg import Log, ParameterEvent
from sensor_msgs.msg import CameraInfo, CompressedImage, Image, JointState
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
DETAILS = Topic("game/details", GameDetails, latched=True)
MARKERS = Topic("game/markers", MarkerArray, latched=True)
SAY = Topic("game/say", String)
PLACEMENTS = Topic("board/placements", Placements)
POSE = Topic("camera/pose", PoseStamped)
JOINTS = Topic("joint_states", JointState)
DESCRIPTION = Topic("robot_description", String, latched=True)
TRANSFORMS: tuple[Topic, ...] = ()
if "tf2_msgs" in get_packages_with_prefixes():  # Our wheels lack it.
    from tf2_msgs.msg import TFMessage

    TRANSFORMS = Topic("tf", TFMessage), Topic("tf_static", TFMessage, latched=True)
DIAGNOSTICS = Topic("/diagnostics", DiagnosticArray)
LOG = Topic("/rosout", Log, latched=True)
PARAMETERS = Topic("/parameter_events", ParameterEvent)
TRUTH = Topic("/clip/truth", String, latched=True)
CAMERAS = RAW, COMPRESSED
# What shows the machine in RViz, and what it said.
FOR_VIEWING = (JOINTS, DESCRIPTION, *TRANSFORMS, SAY)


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
