"""Picks, from the walls that would fit, the set that explains the picture.

Two walls end to end also fit a third across their joint, and a few side by side fit many. So a
wall is taken once it alone accounts for some of its colour, which rules out those that it would
overlap or cross; that leaves others alone with their evidence, and so on.
"""

from dataclasses import dataclass
from itertools import compress

import cv2
import numpy as np

from quoridor_vision.arrays import Image, Ints
from quoridor_vision.layout import CLASHING, PLACE_ALONG
from quoridor_vision.pieces.wall_fit import WallFit
from quoridor_vision.pose.top_view import SHAPE

_ENOUGH_PX = 22  # a fifth of a wall's top
_GOOD_SCORE = 12.5  # a perfect fit scores 15
_FAR_BETTER_SCORE = 2.5
_MOST_SHARED = 1.15  # of its box, counting itself: more is a neighbour of its colour
_PLAIN_TOP_SHARE = 0.95
_ONE_PIXEL_ROUND = np.array([(16, 0), (0, 16), (-16, 0), (0, -16)], np.int32)
_PLANE = SHAPE[0] * SHAPE[1]
_ALONG_Y = PLACE_ALONG[:, 1].astype(int).tolist()
_RIVALS = [set(np.flatnonzero(row).tolist()) for row in CLASHING]


@dataclass(frozen=True)
class WallChoice:
    chosen: list[WallFit]
    possible: list[WallFit]  # not needed to explain the picture, and not ruled out by it


class WallChooser:
    """Holds each candidate's evidence: the pixels of its own colour in its silhouette."""

    def __init__(self, fits: list[WallFit], kinds: Image) -> None:
        self._plain, self._fits = _split_off_plain(fits)
        self._evidence: dict[WallFit, Ints] = {}
        self._claims: dict[WallFit, Ints] = {}  # the same, with a pixel's margin
        colours = {fit.colour for fit in self._fits}
        coloured = {colour: np.flatnonzero(kinds & colour > 0) for colour in colours}
        scratch = np.zeros(SHAPE, np.uint8)
        for fit in self._fits:
            cv2.fillConvexPoly(scratch, _grown(fit.outline), 1, cv2.LINE_8, 4)
            cv2.fillConvexPoly(scratch, fit.outline, 2, cv2.LINE_8, 4)
            inside = scratch.take(coloured[fit.colour])
            pixels = coloured[fit.colour] + (fit.colour >> 1) * _PLANE  # a plane for each colour
            self._evidence[fit], self._claims[fit] = pixels[inside == 2], pixels[inside > 0]
            scratch.fill(0)

    def choose(self, pawns: Image | None = None) -> WallChoice:
        """`pawns` marks what is already accounted for."""
        if not self._fits:
            return WallChoice(self._plain, [])
        claimed = np.zeros(3 * _PLANE, np.uint8)
        if pawns is not None:
            claimed.reshape(3, *SHAPE)[:] = cv2.dilate(pawns, None) & 1
        for fit in self._fits:
            claimed[self._claims[fit]] += 1
        undecided = sorted(self._fits, key=lambda fit: fit.score)
        chosen, spare = [], []
        while undecided:
            alone = {f: np.count_nonzero(claimed.take(self._evidence[f]) == 1) for f in undecided}
            needed = [
                f for f in undecided if alone[f] >= _ENOUGH_PX and not _outclassed(f, undecided)
            ]
            out = [] if needed else [undecided.pop(0)]
            spare += out
            for fit in sorted(needed, key=lambda fit: -alone[fit]):
                if fit not in out:
                    chosen.append(fit)
                    rivals = _RIVALS[fit.place]
                    out += [f for f in undecided if f.place in rivals and f is not fit]
                    undecided = [f for f in undecided if f.place not in rivals]
            for fit in out:
                claimed[self._claims[fit]] -= 1
        blocked = set().union(*(_RIVALS[fit.place] for fit in chosen))
        return WallChoice(self._plain + chosen, [fit for fit in spare if fit.place not in blocked])


def _grown(outline: Ints) -> Ints:
    return cv2.convexHull((outline + _ONE_PIXEL_ROUND).reshape(-1, 2))


def _outclassed(fit: WallFit, others: list[WallFit]) -> bool:
    """A poor fit must wait for a far better rival: its own evidence may be part of a pawn."""
    return fit.score < _GOOD_SCORE and any(
        other.place in _RIVALS[fit.place] and other.score > fit.score + _FAR_BETTER_SCORE
        for other in others
    )


def _split_off_plain(fits: list[WallFit]) -> tuple[list[WallFit], list[WallFit]]:
    """Most walls fit well, with no rival and nothing of their colour near: no need to choose."""
    facts = [(*cv2.boundingRect(fit.outline), fit.colour, fit.place) for fit in fits]
    left, top, width, height, colours, places = np.array(facts, int).reshape(-1, 6).T
    shared = _overlaps(left, width) * _overlaps(top, height) * (colours[:, None] == colours)
    poor = np.array([fit.score < _GOOD_SCORE and fit.on_board for fit in fits], bool)
    alone = (shared.sum(axis=1) < _MOST_SHARED * width * height) & (shared @ poor == 0)
    alone &= CLASHING[places[:, None], places].sum(axis=1) == 1
    plain = [
        lone and fit.top_seen > _PLAIN_TOP_SHARE
        for fit, lone in zip(fits, alone.tolist(), strict=True)
    ]
    return list(compress(fits, plain)), [f for f, easy in zip(fits, plain, strict=True) if not easy]


def _overlaps(starts: Ints, lengths: Ints) -> Ints:
    ends = starts + lengths
    shared: Ints = np.minimum(ends[:, None], ends) - np.maximum(starts[:, None], starts)
    return np.maximum(shared, 0)


def silhouettes(fits: list[WallFit]) -> tuple[Image, Image]:
    """Masks of what the walls along x cover, and of what those along y do."""
    masks = np.zeros(SHAPE, np.uint8), np.zeros(SHAPE, np.uint8)
    for fit in fits:
        cv2.fillConvexPoly(masks[_ALONG_Y[fit.place]], fit.outline, 255, cv2.LINE_8, 4)
    return masks
