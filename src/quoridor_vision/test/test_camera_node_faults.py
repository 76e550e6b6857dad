"""The camera's thread, with a source that fails as no source should."""

import queue
import threading

import numpy as np
import rclpy

from quoridor_ros.node import Health
from quoridor_vision import camera_node
from quoridor_vision.camera.frame import Capture


class Source:
    warning = ""

    def __init__(self):
        self.faults, self.hung = [TypeError("Unforeseen.")], threading.Event()

    def grab(self):
        if self.faults:
            raise self.faults.pop()
        self.hung.wait()

    def frame(self, decoded):
        return Capture(np.zeros((48, 64, 3), np.uint8))

    def close(self):
        pass


def test_neither_an_exception_nor_a_hang_leaves_the_diagnostics_green(monkeypatch):
    source, reports, context = Source(), queue.Queue(), rclpy.Context()
    monkeypatch.setattr(camera_node, "open_camera", lambda _: source)
    monkeypatch.setattr(camera_node, "_RETRY_S", 0.0)
    monkeypatch.setattr(camera_node, "_SILENCE_S", 0.0)
    monkeypatch.setattr(camera_node.CameraNode, "report", lambda _, *said, **__: reports.put(said))
    context.init()
    node = camera_node.CameraNode(context=context)
    executor = rclpy.executors.SingleThreadedExecutor(context=context)
    executor.add_node(node)
    try:
        assert reports.get(timeout=60) == (
            Health.ERROR,
            "The camera /dev/video0 failed: Unforeseen.",
        )
        while reports.empty():
            executor.spin_once()
        assert reports.get() == (Health.ERROR, "The camera /dev/video0 gives no frames.")
        source.hung.set()
        assert reports.get(timeout=60)[0] is Health.OK
    finally:
        source.hung.set()
        node.destroy_node()
        executor.shutdown()
        context.shutdown()
