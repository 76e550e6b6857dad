"""Sorts each pixel of the balanced top view by colour."""

from dataclasses import dataclass
from functools import cache, lru_cache

import cv2
import numpy as np

from quoridor_vision.arrays import Floats, Image
from quoridor_vision.pieces.cover import above, below, opened
from quoridor_vision.pieces.light import WHITE, Lit
from quoridor_vision.pieces.pale_colours import PALE
from quoridor_vision.pose.top_view import CELLS, board_zone

# A pixel's kind is a set of these bits.
RED, BLUE, OTHER = 1, 2, 4
PIECE = RED | BLUE | OTHER
NAMES = {RED: "red", BLUE: "blue", OTHER: "other"}
BARE = 8  # plainly no part of a piece, not even a face that mirrors the tiles
STAINED = 16  # on the board, too colourful for a tile; beside it, not the table's colour
UNSEEN = 32
FADED = {RED: 64, BLUE: 128}  # the hue is right but pale, as where a pawn reflects the lamp

MIN_HUE_GAP_DEG = 30.0
_HUE_TOLERANCE_DEG = 32.0
_SKIN_HUES_DEG = (16.0, 35.0)
_WOOD_HUE_DEG, _WOOD_HUE_SPREAD_DEG = 20, 45
# Saturations run from 0 to 1. So do distances between tints, and values, where a tile is 1.
_GREY_SATURATION = 0.13  # a tile, after what the balance leaves of the light's colour
_PAINT_SATURATION = 0.3  # more than a tile takes on from a piece beside it
_SKIN_SATURATION, _BRIGHT_SKIN_SATURATION = 0.75, 0.55  # more is orange paint
_BRIGHT_VALUE = 0.95
_PAINT_OFF_WOOD, _FADED_OFF_WOOD, _STAIN_OFF_WOOD = 0.18, 0.13, 0.15
_LEAST_CHROMA, _LEAST_WOODY_CHROMA = 0.08, 0.19  # a slot's dark edge is not red
_FADED_VALUE = 0.75  # a brighter pale pixel is a tile in a piece's glow
_BARE_TILE_VALUE, _BARE_WOOD_VALUE = 0.42, 0.35  # in the deepest shadow
_BLACK_VALUE = 0.25
_BOARD = board_zone(0)[CELLS].copy()
_BESIDE_BOARD = (board_zone(2) == 0).astype(np.uint8)


@dataclass(frozen=True)
class PieceColours:
    """The hue of each side's pieces under white light: 0 is red, 120 green and 240 blue."""

    red_hue_deg: float = 0.0
    blue_hue_deg: float = 218.0

    def __post_init__(self) -> None:
        if not hue_gap(self.red_hue_deg, self.blue_hue_deg) >= MIN_HUE_GAP_DEG:
            raise ValueError(
                f"red_hue_deg and blue_hue_deg must be at least {MIN_HUE_GAP_DEG:.0f} degrees "
                f"apart, not {self.red_hue_deg:.0f} and {self.blue_hue_deg:.0f}"
            )


def hue_gap(first_deg: Floats | float, second_deg: float) -> Floats:
    """The angle between hues."""
    gap: Floats = np.abs((np.asarray(first_deg) - second_deg + 180) % 360 - 180)
    return gap


def classify(lit: Lit, colours: PieceColours) -> Image:
    """Each pixel's kind."""
    kinds = _kinds(colours, _rounded_tint(lit.wood), lit.paleness > PALE)
    codes = cv2.cvtColor(lit.balanced, cv2.COLOR_BGR2BGR565).view(np.uint16)[..., 0]
    on_board, beside = cv2.split(kinds.take(codes, mode="clip")[..., None].view(np.uint8))
    found = cv2.copyTo(beside, _BESIDE_BOARD, on_board)
    # A black wall is wider than the dark in a groove. Beside the board, markers are black too.
    cells = found[CELLS]
    black = below(lit.whiteness[CELLS], _BLACK_VALUE * WHITE) & _BOARD
    black &= below(cells & (PIECE | STAINED), 1)
    if cv2.countNonZero(black) >= 9:
        cells |= opened(black, 3) & OTHER
    return found & lit.seen | ~lit.seen & UNSEEN


