"""Finding the Arduino's serial port, opening it for ourselves alone, and reading lines."""

import errno
import fcntl
import os
import select
import stat
import termios
import threading
from collections.abc import Callable
from pathlib import Path

import serial

from quoridor_driver.openers import other_openers
from quoridor_driver.status import Code, DriverError

BAUD = 9600
_DEVICES = Path("/dev")
_LONGEST_LINE = 256


def find_port(wanted: str) -> str:
    """The device that `port` means, if it is there and may be used. It is not opened."""
    if wanted == "auto":
        found = sorted(str(p) for name in ("ttyACM*", "ttyUSB*") for p in _DEVICES.glob(name))
        if not found:
            raise DriverError(
                Code.NO_PORT,
                f"No serial port: there is no {_DEVICES}/ttyACM* or {_DEVICES}/ttyUSB*. Plug in "
                "the Arduino, or name its device with port:=DEVICE.",
            )
        if len(found) > 1:
            raise DriverError(
                Code.SEVERAL_PORTS,
                f"Found several serial ports ({', '.join(found)}). Choose one with port:=DEVICE.",
            )
        wanted = found[0]
    try:
        if not stat.S_ISCHR(os.stat(wanted).st_mode):
            raise OSError(errno.ENOTTY, "")
        if not os.access(wanted, os.R_OK | os.W_OK):
            raise OSError(errno.EACCES, "")
    except OSError as error:
        raise _explained(wanted, error.errno) from None
    return wanted


def require_unused(device: str) -> None:
    """Locks keep out only those who come later. One who came first would steal presses."""
    if others := other_openers(device):
        raise DriverError(
            Code.PORT_BUSY,
            f"Another program has the serial port {device} open: {', '.join(others)}. Close it.",
        )


def _explained(device: str, number: int | None) -> DriverError:
    if number in (errno.EACCES, errno.EPERM):
        return DriverError(
            Code.NO_PERMISSION,
            f"No permission to use the serial port {device}. Run `sudo usermod -aG dialout $USER`, "
            "then log in again.",
        )
    if number in (errno.EBUSY, errno.EAGAIN):
        return DriverError(
            Code.PORT_BUSY,
            f"Another program has the serial port {device} open. Close any serial monitor or "
            "second robot, and keep ModemManager off the port.",
        )
    if number == errno.ENOENT:
        problem = f"There is no serial port {device}"
    else:
        problem = f"{device} does not work as a serial port"
    return DriverError(
        Code.NO_PORT, f"{problem}. Plug in the Arduino, or name its device with port:=DEVICE."
    )


class Port:
    """Opening it resets the Arduino. `on_line` is called, from another thread, whenever
    `read_lines` has something new: a whole line, or the loss of the port."""

    def __init__(self, device: str, on_line: Callable[[], None]) -> None:
        require_unused(device)
        try:
            self._serial = serial.Serial(device, BAUD, timeout=0, write_timeout=1, exclusive=True)
            # pyserial's lock binds only programs that ask for it. This binds all but root's.
            fcntl.ioctl(self._serial.fileno(), termios.TIOCEXCL)
        except (OSError, termios.error) as error:
            raise _explained(device, getattr(error, "errno", None)) from None
        self._device = device
        self._buffer = b""
        self._lost = False
        self._lock = threading.Lock()
        self._closing = os.eventfd(0)
        self._watcher = threading.Thread(target=self._watch, args=(on_line,), daemon=True)
        self._watcher.start()

    def read_lines(self) -> list[bytes]:
        self._drain()  # Here too, so that no time-out fires while its answer waits unread.
        with self._lock:
            *lines, rest = self._buffer.split(b"\n")
            self._buffer = rest[-_LONGEST_LINE:]
        if self._lost and not lines:
            raise self._loss()
        return [line.strip() for line in lines]

    def write(self, data: bytes) -> None:
        try:
            self._serial.write(data)
        except OSError:
            raise self._loss() from None

    def close(self) -> None:
        os.eventfd_write(self._closing, 1)
        self._watcher.join()
        os.close(self._closing)
        self._serial.close()

    def _loss(self) -> DriverError:
        return DriverError(
            Code.LINK_LOST,
            f"Lost the serial port {self._device}. Check the USB cable and the Arduino's power.",
        )

    def _drain(self) -> bool:
        with self._lock:
            try:
                data = self._serial.read(4096)
            except OSError:
                self._lost = True
                return True
            self._buffer += data
            return b"\n" in data

    def _watch(self, on_line: Callable[[], None]) -> None:
        while not self._lost:
            if self._closing in select.select([self._serial.fileno(), self._closing], [], [])[0]:
                return
            if self._drain():
                on_line()
