"""Finds the pawns on paper, be they flat counters or standing ones, in the colour that the walls
leave unexplained."""

from dataclasses import dataclass
from itertools import product

import numpy as np

from quoridor_core import SQUARES, Square, geometry
from quoridor_vision.arrays import Flags, Floats
from quoridor_vision.layout import nearest_square
from quoridor_vision.pieces.colours import BLUE, RED
from quoridor_vision.pose.board_pose import BoardPose
from quoridor_vision.pose.top_view import MM2_PER_PX, flat_index
from quoridor_vision.printed.paint import Paint
from quoridor_vision.printed.shapes import CIRCLE, filled, swept


@dataclass(frozen=True)
class PawnShape:
    foot_mm: float  # radii
    top_mm: float
    height_mm: float


_SHAPES = (
    *(PawnShape(radius, radius, 2) for radius in (7.5, 9.3, 11)),  # counters
    *(PawnShape(9.5, 9.5, height) for height in (11, 22)),  # bottle caps, and stacks of counters
    *(PawnShape(9, 1, height) for height in (18, 25, 33)),  # the kit's, and cones
    *(PawnShape(7.5, 4.5, height) for height in (24, 32)),  # the machine's
)
_CENTRES_MM = np.array([geometry.centre(square) for square in SQUARES])
_OFFSETS_MM = np.array(list(product(np.arange(-15.0, 16, 1.5), repeat=2)))
_LEAST_SHOWN_MM2 = 30.0
_BARE_COST = 1.5  # of a part of the shape that shows paper, against one that shows its colour
_ROOM_MM = 3.5


@dataclass(frozen=True, eq=False)
class PaperPawn:
    foot_mm: Floats
    outline_mm: Floats
    reach: Flags  # what it might cover
    lead_mm2: float  # over the best fit on any other square
    bare_share: float  # of its shape, that shows paper

    @property
    def square(self) -> Square:
        return nearest_square(self.foot_mm)

    @property
    def off_centre_mm(self) -> float:
        return float(np.abs(self.foot_mm - geometry.centre(self.square)).max())


@dataclass(frozen=True)
class _Fits:
    """Of one shape, at each of several feet."""

    feet_mm: Floats
    scores_mm2: Floats
    bare_shares: Floats


def find_pawns(pose: BoardPose, paint: Paint, walls: dict[int, Flags]) -> dict[int, PaperPawn]:
    """`walls` has, by colour, what the walls cover. The two pawns are taken to be alike."""
    kinds = paint.kinds.ravel()
    bare = (kinds == 0) & (paint.seen.ravel() > 0)
    fits: dict[int, list[_Fits]] = {}
    for colour in (RED, BLUE):
        loose = (kinds == colour) & ~walls[colour]
        if len(squares := _likely_squares(pose, loose)):
            worth = (loose - _BARE_COST * bare).astype(np.float32)
            fits[colour] = [_fit(pose, shape, squares, worth) for shape in _SHAPES]
    best = {
        colour: np.array([fit.scores_mm2.max() for fit in each]) for colour, each in fits.items()
    }
    pawns = {}
    for colour, each in fits.items():
        if best[colour].max() >= _LEAST_SHOWN_MM2:
            # Each shape gets the other pawn's vote, by how much worse it fits that one.
            others = [scores - scores.max() for other, scores in best.items() if other != colour]
            pawns[colour] = _best_pawn(pose, each, sum(others, np.zeros(len(_SHAPES))) / 2)
    return pawns


def _likely_squares(pose: BoardPose, loose: Flags) -> Floats:
    """The centres of the few on which a pawn of any height would cover most loose colour."""
    steps = np.array(list(product(np.arange(-12.0, 13, 3), repeat=2)))
    points_mm = _CENTRES_MM[:, None] + steps
    pixels = [flat_index(*np.moveaxis(pose.flatten(points_mm, z), -1, 0)) for z in (0, 15, 30)]
    counts = loose[np.array(pixels)].sum(axis=2).max(axis=0)
    likely = np.argsort(-counts, kind="stable")[:4]
    return np.asarray(_CENTRES_MM[likely[counts[likely] >= max(2, counts.max() / 4)]])


def _fit(pose: BoardPose, shape: PawnShape, centres_mm: Floats, worth: Floats) -> _Fits:
    feet, scores, bare = [], [], []
    for centre_mm in centres_mm:
        inside = np.flatnonzero(filled(_outline(pose, shape, centre_mm)))
        shifts = flat_index(*(centre_mm + _OFFSETS_MM).T) - flat_index(*centre_mm[:, None])
        found = worth.take(inside + shifts[:, None], mode="clip")
        feet.append(centre_mm + _OFFSETS_MM)
        scores.append(found.sum(axis=1) * MM2_PER_PX)
        bare.append((found < 0).mean(axis=1))
    return _Fits(*map(np.concatenate, (feet, scores, bare)))


def _best_pawn(pose: BoardPose, fits: list[_Fits], votes_mm2: Floats) -> PaperPawn:
    scores = np.array([fit.scores_mm2 for fit in fits]) + votes_mm2[:, None]
    feet_mm = fits[0].feet_mm
    # Of fits that are equally good, as where a wall hides the foot, the most central is likeliest.
    offsets_mm = np.abs(np.tile(_OFFSETS_MM, (len(feet_mm) // len(_OFFSETS_MM), 1))).max(axis=1)
    scores -= np.maximum(0, offsets_mm - 4)
    which, where = np.unravel_index(scores.argmax(), scores.shape)
    shape, foot_mm = _SHAPES[which], feet_mm[where]
    elsewhere = (
        np.abs(feet_mm - geometry.centre(nearest_square(foot_mm))).max(axis=1)
        > geometry.PITCH_MM - 9
    )
    lead_mm2 = scores.max() - scores[:, elsewhere].max(initial=0)
    roomy = PawnShape(shape.foot_mm + _ROOM_MM, shape.top_mm + _ROOM_MM, 1.2 * shape.height_mm)
    reach = filled(_outline(pose, roomy, foot_mm))
    return PaperPawn(
        foot_mm,
        _outline(pose, shape, foot_mm),
        reach,
        lead_mm2,
        float(fits[which].bare_shares[where]),
    )


def _outline(pose: BoardPose, shape: PawnShape, foot_mm: Floats) -> Floats:
    return swept(
        pose, foot_mm + shape.foot_mm * CIRCLE, foot_mm + shape.top_mm * CIRCLE, shape.height_mm
    )
