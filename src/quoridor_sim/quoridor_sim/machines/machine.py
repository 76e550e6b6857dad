"""What the table needs of any simulated Arduino."""

from typing import Protocol

# The bootloader's part of a boot. It is never hurried, because a host flushes its input just
# after opening the port, and would lose a banner that came sooner.
BOOTLOADER_S = 0.4


class Machine(Protocol):
    @property
    def moving(self) -> bool:
        """Motors or servos are at work."""

    @property
    def may_hurry(self) -> bool:
        """The machine is busy by itself, and awaits nothing from the host."""

    @property
    def moves_received(self) -> int:
        """How many move commands the host has written, whether or not they will be obeyed."""

    def reset(self) -> None: ...

    def write(self, data: bytes) -> None:
        """Bytes from the host."""

    def read(self) -> bytes: ...

    def set_button(self, pressed: bool) -> None: ...

    def advance(self, dt_s: float) -> None: ...

    def close(self) -> None: ...
