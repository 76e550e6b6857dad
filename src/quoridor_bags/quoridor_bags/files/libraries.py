"""The libraries that only bags need. A robot that does not record runs without them."""

import importlib.util

from quoridor_core import QuoridorError


def require(*names: str) -> None:
    if missing := [name for name in names if not importlib.util.find_spec(name)]:
        raise QuoridorError(f"Bags need more of Python: pip install {' '.join(missing)}")
