"""Reads past games in a process of their own.

A thread would share the interpreter's lock with the server, and a slow record would hold up Stop.
"""

import asyncio
import contextlib
import json
import os
import signal
import sys
from http import HTTPStatus
from pathlib import Path
from subprocess import PIPE

from quoridor_core import QuoridorError, Record
from quoridor_web.archive import Archive, game_values
from quoridor_web.refusal import RefusalError

_PATIENCE_S = 20  # A page of the largest records takes a few seconds on a slow computer.
_NICENESS = 10  # As `nice` has it by default, so that the robot's nodes come first.


class ArchiveProcess:
    """Runs on the server's thread. Each answer is an HTTP status, and JSON to pass on unread."""

    def __init__(self, data_dir: Path) -> None:
        self._data_dir = data_dir
        self._one_at_a_time = asyncio.Lock()

    async def page(self, skip: int) -> tuple[int, bytes]:
        return await self._ask({"skip": skip})

    async def game(self, name: str) -> tuple[int, bytes]:
        return await self._ask({"name": name})

    async def today(self) -> tuple[int, bytes]:
        return await self._ask({})

    async def pasted(self, text: str) -> tuple[int, bytes]:
        """A record or a position that someone has typed."""
        return await self._ask({"text": text})

    async def file(self, name: str) -> bytes:
        """Nothing is parsed for this, so a thread will do."""
        return await asyncio.to_thread(Archive(self._data_dir).file, name)

    async def _ask(self, question: dict[str, object]) -> tuple[int, bytes]:
        command = sys.executable, "-P", "-m", __name__, str(self._data_dir)
        async with self._one_at_a_time:
            # In a session of its own, which a Ctrl-C at the terminal does not reach.
            process = await asyncio.create_subprocess_exec(
                *command, stdin=PIPE, stdout=PIPE, start_new_session=True
            )
            try:
                output, _ = await process.communicate(json.dumps(question).encode())
            finally:
                with contextlib.suppress(ProcessLookupError):
                    process.kill()
                await process.wait()
        if process.returncode:
            message = "The past games could not be read in time. Is one of their files damaged?"
            raise RefusalError(HTTPStatus.SERVICE_UNAVAILABLE, message)
        status, _, body = output.partition(b"\n")
        return int(status), body


def _pasted(text: str) -> dict[str, object]:
    try:
        return game_values(Record.from_text(text).game)
    except QuoridorError as error:
        raise RefusalError(HTTPStatus.UNPROCESSABLE_ENTITY, str(error)) from None


def main() -> None:
    signal.alarm(_PATIENCE_S)  # It ends the process, even if the server has died meanwhile.
    os.nice(_NICENESS)
    archive, question = Archive(Path(sys.argv[1])), json.load(sys.stdin)
    status = HTTPStatus.OK
    try:
        if "name" in question:
            body = archive.game(question["name"])
        elif "text" in question:
            body = _pasted(question["text"])
        else:
            body = archive.page(**question) if question else archive.today()
    except RefusalError as refusal:
        status, body = refusal.status, {"ok": False, "message": str(refusal)}
    print(int(status), json.dumps(body), sep="\n")


if __name__ == "__main__":
    main()
