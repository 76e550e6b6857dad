"""The web server's thread. The node's executor has the main one."""

import asyncio
import logging
import socket
import threading
from collections.abc import Callable, Coroutine
from typing import Any

from aiohttp import web
from aiohttp.http import HttpProcessingError

from quoridor_web.connections import Connections


class Server:
    def __init__(
        self, application: web.Application, listener: socket.socket, connections: Connections
    ) -> None:
        logging.getLogger("aiohttp.server").addFilter(_is_our_fault)
        self._runner = web.AppRunner(application, access_log=None, shutdown_timeout=0.3)
        self._loop = asyncio.new_event_loop()
        self._thread = threading.Thread(target=self._loop.run_forever, name="http", daemon=True)
        self._thread.start()
        self._connections = connections
        self._wait_for(self._start(listener))

    def call(self, function: Callable[..., None], *arguments: object) -> None:
        """Run a function on the server's thread, soon."""
        self._loop.call_soon_threadsafe(function, *arguments)

    def close(self) -> None:
        self._wait_for(self._finish())
        self.call(self._loop.stop)
        self._thread.join()
        self._loop.close()

    def _wait_for(self, work: Coroutine[Any, Any, None]) -> None:
        asyncio.run_coroutine_threadsafe(work, self._loop).result()

    async def _start(self, listener: socket.socket) -> None:
        await self._runner.setup()
        make_connection = self._runner.server
        assert make_connection
        self._listening = await self._loop.create_server(
            lambda: self._connections.add(make_connection()), sock=listener
        )

    async def _finish(self) -> None:
        self._listening.close()
        await self._runner.cleanup()
        others = asyncio.all_tasks() - {asyncio.current_task()}
        for task in others:
            task.cancel()
        await asyncio.gather(*others, return_exceptions=True)


def _is_our_fault(record: logging.LogRecord) -> bool:
    """A malformed request gets its 400, and puts no traceback in the robot's log."""
    error = record.exc_info[1] if record.exc_info else None
    return not isinstance(error, HttpProcessingError | web.RequestPayloadError)