def having(kinds: Image, bits: int | Image) -> Image:
    """A mask of the pixels that have any of these bits."""
    return above(kinds & bits, 0)


def hues_deg(pixels: Image) -> Floats:
    """The hue of each of a list of BGR pixels."""
    hues: Floats = cv2.cvtColor(pixels[None].astype(np.float32), cv2.COLOR_BGR2HSV)[0, :, 0]
    return hues


def tints(pixels: Floats) -> Floats:
    """Hue and saturation as one complex number. Noise has no say in the very dark."""
    value = pixels.max(axis=1)
    saturation = (value - pixels.min(axis=1)) / (value + 0.05 * WHITE)
    tint: Floats = saturation * np.exp(1j * np.radians(hues_deg(pixels)))
    return tint


@lru_cache(maxsize=1)
def _rounded_tint(colour: tuple[float, ...]) -> complex:
    tint = complex(tints(np.array([colour]))[0])
    return complex(round(tint.real * 40), round(tint.imag * 40)) / 40


@cache
def _palette() -> tuple[Floats, Floats, Floats]:
    """Tint, hue and value (1 for a tile) of every 16-bit colour."""
    codes = np.arange(1 << 16)
    channels = [(codes & 31) * 8 + 3.5, (codes >> 5 & 63) * 4 + 1.5, (codes >> 11) * 8 + 3.5]
    pixels = np.array(channels, np.float32).T
    return tints(pixels).astype(np.complex64), hues_deg(pixels), pixels.max(axis=1) / WHITE


@lru_cache(maxsize=64)
def _kinds(colours: PieceColours, wood: complex, pale: bool) -> Image:
    """Two bytes for every 16-bit colour: its kind on the board, and beside it."""
    tint, hue, value = _palette()
    saturation = np.abs(tint)
    # The bare table runs from white to wood, and on to wood lit by wood, down in the grooves.
    along = np.clip((tint * wood.conjugate()).real / max(abs(wood) ** 2, 1e-3), 0, 1.5)
    off_wood = np.abs(tint - along * wood)
    vivid = (off_wood > _PAINT_OFF_WOOD) & (saturation > _PAINT_SATURATION)
    woody = hue_gap(hue, _WOOD_HUE_DEG) < _WOOD_HUE_SPREAD_DEG
    vivid &= saturation * value > np.where(woody, _LEAST_WOODY_CHROMA, _LEAST_CHROMA)
    brown = (hue > _SKIN_HUES_DEG[0]) & (hue < _SKIN_HUES_DEG[1])
    skin_saturation = np.where(value > _BRIGHT_VALUE, _BRIGHT_SKIN_SATURATION, _SKIN_SATURATION)
    if not pale:  # Yellow paint then has the colour of skin, and must not be missed.
        vivid &= ~brown | (saturation > skin_saturation)

    to_red, to_blue = hue_gap(hue, colours.red_hue_deg), hue_gap(hue, colours.blue_hue_deg)
    piece = np.where(to_red < to_blue, RED, BLUE)
    piece[np.minimum(to_red, to_blue) > _HUE_TOLERANCE_DEG] = OTHER
    grey = saturation < _GREY_SATURATION
    on_board = piece * vivid + BARE * (grey & (value > _BARE_TILE_VALUE))
    on_board += STAINED * (saturation > _PAINT_SATURATION)
    faded = ~vivid & (off_wood > _FADED_OFF_WOOD) & (value < _FADED_VALUE)
    on_board += faded * ((piece == RED) * FADED[RED] + (piece == BLUE) * FADED[BLUE])
    unlike_wood = np.abs(tint - wood) > _STAIN_OFF_WOOD
    beside = piece * vivid + STAINED * (unlike_wood & ~vivid)
    beside += BARE * (~vivid & (value > _BARE_WOOD_VALUE) & (woody | grey))
    return np.column_stack([on_board, beside]).astype(np.uint8).view(np.uint16)[:, 0]
