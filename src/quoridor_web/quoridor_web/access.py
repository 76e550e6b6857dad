"""Who may use the page. It can move a machine, and any site can make a browser call localhost."""

import hmac
import re
import socket
from http import HTTPStatus

from aiohttp import web

from quoridor_web.refusal import RefusalError
from quoridor_web.visitors import PAGES

_HOST = re.compile(r"(?:\[(?P<ipv6>[0-9a-f:.]+)\]|(?P<name>[a-z0-9._-]+))(?::[0-9]{1,5})?")
_LOOPBACK_NAMES = frozenset({"localhost", "127.0.0.1", "::1"})
_COOKIE_AGE_S = 90 * 24 * 3600


class Access:
    def __init__(self, host: str, token: str) -> None:
        self._token = token
        self._names = _LOOPBACK_NAMES | {host.lower()}
        if token:
            # Someone else on the network could answer to these names, so they need the token.
            own = socket.gethostname().lower()
            short = own.partition(".")[0]
            self._names |= {own, short, f"{short}.local"}

    def check_source(self, request: web.Request) -> None:
        """The Host check defeats DNS rebinding, and the others defeat calls from other sites."""
        host = request.headers.get("Host", "").lower()
        match = _HOST.fullmatch(host)
        name = match and (match["ipv6"] or match["name"])
        if name not in self._names and name != _own_address(request)[0]:
            raise RefusalError(
                HTTPStatus.FORBIDDEN, "Unknown Host. Use the address that the robot printed."
            )
        origins = {origin.lower() for origin in request.headers.getall("Origin", [])}
        site = request.headers.get("Sec-Fetch-Site", "none")
        # A link from elsewhere may open a page itself, and nothing else.
        foreign_site = site not in ("none", "same-origin") and request.path not in ("/", *PAGES)
        if foreign_site or origins - {f"http://{host}"}:
            raise RefusalError(HTTPStatus.FORBIDDEN, "Requests from other sites are refused.")

    def admits(self, request: web.Request) -> bool:
        scheme, _, bearer = request.headers.get("Authorization", "").partition(" ")
        offers = (
            bearer if scheme.lower() == "bearer" else "",
            request.cookies.get(_cookie_name(request), ""),
            request.query.get("token", "").strip(),
        )
        return not self._token or any(
            offer.isascii() and hmac.compare_digest(offer, self._token) for offer in offers
        )

    def remember(self, request: web.Request, response: web.StreamResponse) -> None:
        """Spare an admitted browser from giving the token again."""
        if self._token:
            name = _cookie_name(request)
            response.set_cookie(
                name, self._token, max_age=_COOKIE_AGE_S, httponly=True, samesite="Lax"
            )


def _own_address(request: web.Request) -> tuple[str, int]:
    address = request.transport.get_extra_info("sockname") if request.transport else None
    return address[:2] if address else ("", 0)


def _cookie_name(request: web.Request) -> str:
    """Cookies ignore the port, and a simulation may run beside the real robot."""
    return f"quoridor_token_{_own_address(request)[1]}"
