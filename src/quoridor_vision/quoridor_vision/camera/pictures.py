"""Turns files and image messages into BGR arrays, or says why it cannot."""

import struct
from os import PathLike
from typing import Any

import cv2
import numpy as np

from quoridor_core import QuoridorError
from quoridor_vision.arrays import Image

MAX_PIXELS = 64_000_000
_MAX_BYTES = 6 * MAX_PIXELS  # a 16-bit picture that does not compress
_PNG = b"\x89PNG\r\n\x1a\n"
_JPEG = b"\xff\xd8"
_JPEG_FRAME_MARKERS = set(range(0xC0, 0xD0)) - {0xC4, 0xC8, 0xCC}
# Bytes a pixel, and the conversion to BGR.
_ENCODINGS = {
    "bgr8": (3, None),
    "8uc3": (3, None),
    "rgb8": (3, cv2.COLOR_RGB2BGR),
    "bgra8": (4, cv2.COLOR_BGRA2BGR),
    "rgba8": (4, cv2.COLOR_RGBA2BGR),
    "yuyv": (2, cv2.COLOR_YUV2BGR_YUY2),
    "yuv422_yuy2": (2, cv2.COLOR_YUV2BGR_YUY2),
    "uyvy": (2, cv2.COLOR_YUV2BGR_UYVY),
    "yuv422": (2, cv2.COLOR_YUV2BGR_UYVY),
    "mono8": (1, cv2.COLOR_GRAY2BGR),
}


class PictureError(QuoridorError):
    """A file or a message that is not a usable picture."""


def load_picture(path: str | PathLike[str]) -> Image:
    """A picture file, turned as its EXIF tag says. Raises PictureError."""
    try:
        with open(path, "rb") as file:
            data = file.read(16)
            # Only the formats that say their size up front are worth reading at any length.
            limit = _MAX_BYTES if data.startswith((_PNG, _JPEG)) else _MAX_BYTES // 2
            data += file.read(limit)
            if file.read(1):
                raise PictureError(f"The file is too large: over {limit // 10**6} MB.")
    except OSError as error:
        raise PictureError(f"Cannot open the file: {error.strerror}.") from None
    return _decompress(data)


def decode_image(message: Any) -> Image:
    """A sensor_msgs Image or CompressedImage, or anything with its fields. Raises PictureError."""
    if not hasattr(message, "encoding"):
        return _decompress(bytes(message.data))
    if message.encoding.lower() not in _ENCODINGS:
        raise PictureError(
            f"Cannot read images encoded as {message.encoding!r}: "
            "set the camera to bgr8, rgb8, bgra8 or yuyv."
        )
    depth, conversion = _ENCODINGS[message.encoding.lower()]
    width, height, step = message.width, message.height, message.step
    data = np.frombuffer(message.data, np.uint8)
    whole = step >= width * depth and len(data) >= step * height
    if not (width and height and whole) or (depth == 2 and width % 2):
        raise PictureError(
            f"The image is malformed: {len(data)} bytes in rows of {step} "
            f"are not {width}x{height} of {message.encoding}."
        )
    rows = data[: step * height].reshape(height, step)[:, : width * depth]
    pixels = rows.reshape(height, width, depth)
    return pixels if conversion is None else cv2.cvtColor(pixels, conversion)


def shrunk(image: Image, factor: int) -> Image:
    """The image with each block of factor x factor pixels averaged; spare edges are cut off."""
    if factor == 1:
        return image
    rows, columns = (max(1, side // factor) for side in image.shape[:2])
    whole = image[: rows * factor, : columns * factor]
    return cv2.resize(whole, (columns, rows), interpolation=cv2.INTER_AREA)


def _decompress(data: bytes) -> Image:
    if not data:
        raise PictureError("The picture is empty: it has no bytes.")
    # OpenCV would unpack a huge picture before refusing it, and fill a cut one in with grey.
    try:
        if data.startswith(_PNG):
            _check_png(data)
        elif data.startswith(_JPEG):
            _check_jpeg(data)
    except struct.error:
        raise _truncated() from None
    try:
        image = cv2.imdecode(np.frombuffer(data, np.uint8), cv2.IMREAD_COLOR)
    except cv2.error:
        image = None
    if image is None:
        raise PictureError("Not a picture, or a damaged one: use JPEG or PNG.")
    _check_size(image.shape[1], image.shape[0])
    return image


def _check_png(data: bytes) -> None:
    _check_size(*struct.unpack_from(">II", data, 16))
    if data.rfind(b"IEND") < 0:
        raise _truncated()


def _check_jpeg(data: bytes) -> None:
    """Walks the segments, since a thumbnail inside one has a size and an end of its own."""
    at = len(_JPEG)
    while True:
        lead, marker, length = struct.unpack_from(">BBH", data, at)
        if lead != 0xFF or marker == 0xFF:
            at += 1  # padding, which decoders skip too
            continue
        if marker in _JPEG_FRAME_MARKERS:
            height, width = struct.unpack_from(">HH", data, at + 5)
            _check_size(width, height)
        if marker == 0xDA:
            break
        at += 2 + length
    if data.rfind(b"\xff\xd9", at) < 0:
        raise _truncated()


def _check_size(width: int, height: int) -> None:
    if width * height > MAX_PIXELS:
        raise PictureError(
            f"The picture is too large: {width}x{height} is over "
            f"the limit of {MAX_PIXELS // 10**6} megapixels."
        )


def _truncated() -> PictureError:
    return PictureError("The picture is truncated: its data ends early.")
