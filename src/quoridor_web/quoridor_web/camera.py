"""The camera view. Vision draws it only for a subscriber, so it is asked for only while watched."""

import asyncio
import math
from collections.abc import Callable
from http import HTTPStatus

from quoridor_web.refusal import RefusalError

_PERIOD_S = 0.2
_LINGER_S = 3.0


class Camera:
    """Runs on the server's thread. However many watch, they wait for the same frame."""

    def __init__(self, subscribe: Callable[[bool], None]) -> None:
        self._subscribe = subscribe
        self._linger: asyncio.TimerHandle | None = None
        self._frames: asyncio.Queue[bytes] = asyncio.Queue(maxsize=1)
        self._next: asyncio.Task[bytes] | None = None
        self._taken_s = -math.inf

    def take(self, jpeg: bytes) -> None:
        self._drop_frame()
        if self._linger:
            self._frames.put_nowait(jpeg)

    async def picture(self) -> bytes:
        """The next frame, as a JPEG."""
        if self._linger:
            self._linger.cancel()
        else:
            self._subscribe(True)
        self._linger = asyncio.get_running_loop().call_later(_LINGER_S, self._rest)
        if self._next is None or self._next.done():
            self._next = asyncio.create_task(self._take_next())
        return await asyncio.shield(self._next)

    async def _take_next(self) -> bytes:
        loop = asyncio.get_running_loop()
        await asyncio.sleep(max(0.0, self._taken_s + _PERIOD_S - loop.time()))
        try:
            frame = await asyncio.wait_for(self._frames.get(), _LINGER_S - 2 * _PERIOD_S)
        except TimeoutError:
            message = "No picture is coming from the camera."
            raise RefusalError(HTTPStatus.SERVICE_UNAVAILABLE, message) from None
        self._taken_s = loop.time()
        return frame

    def _rest(self) -> None:
        self._linger = None
        self._drop_frame()
        self._subscribe(False)

    def _drop_frame(self) -> None:
        if self._frames.full():
            self._frames.get_nowait()
