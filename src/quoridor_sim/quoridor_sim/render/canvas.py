"""Paints solids given in millimetres onto a picture."""

from collections.abc import Sequence

import cv2
import numpy as np

from quoridor_sim.render.view import Array, View

_TURN = np.linspace(0, 2 * np.pi, 16, endpoint=False)
_CIRCLE = np.column_stack([np.cos(_TURN), np.sin(_TURN), np.zeros(16)])


def ring(centre_mm: Sequence[float] | Array, radius_mm: float) -> Array:
    """A level circle."""
    return _CIRCLE * radius_mm + centre_mm


def rectangle(left: float, bottom: float, right: float, top: float, z_mm: float) -> Array:
    """A level rectangle."""
    return np.array(
        [(left, bottom, z_mm), (right, bottom, z_mm), (right, top, z_mm), (left, top, z_mm)]
    )


def shaded(colour: Sequence[float], gain: float, white: float = 0.0) -> tuple[float, ...]:
    """A colour in more or less light, with some white mixed in."""
    return tuple(min(255.0, channel * gain * (1 - white) + 225 * white) for channel in colour)


def fill_hull(image: Array, pixels: Array, colour: Sequence[float] | float) -> None:
    """Fills the convex hull of pixel positions, with smooth edges."""
    hull = cv2.convexHull((pixels.reshape(-1, 2) * 16).astype(np.int32))
    cv2.fillConvexPoly(image, hull, colour, cv2.LINE_AA, 4)


class Canvas:
    def __init__(self, image: Array, view: View) -> None:
        self.image = image
        self.view = view

    def solid(self, colour: Sequence[float], *parts_mm: Array) -> None:
        """The silhouette of the convex solid that spans these points."""
        fill_hull(self.image, self.view.project(np.concatenate(parts_mm)), colour)

    def box(self, colour: Sequence[float], top_mm: Array, depth_mm: float, side: float) -> None:
        """A lid, and sides below it that get `side` of its light."""
        self.solid(shaded(colour, side), top_mm, top_mm - [0, 0, depth_mm])
        self.solid(colour, top_mm)
