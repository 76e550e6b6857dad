"""A pty that stands in for the Arduino's USB serial port."""

import contextlib
import ctypes
import fcntl
import os
import select
import struct
import termios
import time
import tty
from collections.abc import Callable
from pathlib import Path

from quoridor_sim.machines import Machine

# A pty has no DTR line, so opening is noticed through inotify, for which Python has no module.
_libc = ctypes.CDLL(None, use_errno=True)
_IN_OPEN, _IN_CLOSE = 0x20, 0x18
_EVENT = struct.Struct("iIII")


class SerialPort:
    """Opening it resets the machine. Unplugged, the machine runs on, powered through the RAMPS."""

    def __init__(self, link_path: Path | str, machine: Machine) -> None:
        self.link_path = Path(link_path)
        # time.time() at which the latest move command arrived, and how often the port was opened.
        self.last_move_wall_s: float | None = None
        self.resets = 0
        # Called when the host opens the port, and when its bytes arrive.
        self.on_host_activity: Callable[[], None] = lambda: None
        self._machine = machine
        self._ready = select.epoll()
        self._fds: tuple[int, int, int] | None = None
        self._watch = self._openers = 0
        self.plug()

    @property
    def plugged(self) -> bool:
        return self._fds is not None

    @property
    def is_open(self) -> bool:
        return self._openers > 0

    def fileno(self) -> int:
        """Readable while `pump` has something from the host. It outlasts unplugging."""
        return self._ready.fileno()

    def plug(self) -> None:
        if self._fds:
            return
        events = _libc.inotify_init1(os.O_NONBLOCK | os.O_CLOEXEC)
        if events < 0:
            raise OSError(ctypes.get_errno(), "cannot watch the simulated serial port")
        ours, theirs = os.openpty()
        tty.setraw(theirs)
        os.set_blocking(ours, False)
        device = os.ttyname(theirs)
        self._watch = _libc.inotify_add_watch(events, device.encode(), _IN_OPEN | _IN_CLOSE)
        # inotify merges equal events in a row. Those of the folder keep the device's apart.
        _libc.inotify_add_watch(events, os.path.dirname(device).encode(), _IN_OPEN | _IN_CLOSE)
        self._fds = (ours, theirs, events)
        self._ready.register(ours, select.EPOLLIN)
        self._ready.register(events, select.EPOLLIN)
        self.link_path.unlink(missing_ok=True)
        self.link_path.symlink_to(device)

    def unplug(self) -> None:
        if not self._fds:
            return
        self.link_path.unlink(missing_ok=True)
        ours, _, events = self._fds
        self._ready.unregister(ours)
        self._ready.unregister(events)
        for fd in self._fds:
            os.close(fd)
        self._fds, self._openers = None, 0

    def close(self) -> None:
        self.unplug()
        self._ready.close()

    def pump(self) -> None:
        outgoing = self._machine.read()
        if not self._fds:
            return
        ours, theirs, events = self._fds
        if self._note_openers(events, theirs):
            outgoing = b""
            self.on_host_activity()
        with contextlib.suppress(BlockingIOError):
            incoming = os.read(ours, 4096)
            before = self._machine.moves_received
            self._machine.write(incoming)
            self.on_host_activity()
            if self._machine.moves_received != before:
                self.last_move_wall_s = time.time()
        if outgoing and self.is_open:
            with contextlib.suppress(BlockingIOError):  # As on a real port, unread bytes are lost.
                os.write(ours, outgoing)

    def _note_openers(self, events: int, theirs: int) -> bool:
        """Returns whether the machine was reset."""
        try:
            data = os.read(events, 65536)
        except BlockingIOError:
            return False
        resets, offset = self.resets, 0
        while offset < len(data):
            watch, mask, _, name_size = _EVENT.unpack_from(data, offset)
            offset += _EVENT.size + name_size
            if watch != self._watch:
                continue
            self._openers = max(0, self._openers + (1 if mask & _IN_OPEN else -1))
            if mask & _IN_OPEN and self._openers == 1:
                self.resets += 1
                self._machine.reset()
        if not self._openers:
            # A real port forgets its exclusive mode at the last close, but we hold this one open.
            fcntl.ioctl(theirs, termios.TIOCNXCL)
        return self.resets != resets
