"""Reads an MCAP file from the front, since a recorder that crashed never wrote its index."""

import io
import struct
import zlib
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

from quoridor_bags.files.unpacking import MOST_AT_ONCE_BYTES, DamageError, Unpacker

MAGIC = b"\x89MCAP0\r\n"


class Message(NamedTuple):
    topic: str
    type_name: str
    time_ns: int  # When it was recorded.
    data: bytes


def read_mcap(path: Path, unpacker: Unpacker) -> Iterator[Message]:
    """In the order written. Raises DamageError after the last message that can be read."""
    from mcap import records
    from mcap.exceptions import McapError

    types: dict[int, str] = {}
    channels: dict[int, tuple[str, str]] = {}
    try:
        with path.open("rb") as file:
            file.seek(len(MAGIC))
            for record in _records(_Exact(file, path.stat().st_size), unpacker):
                if isinstance(record, records.DataEnd):
                    return
                if isinstance(record, records.Schema):
                    types[record.id] = record.name
                elif isinstance(record, records.Channel):
                    channels[record.id] = record.topic, types.get(record.schema_id, "")
                elif isinstance(record, records.Message):
                    yield Message(*channels[record.channel_id], record.log_time, record.data)
    except (McapError, struct.error, KeyError, UnicodeDecodeError):
        raise DamageError from None
    raise DamageError


class _Exact:
    """A stream that tells of a short read, which the library would pass off as a whole record."""

    def __init__(self, stream: Any, size: int) -> None:
        self._stream, self._size, self.short = stream, size, False

    @property
    def at_end(self) -> bool:
        return bool(self._stream.tell() >= self._size)

    def read(self, size: int) -> bytes:
        data = bytes(self._stream.read(max(0, min(size, self._size))))
        self.short |= len(data) != size
        return data or b"\0"  # At nothing, the library would drop the record that it has begun.


def _records(stream: Any, unpacker: Unpacker | None) -> Iterator[Any]:
    """Chunks are opened here: the library loses one that is cut off, and unpacks any size."""
    from mcap.records import Chunk
    from mcap.stream_reader import StreamReader

    limit = MOST_AT_ONCE_BYTES
    reader = StreamReader(stream, skip_magic=True, emit_chunks=True, record_size_limit=limit)
    for record in reader.records:
        if isinstance(record, Chunk) and unpacker:
            kind, crc = record.compression, record.uncompressed_crc
            content = unpacker.whole(record.data, kind) if kind else record.data
            if crc and not stream.short and zlib.crc32(content) != crc:
                raise DamageError
            if content:
                yield from _records(_Exact(io.BytesIO(content), len(content)), None)
        elif not stream.short:
            yield record
        if stream.short:
            raise DamageError
        if stream.at_end:
            return
