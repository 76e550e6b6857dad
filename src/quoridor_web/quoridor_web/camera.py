"""The camera view. Vision draws it only for a subscriber, so it is asked for only while watched."""

import asyncio
import math
from collections.abc import Callable
from http import HTTPStatus

import cv2
import numpy as np
from rclpy.serialization import deserialize_message
from sensor_msgs.msg import Image

from quoridor_web.refusal import RefusalError

_PERIOD_S = 0.2
_LINGER_S = 3.0
_JPEG_QUALITY = 75


class Camera:
    """Runs on the server's thread. However many watch, a frame is encoded at most once."""

    def __init__(self, subscribe: Callable[[bool], None]) -> None:
        self._subscribe = subscribe
        self._linger: asyncio.TimerHandle | None = None
        self._frames: asyncio.Queue[bytes] = asyncio.Queue(maxsize=1)
        self._next: asyncio.Task[bytes] | None = None
        self._taken_s = -math.inf

    def take(self, serialised_image: bytes) -> None:
        self._drop_frame()
        if self._linger:
            self._frames.put_nowait(serialised_image)

    async def picture(self) -> bytes:
        """The next frame, as a JPEG."""
        if self._linger:
            self._linger.cancel()
        else:
            self._subscribe(True)
        self._linger = asyncio.get_running_loop().call_later(_LINGER_S, self._rest)
        if self._next is None or self._next.done():
            self._next = asyncio.create_task(self._encode_next())
        return await asyncio.shield(self._next)

    async def _encode_next(self) -> bytes:
        loop = asyncio.get_running_loop()
        await asyncio.sleep(max(0.0, self._taken_s + _PERIOD_S - loop.time()))
        try:
            frame = await asyncio.wait_for(self._frames.get(), _LINGER_S - 2 * _PERIOD_S)
        except TimeoutError:
            message = "No picture is coming from the camera."
            raise RefusalError(HTTPStatus.SERVICE_UNAVAILABLE, message) from None
        self._taken_s = loop.time()
        return await asyncio.to_thread(_jpeg, frame)

    def _rest(self) -> None:
        self._linger = None
        self._drop_frame()
        self._subscribe(False)

    def _drop_frame(self) -> None:
        if self._frames.full():
            self._frames.get_nowait()


def _jpeg(serialised_image: bytes) -> bytes:
    image = deserialize_message(serialised_image, Image)
    height, width, step = image.height, image.width, image.step
    whole = height * width > 0 and step >= 3 * width and len(image.data) == height * step
    if image.encoding != "bgr8" or not whole:
        raise RefusalError(HTTPStatus.BAD_GATEWAY, "board/debug_image is not a whole bgr8 image.")
    rows = np.frombuffer(image.data, np.uint8).reshape(height, step)
    pixels = rows[:, : 3 * width].reshape(height, width, 3)
    return bytes(cv2.imencode(".jpg", pixels, [cv2.IMWRITE_JPEG_QUALITY, _JPEG_QUALITY])[1])
