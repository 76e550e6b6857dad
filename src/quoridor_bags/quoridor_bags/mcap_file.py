"""Reads an MCAP file from the front.

The libraries start from the index at the end, which a recorder that crashed never wrote, and none
has a rosdep key for Ubuntu.
"""

import io
import struct
import zlib
from collections.abc import Iterator
from pathlib import Path
from typing import BinaryIO, NamedTuple

from quoridor_bags.compression import DamageError, decompressor

MAGIC = b"\x89MCAP0\r\n"
_FOOTER, _SCHEMA, _CHANNEL, _MESSAGE, _CHUNK, _DATA_END = 2, 3, 4, 5, 6, 15
_RECORD = struct.Struct("<BQ")
_MESSAGE_HEAD = struct.Struct("<HIQQ")
_CHUNK_HEAD = struct.Struct("<QQQI")


class Message(NamedTuple):
    topic: str
    type_name: str
    time_ns: int  # When it was recorded.
    data: bytes


def read_mcap(path: Path) -> Iterator[Message]:
    """In the order written. Raises DamageError after the last message that can be read."""
    schemas: dict[int, str] = {}
    channels: dict[int, tuple[str, str]] = {}
    with path.open("rb") as file:
        file.seek(len(MAGIC))
        try:
            for opcode, body in _records(file, path.stat().st_size):
                if opcode in (_DATA_END, _FOOTER):
                    return
                if opcode == _SCHEMA:
                    schemas[struct.unpack_from("<H", body)[0]] = _text(body, 2)
                elif opcode == _CHANNEL:
                    channel, schema = struct.unpack_from("<HH", body)
                    channels[channel] = _text(body, 4), schemas.get(schema, "")
                elif opcode == _MESSAGE:
                    channel, _, time_ns, _ = _MESSAGE_HEAD.unpack_from(body)
                    yield Message(*channels[channel], time_ns, body[_MESSAGE_HEAD.size :])
        except (struct.error, KeyError, UnicodeDecodeError):
            raise DamageError from None
    raise DamageError


def _records(file: BinaryIO, size: int, in_chunk: bool = False) -> Iterator[tuple[int, bytes]]:
    while file.tell() < size:
        opcode, length = _RECORD.unpack(file.read(_RECORD.size))
        body = file.read(min(length, size - file.tell()))
        whole = len(body) == length
        if opcode == _CHUNK and not in_chunk:
            content = _chunk_content(body, whole)
            yield from _records(io.BytesIO(content), len(content), in_chunk=True)
        elif whole and opcode:
            yield opcode, body
        else:
            raise DamageError


def _chunk_content(body: bytes, whole: bool) -> bytes:
    crc = _CHUNK_HEAD.unpack_from(body)[3]
    kind = _text(body, _CHUNK_HEAD.size)
    at = _CHUNK_HEAD.size + 4 + len(kind)
    content = body[at + 8 : at + 8 + struct.unpack_from("<Q", body, at)[0]]
    if kind:
        content = decompressor(kind)(content)
    if whole and crc and zlib.crc32(content) != crc:
        raise DamageError
    return content


def _text(body: bytes, at: int) -> str:
    return body[at + 4 : at + 4 + struct.unpack_from("<I", body, at)[0]].decode()
