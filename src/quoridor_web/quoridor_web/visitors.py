"""What visitors may see and do on an open day, without the token that moves the machine."""

import asyncio
import io
import ipaddress
import math
import time
from contextlib import suppress
from http import HTTPStatus

import segno
from aiohttp import web

from quoridor_web.archive_process import ArchiveProcess
from quoridor_web.refusal import RefusalError

PAGES = ("/watch", "/screen")
PATHS = (*PAGES, "/api/watch", "/api/today", "/api/address", "/api/qr.svg", "/api/set_player")
_SCORES_LIFE_S = 5.0
_NAMES_APART_S = 2.0  # Each is written to the journal.


class Visitors:
    def __init__(self, archive: ArchiveProcess, address: str) -> None:
        self._archive, self._address = archive, address
        self._scores: asyncio.Task[tuple[int, bytes]] | None = None
        self._scores_s = self._named_s = -math.inf

    async def scores(self) -> tuple[int, bytes]:
        """However many phones ask, the records are read once in a while."""
        stale = time.monotonic() - self._scores_s > _SCORES_LIFE_S
        if self._scores is None or (stale and self._scores.done()):
            self._scores, self._scores_s = (
                asyncio.create_task(self._archive.today()),
                time.monotonic(),
            )
        return await asyncio.shield(self._scores)

    def admit_name(self, name: object) -> None:
        """Only the operator may take a name away."""
        if not str(name or "").strip():
            raise RefusalError(HTTPStatus.BAD_REQUEST, "The name is empty.")
        if time.monotonic() - self._named_s < _NAMES_APART_S:
            raise RefusalError(HTTPStatus.TOO_MANY_REQUESTS, "Too many names at once.")
        self._named_s = time.monotonic()

    async def address(self, request: web.Request) -> web.Response:
        return web.json_response({"address": self._for_phones(request)})

    async def qr_code(self, request: web.Request) -> web.Response:
        picture = io.BytesIO()
        code = segno.make(self._for_phones(request), micro=False)
        code.save(picture, "svg", scale=8, light="white")
        return web.Response(body=picture.getvalue(), content_type="image/svg+xml")

    def _for_phones(self, request: web.Request) -> str:
        """The address by which the screen came here, unless that means nothing to a phone."""
        address = self._address if _is_local(request.url.host) else f"{request.url.origin()}/"
        return f"{address}watch"


def _is_local(host: str | None) -> bool:
    with suppress(ValueError):
        return ipaddress.ip_address(host or "").is_loopback
    return host == "localhost"
