"""An Arduino that behaves as the original firmware was measured to, faults and all."""

import math
import re
from collections.abc import Iterator

from quoridor_sim.machines.machine import BOOTLOADER_S
from quoridor_sim.machines.mechanics import ORIGIN_STEPS, STRIDE_S, Mechanics

# The program is a generator of sleeps in seconds. A byte or the button ends an endless one.
Sleeps = Iterator[float]

_LIFT, _GRIPPER, _ROTATION = range(3)
_BYTE_S = 10 / 9600
_STEP_S, _HOMING_STEP_S, _SERVO_UNIT_S = 0.000735, 0.0687, 0.01007
_SERIAL_BUFFER = 63
_LONGEST_TOKEN = 32  # A guess: one of 60 bytes is known to crash it.
# The host can only predict the end of a move, so it waits a little longer than the move takes.
_HURRY_AFTER_S = 0.7
_HELP = (
    b"To use the interpreter use commands:",
    b"<old_position><new_position><WALL><old_orientation><new_orientation>",
    b"or",
    b"<old_position><new_position><PLAYER>",
    b"where old_position and new_positions must be integers,",
    b"and old_orientation and new_orientation can either be HORIZONTAL or VERTICAL.",
)


def _position(token: bytes) -> int:
    digits = re.match(rb"\s*[-+]?\d+", token)
    return int(digits[0]) % 256 if digits else 0


def _steps(position: int, wall: bool) -> tuple[int, int] | None:
    row, column = divmod(position, 10)
    if wall and column == 8:
        x_mm, y_mm = -33, 30 * row - 3  # It does not check the row of a rack slot.
    elif max(row, column) > (7 if wall else 8):
        return None
    else:
        x_mm, y_mm = (30 * index + (27 if wall else 12) for index in (column, row))
    return ORIGIN_STEPS[0] - int(2660 * x_mm / 264), ORIGIN_STEPS[1] + int(2660 * y_mm / 264)


