"""The simulated table's parameters."""

import math
from dataclasses import dataclass, replace

from quoridor_core.errors import SettingError
from quoridor_core.hazards import SIDES
from quoridor_core.settings import setting
from quoridor_sim.machines.mechanics import Build
from quoridor_sim.people.faults import parse_faults
from quoridor_sim.render import ROOMS

HUMANS = ("web", "random", "greedy", "visitors")


@dataclass(frozen=True)
class TableSettings:
    human: str = setting("web", "Who plays blue.", choices=HUMANS)
    games: int = setting(0, "Exit after this many games; 0 for never.", low=0, high=1_000_000)
    seed: int = setting(
        1, "Of the room, and of the first game; the next adds 1.", low=0, high=2**30
    )
    fast: bool = setting(False, "Run the clock faster than real time.", live=True)
    machine: str = setting("framed", "The Arduino.", choices=("original", "framed", "emulated"))
    faults: str = setting("none", "Faults to inject: none, all, or names with commas.")
    room: str = setting("ordinary", "How unkind camera and light are.", choices=tuple(ROOMS))
    swept: bool = setting(True, "Whether the launch first teaches vision this gantry's looks.")
    port: str = setting("", "Where to link the Arduino's pty; empty for a temporary folder.")
    width: int = setting(1280, "Of the camera's frames.", low=320, high=4000)
    height: int = setting(720, "Of the camera's frames.", low=240, high=3000)
    rate_hz: float = setting(15.0, "Frames each second.", low=1, high=60)
    camera_mm: float = setting(450.0, "The camera's height.", low=350, high=1000)
    slant_deg: float = setting(0.0, "How far off vertical the camera is.", low=0, high=45)
    board: str = setting(
        "machine", "Or the printed kit, which needs mover:=person.", choices=("machine", "printed")
    )
    pieces: str = setting("standing", "On the printed board.", choices=("standing", "flat"))
    curtain: bool = setting(False, "A light curtain runs round the machine, on the rails.")
    screened_sides: str = setting("", "The sides that a clear panel closes.", any_of=SIDES)
    offset_x_mm: float = setting(0.0, "How far the gantry is built out.", low=-20, high=20)
    offset_y_mm: float = setting(0.0, "How far the gantry is built out.", low=-20, high=20)
    scale: float = setting(1.0, "Travel of the gantry for each nominal mm.", low=0.9, high=1.1)
    skew: float = setting(0.0, "Travel along x for each mm along y.", low=-0.05, high=0.05)
    turn_deg: float = setting(0.0, "How far the gantry is turned to the board.", low=-3, high=3)
    backlash_mm: float = setting(0.5, "Play in each belt.", low=0, high=3)
    x_length_steps: int = setting(3300, "From X's switch to the frame.", low=3000, high=5000)
    off_centre_mm: float = setting(9.0, "How far out people leave a pawn, at most.", low=0, high=9)
    red_bgr: tuple[int, ...] = setting((62, 64, 222), "The robot's pieces.", low=0, high=255)
    blue_bgr: tuple[int, ...] = setting((135, 62, 26), "The person's pieces.", low=0, high=255)
    mover: str = setting(
        "gantry",
        "With person or arm there is no machine. An arm calls sim/carry.",
        choices=("gantry", "person", "arm"),
    )

    def build(self, wiring: Build | None = None) -> Build:
        turn = math.radians(self.turn_deg)
        return replace(
            wiring or Build(),
            offset_x_mm=self.offset_x_mm,
            offset_y_mm=self.offset_y_mm,
            scale_x=self.scale,
            scale_y=self.scale,
            skew=self.skew - turn,
            skew_y=turn,
            backlash_mm=self.backlash_mm,
            x_length_steps=self.x_length_steps,
        )

    def __post_init__(self) -> None:
        if self.board == "printed" and self.mover == "gantry":
            raise SettingError("Parameter board: the printed one has no gantry: add mover:=person.")
        try:
            parse_faults(self.faults)
        except ValueError as error:
            raise SettingError(f"Parameter faults: {error}") from None
