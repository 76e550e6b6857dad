"""The addresses of camera streams, which may hold a password."""

import re

_SCHEME = r"\s*(?:https?|rtsps?)://"
_LOGIN = re.compile(rf"^({_SCHEME}).*@", re.IGNORECASE | re.DOTALL)
_IN_THE_PATH = re.compile(r"((?:pass|pwd|token|key|auth|secret)\w*=)[^&/?]*", re.IGNORECASE)


def is_stream(name: str) -> bool:
    return bool(re.match(_SCHEME, name, re.IGNORECASE))


def shown(name: str) -> str:
    """Fit for a log. The login and any query are hidden; what is no stream stays as it is."""
    if not is_stream(name):
        return name
    address, has_query, _ = _LOGIN.sub(r"\1***@", name).partition("?")
    return _IN_THE_PATH.sub(r"\1***", address) + "?***" * bool(has_query)
