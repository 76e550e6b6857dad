"""The WebSockets that keep open pages up to date.

Browsers allow six HTTP connections to a server. A WebSocket is not one of them, so open pages
never use them up, and a stop can come this way even when something else has.
"""

import asyncio
import contextlib
import json
import time
from collections.abc import Callable
from http import HTTPStatus
from typing import Any

from aiohttp import WSCloseCode, web

from quoridor_web.commands import Commands
from quoridor_web.live import Live
from quoridor_web.refusal import RefusalError

MAX_PAGES, MAX_VISITORS = 32, 100
_MAX_MESSAGE_BYTES = 64
_MIN_GAP_S, _VISITORS_GAP_S = 0.04, 0.2
# The page takes a longer silence for a lost connection.
_REPEAT_S = 1.0


class Feed:
    """Runs on the server's thread. A slow page misses states; nothing queues up for it."""

    def __init__(self, commands: Commands, subscribe: Callable[[bool], None]) -> None:
        self._live = Live()
        self._commands = commands
        self._subscribe = subscribe
        self._pages: dict[web.WebSocketResponse, asyncio.Event] = {}
        self._visitors: set[web.WebSocketResponse] = set()
        self._stops: set[asyncio.Task[None]] = set()

    def take(self, taker: Callable[[Live, Any, float], None], value: Any) -> None:
        taker(self._live, value, time.monotonic())
        for news in self._pages.values():
            news.set()

    async def serve(self, request: web.Request, visitor: bool = False) -> web.WebSocketResponse:
        """A visitor only watches, and never takes the place of a page that has the token."""
        visitors = len(self._visitors)
        if visitors >= MAX_VISITORS if visitor else len(self._pages) - visitors >= MAX_PAGES:
            raise RefusalError(HTTPStatus.TOO_MANY_REQUESTS, "Too many pages are open.")
        page = web.WebSocketResponse(
            heartbeat=20.0, max_msg_size=_MAX_MESSAGE_BYTES, compress=False, timeout=1.0
        )
        self._pages[page] = asyncio.Event()
        self._visitors.update([page] if visitor else [])
        sender = None
        try:
            await page.prepare(request)
            self._subscribe(True)
            sender = asyncio.create_task(self._keep_current(page))
            async for message in page:
                if message.data == "stop" and not visitor:
                    stop = asyncio.create_task(self._stop())
                    self._stops.add(stop)
                    stop.add_done_callback(self._stops.discard)
        finally:
            if sender:
                sender.cancel()
            del self._pages[page]
            self._visitors.discard(page)
            self._subscribe(bool(self._pages))
        return page

    async def close(self, _: web.Application) -> None:
        pages = [page for page in self._pages if page.prepared]
        await asyncio.gather(*(page.close(code=WSCloseCode.GOING_AWAY) for page in pages))

    async def _stop(self) -> None:
        # The page posts the same stop as well, and shows that one's answer.
        with contextlib.suppress(RefusalError):
            await self._commands.run("stop", {})

    async def _keep_current(self, page: web.WebSocketResponse) -> None:
        news, sent, sent_s = self._pages[page], None, 0.0
        visitor = page in self._visitors
        with contextlib.suppress(ConnectionError):
            while True:
                news.clear()
                now_s = time.monotonic()
                state = self._live.snapshot(now_s)
                state["by_hand"] = not visitor and self._commands.is_offered("move_by_hand")
                if visitor and state["machine"]:
                    state["machine"] = state["machine"] | {"message": ""}  # It is the operator's.
                if state != sent or now_s - sent_s >= _REPEAT_S:
                    await page.send_str(json.dumps(state))
                    sent, sent_s = state, now_s
                await asyncio.sleep(_VISITORS_GAP_S if visitor else _MIN_GAP_S)
                with contextlib.suppress(TimeoutError):
                    async with asyncio.timeout(_REPEAT_S):
                        await news.wait()
