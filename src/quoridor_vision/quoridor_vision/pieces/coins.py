"""Finds a coin by its rim: a pale one is no darker than a shadow, but it is round and even."""

from collections.abc import Iterator

import cv2
import numpy as np

from quoridor_core import Square
from quoridor_vision.arrays import Floats, Image
from quoridor_vision.pieces.cover import Cover, square
from quoridor_vision.pieces.light import WHITE, Lit
from quoridor_vision.pose.top_view import CELLS, PITCH_PX, TILE_PX

# Levels are logarithms, so that a difference is a ratio and is the same in light and in shade.
_LOG = np.log(np.arange(256, dtype=np.float32) + 8)
_WORTH_A_LOOK = 0.03  # a tile's middle against those round it
_BRIGHTER_THAN_TILES = 0.035
_SHARP = 0.32  # a Sobel filter's answer to a step of 8%
_LENGTH_PRIOR_PX = 14  # a short arc in view proves little
_A_DISC = 0.47

_PADDED = tuple(slice(part.start - 1, part.stop - 1) for part in CELLS)
_SIDE_PX = TILE_PX + 2
_PIXELS = np.arange(81 * PITCH_PX**2).reshape(9, PITCH_PX, 9, PITCH_PX)
_MIDDLES = _PIXELS[:, 6:12, :, 6:12].transpose(1, 3, 0, 2).reshape(-1, 9, 9)
_NEIGHBOURS = np.array([[1, 1, 1], [1, 0, 1], [1, 1, 1]], np.uint8)


def _circles() -> tuple[Floats, Floats, Floats]:
    """For each circle 18 to 27 mm across and near a tile's middle, and each pixel of the tile:
    how far outside it the pixel is, how much it is on the rim, and the rim's outward direction."""
    steps = np.arange(-3, 3.1, 1.5)
    middles = np.array([x + 1j * y for x in steps for y in steps if abs(x + 1j * y) < 3.2])
    across = np.arange(TILE_PX) - (TILE_PX - 1) / 2
    offsets = np.repeat((across + 1j * across[:, None]).ravel() - middles[:, None], 4, axis=0)
    beyond = np.abs(offsets) - np.tile([6, 7, 8, 9], len(middles))[:, None]
    on_rim = np.clip(1.2 - np.abs(beyond), 0, 1)
    outwards = (on_rim * np.exp(1j * np.angle(offsets))).astype(np.complex64)
    return beyond, on_rim.astype(np.float32).T, outwards.view(np.float32).T


_BEYOND_PX, _ON_RIM, _OUTWARDS = _circles()


def find_coins(lit: Lit, cover: Cover) -> Iterator[Square]:
    """The squares on which something round lies, or something whiter than the tiles."""
    hidden = cv2.dilate(cover.walls[_PADDED] | cv2.dilate(cover.pawns[_PADDED], square(5)), None)
    tiles, free = lit.weakest[_PADDED].copy(), ~hidden & 1
    weights = free.take(_MIDDLES).astype(np.float32)
    in_view = weights.sum(axis=0)
    levels = np.log((tiles.take(_MIDDLES) * weights).sum(axis=0) / (in_view + 0.01) + 8)
    levels[in_view <= 8] = np.sort(levels, axis=None)[40]
    brightest = np.maximum(cv2.dilate(levels, _NEIGHBOURS), _LOG[WHITE])
    rows, columns = np.nonzero(levels - brightest > _BRIGHTER_THAN_TILES)
    yield from map(Square, columns.tolist(), rows.tolist())

    around = cv2.medianBlur(cv2.copyMakeBorder(levels, 1, 1, 1, 1, cv2.BORDER_REFLECT_101), 3)
    dim = np.nonzero((around[1:-1, 1:-1] - levels > _WORTH_A_LOOK) & (in_view > 8))
    if not len(dim[0]):
        return
    tiles, free = _by_tile(tiles), _by_tile(free)
    # A tile's own blurred edge is the same on most of them, and is taken out.
    bare = _LOG.take(tiles[1::2, 1::2]) - levels[1::2, 1::2, None, None]
    bare = np.sort(bare.reshape(-1, _SIDE_PX, _SIDE_PX), axis=0)[8]
    # A shadow seldom stops at one tile, least of all with no piece beside it.
    alone = (cv2.erode(levels, _NEIGHBOURS) - levels)[dim]
    seen = _inner(free[dim]).astype(np.float32)
    needed = _A_DISC - np.minimum(np.maximum(alone, 0), np.where(seen.all(axis=1), 0.18, 0.1))
    for index in _round_ones(_LOG.take(tiles[dim]), bare, seen, needed):
        yield Square(int(dim[1][index]), int(dim[0][index]))


def _round_ones(patches: Floats, bare: Floats, seen: Floats, needed: Floats) -> Iterator[int]:
    """The tiles on which the needed share of some circle is a sharp rim. More is needed if the rim
    faces mostly one way, as a shadow's edge does, or what it encloses is uneven."""
    flattened = patches - bare
    directions = _rim_directions(flattened, seen)
    lengths = seen @ _ON_RIM + _LENGTH_PRIOR_PX
    shares = directions.reshape(len(seen), -1) @ _OUTWARDS / lengths
    for index in np.flatnonzero(shares.max(axis=1) > needed).tolist():
        circle = shares[index].argmax()
        beyond = np.where(seen[index], _BEYOND_PX[circle], np.inf)
        inside = _inner(patches)[index, beyond < -1]
        outside = _inner(flattened)[index, (beyond > 0.7) & (beyond < 3)]
        if len(inside) <= 20 or not len(outside):
            continue
        uneven = inside.std() / max(0.01, outside.mean() - inside.mean())
        one_sided = np.hypot(*_ON_RIM[:, circle] @ directions[index]) / lengths[index, circle]
        if shares[index, circle] > needed[index] + min(0.1, 0.9 * uneven) + 0.3 * one_sided:
            yield index


def _by_tile(image: Image) -> Image:
    """By row and column of the board, each tile with a pixel's margin."""
    return image.reshape(9, PITCH_PX, 9, PITCH_PX).transpose(0, 2, 1, 3)[..., :_SIDE_PX, :_SIDE_PX]


def _inner(patches: Floats) -> Floats:
    return patches[:, 1:-1, 1:-1].reshape(len(patches), -1)


def _rim_directions(patches: Floats, seen: Floats) -> Floats:
    """Which way each pixel's surroundings brighten, as x and y: of length 1 at a sharp edge."""
    column = patches.reshape(-1, _SIDE_PX)
    x, y = (
        _inner(cv2.Sobel(column, -1, *order).reshape(patches.shape)) for order in ((1, 0), (0, 1))
    )
    scale = seen / np.maximum(cv2.magnitude(x, y), _SHARP)
    directions: Floats = cv2.merge([x * scale, y * scale])
    return directions