class OriginalMachine:
    paused = False  # It cannot.

    def __init__(self, mechanics: Mechanics) -> None:
        self.steps = (-3, 2)
        self.moves_received = 0
        self._mechanics = mechanics
        self._servos = [130.0, 130.0, 0.0]
        self._time_s = 0.0
        self._pressed = False
        self.reset()

    def reset(self) -> None:
        self.moving = False
        self._received, self._sent = bytearray(), bytearray()
        self._reading = self._released = False
        self._last_byte_s = self._hurry_from_s = self._hurry_until_s = -math.inf
        self._wake_s = self._time_s
        self._boots_at_s = self._time_s + BOOTLOADER_S
        self._program = self._run()

    @property
    def may_hurry(self) -> bool:
        return self._hurry_from_s <= self._time_s < self._hurry_until_s

    def write(self, data: bytes) -> None:
        self.moves_received += bool(data)
        if data and self._time_s < self._boots_at_s:
            self.reset()
            return
        self._received += data
        if not self._reading:
            del self._received[_SERIAL_BUFFER:]
        self._last_byte_s = max(self._last_byte_s, self._time_s) + len(data) * _BYTE_S
        self._wake()

    def read(self) -> bytes:
        sent, self._sent = bytes(self._sent), bytearray()
        return sent

    def set_curtain(self, closed: bool) -> None:
        """This firmware never reads that pin."""

    def set_button(self, pressed: bool) -> None:
        self._released |= self._pressed and not pressed
        self._pressed = pressed
        self._wake()

    def advance(self, dt_s: float) -> None:
        end_s = self._time_s + dt_s
        while self._wake_s <= end_s:
            self._time_s = self._wake_s
            self._wake_s += next(self._program)
            self._mechanics.follow(STRIDE_S, *self.steps, self._servos)
        self._time_s = end_s

    def close(self) -> None:
        pass

    def _wake(self) -> None:
        if self._wake_s == math.inf:
            self._wake_s = self._time_s

    def _run(self) -> Sleeps:
        yield from self._boot()
        while True:
            self._hurry_until_s = min(self._hurry_until_s, self._time_s + _HURRY_AFTER_S)
            self._released = False
            while not self._released:
                yield math.inf
            self._sent += b"Get next move\r\n"
            self._hurry_until_s, self._reading = -math.inf, True
            while not self._received:
                yield math.inf
            self._hurry_until_s = math.inf
            self._last_byte_s = max(self._last_byte_s, self._time_s)
            while (wait_s := self._last_byte_s + 1.0 - self._time_s) > 1e-9:
                yield wait_s
            text, self._received, self._reading = bytes(self._received), bytearray(), False
            yield from self._obey(text)

    def _boot(self) -> Sleeps:
        self._hurry_from_s, self._hurry_until_s = self._time_s + BOOTLOADER_S, math.inf
        self.moving = True
        self._servos[:] = [130.0, 180.0, 0.0]
        for _ in range(126):
            yield STRIDE_S
        self._sent += b"START\r\n"
        for axis, name in enumerate(b"XY"):
            while left := self.steps[axis]:
                x, y = self.steps
                step = 1 if left < 0 else -1
                self.steps = (x + step, y) if axis == 0 else (x, y + step)
                yield _HOMING_STEP_S
            self._sent += b"0 for %c\r\n" % name
        self.moving = False
        for line in _HELP:
            self._sent += line + b"\r\n"
            yield (len(line) + 2) * _BYTE_S

    def _obey(self, text: bytes) -> Sleeps:
        tokens = [*re.findall(rb"<([^>]*)", text), *[b""] * 5][:5]
        if max(map(len, tokens)) > _LONGEST_TOKEN:
            self._hurry_until_s = -math.inf
            while True:
                yield math.inf
        source, target = map(_position, tokens[:2])
        wall = tokens[2] == b"WALL"
        vertical = [wall and token == b"VERTICAL" for token in tokens[3:]]
        fields = [source, target, "WALL" if wall else "PLAYER"]
        fields += ["VERTICAL" if each else "HORIZONTAL" for each in vertical]
        self._sent += "".join(f"<{field}>" for field in fields).encode() + b" \n"
        pick, place = _steps(source, wall), _steps(target, wall)
        if pick is None or place is None:
            yield 0.047
            self._sent += b"NOT VALID POSITION\r\n"
            return
        self.moving = True
        yield from self._travel(pick)
        yield from self._ramp(_ROTATION, 65 * vertical[0])
        yield from self._ramp(_LIFT, 75)
        yield from self._ramp(_GRIPPER, 100)
        yield from self._ramp(_LIFT, 10)
        yield from self._ramp(_GRIPPER, 160 if wall else 165, pause_s=0.51 if wall else 0.11)
        yield from self._ramp(_LIFT, 130)
        yield from self._ramp(_ROTATION, 65 * vertical[1])
        yield from self._travel(place)
        for servo, units in ((_LIFT, 10), (_GRIPPER, 100), (_LIFT, 75), (_GRIPPER, 130)):
            yield from self._ramp(servo, units)
        yield from self._ramp(_LIFT, 130)
        yield from self._ramp(_ROTATION, 0)
        yield from self._travel((0, 0))
        self.moving = False

    def _travel(self, target: tuple[int, int]) -> Sleeps:
        x, y = self.steps
        dx, dy = target[0] - x, target[1] - y
        duration_s = max(abs(dx), abs(dy)) * _STEP_S
        strides = math.ceil(duration_s / STRIDE_S)
        for i in range(1, strides + 1):
            self.steps = (x + dx * i // strides, y + dy * i // strides)
            yield duration_s / strides

    def _ramp(self, servo: int, units: int, pause_s: float = 0.11) -> Sleeps:
        if self._servos[servo] == units:
            return
        while lag := units - self._servos[servo]:
            stride = max(-2.0, min(2.0, lag))
            self._servos[servo] += stride
            yield abs(stride) * _SERVO_UNIT_S
        yield _SERVO_UNIT_S + pause_s
