"""The referee's parameters."""

from dataclasses import dataclass

from quoridor_core import LEVELS
from quoridor_core.hazards import VERDICT_LIFE_S
from quoridor_core.settings import setting


@dataclass(frozen=True)
class RefereeSettings:
    level: str = setting("medium", "How well the robot plays.", choices=LEVELS, live=True)
    first: str = setting(
        "blue", "Who starts a new game: the person is blue.", choices=("blue", "red"), live=True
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
        VERDICT_LIFE_S, "Nothing is decided on a frame older than this.", low=0.1, high=5, live=True
    )
    grip_attempts: int = setting(
        3, "Tries at a move before the person is asked to make it.", low=1, high=10, live=True
    )
    seed: int = setting(0, "Fixes the robot's openings; 0 varies them.", low=0, high=2**31 - 1)
    data_dir: str = setting(
        "", "Holds the journal and finished games; empty for ~/.local/share/quoridor."
    )
