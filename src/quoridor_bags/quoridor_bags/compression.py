"""Undoes rosbag2's compression, with whichever library is installed."""

import importlib
from collections.abc import Callable
from types import ModuleType

from quoridor_core import QuoridorError

ZSTD_MAGIC = b"\x28\xb5\x2f\xfd"


class DamageError(Exception):
    """From here on, the file cannot be read."""


def decompressor(kind: str) -> Callable[[bytes], bytes]:
    """Takes one stream, in as many pieces as you like. A stream that is cut gives what it can."""
    if kind == "zstd" and (module := _installed("compression.zstd", "backports.zstd")):
        stream = module.ZstdDecompressor()
    elif kind == "zstd" and (module := _installed("zstandard")):
        stream = module.ZstdDecompressor().decompressobj()
    elif kind == "lz4" and (module := _installed("lz4.frame")):
        stream = module.LZ4FrameDecompressor()
    elif package := {"zstd": "python3-zstandard", "lz4": "python3-lz4"}.get(kind):
        raise QuoridorError(f"the bag is compressed with {kind}: sudo apt install {package}")
    else:
        raise DamageError

    def decompress(data: bytes) -> bytes:
        try:
            return bytes(stream.decompress(data))
        except Exception:  # The libraries' errors have no other base in common.
            raise DamageError from None

    return decompress


def _installed(*names: str) -> ModuleType | None:
    for name in names:
        try:
            return importlib.import_module(name)
        except ImportError:
            continue
    return None
