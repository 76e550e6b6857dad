"""What the standing pieces hide, and the blobs of a mask."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache, cached_property

import cv2
import numpy as np

from quoridor_vision.arrays import Image, Ints
from quoridor_vision.pose.top_view import MM2_PER_PX


@dataclass(frozen=True)
class Cover:
    """Masks over the top view."""

    walls_along_x: Image
    walls_along_y: Image
    pawns: Image

    @cached_property
    def walls(self) -> Image:
        return self.walls_along_x | self.walls_along_y

    @cached_property
    def pieces(self) -> Image:
        return self.walls | self.pawns

    @cached_property
    def explained(self) -> Image:
        """The pieces, with room for blur and for error in their fit."""
        return cv2.dilate(self.pieces, square(5))

    @cached_property
    def lengthened(self) -> Image:
        """The walls, with room to slide: one that meets its own colour fits loosely."""
        along_x = np.ones((3, 15), np.uint8)
        return cv2.dilate(self.walls_along_x, along_x) | cv2.dilate(self.walls_along_y, along_x.T)


@cache
def square(side_px: int) -> Image:
    """A structuring element."""
    return np.ones((side_px, side_px), np.uint8)


def above(image: Image, level: float) -> Image:
    """A mask of the pixels over a level. This is several times quicker than cv2.compare."""
    return cv2.threshold(image, level, 255, cv2.THRESH_BINARY)[1]


def below(image: Image, level: float) -> Image:
    """A mask of the pixels under a level."""
    return cv2.threshold(image, math.ceil(level) - 1, 255, cv2.THRESH_BINARY_INV)[1]


def opened(mask: Image, side_px: int) -> Image:
    """The parts of a mask in which a square fits."""
    core = cv2.erode(mask, square(side_px))
    return cv2.dilate(core, square(side_px)) if cv2.countNonZero(core) else core


def blobs(mask: Image) -> Iterator[tuple[Ints, float]]:
    """Each blob's outline, and its area in mm2 if the mask is at the top view's scale."""
    for contour in cv2.findContours(mask, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_NONE)[0]:
        yield contour[:, 0], (cv2.contourArea(contour) + len(contour) / 2 + 1) * MM2_PER_PX
