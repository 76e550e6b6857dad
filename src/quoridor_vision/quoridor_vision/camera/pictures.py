"""Turns files and image messages into BGR arrays, or says why it cannot."""

import io
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from os import PathLike
from types import SimpleNamespace
from typing import IO, Any

import cv2
import numpy as np
import PIL.Image
import PIL.ImageOps

from quoridor_core import QuoridorError
from quoridor_vision.arrays import Image

MAX_PIXELS = 64_000_000
# Pillow knows more, and would start Ghostscript for some of them.
_FORMATS = ("JPEG", "PNG", "BMP", "WEBP", "TIFF", "GIF", "PPM", "JPEG2000", "SUN")
_TOO_LARGE = f"The picture is too large: the limit is {MAX_PIXELS // 10**6} megapixels."
_DAMAGED = "The picture is truncated or damaged."
_JPEG_START, JPEG_END = b"\xff\xd8", b"\xff\xd9"
_MID_GREY, _NOISE = 128, bytes(range(255))  # 255 would begin a marker.
warnings.filterwarnings("ignore", module="PIL")  # Each fault that matters is an error here.
# Other names for cv_bridge's encodings. Not every cv_bridge converts YUV, so it only unpacks that.
_ENCODINGS = {name: name for name in ("bgr8", "rgb8", "bgra8", "rgba8", "mono8")} | {"8uc3": "bgr8"}
_FROM_YUV = dict.fromkeys(("yuyv", "yuv422_yuy2"), cv2.COLOR_YUV2BGR_YUY2)
_FROM_YUV |= dict.fromkeys(("uyvy", "yuv422"), cv2.COLOR_YUV2BGR_UYVY)


class PictureError(QuoridorError):
    """A file or a message that is not a usable picture."""


def load_picture(path: str | PathLike[str]) -> Image:
    """A picture file, turned as its EXIF tag says. Raises PictureError."""
    try:
        with open(path, "rb") as file:
            return decompress(file)
    except OSError as error:
        raise PictureError(f"Cannot open the file: {error.strerror}.") from None


def decode_image(message: Any) -> Image:
    """A sensor_msgs Image or CompressedImage, or anything with its fields. Raises PictureError."""
    if not hasattr(message, "encoding"):
        return decompress_frame(bytes(message.data))
    from cv_bridge import CvBridge  # Only here, so that files can be read without ROS.

    name, bridge = message.encoding.lower(), CvBridge()
    if (encoding := "8UC2" if name in _FROM_YUV else _ENCODINGS.get(name)) is None:
        raise PictureError(
            f"Cannot read images encoded as {message.encoding!r}: "
            "set the camera to bgr8, rgb8, bgra8 or yuyv."
        )
    packed = _without_padding(
        message, encoding, bridge.encoding_to_dtype_with_channels(encoding)[1]
    )
    if name in _FROM_YUV:
        return cv2.cvtColor(bridge.imgmsg_to_cv2(packed), _FROM_YUV[name])
    image: Image = bridge.imgmsg_to_cv2(packed, "bgr8")
    return image


def _without_padding(message: Any, encoding: str, depth: int) -> SimpleNamespace:
    """Some releases of cv_bridge ignore `step`, and none checks it."""
    width, height, step = message.width, message.height, message.step
    data = np.frombuffer(message.data, np.uint8)
    whole = step >= width * depth and len(data) >= step * height
    if not (width and height and whole) or (depth == 2 and width % 2):
        raise PictureError(
            f"The image is malformed: {len(data)} bytes in rows of {step} "
            f"are not {width}x{height} of {message.encoding}."
        )
    rows = data[: step * height].reshape(height, step)[:, : width * depth].ravel()
    size = {"width": width, "height": height, "step": width * depth}
    return SimpleNamespace(**size, encoding=encoding, is_bigendian=False, data=rows)


def shrunk(image: Image, factor: int) -> Image:
    """The image with each block of factor x factor pixels averaged; spare edges are cut off."""
    if factor == 1:
        return image
    rows, columns = (max(1, side // factor) for side in image.shape[:2])
    whole = image[: rows * factor, : columns * factor]
    return cv2.resize(whole, (columns, rows), interpolation=cv2.INTER_AREA)


def decompress(file: IO[bytes]) -> Image:
    """Raises PictureError."""
    with _opened(file) as picture:
        PIL.ImageOps.exif_transpose(picture, in_place=True)
        if picture.mode.startswith("I"):  # 16-bit grey, which `convert` would clip to white.
            picture = picture.convert("I").point(lambda level: level / 257)
        rgb = picture if picture.mode == "RGB" else picture.convert("RGB")
        pixels = bytearray(rgb.tobytes("raw", "BGR"))
        return np.frombuffer(pixels, np.uint8).reshape(rgb.height, rgb.width, 3)


def decompress_frame(data: bytes) -> Image:
    """A webcam's JPEG may lack its end marker, and is whole all the same. Or it may be cut short,
    with the marker or without. Raises PictureError."""
    if not data.startswith(_JPEG_START):
        return decompress(io.BytesIO(data))
    body = data.rstrip(b"\0").removesuffix(JPEG_END)
    image = decompress(io.BytesIO(body + JPEG_END))
    # What is missing comes out mid grey. So may a table, but then more bytes change nothing.
    may_be_cut = (image[-1, -1] == _MID_GREY).all()
    if may_be_cut and not np.array_equal(image, decompress(io.BytesIO(body + _NOISE + JPEG_END))):
        raise PictureError(_DAMAGED)
    return image


def size_of(file: IO[bytes]) -> tuple[int, int]:
    """Width and height, from the header alone. Raises PictureError."""
    with _opened(file) as picture:
        return picture.size


@contextmanager
def _opened(file: IO[bytes]) -> Iterator[PIL.Image.Image]:
    """Only the header has been read, so a huge picture is refused before it is unpacked."""
    try:
        with PIL.Image.open(file, formats=_FORMATS) as picture:
            if picture.width * picture.height > MAX_PIXELS:
                raise PictureError(_TOO_LARGE)
            yield picture
    except PictureError:
        raise
    except PIL.Image.DecompressionBombError:
        raise PictureError(_TOO_LARGE) from None
    except PIL.UnidentifiedImageError:
        raise PictureError("Not a picture, or an empty one: use JPEG or PNG.") from None
    except Exception:  # Pillow's decoders fail in many ways.
        raise PictureError(_DAMAGED) from None
