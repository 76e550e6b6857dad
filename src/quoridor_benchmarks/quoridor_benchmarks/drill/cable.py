"""The drill's USB cable, which can be unplugged."""

from collections.abc import Callable

from quoridor_driver.loopback import Loopback, Machine
from quoridor_driver.status import Code, DriverError


class Cable(Loopback):
    def __init__(self, machine: Machine) -> None:
        super().__init__(machine)
        self.on_host_activity: Callable[[], None] = lambda: None
        self._plugged = True

    def plug(self) -> None:
        self._plugged = True

    def unplug(self) -> None:
        self._plugged = False

    def pump(self) -> None:
        """The driver reads and writes the machine directly."""

    def open(self, device: str) -> Loopback:
        self._check(Code.NO_PORT)
        self.on_host_activity()
        return super().open(device)

    def read_lines(self) -> list[bytes]:
        self._check(Code.LINK_LOST)
        return super().read_lines()

    def write(self, data: bytes) -> None:
        self._check(Code.LINK_LOST)
        self.machine.write(data)
        self.on_host_activity()

    def _check(self, code: Code) -> None:
        if not self._plugged:
            raise DriverError(code, "The cable is unplugged.")
