"""The HTTP side: which address does what, and what every request must pass first."""

import asyncio
import json
import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from http import HTTPStatus
from pathlib import Path
from urllib.parse import quote

from aiohttp import web
from aiohttp.typedefs import Handler

from quoridor_ros.catalogue import translations
from quoridor_web import visitors
from quoridor_web.access import Access
from quoridor_web.archive_process import ArchiveProcess
from quoridor_web.bodies import MAX_BODY_BYTES, json_fields, passed_on
from quoridor_web.camera import Camera
from quoridor_web.camera_setup import CameraSetup
from quoridor_web.commands import Commands
from quoridor_web.connections import Connections
from quoridor_web.feed import Feed
from quoridor_web.incidents import Incidents
from quoridor_web.misreads import Misreads
from quoridor_web.practice.routes import PracticeRoutes
from quoridor_web.refusal import RefusalError
from quoridor_web.settings import WebSettings

_TYPES = {
    ".html": "text/html",
    ".css": "text/css",
    ".js": "text/javascript",
    ".svg": "image/svg+xml",
}
# What the form that asks for the token needs.
_OPEN_FILES = ("page.css", "icon.svg", "token.js", "words.js", "config.js")
_KEPT_REVIEWS = 20
_HEADERS = {
    "Content-Security-Policy": "default-src 'self'; img-src 'self' blob:; base-uri 'none'; "
    "form-action 'self'; frame-ancestors 'none'",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
    "Cache-Control": "no-store",
    "Server": "quoridor",
}


@dataclass(frozen=True)
class Sources:
    commands: Commands
    feed: Feed
    camera: Camera
    archive: ArchiveProcess
    incidents: Incidents
    misreads: Misreads
    show_paths: Callable[[bool], None]


