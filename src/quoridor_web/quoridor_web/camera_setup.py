"""Learning the pieces' colours at a tap, and saving them for the next start."""

import asyncio
import os
from http import HTTPStatus
from pathlib import Path
from typing import Any

from aiohttp import web

from quoridor_core import QuoridorError
from quoridor_ros.saved_parameters import save_parameters
from quoridor_web.commands import Commands
from quoridor_web.refusal import RefusalError
from quoridor_web.settings import WebSettings

HUES = ["red_hue_deg", "blue_hue_deg"]


class CameraSetup:
    def __init__(self, commands: Commands, settings: WebSettings) -> None:
        self._commands, self._settings = commands, settings
        self._one_at_a_time = asyncio.Lock()

    async def learn_colours(self, _: web.Request) -> web.Response:
        async with self._one_at_a_time:
            await self._commands.ask("learn_colours")
            values = (await self._commands.ask("reader_settings", names=HUES)).values
            hues = {name: value.double_value for name, value in zip(HUES, values, strict=True)}
            if is_saved := bool(self._settings.saved_file):
                await asyncio.to_thread(self._save, hues)
        return web.json_response({"ok": True, "message": "Learned.", "saved": is_saved})

    def _save(self, hues: dict[str, float]) -> None:
        """With the camera that they belong to, so that the next start needs no arguments."""
        camera = self._settings.camera
        changes: dict[str, dict[str, Any]] = {
            "vision": hues,
            "referee": {"mover": self._settings.mover},
        }
        if camera:
            changes["camera"] = {
                "device": os.path.abspath(camera) if os.path.exists(camera) else camera
            }
        try:
            save_parameters(Path(self._settings.saved_file), changes)
        except (OSError, QuoridorError) as error:
            message = f"The colours are learned, but cannot be saved: {error}"
            raise RefusalError(HTTPStatus.INSUFFICIENT_STORAGE, message) from None
