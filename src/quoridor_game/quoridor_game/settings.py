"""The referee's parameters."""

import re
from dataclasses import dataclass

from quoridor_core import LEVELS, timing
from quoridor_core.errors import SettingError
from quoridor_core.notation import quoted
from quoridor_core.settings import setting
from quoridor_ros.catalogue import LANGUAGES

RED_PLAYERS = ("engine", "person", "page")


@dataclass(frozen=True)
class RefereeSettings:
    level: str = setting("medium", f"How well the robot plays: {', '.join(LEVELS)}.", live=True)
    first: str = setting(
        "blue", "Who starts a new game: the person is blue.", choices=("blue", "red"), live=True
    )
    red: str = setting(
        "engine",
        "Who chooses red's moves in a new game: the solver, a second person, or the page.",
        choices=RED_PLAYERS,
        live=True,
    )
    turn_end: str = setting(
        "button",
        "What ends the person's turn: the button, or a still, legal board (our firmware only).",
        choices=("button", "auto"),
        live=True,
    )
    auto_end_s: float = setting(
        1.0,
        "How long a legal board must stand before it ends a turn without a press.",
        low=0,
        high=30,
        live=True,
    )
    think_time_s: float = setting(
        2.0, "The solver's time limit; only max uses all of it.", low=0.01, high=60, live=True
    )
    solver_grace_s: float = setting(
        3.0, "How late the solver may be before it is asked again.", low=0.5, high=60, live=True
    )
    frame_age_s: float = setting(
        timing.FRAME_LIFE_S,
        "Nothing is decided on a frame older than this.",
        low=0.1,
        high=5,
        live=True,
    )
    grip_attempts: int = setting(
        3, "Tries at a move before the person is asked to make it.", low=1, high=10, live=True
    )
    seed: int = setting(0, "Fixes the robot's openings; 0 varies them.", low=0, high=2**31 - 1)
    data_dir: str = setting(
        "", "Holds the journal and finished games; empty for ~/.local/share/quoridor."
    )
    any_level: bool = setting(False, "Pass any level's name on, for a solver of your own.")
    language: str = setting("en", "Of the instructions and the voice.", choices=LANGUAGES)
    mover: str = setting("gantry", "Who carries the robot's pieces.", choices=("gantry", "person"))
    tidy: bool = setting(True, "Put the pieces back after a game, and after Undo.", live=True)
    tidy_after_s: float = setting(
        8.0, "How long a finished game is left standing.", low=0, high=3600, live=True
    )
    blue_rack_in_reach: bool = setting(
        False, "The gantry can reach it; `quoridor setup --auto` finds out."
    )
    open_day: bool = setting(False, "Greet visitors, and end a game that is left alone.")
    abandon_after_s: float = setting(
        120.0, "On an open day, how long a game may be left alone.", low=30, high=3600, live=True
    )

    def __post_init__(self) -> None:
        object.__setattr__(self, "level", level_named(self.level, self.any_level))


def level_named(text: str, any_level: bool) -> str:
    """Raises SettingError."""
    if (level := text.strip().lower()) in LEVELS:
        return level
    if not any_level:
        raise SettingError(
            f"Parameter level must be one of {', '.join(LEVELS)}: {quoted(text)} is not a level."
        )
    if not re.fullmatch(r"[\w.+-]{1,32}", text):
        raise SettingError(f"{quoted(text)} is not a level: use up to 32 letters and digits.")
    return text
