"""Undoes a bag's compression, up to a limit that follows the size of its file."""

import io
from collections.abc import Iterator
from pathlib import Path
from typing import BinaryIO

from quoridor_core import QuoridorError

ZSTD_MAGIC = b"\x28\xb5\x2f\xfd"
MOST_AT_ONCE_BYTES = 256_000_000  # Of a chunk or a message. The largest frame is 192 MB.
# A simulation's raw frames shrink a few hundred times at most, and a camera's two or three.
_MOST_GROWTH, _ALWAYS_ALLOWED_BYTES = 500, 100_000_000
_PIECE_BYTES = 1 << 20


class DamageError(Exception):
    """From here on, the file cannot be read."""


class Unpacker:
    def __init__(self, file: Path) -> None:
        self._name = file.name
        self._limit_bytes = _ALWAYS_ALLOWED_BYTES + _MOST_GROWTH * file.stat().st_size
        self._done_bytes = 0

    def pieces(self, packed: BinaryIO, kind: str = "zstd") -> Iterator[bytes]:
        """As far as the data goes, if it is cut off or damaged."""
        import lz4.frame
        import zstandard

        if kind not in ("zstd", "lz4"):
            raise DamageError
        plain = zstandard.open(packed) if kind == "zstd" else lz4.frame.open(packed)
        try:
            while piece := plain.read1(_PIECE_BYTES):
                self._done_bytes += len(piece)
                self._refuse_over(self._limit_bytes, self._done_bytes, self._name)
                yield piece
        except (zstandard.ZstdError, RuntimeError, EOFError):
            return

    def whole(self, packed: bytes, kind: str = "zstd") -> bytes:
        plain = io.BytesIO()
        for piece in self.pieces(io.BytesIO(packed), kind):
            plain.write(piece)
            self._refuse_over(MOST_AT_ONCE_BYTES, plain.tell(), f"one record of {self._name}")
        return plain.getvalue()

    @staticmethod
    def _refuse_over(limit_bytes: int, size_bytes: int, what: str) -> None:
        if size_bytes > limit_bytes:
            raise QuoridorError(
                f"{what} unpacks to more than {limit_bytes // 10**6} MB, which is the limit. "
                "If it is a real bag, unpack it first, with zstd or `ros2 bag convert`."
            )
