"""A picture and a serial port of the simulated table, for the doctor to examine."""

import tempfile
import threading
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

import cv2

from quoridor_sim.camera import Camera
from quoridor_sim.gripper import Gripper
from quoridor_sim.machines import make_machine
from quoridor_sim.scene import Scene
from quoridor_sim.serial_port import SerialPort
from quoridor_sim.table import Table
from quoridor_sim.table_settings import TableSettings

_STEP_S = 0.02


@contextmanager
def simulated_devices(settings: TableSettings) -> Iterator[tuple[str, str]]:
    """The camera's name and the port's."""
    table, camera, done = Table(), Camera.of_table(settings), threading.Event()
    gripper = Gripper(table)
    with (
        tempfile.TemporaryDirectory(prefix="quoridor-sim-") as folder,
        closing(make_machine(settings.machine, gripper)) as machine,
        closing(SerialPort(Path(folder, "arduino"), machine)) as port,
    ):

        def run() -> None:
            while not done.wait(_STEP_S):
                port.pump()
                machine.advance(_STEP_S)

        shot = camera.expose(0.0, Scene(table.pieces, None, gripper.pose))
        cv2.imwrite(picture := f"{folder}/camera.png", camera.develop(shot))
        (arduino := threading.Thread(target=run)).start()
        try:
            yield picture, str(port.link_path)
        finally:
            done.set()
            arduino.join()
