"""Finds a lamp's reflection on the board, and takes it out of the top view.

A shadow scales the tiles and the grooves alike. Glare adds white to both, so the grooves pale.
"""

from dataclasses import dataclass

import cv2
import numpy as np

from quoridor_core import Place, Square, geometry
from quoridor_core.geometry import GROOVE_MM, PITCH_MM
from quoridor_vision.arrays import Flags, Floats, Image, Ints
from quoridor_vision.pose.top_view import CELLS, PITCH_PX, SHAPE, flat_index

CLIPPED = 243  # from here on, a sensor's levels say only "at least"

# A veil is the white that is added, as a share of a tile's level.
_LEAST_VEIL = 0.16  # the reader sees through less
PLAIN_VEIL = 0.26  # less is left in, since a hard shadow or a cast can mimic it
_BLINDING_VEIL = 0.6
_FAINTEST_VEIL = 0.05  # under this, a difference between grooves is only the wood's own
_LEAST_GAIN = 0.25  # with less of the table's contrast left, stretching it would stretch noise
_FULL_GAIN_PRIOR = 0.02  # where the tiles clip, the wood's colour alone says little of the gain
_OFF_THE_LINE = 0.07  # of a tile's level: such a crossing holds a piece, not paler wood
_DIMMEST_TILES = 0.9  # of the usual level: glare never darkens a tile
_MOST_TINT = 0.1  # of that level, beyond the usual: pale skin hides grooves too, but is not white
_LEAST_CROSSINGS = 2  # a scrap of paper covers fewer
_UNDER_A_WALL = 0.7  # of the usual paleness: a darker crossing is not bare wood
_PLAIN_SHARES = (1 / 8, 1 / 2)
_SMOOTHING_CROSSINGS = 0.55
_GROOVE_FLOOR_MM, _TILE_CORNER_MM = 0.8, 8.0  # from a crossing's middle, along each axis

_STEPS_MM = np.arange(1, 9) * PITCH_MM - GROOVE_MM / 2
_X_MM, _Y_MM = (mm.reshape(-1, 1) for mm in np.meshgrid(_STEPS_MM, _STEPS_MM))
_QUARTERS = np.array([[-1, -1, 1, 1], [-1, 1, -1, 1]])
# By kind, crossing and point: the groove's floor, and the four tiles' corners.
_POINTS = np.array(
    [
        flat_index(_X_MM + mm * _QUARTERS[0], _Y_MM + mm * _QUARTERS[1])
        for mm in (_GROOVE_FLOOR_MM, _TILE_CORNER_MM)
    ]
)
_MARGIN = 4  # crossings' worth of room round the board, over which a veil fades


@dataclass(frozen=True)
class Glare:
    veils: Floats  # by row and column of the grooves' crossings
    burnt_out: Flags  # the pixels that are white in every channel
    _offsets: Floats  # over the whole view
    _gains: Floats
    _white: Floats

    def lifted(self, view: Image) -> Image:
        """The view as it would be without the glare."""
        under = ((view - self._offsets[..., None]) / self._gains[..., None]).clip(0, 255)
        under[self.burnt_out] = np.maximum(under[self.burnt_out], self._white)
        return under.astype(np.uint8)

    @property
    def veiled(self) -> Image:
        """A mask of where it has been taken out."""
        mask: Image = (self._offsets > _FAINTEST_VEIL * self._white.mean()) * np.uint8(255)
        return mask

    def blind_square(self) -> Square | None:
        """A square on which the glare is strong enough to hide a pawn."""
        row, column = divmod(int(self.veils.argmax()), 8)
        return Square(column, row) if self.veils.max() > _BLINDING_VEIL else None

    def is_near(self, place: Place) -> bool:
        x_mm, y_mm = geometry.centre(place)
        near = np.hypot(_X_MM - x_mm, _Y_MM - y_mm).ravel() < 2 * PITCH_MM
        return bool((self.veils.ravel()[near] > _LEAST_VEIL).any())


def find_glare(view: Image) -> Glare | None:
    grooves, tiles = _colours_at_the_crossings(view)
    paleness = grooves.min(axis=1) / (tiles.min(axis=1) + 1)
    if not len(plain := _plain_crossings(paleness)):
        return None
    usual = float(np.median(paleness[plain]))
    if np.count_nonzero(paleness > usual + _LEAST_VEIL * (1 - usual)) < _LEAST_CROSSINGS:
        return None
    white, wood = (np.median(colours[plain], axis=0) for colours in (tiles, grooves))
    gains, veils = _gains_and_veils(grooves, tiles, white, wood, paleness > _UNDER_A_WALL * usual)
    return _over_the_view(view, gains, veils, white) if veils.max() >= _LEAST_VEIL else None


