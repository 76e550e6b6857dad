"""Building the firmware's image, and writing it to an Arduino."""

import shutil
import subprocess
import sys
from pathlib import Path

from ament_index_python.packages import get_package_share_path

from quoridor_core import QuoridorError

_ARDUINO_CORE = Path("/usr/share/arduino/hardware/arduino/avr/cores/arduino")
_AVR_LIBC = Path("/usr/lib/avr/include")
_FLASH_TIMEOUT_S = 90


def _require(doing: str, packages: dict[str, object]) -> None:
    if missing := [name for name, found in packages.items() if not found]:
        raise QuoridorError(f"{doing} needs more tools: sudo apt install {' '.join(missing)}")


def build_image(folder: Path) -> Path:
    """Returns the Intel HEX file, which has its ELF file beside it."""
    _require(
        "building the image",
        {
            "cmake": shutil.which("cmake"),
            "gcc-avr": shutil.which("avr-g++"),
            "avr-libc": _AVR_LIBC.is_dir(),
            "arduino-core-avr": _ARDUINO_CORE.is_dir(),
        },
    )
    folder.mkdir(parents=True, exist_ok=True)
    script = get_package_share_path("quoridor_firmware") / "build_image.cmake"
    command = ["cmake", f"-DOUT={folder.resolve()}", "-P", str(script)]
    if subprocess.run(command, stdout=sys.stderr, check=False).returncode:
        raise QuoridorError("the firmware did not compile; the compiler says why above.")
    return folder / "quoridor_firmware.hex"


def flash(image: Path, device: str) -> None:
    _require("flashing", {"avrdude": shutil.which("avrdude")})
    # The Mega's bootloader erases page by page, and fails if asked to erase the chip: hence -D.
    command = ["avrdude", "-p", "atmega2560", "-c", "wiring", "-b", "115200", "-P", device, "-D"]
    command += ["-U", f"flash:w:{image}:i"]
    try:
        subprocess.run(command, stdout=sys.stderr, timeout=_FLASH_TIMEOUT_S, check=True)
    except subprocess.SubprocessError:
        raise QuoridorError(
            f"avrdude could not flash {device}: stop the robot and any serial monitor, and check "
            "that the board is a Mega 2560."
        ) from None
