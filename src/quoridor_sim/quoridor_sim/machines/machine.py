"""What the table needs of any simulated Arduino."""

from typing import Protocol

# After a reset the Mega's bootloader listens until no byte has come for this long, and swallows
# what does come. It is never hurried, because a host flushes its input just after opening the port.
BOOTLOADER_S = 1.0


class Machine(Protocol):
    @property
    def moving(self) -> bool:
        """Motors or servos are at work."""

    @property
    def paused(self) -> bool:
        """The firmware last reported that its job is held. It may still be braking."""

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

    def set_curtain(self, closed: bool) -> None:
        """The contact on pin 2, which is open as well where nothing is wired to it."""

    def advance(self, dt_s: float) -> None: ...

    def close(self) -> None: ...
