"""The JSON that comes with a request, or goes back."""

import asyncio
import json
from http import HTTPStatus

from aiohttp import web

from quoridor_web.refusal import RefusalError

MAX_BODY_BYTES = 1024
_PATIENCE_S = 5.0


async def json_fields(request: web.Request, most_bytes: int = MAX_BODY_BYTES) -> dict[str, object]:
    try:
        body = request.clone(client_max_size=most_bytes).read()
        fields = json.loads(await asyncio.wait_for(body, _PATIENCE_S) or b"{}")
    except web.HTTPRequestEntityTooLarge:
        message = f"A request may have up to {most_bytes} bytes."
        raise RefusalError(HTTPStatus.REQUEST_ENTITY_TOO_LARGE, message) from None
    except (ValueError, RecursionError, OSError, web.RequestPayloadError):
        fields = None
    if not isinstance(fields, dict):
        raise RefusalError(HTTPStatus.BAD_REQUEST, "The body must be empty, or a JSON object.")
    return fields


def passed_on(status: int, body: bytes) -> web.Response:
    """JSON from another process, unread."""
    return web.Response(status=status, body=body, content_type="application/json", charset="utf-8")
