"""The listening socket, and the address to tell people."""

import errno
import ipaddress
import os
import socket

from quoridor_core.errors import QuoridorError, SettingError
from quoridor_web.settings import DEFAULT_PORT, WebSettings

_PORTS_TRIED = 20


class NotListeningError(QuoridorError):
    """It may work later, as once the network is up."""


def listen(settings: WebSettings, default_port: int = DEFAULT_PORT) -> socket.socket:
    family, host = _resolve(settings.host, bool(settings.token))
    if not ipaddress.ip_address(host).is_loopback and not settings.token:
        raise SettingError(
            f"web: host {settings.host} lets other computers move the machine, so it needs the "
            "parameter token. Set one, or use host 127.0.0.1."
        )
    tries = _PORTS_TRIED if settings.port == default_port else 1
    for port in range(settings.port, min(settings.port + tries, 65536)):
        try:
            return socket.create_server((host, port), family=family)
        except OSError as error:
            if error.errno != errno.EADDRINUSE:
                raise NotListeningError(
                    f"Cannot listen on {settings.host} port {port} "
                    f"({os.strerror(error.errno or 0)}). Change the parameter host or port."
                ) from None
    raise NotListeningError(
        f"The port {settings.port} is taken. Choose another, or 0 for any free one."
    )


def page_address(listener: socket.socket) -> str:
    host, port = listener.getsockname()[:2]
    if ipaddress.ip_address(host).is_unspecified:
        host = f"{socket.gethostname().partition('.')[0]}.local"
    return f"http://[{host}]:{port}/" if ":" in host else f"http://{host}:{port}/"


def _resolve(name: str, has_token: bool) -> tuple[socket.AddressFamily, str]:
    try:
        found = socket.getaddrinfo(name, None, type=socket.SOCK_STREAM)
    except (OSError, UnicodeError):
        # With a token, it may be a name that the network will know once it is up.
        raise (NotListeningError if has_token else SettingError)(
            f"web: parameter host must be an address of this computer, not {name!r}."
        ) from None
    family, _, _, _, address = min(found)  # IPv4 first.
    return family, str(address[0])
