"""Whether the printed grid shows wherever no piece is. What hides it, of whatever colour, could
hide a piece as well."""

import numpy as np

from quoridor_core import SQUARES, Square, geometry
from quoridor_vision.arrays import Flags, Floats
from quoridor_vision.layout import nearest_square
from quoridor_vision.pose.top_view import flat_index
from quoridor_vision.printed.paint import Paint

_LEAST_SHARE = 0.3  # of the grooves' usual contrast. Tape and glare leave more
_LEAST_CONTRAST = 0.015
_DARK_SHARE = 0.45  # of the paper's level round it: darker than any shadow


_BETWEEN_MM = [
    (geometry.PITCH_MM * groove - geometry.GROOVE_MM / 2, geometry.centre(Square(0, row)).y_mm)
    for groove in range(1, 9)
    for row in range(9)
]
# Of each stretch of groove between two squares, and the way across it.
_MIDDLES_MM = np.concatenate([_BETWEEN_MM, np.flip(_BETWEEN_MM, axis=1)])
_ACROSS = np.repeat(np.eye(2), len(_BETWEEN_MM), axis=0)


def _crossings() -> Floats:
    """By stretch, by where along it, by how far the groove is from its place, and then the tile
    on one side, the groove, and the other tile."""
    along = np.array([-6.0, 0, 6])[:, None, None, None]
    across = (np.array([-1.5, 0, 1.5])[:, None] + [-7.5, 0, 7.5])[..., None]
    middles, ways = _MIDDLES_MM[:, None, None, None], _ACROSS[:, None, None, None]
    return np.asarray(middles + across * ways + along * ways[..., ::-1])


_CROSSINGS = flat_index(*np.moveaxis(_crossings(), -1, 0))
_ROUND_MIDDLE_MM = np.array([(0, 5), (5, 0), (0, -5), (-5, 0)])
_TILES = flat_index(
    *np.moveaxis(np.array([geometry.centre(s) for s in SQUARES])[:, None] + _ROUND_MIDDLE_MM, -1, 0)
)


def hidden_grooves(paint: Paint, near_pieces: Flags) -> list[Square]:
    """Near each stretch of groove that does not show, if there are enough to hide a wall."""
    one, groove, other = np.moveaxis(paint.brightness.ravel()[_CROSSINGS], -1, 0)
    contrast = (1 - (2 * groove + 1) / (one + other + 1)).max(axis=-1)
    is_free = np.asarray(~near_pieces[_CROSSINGS[:, :, 1]].any(axis=-1))
    usual = np.median(contrast[is_free]) if is_free.any() else 0.0
    shows = (contrast > max(_LEAST_CONTRAST, _LEAST_SHARE * usual)) & is_free
    is_hidden = is_free.all(axis=1) & ~shows.any(axis=1)
    return [nearest_square(at) for at in _MIDDLES_MM[is_hidden]] if is_hidden.sum() > 1 else []


def covered_squares(paint: Paint, near_pieces: Flags) -> list[Square]:
    """Those on which a pawn could be, unseen or of no colour."""
    levels = np.median(paint.brightness.ravel()[_TILES], axis=1)
    is_covered = near_pieces[_TILES].all(axis=1) | (levels < _DARK_SHARE * paint.level)
    return [SQUARES[index] for index in np.flatnonzero(is_covered)]
