"""Names the light where it keeps the board from being read, or may be what does."""

from collections.abc import Iterator
from dataclasses import replace

import cv2
import numpy as np

from quoridor_core import parse_place
from quoridor_core.hazards import Flaw, Hazard
from quoridor_vision.arrays import Image
from quoridor_vision.layout import nearest_square
from quoridor_vision.pieces.colours import OTHER, PieceColours, hue_gap
from quoridor_vision.pieces.cover import Cover, above, blobs, opened
from quoridor_vision.pieces.glare import PLAIN_VEIL
from quoridor_vision.pieces.light import Lit
from quoridor_vision.pieces.pale_colours import MOST_GAIN, PALE
from quoridor_vision.pieces.wall_fit import WallFit
from quoridor_vision.pose.top_view import board_zone, to_mm
from quoridor_vision.reading import Doubt, Status, unsure

MIN_LEVEL = 40  # of the tiles, out of 255. Below it, noise is as strong as a piece's colour
_MIXED_SPREAD = 1.45  # of red over blue across the board; one lamp in the photos gives up to 1.2
_PATCHY = 0.06  # the photos give about 0.01
_COLOURED = 0.05  # the gap between red and blue, as a share of the tiles' level
_LEAST_COLOURED_SHARE = 0.003  # of the view: about one wall

_OWN_HUE_DEG, _TINGE = 11, 35  # nearer than the wood's; and a saturation, out of 255
_HALF_A_TOP_MM2 = 110
_BOARD = board_zone(0)

TOO_DARK = Doubt(
    Status.UNSURE,
    "There is too little light: add a lamp or raise the exposure.",
    hazard=Hazard.DARK,
)
_GLARE = "Glare may be the cause: move the light, or shade the table."
_MIXED = "Mixed light may be the cause: use daylight or a lamp, not one on each side."
_PATCHES = "Patches of light and shadow may be the cause: draw the blinds, or shade the table."
_PALE_COLOURS = "Pale colours may be the cause."
_FOR_COLOURS = "Use stronger paint, or a camera with an infrared filter."


def unusable_light(lit: Lit, view: Image, pawn_seen: bool) -> Iterator[Doubt]:
    if lit.level < MIN_LEVEL:
        yield TOO_DARK
    elif lit.paleness > MOST_GAIN:
        yield Doubt(
            Status.UNSURE, f"The colours are too pale to tell the pieces by. {_FOR_COLOURS}"
        )
    elif not pawn_seen:
        coloured = cv2.absdiff(view[..., 0], view[..., 2]) > _COLOURED * lit.level
        if coloured.mean() < _LEAST_COLOURED_SHARE:
            words = "The picture is greyscale, and pieces are told by their colour."
            yield Doubt(Status.UNSURE, words, hazard=Hazard.NO_BOARD)


def washed_out(lit: Lit, colours: PieceColours, cover: Cover) -> Iterator[Doubt]:
    """What is left of a side's hue under glare, where no piece was found."""
    if not lit.glare:
        return
    hue, saturation, _ = cv2.split(cv2.cvtColor(lit.balanced, cv2.COLOR_BGR2HSV))
    gaps_deg = (hue_gap(2.0 * hue, deg) for deg in (colours.red_hue_deg, colours.blue_hue_deg))
    tinged = (np.minimum(*gaps_deg) < _OWN_HUE_DEG) * above(saturation, _TINGE)
    loose = tinged & lit.glare.veiled & _BOARD & ~cv2.dilate(cover.explained, None)
    for outline, area_mm2 in blobs(opened(loose, 2)):
        if area_mm2 > _HALF_A_TOP_MM2:
            yield unsure(Flaw.WASHED_OUT, nearest_square(to_mm(outline.mean(axis=0))))


def shifted_hues(lit: Lit, walls: list[WallFit]) -> Iterator[Doubt]:
    """In a pale picture, a wall of neither side's colour may be one side's after all."""
    if lit.paleness > PALE and any(wall.colour == OTHER for wall in walls):
        words = f"The colours are too pale to tell whose one of the walls is. {_FOR_COLOURS}"
        yield Doubt(Status.UNSURE, words)


def is_even(lit: Lit) -> bool:
    glaring = lit.glare and lit.glare.veils.max() > PLAIN_VEIL
    return not glaring and lit.cast_spread <= _MIXED_SPREAD


def with_the_light_blamed(doubt: Doubt, lit: Lit) -> Doubt:
    """The status stands, since what glare seems to hide may be a hand."""
    if lit.patchiness > _PATCHY and doubt.place:
        hazard = doubt.hazard and Hazard.GLARE
        return replace(doubt, message=f"{doubt.message} {_PATCHES}", hazard=hazard)
    if lit.glare and doubt.place and lit.glare.is_near(parse_place(doubt.place)):
        hazard = doubt.hazard and Hazard.GLARE
        return replace(doubt, message=f"{doubt.message} {_GLARE}", hazard=hazard)
    if lit.cast_spread > _MIXED_SPREAD and doubt.place:
        return replace(doubt, message=f"{doubt.message} {_MIXED}")
    if lit.paleness > PALE and doubt.place:
        return replace(doubt, message=f"{doubt.message} {_PALE_COLOURS} {_FOR_COLOURS}")
    return doubt
