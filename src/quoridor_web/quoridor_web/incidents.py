"""The incidents that the recorder has kept, for the operator."""

import json
from contextlib import suppress
from http import HTTPStatus
from pathlib import Path
from typing import Any

from quoridor_core import QuoridorError
from quoridor_core.user_files import read_text
from quoridor_web.refusal import RefusalError

_SHOWN, _MOST_BYTES = 100, 16_384


class Incidents:
    def __init__(self, data_dir: Path) -> None:
        self._folder = data_dir / "incidents"

    def latest(self) -> list[dict[str, Any]]:
        """Newest first. One whose file is damaged is left out."""
        found, clips = {}, self._clips()
        for file in self._folder.glob("*/incident.json"):
            with suppress(QuoridorError, ValueError, KeyError, TypeError, RecursionError):
                facts, name = json.loads(read_text(file, _MOST_BYTES)), file.parent.name
                told = {"time_s": int(facts["time_s"]), "cause": str(facts["cause"])}
                told["parts"] = _parts(facts)
                order = int(facts.get("number", 0)), name  # The clock may have been wrong.
                found[order] = told | {"clip": name if name in clips else ""}
        return [found[order] for order in sorted(found, reverse=True)[:_SHOWN]]

    def clip(self, name: str) -> Path:
        """Only a name from the folder's own listing is ever opened."""
        if not (file := self._clips().get(name)):
            raise RefusalError(HTTPStatus.NOT_FOUND, "There is no such clip.")
        return file

    def _clips(self) -> dict[str, Path]:
        return {file.parent.name: file for file in self._folder.glob("*/*.mcap")}


def _parts(facts: dict[str, Any]) -> list[dict[str, str]]:
    """The cause as nodes and codes, for the page to put into its language. Without them, an
    incident still begins with its node's name."""
    parts = facts.get("parts") or [{"node": str(facts["cause"]).partition(":")[0], "code": ""}]
    return [{"node": str(part["node"]), "code": str(part["code"])} for part in parts]
