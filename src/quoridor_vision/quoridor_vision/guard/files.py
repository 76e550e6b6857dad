"""The guard's files: JSON with a format number and a checksum, and pictures in base64."""

import base64
import json
import zlib
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

import numpy as np

from quoridor_core import QuoridorError
from quoridor_core.user_files import write_whole
from quoridor_vision.arrays import Image
from quoridor_vision.guard.view import SHAPE, Picture

T = TypeVar("T")
_LARGEST_BYTES = 1_000_000  # The gantry's looks take about 300,000.
# Format 1 of the looks holds only this part of the view.
_CROPPED_SHAPE, _CROPPED_PART = (120, 142), np.s_[32:152, 48:190]


def write(path: Path, format_number: int, fields: dict[str, Any]) -> None:
    fields = {"format": format_number, **fields}
    write_whole(path, json.dumps({**fields, "crc": _checksum(fields)}, indent=1) + "\n")


def _checksum(fields: dict[str, Any]) -> int:
    return zlib.crc32(json.dumps(fields, sort_keys=True).encode())


def read(path: Path, newest_format: int, parse: Callable[[dict[str, Any]], T]) -> T:
    """Raises QuoridorError, saying what is wrong."""
    try:
        with path.open("rb") as file:
            fields = json.loads(file.read(_LARGEST_BYTES))
        if fields["format"] <= newest_format:
            # Format 1 of the looks has no checksum.
            if "crc" in fields and fields.pop("crc") != _checksum(fields):
                raise ValueError("wrong checksum")
            return parse(fields)
    except OSError as error:
        raise QuoridorError(f"{path}: {error.strerror}.") from None
    except (ValueError, LookupError, TypeError, RecursionError):
        raise QuoridorError(f"{path} is damaged, or is another kind of file.") from None
    raise QuoridorError(f"{path} is from a later version: upgrade, or make it again.")


def mask_text(mask: Image) -> str:
    return base64.b64encode(np.packbits(mask).tobytes()).decode()


def picture_fields(picture: Picture) -> dict[str, str]:
    image = base64.b64encode(picture.image.tobytes()).decode()
    return {"seen": mask_text(picture.seen), "table": image}


def mask_of(text: str, cropped: bool = False) -> Image:
    bits = np.unpackbits(np.frombuffer(base64.b64decode(text, validate=True), np.uint8))
    return _in_the_view(bits * np.uint8(255), (), cropped)


def picture_of(fields: dict[str, Any], cropped: bool = False) -> Picture:
    levels = np.frombuffer(base64.b64decode(fields["table"], validate=True), np.uint8)
    return Picture(_in_the_view(levels, (3,), cropped), mask_of(fields["seen"], cropped))


def _in_the_view(values: Image, depth: tuple[int, ...], cropped: bool) -> Image:
    image = np.zeros((*SHAPE, *depth), np.uint8)
    part, shape = (_CROPPED_PART, _CROPPED_SHAPE) if cropped else (np.s_[:, :], SHAPE)
    image[part] = values.reshape(*shape, *depth)
    return image
