"""Reporting a misread: the camera's frames are kept at once, and become a clip when the player has
said what really stood on the board."""

import asyncio
import base64
import json
import secrets
import sys
from collections.abc import Callable
from contextlib import suppress
from http import HTTPStatus
from subprocess import PIPE
from typing import Any

from aiohttp import web
from rcl_interfaces.msg import Parameter, ParameterEvent
from rclpy.serialization import serialize_message

from quoridor_web.bodies import json_fields
from quoridor_web.camera_setup import HUES
from quoridor_web.commands import Commands
from quoridor_web.refusal import RefusalError

_FRAMES, _PATIENCE_S = 3, 4.0
_MOST_KEPT = 4
_READER_SETTINGS = [*HUES, "watch_margin"]
# A program of its own, so that the page needs no library for bags, and Stop never waits for one.
_WRITER = sys.executable, "-P", "-m", "quoridor_bags.replay.reported"

_Messages = list[tuple[str, bytes]]  # Each with the name of its type, and serialised.


class Misreads:
    """Runs on the server's thread."""

    def __init__(
        self, commands: Commands, namespace: str, subscribe: Callable[[bool], None]
    ) -> None:
        self._commands, self._namespace, self._subscribe = commands, namespace, subscribe
        self._kept: dict[str, _Messages] = {}
        self._frames: _Messages = []
        self._info: _Messages = []
        self._has_enough, self._one_at_a_time = asyncio.Event(), asyncio.Lock()

    def take_frame(self, message: Any) -> None:
        if self._one_at_a_time.locked() and not self._has_enough.is_set():
            self._frames.append((type(message).__name__, serialize_message(message)))
            if len(self._frames) >= _FRAMES:
                self._has_enough.set()

    def take_info(self, message: Any) -> None:
        self._info = [(type(message).__name__, serialize_message(message))]

    async def begin(self, _: web.Request) -> web.Response:
        async with self._one_at_a_time:
            self._frames, self._info = [], []
            self._has_enough.clear()
            self._subscribe(True)
            try:
                with suppress(TimeoutError):
                    await asyncio.wait_for(self._has_enough.wait(), _PATIENCE_S)
            finally:
                self._subscribe(False)
            if not (frames := self._frames):
                raise RefusalError(
                    HTTPStatus.SERVICE_UNAVAILABLE, "No picture is coming from the camera."
                )
            messages, name = [*self._info, await self._settings(), *frames], secrets.token_hex(4)
        self._kept = dict([*self._kept.items(), (name, messages)][-_MOST_KEPT:])
        return web.json_response({"report": name})

    async def clip(self, request: web.Request) -> web.Response:
        fields = await json_fields(request)
        if not (messages := self._kept.get(str(fields.get("report")))):
            raise RefusalError(
                HTTPStatus.NOT_FOUND, "That report's pictures are gone: start again."
            )
        order = {"truth": str(fields.get("truth")), "namespace": self._namespace}
        packed = [(kind, base64.b64encode(data).decode()) for kind, data in messages]
        writer = await asyncio.create_subprocess_exec(
            *_WRITER, stdin=PIPE, stdout=PIPE, stderr=PIPE, start_new_session=True
        )
        clip, complaint = await writer.communicate(
            json.dumps(order | {"messages": packed}).encode()
        )
        if writer.returncode:
            why = complaint.decode(errors="replace").strip().rpartition("\n")[2]
            raise RefusalError(HTTPStatus.UNPROCESSABLE_ENTITY, why)
        return web.Response(body=clip, content_type="application/octet-stream")

    async def _settings(self) -> tuple[str, bytes]:
        values = (await self._commands.ask("reader_settings", names=_READER_SETTINGS)).values
        pairs = zip(_READER_SETTINGS, values, strict=False)
        event = ParameterEvent(node=f"{self._namespace.rstrip('/')}/vision")
        event.changed_parameters = [Parameter(name=name, value=value) for name, value in pairs]
        return type(event).__name__, serialize_message(event)
