"""Telling the firmwares apart by what they print as they boot."""

from dataclasses import dataclass

from quoridor_core.user_files import COMMAND
from quoridor_driver.framed import frames
from quoridor_driver.framed.firmware_errors import too_old
from quoridor_driver.status import Code, DriverError, Firmware

# The bootloader takes a second, and the original firmware 2.5 s more.
BANNER_TIMEOUT_S = 6.0


@dataclass(frozen=True)
class Banner:
    firmware: Firmware
    version: str = ""


def read_banner(line: bytes) -> Banner | None:
    """Raises DriverError for a firmware of ours whose protocol this driver does not speak."""
    if line.endswith(b"START"):  # A reset may cut the line before it short.
        return Banner(Firmware.ORIGINAL)
    if b"quoridor-firmware" not in line:
        return None
    for frame in frames.decode(line):
        match frame.kind, frame.words:
            case "BOOT", (_, version, "protocol", protocol, *_):
                if version == "0.1.0":
                    raise too_old()
                if protocol != str(frames.VERSION):
                    raise DriverError(
                        Code.UNKNOWN_FIRMWARE,
                        f"Firmware {version} speaks protocol {protocol}, and this driver "
                        f"{frames.VERSION}. Run `{COMMAND} firmware flash`.",
                    )
                return Banner(Firmware.FRAMED, version)
    return Banner(Firmware.FRAMED)  # Damaged, but no other firmware says that.
