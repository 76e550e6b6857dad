"""Where a user's own files are kept, and how they are written."""

import os
from pathlib import Path


def _xdg(variable: str, fallback: str) -> Path:
    return Path(os.environ.get(variable) or Path.home() / fallback) / "quoridor"


def default_data_dir() -> Path:
    """The real robot's journal and finished games."""
    return _xdg("XDG_DATA_HOME", ".local/share")


def default_params_file() -> Path:
    """The parameters that set-up saves, and that the real robot picks up."""
    return _xdg("XDG_CONFIG_HOME", ".config") / "robot.yaml"


def write_whole(path: Path, text: str) -> None:
    """After a crash or a power cut, the file holds the old text or the new, never a part."""
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{path.name}.new")
    with draft.open("w", encoding="utf-8") as file:
        file.write(text)
        file.flush()
        os.fsync(file.fileno())
    draft.replace(path)
    folder = os.open(path.parent, os.O_RDONLY)
    try:
        os.fsync(folder)
    finally:
        os.close(folder)
