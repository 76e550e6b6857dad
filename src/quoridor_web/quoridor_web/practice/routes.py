"""What the Practice view asks for. The page keeps its own game, so the server keeps nothing."""

from http import HTTPStatus

from aiohttp import web

from quoridor_core import IllegalMoveError, Position, QuoridorError, parse_move
from quoridor_web.archive_process import ArchiveProcess
from quoridor_web.bodies import json_fields, passed_on
from quoridor_web.commands import Commands
from quoridor_web.practice.positions import position_values
from quoridor_web.practice.puzzles import puzzles
from quoridor_web.refusal import RefusalError

_MOST_PASTED_BYTES = 64 * 1024  # The longest game takes 3 KiB.
_LONGEST_POSITION = 400


class PracticeRoutes:
    def __init__(self, commands: Commands, archive: ArchiveProcess, language: str) -> None:
        self._commands, self._archive, self._language = commands, archive, language

    def routes(self) -> list[web.RouteDef]:
        return [
            web.get("/api/practice/position", self._position),
            web.get("/api/practice/advice", self._advice),
            web.get("/api/practice/puzzles", self._puzzles),
            web.post("/api/practice/read", self._read),
        ]

    async def _position(self, request: web.Request) -> web.Response:
        """After `move`, if one is given. A move that is not legal gets the rule that it breaks."""
        position = _position_in(request)
        try:
            if move := _move_in(request, "move"):
                position = position.play(move)
        except IllegalMoveError as error:
            refusal = {"ok": False, "message": str(error), "rule": error.reason.name.lower()}
            return web.json_response(refusal, status=HTTPStatus.UNPROCESSABLE_ENTITY)
        return web.json_response(position_values(position))

    async def _advice(self, request: web.Request) -> web.Response:
        moves = {name: _move_in(request, name) for name in ("played", "better")}
        position = str(_position_in(request))
        reply = await self._commands.ask(
            "advise", position=position, language=self._language, **moves
        )
        return web.json_response(
            {name: getattr(reply, name) for name in reply.get_fields_and_field_types()}
        )

    async def _puzzles(self, _: web.Request) -> web.Response:
        return web.json_response({"puzzles": puzzles()})

    async def _read(self, request: web.Request) -> web.Response:
        text = (await json_fields(request, _MOST_PASTED_BYTES)).get("text")
        if not isinstance(text, str):
            raise RefusalError(HTTPStatus.BAD_REQUEST, "text must be a record or a position.")
        return passed_on(*await self._archive.pasted(text))


def _position_in(request: web.Request) -> Position:
    try:
        return Position.from_text(request.query.get("position", "")[:_LONGEST_POSITION])
    except QuoridorError as error:
        raise RefusalError(HTTPStatus.UNPROCESSABLE_ENTITY, str(error)) from None


def _move_in(request: web.Request, name: str) -> str:
    try:
        return str(parse_move(request.query[name])) if request.query.get(name) else ""
    except QuoridorError as error:
        raise RefusalError(HTTPStatus.UNPROCESSABLE_ENTITY, str(error)) from None
