"""The page's parameters."""

import re
from dataclasses import dataclass

from quoridor_core.errors import SettingError
from quoridor_core.settings import setting
from quoridor_ros.catalogue import LANGUAGES

DEFAULT_PORT = 8080


@dataclass(frozen=True)
class WebSettings:
    host: str = setting("127.0.0.1", "The address to listen on. Any but loopback needs a token.")
    port: int = setting(
        DEFAULT_PORT,
        "0 picks a free port. If the default is taken, the next free one is used.",
        low=0,
        high=65535,
    )
    token: str = setting(
        "", "The page's password: 8 to 128 letters, digits, or any of - . _ ~", secret=True
    )
    data_dir: str = setting(
        "", "The referee's data_dir, for past games; empty for ~/.local/share/quoridor."
    )
    language: str = setting("en", "Of the page.", choices=LANGUAGES)
    mover: str = setting(
        "gantry", "With person, there is no machine.", choices=("gantry", "person")
    )
    open_day: bool = setting(False, "Let visitors watch, and name the player, without the token.")
    saved_file: str = setting("", "Where to save the colours that are learned; empty for nowhere.")
    camera: str = setting("", "The camera to save with them, if any.", secret=True)
    show_paths: bool = setting(
        True, "Show onlookers the shortest paths, and who is ahead.", live=True
    )

    def __post_init__(self) -> None:
        # These characters pass unchanged through an address, a cookie and a header.
        if self.token and not re.fullmatch(r"[A-Za-z0-9._~-]{8,128}", self.token):
            raise SettingError(
                "Parameter token must be 8 to 128 letters, digits, or any of - . _ ~"
            )
