"""What can be set about reading a stream."""

from dataclasses import dataclass
from functools import cached_property

from quoridor_core.errors import SettingError
from quoridor_core.hazards import SIDES
from quoridor_core.settings import setting
from quoridor_vision.pieces.colours import PieceColours


@dataclass(frozen=True)
class VisionSettings:
    """The vision node's parameters."""

    transport: str = setting(
        "raw", "Read camera/image_raw, or its compressed topic.", choices=("raw", "compressed")
    )
    red_hue_deg: float = setting(
        PieceColours.red_hue_deg,
        "Hue of the robot's pieces: 0 red, 45 yellow, 120 green, 220 blue.",
        low=0,
        high=360,
        live=True,
    )
    blue_hue_deg: float = setting(
        PieceColours.blue_hue_deg, "Hue of the person's pieces.", low=0, high=360, live=True
    )
    settle_s: float = setting(
        0.3, "How long the scene must not change to count as still.", low=0, high=10, live=True
    )
    watch_margin: bool = setting(
        True, "Whether the table beside the board is watched, and has to be accepted.", live=True
    )
    gantry_file: str = setting(
        "", "The gantry's looks, from `quoridor setup`. Without it, the robot sweeps itself."
    )
    frame_time: str = setting(
        "stamp",
        "When a frame was taken: its stamp, or its arrival if the camera's driver stamps wrongly.",
        choices=("stamp", "arrival"),
        live=True,
    )
    screened_sides: str = setting("", "The sides that a panel closes.", any_of=SIDES)
    data_dir: str = setting(
        "", "Where the accepted table is kept; empty for ~/.local/share/quoridor."
    )

    def __post_init__(self) -> None:
        try:
            _ = self.colours
        except ValueError as error:
            raise SettingError(f"Parameters {error}.") from None

    @property
    def screened(self) -> tuple[str, ...]:
        return tuple(side for side in SIDES if side in self.screened_sides)

    @cached_property
    def colours(self) -> PieceColours:
        return PieceColours(self.red_hue_deg, self.blue_hue_deg)
