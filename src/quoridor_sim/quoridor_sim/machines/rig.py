"""Our firmware with its pins wired up: built for this computer, or the real image in simavr.

The other side of this interface is firmware/rig/.
"""

import ctypes
from enum import IntEnum
from pathlib import Path

from ament_index_python.packages import get_package_prefix

from quoridor_core import QuoridorError
from quoridor_sim.machines.mechanics import Build

SERVO_PINS = (11, 6, 5)
_EEPROM_BYTES = 4096
_I32, _I64, _POINTER = ctypes.c_int32, ctypes.c_int64, ctypes.c_void_p


class Contact(IntEnum):
    WORKING = 0
    DEAD = 1
    STUCK = 2


class _Inputs(ctypes.Structure):
    _fields_ = [
        (name, _I32) for name in ("button", "stop_button", "x_switch", "y_switch", "curtain_closed")
    ]


class Readings(ctypes.Structure):
    _fields_ = [
        *((name, _I64) for name in ("time_ns", "last_step_ns", "last_motion_ns")),
        *((name, _I64) for name in ("x", "y", "second_y", "steps", "stalled_steps", "powered")),
        ("pulse_ns", _I64 * len(SERVO_PINS)),
        ("shortest_step_gap_ns", _I64),
        ("largest_pulse_change_ns", _I64),
        ("shortest_pulse_period_ns", _I64),
        *((name, _I64) for name in ("eeprom_writes", "watchdog_resets", "crashed")),
    ]


_FUNCTIONS = {
    "rig_open": (_POINTER, [_POINTER, ctypes.c_char_p]),
    "rig_close": (None, [_POINTER]),
    "rig_readings": (ctypes.POINTER(Readings), [_POINTER]),
    "rig_eeprom": (ctypes.POINTER(ctypes.c_uint8 * _EEPROM_BYTES), [_POINTER]),
    "rig_reset": (None, [_POINTER, _I64]),
    "rig_advance": (None, [_POINTER, _I64, _I64]),
    "rig_set_inputs": (None, [_POINTER, _POINTER]),
    "rig_push": (None, [_POINTER, _I64, _I64]),
    "rig_hang": (_I64, [_POINTER]),
    "rig_write": (None, [_POINTER, ctypes.c_char_p, _I64]),
    "rig_read": (_I64, [_POINTER, ctypes.c_char_p, _I64]),
}


def _installed(path: str) -> Path:
    return Path(get_package_prefix("quoridor_firmware")) / path


def image_path() -> Path:
    return _installed("share/quoridor_firmware/image/quoridor_firmware.hex")


def _library_path(emulated: bool) -> Path:
    return _installed(f"lib/quoridor_firmware/lib{'simavr' if emulated else 'host'}_rig.so")


def emulator_problem() -> str | None:
    """Why the real image cannot be run here, if it cannot."""
    if image_path().exists() and _library_path(emulated=True).exists():
        return None
    return (
        "the emulator is not built: run `sudo apt install gcc-avr avr-libc arduino-core-avr "
        "libsimavr-dev libelf-dev`, then build quoridor_firmware again."
    )


def servo_units(pulse_ns: float) -> float:
    return (pulse_ns / 1000 - 544) * 180 / (2400 - 544)


class Rig:
    """`readings` and `eeprom` are live views, valid until `close`."""

    def __init__(self, *, emulated: bool, build: Build | None = None) -> None:
        if emulated and (problem := emulator_problem()):
            raise QuoridorError(problem)
        self.build = build = build or Build()
        self._native = ctypes.CDLL(str(_library_path(emulated)))
        for name, (result, arguments) in _FUNCTIONS.items():
            function = getattr(self._native, name)
            function.restype, function.argtypes = result, arguments
        wiring = (_I32 * 4)(
            build.x_reversed, build.y_reversed, build.switches_low, build.x_length_steps
        )
        self._rig = self._native.rig_open(wiring, bytes(image_path()))
        if not self._rig:
            raise QuoridorError(f"{image_path()} is not a firmware image: build it again.")
        self.readings: Readings = self._native.rig_readings(self._rig).contents
        self.eeprom = self._native.rig_eeprom(self._rig).contents
        self._inputs = _Inputs()
        self._buffer = ctypes.create_string_buffer(4096)

    def close(self) -> None:
        if hasattr(self, "_rig"):
            self.readings = Readings.from_buffer_copy(self.readings)
            self.eeprom = bytes(self.eeprom)
            self._native.rig_close(self._rig)
            del self._rig  # Later use then raises, where a null pointer would crash.

    @property
    def time_s(self) -> float:
        return float(self.readings.time_ns / 1e9)

    @property
    def still_s(self) -> float:
        """For how long no step has been made, and no servo pulse has changed."""
        return float((self.readings.time_ns - self.readings.last_motion_ns) / 1e9)

    def servos(self) -> list[float | None]:
        """What the lift, gripper and rotation servos are being told, if anything."""
        pulses = (self.readings.pulse_ns[SERVO_PINS.index(pin)] for pin in self.build.servo_pins)
        return [round(servo_units(pulse), 1) if pulse else None for pulse in pulses]

    def reset(self, bootloader_s: float = 0.0) -> None:
        self._native.rig_reset(self._rig, round(bootloader_s * 1e9))

    def advance(self, dt_s: float, stride_s: float | None = None) -> None:
        """With `stride_s`, return after that long if anything has moved."""
        self._native.rig_advance(self._rig, round(dt_s * 1e9), round((stride_s or dt_s) * 1e9))

    def write(self, data: bytes) -> None:
        self._native.rig_write(self._rig, data, len(data))

    def read(self) -> bytes:
        data = b""
        while size := self._native.rig_read(self._rig, self._buffer, len(self._buffer)):
            data += ctypes.string_at(self._buffer, size)
        return data

    def set_inputs(self, **inputs: bool | Contact) -> None:
        """`button`, `stop_button` and `curtain_closed` are flags; the switches are Contacts."""
        for name, value in inputs.items():
            getattr(self._inputs, name)  # ctypes would accept any name.
            setattr(self._inputs, name, int(value))
        self._native.rig_set_inputs(self._rig, ctypes.byref(self._inputs))

    def push(self, x_steps: int, y_steps: int) -> None:
        """Move the carriage by hand."""
        self._native.rig_push(self._rig, x_steps, y_steps)

    def hang(self) -> None:
        """Trap the emulated firmware's main loop, as a bug might."""
        if not self._native.rig_hang(self._rig):
            raise RuntimeError("only a running emulator can be made to hang")
