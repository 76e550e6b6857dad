"""The real camera and machine, and the person at the terminal."""

import os
import select
import sys
import termios
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from functools import partial

from quoridor_commissioning import devices
from quoridor_commissioning.setup.bench import Question, Subject
from quoridor_commissioning.topic_camera import TopicCamera, published
from quoridor_core import addresses
from quoridor_driver.driver import Driver
from quoridor_driver.port import Port, find_port
from quoridor_driver.settings import DriverSettings
from quoridor_driver.status import Code, DriverError, Firmware, State
from quoridor_vision import CameraSettings
from quoridor_vision.arrays import Image

_TICK_S = 0.02


class RealBench:
    def __init__(self) -> None:
        self.driver: Driver | None = None
        self._camera = CameraSettings()
        self._running: devices.DeviceCamera | TopicCamera | None = None
        self._may_open = False

    @property
    def now_s(self) -> float:
        return time.monotonic()

    def tick(self) -> None:
        if self.driver:
            self.driver.poll(self.now_s, self._may_open)
            self._may_open = False  # A later try could move the machine with nobody warned.
        time.sleep(_TICK_S)

    def answer(self, question: Question) -> str:
        if question.subject is Subject.PRESS_BUTTON:
            print(flush=True)
            return ""
        stdin, line = sys.stdin.fileno(), b""
        if os.isatty(stdin):  # An Enter pressed twice must not start the gantry.
            termios.tcflush(stdin, termios.TCIFLUSH)
        while not line.endswith(b"\n"):
            if not select.select([stdin], [], [], 0)[0]:
                self.tick()
            elif byte := os.read(stdin, 1):
                line += byte
            else:
                print()
                raise EOFError
        text = line.decode(errors="replace").strip()
        if not os.isatty(stdin):
            print(addresses.shown(text))
        return text

    def cameras(self) -> list[str]:
        return [*published(), *devices.cameras()]

    def ports(self) -> list[str]:
        return devices.ports()

    def use_camera(self, settings: CameraSettings) -> None:
        self._camera = settings

    def picture(self) -> Image:
        once = partial(devices.take_picture, self._camera)
        with ThreadPoolExecutor(1) as pool:
            taking = pool.submit(self._running.picture if self._running else once)
            while not taking.done():
                self.tick()
        return taking.result()

    @contextmanager
    def filming(self) -> Iterator[None]:
        try:
            with closing(devices.camera(self._camera)) as self._running:
                yield
        finally:
            self._running = None

    def connect(self, settings: DriverSettings) -> Driver:
        self.close()
        self._may_open = True
        self.driver = Driver(settings, find_port, lambda device: Port(device, lambda: None))
        return self.driver

    def close(self) -> None:
        driver, self.driver = self.driver, None
        if driver is None:
            return
        if driver.status.firmware is Firmware.FRAMED and driver.status.state in (
            State.MOVING,
            State.HOMING,
        ):
            stopping, until_s = driver.stop(), self.now_s + 1.0
            while stopping.code is None and self.now_s < until_s:
                driver.poll(self.now_s, may_open=False)
                time.sleep(_TICK_S)
        driver.disconnect(DriverError(Code.NOT_CONNECTED, "Set-up has closed the port."))
