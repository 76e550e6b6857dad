"""For whoever sets the camera up: the topic `camera/aim`, and `vision/learn_colours`."""

import time
from dataclasses import asdict
from typing import Any

from quoridor_interfaces.msg import CameraAim
from rclpy.node import Node
from rclpy.parameter import Parameter
from std_srvs.srv import Trigger

from quoridor_core import QuoridorError, timing
from quoridor_ros.qos import EVENTS
from quoridor_vision.arrays import Image
from quoridor_vision.commissioning import learn_colours, survey
from quoridor_vision.reading import Reading

_PERIOD_S = 0.7  # A survey takes as long as several frames.


class AimingAid:
    def __init__(self, node: Node) -> None:
        self._node = node
        self._aims = node.create_publisher(CameraAim, "camera/aim", EVENTS)
        node.create_service(Trigger, "vision/learn_colours", self._learn)
        self._frame: Image | None = None
        self._frame_s = self._due_s = 0.0

    def take(self, frame: Image, reading: Reading, header: Any, gantry_moves: bool) -> None:
        """While the gantry moves, the guard has the processor, and the colours stay as they are."""
        self._frame, self._frame_s = None if gantry_moves else frame, time.monotonic()
        if gantry_moves or self._frame_s < self._due_s or not self._aims.get_subscription_count():
            return
        seen, board = survey(frame), reading.board
        missing = list(dict.fromkeys(seen.codes))
        if seen.px_per_mm and not (board.red and board.blue):
            missing.append(CameraAim.COLOURS)
        aim = CameraAim(header=header, missing=missing, markers=list(seen.markers))
        aim.slant_deg, aim.px_per_mm = seen.slant_deg, seen.px_per_mm or 0.0
        self._aims.publish(aim)
        self._due_s = time.monotonic() + _PERIOD_S

    def _learn(self, _: Any, response: Any) -> Any:
        try:
            if self._frame is None or time.monotonic() - self._frame_s > timing.FRAME_LIFE_S:
                raise QuoridorError("There is no fresh picture of a table at rest.")
            hues = asdict(learn_colours(self._frame))
        except QuoridorError as error:
            response.message = str(error)
            return response
        parameters = [Parameter(name, value=hue) for name, hue in hues.items()]
        result = self._node.set_parameters_atomically(parameters)
        response.success, response.message = result.successful, result.reason or "Learned."
        return response