class Routes:
    def __init__(self, settings: WebSettings, address: str, sources: Sources) -> None:
        self.connections = Connections()
        self._access, self._commands = Access(settings.host, settings.token), sources.commands
        self._feed, self._camera, self._archive = sources.feed, sources.camera, sources.archive
        self._incidents, self._visitors = (
            sources.incidents,
            visitors.Visitors(self._archive, address),
        )
        self._show_paths = sources.show_paths
        self._misreads, self._setup = sources.misreads, CameraSetup(self._commands, settings)
        self._practice = PracticeRoutes(self._commands, self._archive, settings.language)
        self._reviews: dict[tuple[str, ...], object] = {}
        folder = Path(__file__).with_name("static")
        self._files = {p.name: p.read_bytes() for p in folder.iterdir() if p.suffix in _TYPES}
        config = {name: getattr(settings, name) for name in ("language", "mover", "open_day")}
        config["words"] = translations("quoridor_web", settings.language)
        self._files["config.js"] = f"export default {json.dumps(config)};".encode()
        open_files = self._files if settings.open_day else _OPEN_FILES
        self._open_paths = {f"/static/{name}" for name in open_files}
        self._open_paths.update(visitors.PATHS if settings.open_day else ())

    def application(self) -> web.Application:
        app = web.Application(middlewares=[self._guard], client_max_size=MAX_BODY_BYTES)
        app.add_routes(
            [
                web.get("/", self._index),
                *(web.get(page, self._visitors_page) for page in visitors.PAGES),
                web.get("/api/watch", partial(self._feed.serve, visitor=True)),
                web.get("/api/today", self._today),
                web.get("/api/address", self._visitors.address),
                web.get("/api/qr.svg", self._visitors.qr_code),
                web.get("/api/reviews/{name:[^/]+}", self._review),
                web.get("/api/incidents", self._incident_list),
                web.get("/incidents/{name:[^/]+}.mcap", self._clip),
                web.get("/static/{name}", self._static),
                web.get("/api/live", self._feed.serve),
                web.get("/api/camera.jpg", self._picture),
                web.get("/api/games", self._games),
                web.get("/api/games/{name:[^/]+}", self._game),
                web.get("/games/{name:[^/]+}", self._download),
                *self._practice.routes(),
                web.post("/api/learn_colours", self._setup.learn_colours),
                web.post("/api/misread", self._misreads.begin),
                web.post("/api/misread/clip", self._misreads.clip),
                web.post("/api/show_paths", self._choose_paths),
                web.post("/api/{command}", self._command),
            ]
        )
        app.on_response_prepare.append(_add_headers)
        app.on_shutdown.append(self._feed.close)
        return app

    @web.middleware
    async def _guard(self, request: web.Request, handler: Handler) -> web.StreamResponse:
        try:
            self._access.check_source(request)
            is_admitted, is_open = self._access.admits(request), request.path in self._open_paths
            if is_admitted or (is_open and request.path == "/api/watch"):
                with self.connections.keeping(request):
                    return await handler(request)
            if is_open:
                return await handler(request)
            if request.path == "/":
                return self._file("token.html", HTTPStatus.UNAUTHORIZED)
            raise RefusalError(HTTPStatus.UNAUTHORIZED, "This needs the token. Reload the page.")
        except RefusalError as refusal:
            return web.json_response({"ok": False, "message": str(refusal)}, status=refusal.status)

    def _file(self, name: str, status: HTTPStatus = HTTPStatus.OK) -> web.Response:
        if name not in self._files:
            raise RefusalError(HTTPStatus.NOT_FOUND, "There is no such file.")
        kind = _TYPES[Path(name).suffix]
        return web.Response(
            body=self._files[name], status=status, content_type=kind, charset="utf-8"
        )

    async def _index(self, request: web.Request) -> web.Response:
        if "token" not in request.query:
            return self._file("index.html")
        response = web.Response(status=HTTPStatus.SEE_OTHER, headers={"Location": "/"})
        self._access.remember(request, response)
        return response

    async def _visitors_page(self, _: web.Request) -> web.Response:
        return self._file("screen.html")

    async def _today(self, _: web.Request) -> web.Response:
        return passed_on(*await self._visitors.scores())

    async def _review(self, request: web.Request) -> web.Response:
        status, body = await self._archive.game(request.match_info["name"])
        if "moves" not in (game := json.loads(body)):
            return passed_on(max(status, HTTPStatus.BAD_REQUEST), body)
        if (key := (game["position"], *game["moves"])) not in self._reviews:
            self._reviews[key] = await self._commands.review(game["position"], game["moves"])
            self._reviews = dict([*self._reviews.items()][-_KEPT_REVIEWS:])
        return web.json_response(self._reviews[key])

    async def _incident_list(self, _: web.Request) -> web.Response:
        return web.json_response({"incidents": await asyncio.to_thread(self._incidents.latest)})

    async def _clip(self, request: web.Request) -> web.FileResponse:
        return web.FileResponse(self._incidents.clip(request.match_info["name"]))

    async def _static(self, request: web.Request) -> web.Response:
        return self._file(request.match_info["name"])

    async def _picture(self, _: web.Request) -> web.Response:
        return web.Response(body=await self._camera.picture(), content_type="image/jpeg")

    async def _games(self, request: web.Request) -> web.Response:
        skip = request.query.get("skip", "0")
        if not re.fullmatch(r"[0-9]{1,9}", skip):
            raise RefusalError(HTTPStatus.BAD_REQUEST, "skip must be a whole number.")
        return passed_on(*await self._archive.page(int(skip)))

    async def _game(self, request: web.Request) -> web.Response:
        return passed_on(*await self._archive.game(request.match_info["name"]))

    async def _download(self, request: web.Request) -> web.Response:
        name = request.match_info["name"]
        return web.Response(
            body=await self._archive.file(name),
            content_type="text/plain",
            headers={"Content-Disposition": f"attachment; filename*=UTF-8''{quote(name)}"},
        )

    async def _command(self, request: web.Request) -> web.Response:
        def is_awaited() -> bool:
            return request.transport is not None and not request.transport.is_closing()

        name, fields = request.match_info["command"], await json_fields(request)
        if not self._access.admits(request):
            self._visitors.admit_name(fields.get("name"))
        message = await self._commands.run(name, fields, is_awaited)
        return web.json_response({"ok": True, "message": message})

    async def _choose_paths(self, request: web.Request) -> web.Response:
        if not isinstance(is_on := (await json_fields(request)).get("on"), bool):
            raise RefusalError(HTTPStatus.BAD_REQUEST, "on must be true or false.")
        self._show_paths(is_on)
        return web.json_response({"ok": True, "message": "Done."})


async def _add_headers(_: web.Request, response: web.StreamResponse) -> None:
    response.headers.update(_HEADERS)
