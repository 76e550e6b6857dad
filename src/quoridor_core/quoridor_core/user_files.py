"""Where a user's own files are kept, and how they are read and written."""

import codecs
import os
from pathlib import Path

from quoridor_core.errors import QuoridorError

# What the user types. A checkout's script names itself, and an install has it on the PATH.
COMMAND = os.environ.get("QUORIDOR_COMMAND", "quoridor")


def _xdg(variable: str, fallback: str) -> Path:
    return Path(os.environ.get(variable) or Path.home() / fallback) / "quoridor"


def default_data_dir() -> Path:
    """The real robot's journal and finished games."""
    return _xdg("XDG_DATA_HOME", ".local/share")


def default_params_file() -> Path:
    """The parameters that set-up saves, and that the real robot picks up."""
    return _xdg("XDG_CONFIG_HOME", ".config") / "robot.yaml"


def read_text(path: Path | str, most_bytes: int) -> str:
    """As editors save it: UTF-8, UTF-16 with its mark, or Windows-1252. Raises QuoridorError."""
    try:
        with open(path, "rb") as file:
            data = file.read(most_bytes + 1)
    except OSError as error:
        raise QuoridorError(f"Cannot read {path}: {error.strerror}.") from None
    if len(data) > most_bytes:
        raise QuoridorError(f"{path}: it is larger than {most_bytes // 1024} KiB, the limit.")
    if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return data.decode("utf-16", errors="replace")
    if b"\0" in data:
        raise QuoridorError(f"{path}: it is not a text file.")
    try:
        return data.decode("utf-8-sig")
    except UnicodeDecodeError:
        return data.decode("cp1252", errors="replace")


def write_whole(path: Path, text: str, private: bool = False) -> None:
    """After a crash or a power cut, the file holds the old text or the new, never a part."""
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{path.name}.new")
    with draft.open("w", encoding="utf-8") as file:
        if private:
            os.fchmod(file.fileno(), 0o600)
        file.write(text)
        file.flush()
        os.fsync(file.fileno())
    draft.replace(path)
    folder = os.open(path.parent, os.O_RDONLY)
    try:
        os.fsync(folder)
    finally:
        os.close(folder)
