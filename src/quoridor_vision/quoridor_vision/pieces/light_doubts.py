"""Names the light where it keeps the board from being read, or may be what does."""

from collections.abc import Iterator
from dataclasses import replace

import cv2

from quoridor_core import parse_place
from quoridor_core.hazards import Hazard
from quoridor_vision.arrays import Image
from quoridor_vision.pieces.light import Lit
from quoridor_vision.reading import Doubt, Status

MIN_LEVEL = 40  # of the tiles, out of 255. Below it, noise is as strong as a piece's colour
_MIXED_SPREAD = 1.45  # of red over blue across the board; one lamp in the photos gives up to 1.2
_PLAIN_VEIL = 0.27  # a slanting view of the grooves can mimic a fainter one
_COLOURED = 0.05  # the gap between red and blue, as a share of the tiles' level
_LEAST_COLOURED_SHARE = 0.003  # of the view: about one wall

_GLARE = "Glare may be the cause: move the light, or shade the table."
_MIXED = "Mixed light may be the cause: use daylight or a lamp, not one on each side."


def unusable_light(lit: Lit, view: Image, pawn_seen: bool) -> Iterator[Doubt]:
    if lit.level < MIN_LEVEL:
        words = "There is too little light: add a lamp or raise the exposure."
        yield Doubt(Status.UNSURE, words, hazard=Hazard.DARK)
    elif not pawn_seen:
        coloured = cv2.absdiff(view[..., 0], view[..., 2]) > _COLOURED * lit.level
        if coloured.mean() < _LEAST_COLOURED_SHARE:
            words = "The picture is greyscale, and pieces are told by their colour."
            yield Doubt(Status.UNSURE, words, hazard=Hazard.NO_BOARD)


def is_even(lit: Lit) -> bool:
    glaring = lit.glare and lit.glare.veils.max() > _PLAIN_VEIL
    return not glaring and lit.cast_spread <= _MIXED_SPREAD


def with_the_light_blamed(doubt: Doubt, lit: Lit) -> Doubt:
    """The status stands, since what glare seems to hide may be a hand."""
    if lit.glare and doubt.place and lit.glare.is_near(parse_place(doubt.place)):
        hazard = doubt.hazard and Hazard.GLARE
        return replace(doubt, message=f"{doubt.message} {_GLARE}", hazard=hazard)
    if lit.cast_spread > _MIXED_SPREAD and doubt.place:
        return replace(doubt, message=f"{doubt.message} {_MIXED}")
    return doubt
