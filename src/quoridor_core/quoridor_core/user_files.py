"""Where a user's own files are kept."""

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
