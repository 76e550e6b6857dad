"""Parameters that are set while a node runs, kept for its successor in the same launch."""

import json
import os
from contextlib import suppress
from pathlib import Path
from typing import Any

from quoridor_core.user_files import write_whole

FILE_VARIABLE = "QUORIDOR_LIVE_PARAMETERS"  # The launches set it, to a file that ends with them.


def remembered() -> dict[str, Any]:
    file = os.environ.get(FILE_VARIABLE)
    return json.loads(Path(file).read_text()) if file and os.path.exists(file) else {}


def remember(values: dict[str, Any]) -> None:
    if file := os.environ.get(FILE_VARIABLE):
        with suppress(OSError):  # A full disk is no reason to refuse the change itself.
            write_whole(Path(file), json.dumps(remembered() | values))
