"""Keeps the number of open connections bounded, so that there is always room for the operator.

A phone that leaves the network never closes its connections, and a process has only 1,024 files.
"""

import asyncio
from collections.abc import Iterator
from contextlib import contextmanager

from aiohttp import web

MOST_CONNECTIONS = 256  # More than all the open pages that the feed allows.


class Connections:
    """Runs on the server's thread. A newcomer takes the place of the one that was used longest
    ago. Browsers connect again by themselves."""

    def __init__(self) -> None:
        self._open: dict[web.RequestHandler, None] = {}  # In the order of their last use.
        self._in_use: set[web.RequestHandler] = set()

    def add(self, connection: web.RequestHandler) -> web.RequestHandler:
        # Only by then does it have its transport.
        asyncio.get_running_loop().call_later(0, self._make_room_for, connection)
        return connection

    @contextmanager
    def keeping(self, request: web.Request) -> Iterator[None]:
        """Meanwhile, this request's connection gives way to no other."""
        self._in_use.add(connection := request.protocol)
        try:
            yield
        finally:
            self._in_use.discard(connection)
            self._open.pop(connection, None)
            self._open[connection] = None

    def _make_room_for(self, newcomer: web.RequestHandler) -> None:
        self._open = {each: None for each in (*self._open, newcomer) if each.transport}
        spare = [each for each in self._open if each not in self._in_use]
        for connection in spare[: max(0, len(self._open) - MOST_CONNECTIONS)]:
            del self._open[connection]
            assert connection.transport
            connection.transport.abort()