def _colours_at_the_crossings(view: Image) -> tuple[Floats, Floats]:
    """Of the groove, and of the second brightest of its four tiles: a piece may shade two."""
    grooves, tiles = view.reshape(-1, 3).take(_POINTS, axis=0).astype(np.float32)
    return grooves.mean(axis=1), np.sort(tiles, axis=1)[:, -2]


def _plain_crossings(paleness: Floats) -> Ints:
    """Those with neither wall nor glare: the darker half of the bare ones, less the darkest."""
    bare = np.flatnonzero(paleness > _UNDER_A_WALL * np.median(paleness))
    first, last = (int(len(bare) * share) for share in _PLAIN_SHARES)
    return bare[np.argsort(paleness[bare])[first:last]]


def _gains_and_veils(
    grooves: Floats, tiles: Floats, white: Floats, wood: Floats, bare: Flags
) -> tuple[Floats, Floats]:
    """By row and column: how much of the table's contrast is left, and how much white is added."""
    expected, seen = np.concatenate([wood, white]) / white.mean(), np.column_stack([grooves, tiles])
    casts = (tiles + 1) / (white + 1)
    casts = np.tile(casts / casts.mean(axis=1, keepdims=True), 2)
    gains, veils, misfit = _fit_lines(expected, seen / casts / white.mean(), seen <= CLIPPED)
    dim = tiles.mean(axis=1) < _DIMMEST_TILES * white.mean()
    tinted = np.ptp(tiles, axis=1) > np.ptp(white) + _MOST_TINT * white.mean()
    veils[(dim | tinted) & (veils > 0)] = 0
    known = bare & (misfit < _OFF_THE_LINE)
    return _smoothed(gains, known), _smoothed(veils, known)


def _over_the_view(view: Image, gains: Floats, veils: Floats, white: Floats) -> Glare:
    taken_out = np.clip(veils / _FAINTEST_VEIL - 1, 0, 1) * (veils.max() > PLAIN_VEIL)
    losses = taken_out * (1 - gains.clip(_LEAST_GAIN, 1))
    offsets = _spread(taken_out * veils * white.mean())
    burnt_out = (view.min(axis=2) > CLIPPED) & (offsets > _LEAST_VEIL * white.mean())
    return Glare(veils, burnt_out, offsets, 1 - _spread(losses), white)


def _fit_lines(expected: Floats, seen: Floats, valid: Flags) -> tuple[Floats, Floats, Floats]:
    """For each crossing: the gain and offset that turn the expected levels into those seen, and
    the largest error that is left."""
    count = valid.sum(axis=1) + 1e-6
    mean_expected, mean_seen = (valid @ expected) / count, (valid * seen).sum(axis=1) / count
    x, y = valid * (expected - mean_expected[:, None]), valid * (seen - mean_seen[:, None])
    prior = _FULL_GAIN_PRIOR * ~valid[:, 3:].any(axis=1)
    gains = ((x * y).sum(axis=1) + prior) / ((x * x).sum(axis=1) + prior + 1e-6)
    misfit = np.where(count > 0.5, np.abs(y - gains[:, None] * x).max(axis=1), np.inf)
    return gains, mean_seen - gains * mean_expected, misfit


def _smoothed(values: Floats, known: Flags) -> Floats:
    """By row and column. A crossing that a wall hides takes after its neighbours."""
    sums = np.dstack([(values * known).reshape(8, 8), known.reshape(8, 8)]).astype(np.float32)
    total, weight = cv2.split(cv2.GaussianBlur(sums, (5, 5), _SMOOTHING_CROSSINGS))
    smooth: Floats = total / (weight + 1e-9)
    return smooth


def _spread(values: Floats) -> Floats:
    """From the crossings to every pixel of the view."""
    padded = np.pad(values, _MARGIN, "linear_ramp")
    field = cv2.resize(padded, None, fx=PITCH_PX, fy=PITCH_PX, interpolation=cv2.INTER_CUBIC)
    first_px = round((_STEPS_MM[0] / PITCH_MM - 0.5) * PITCH_PX)
    top, left = (_MARGIN * PITCH_PX - part.start - first_px for part in CELLS)
    return field[top : top + SHAPE[0], left : left + SHAPE[1]].clip(0, None)
