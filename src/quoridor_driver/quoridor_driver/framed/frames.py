"""The lines of the framed protocol; see docs/protocol.md."""

from __future__ import annotations

import binascii
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass

VERSION = 1
_FRAME = re.compile(rb"@([ -?A-~]+)\*([0-9A-F]{4})")
# A line holds 96 bytes; this leaves room for the session, the sequence number and the CRC.
_LONGEST_COMMAND = 72


def encode(payload: str) -> bytes:
    data = payload.encode("ascii")
    return b"@%s*%04X\n" % (data, binascii.crc_hqx(data, 0xFFFF))


@dataclass(frozen=True)
class Frame:
    """From the firmware."""

    session: int
    kind: str
    words: tuple[str, ...]


def decode(line: bytes) -> Iterator[Frame]:
    """The intact frames of a line, which holds two if a line end was lost."""
    for payload, crc in _FRAME.findall(line):
        words = payload.decode("ascii").split()
        intact = binascii.crc_hqx(payload, 0xFFFF) == int(crc, 16)
        if intact and len(words) >= 2 and words[0].isdigit():
            yield Frame(int(words[0]), words[1], tuple(words[2:]))


def set_commands(values: Mapping[str, int]) -> list[str]:
    commands: list[str] = []
    for name, value in values.items():
        pair = f" {name} {value}"
        if not commands or len(commands[-1] + pair) > _LONGEST_COMMAND:
            commands.append("SET")
        commands[-1] += pair
    return commands


@dataclass(frozen=True)
class Report:
    """A STATUS frame. A servo that has had no pulse yet is at -1."""

    state: str
    stage: str
    alarm: int
    done: int
    presses: int
    x_steps: int
    y_steps: int
    lift: int
    gripper: int
    rotation: int
    flags: str

    @staticmethod
    def parse(words: tuple[str, ...]) -> Report:
        """Raises ValueError. Words that a later firmware may add are ignored."""
        state, stage, *numbers, flags = words[:11]
        alarm, done, presses, x, y, lift, gripper, rotation = map(int, numbers)
        return Report(state, stage, alarm, done, presses, x, y, lift, gripper, rotation, flags)

    @property
    def busy(self) -> bool:
        return self.state in ("homing", "holding", "moving")

    @property
    def held(self) -> bool:
        """The job is paused. The state `holding` is another matter: a piece in the gripper."""
        return "h" in self.flags
