"""What the simulated person and the faults can perceive and do, whatever stands behind it."""

from __future__ import annotations

from collections.abc import Callable, Generator
from dataclasses import dataclass, field, fields
from typing import Any, Protocol

from quoridor_core import Board
from quoridor_sim.scene import Piece

# Something that takes time. It yields how many seconds to wait before going on.
Script = Generator[float, None, None]
GLANCE_S = 0.05


def until(condition: Callable[[], object]) -> Script:
    while not condition():
        yield GLANCE_S


@dataclass(frozen=True)
class Heard:
    """What a player follows on the page."""

    game_id: str = ""
    phase: str = ""
    needs: str = "nothing"
    instruction: str = ""
    marks: tuple[str, ...] = ()
    press_ends_turn: bool = True
    first: str = "blue"
    moves: tuple[str, ...] = ()
    wanted: Board = field(default_factory=Board)
    winner: str = ""
    start: str = ""  # As text, if it is not the usual one.
    why: str = ""  # The code on machine/interlock.

    @staticmethod
    def of_state(state: Any, why: str) -> Heard:
        """From a GameState."""
        from quoridor_ros.convert import board_from_message  # The renderer's users have no ROS.

        same = {f.name: getattr(state, f.name) for f in fields(Heard) if f.name != "why"}
        same |= {"marks": tuple(state.marks), "moves": tuple(state.moves)}
        same["wanted"] = board_from_message(state.wanted)
        return Heard(**same, why=why)


class Equipment(Protocol):
    screened_sides: str

    @property
    def moving(self) -> bool: ...

    @property
    def held(self) -> Piece | None: ...

    def take_held(self) -> Piece | None: ...

    def set_button(self, pressed: bool) -> None: ...

    def call(self, service: str) -> None:
        """game/new, machine/home, machine/stop or workspace/accept, as from the page."""

    def spoil_next_grip(self, drop: bool) -> Callable[[], bool]:
        """Returns a test of whether it has happened yet."""

    def slip(self, x_steps: int, y_steps: int, in_travel: bool) -> bool:
        """Returns whether it has happened: only while the gantry travels, or only at rest."""

    def plug_camera(self, plugged: bool) -> None: ...

    def freeze_camera(self, frozen: bool) -> None:
        """A frozen camera repeats its last picture, with new stamps."""

    def plug_serial(self, plugged: bool) -> None: ...

    def bump_camera(self) -> None: ...

    def change_light(self) -> None: ...

    def reset_arduino(self) -> None: ...

    def kill(self, node: str) -> None: ...

    def stall(self, node: str, seconds: float) -> None: ...
