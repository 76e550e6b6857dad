"""Publishes a camera's frames, and keeps trying while there is no camera."""

import math
import threading
import time
from pathlib import Path
from typing import Any

import cv2
import yaml
from quoridor_interfaces.msg import BoardObservation, GameState, MachineStatus
from sensor_msgs.msg import CameraInfo, CompressedImage, Image
from std_msgs.msg import Header

from quoridor_core import addresses
from quoridor_core.errors import SettingError
from quoridor_ros.node import Health, RobotNode
from quoridor_ros.qos import EVENTS, IMAGE_PUBLISHER
from quoridor_ros.run import run_node
from quoridor_vision.camera.frame import Capture
from quoridor_vision.camera.messages import jpeg_message, raw_message
from quoridor_vision.camera.rest import Rest
from quoridor_vision.camera.source import CameraError, Source
from quoridor_vision.camera.sources import CameraSettings, open_camera

_RETRY_S = 1.0
_SILENCE_S = 5.0  # A webcam takes a few seconds over its first frame.
_ROBOTS_TURN = (GameState.THINKING, GameState.WAITING, GameState.MOVING, GameState.CHECKING)
_IN_MOTION = (MachineStatus.CONNECTING, MachineStatus.HOMING, MachineStatus.MOVING)


class CameraNode(RobotNode[CameraSettings]):
    def __init__(self, **node_options: Any) -> None:
        super().__init__("camera", CameraSettings(), **node_options)
        self._name = addresses.shown(self.settings.device)
        self._calibration = _load_calibration(self.settings.calibration_file)
        self._raw = self.create_publisher(Image, "camera/image_raw", IMAGE_PUBLISHER)
        self._compressed = self.create_publisher(
            CompressedImage, "camera/image_raw/compressed", IMAGE_PUBLISHER
        )
        self._info = self.create_publisher(CameraInfo, "camera/camera_info", IMAGE_PUBLISHER)
        self._rest = Rest()
        self.create_subscription(BoardObservation, "board/observation", self._on_reading, EVENTS)
        self.create_subscription(GameState, "game/state", self._on_game, EVENTS)
        self.create_subscription(MachineStatus, "machine/status", self._on_machine, EVENTS)
        self._stopping = threading.Event()
        self._frame_due_s = math.inf
        self.create_timer(1.0, self._notice_silence, clock=self.wall_clock)
        # A hung camera blocks for many seconds, which must not hold up the node or its exit.
        self._thread = threading.Thread(target=self._keep_streaming, daemon=True)
        self._thread.start()

    def destroy_node(self) -> None:
        self._stopping.set()
        self._thread.join(timeout=2.0)
        super().destroy_node()

    def _on_reading(self, observation: Any) -> None:
        self._rest.frame_read(observation.still, time.monotonic())

    def _on_game(self, state: Any) -> None:
        if state.phase in _ROBOTS_TURN:
            self._rest.stir(time.monotonic())

    def _on_machine(self, status: Any) -> None:
        if status.state in _IN_MOTION:
            self._rest.stir(time.monotonic())

    def _keep_streaming(self) -> None:
        while not self._stopping.is_set():
            self._frame_due_s = time.monotonic() + _SILENCE_S
            try:
                source = open_camera(self.settings)
                try:
                    self._stream(source)
                finally:
                    source.close()
            except CameraError as error:
                self.report(Health.ERROR, f"{error} Still trying.")
            except Exception as error:  # Nothing restarts a thread, so it must outlive any fault.
                if not self._stopping.is_set():
                    self.report(Health.ERROR, f"The camera {self._name} failed: {error}")
            self._frame_due_s = math.inf
            self._stopping.wait(_RETRY_S)

    def _notice_silence(self) -> None:
        if time.monotonic() > self._frame_due_s:
            self.report(Health.ERROR, f"The camera {self._name} gives no frames.")

    def _stream(self, source: Source) -> None:
        period_s, due_s, sent_s = 1 / self.settings.rate_hz, 0.0, 0.0
        while True:
            source.grab()
            if self._stopping.is_set():
                return
            # A frame a little early is taken, or jitter would halve the rate.
            if (now_s := time.monotonic()) < due_s - period_s / 4:
                continue
            if self._rest.resting(now_s) and now_s - sent_s < 1 / self.settings.idle_rate_hz:
                continue
            sent_s, due_s = now_s, max(due_s, now_s - period_s / 2) + period_s
            header = Header(stamp=self.get_clock().now().to_msg(), frame_id=self.settings.frame_id)
            raw_too = self._raw.get_subscription_count() > 0
            frame = source.frame(decoded=raw_too)
            self._publish(frame, header, raw_too)
            self._frame_due_s = time.monotonic() + _SILENCE_S
            size = f"{frame.width}x{frame.height}"
            if source.warning:
                self.report(Health.WARN, source.warning, size=size)
            else:
                self.report(Health.OK, f"Frames are coming from {self._name}.", size=size)

    def _publish(self, frame: Capture, header: Header, raw_too: bool) -> None:
        # All zeros is how camera_info says that a camera is not calibrated.
        info = self._calibration or CameraInfo(width=frame.width, height=frame.height)
        info.header = header
        self._info.publish(info)
        if self._compressed.get_subscription_count():
            self._compressed.publish(jpeg_message(frame.jpeg(self.settings.jpeg_quality), header))
        if raw_too:
            self._raw.publish(raw_message(frame.image(), header))


def _load_calibration(file: str) -> CameraInfo | None:
    if not file:
        return None
    try:
        fields = yaml.safe_load(Path(file).expanduser().read_bytes())

        def numbers(name: str) -> list[float]:
            return [float(value) for value in fields[name]["data"]]

        k, r, p = (numbers(f"{name}_matrix") for name in ("camera", "rectification", "projection"))
        if (len(k), len(r), len(p)) != (9, 9, 12):
            raise ValueError("a matrix has the wrong size")
        return CameraInfo(
            width=int(fields["image_width"]),
            height=int(fields["image_height"]),
            distortion_model=str(fields.get("distortion_model", "plumb_bob")),
            d=numbers("distortion_coefficients"),
            k=k,
            r=r,
            p=p,
        )
    except OSError as error:
        problem = error.strerror
    except (yaml.YAMLError, KeyError, TypeError, ValueError):
        problem = "it is not what camera_calibration writes"
    raise SettingError(f"camera: Parameter calibration_file: cannot use {file}: {problem}.")


def main() -> None:
    # OpenCV would log each failed attempt to open the camera; the node says it once, and better.
    getattr(cv2.utils, "logging", cv2).setLogLevel(0)
    run_node(CameraNode)


if __name__ == "__main__":
    main()
