"""Draws a reading over its picture: the grid, each piece and each doubt."""

import cv2
import numpy as np

from quoridor_core import SQUARES, geometry, parse_place
from quoridor_vision.arrays import Floats, Image, Ints
from quoridor_vision.reading import Reading, Sketch, Status

_GRID = (90, 200, 60)
_DOUBT = (255, 0, 255)
_INKS = {"red": (0, 0, 140), "blue": (255, 220, 0), "other": (0, 110, 200)}
_BANNERS = {Status.OK: (50, 120, 30), Status.UNSURE: (0, 110, 190)}
_BAD_BANNER = (40, 40, 170)
_CORNERS = np.array([(-1, -1), (1, -1), (1, 1), (-1, 1)])
_FONT = cv2.FONT_HERSHEY_SIMPLEX


def draw_overlay(image: Image, reading: Reading, with_words: bool = True) -> Image:
    """A copy of the picture that was read, with the reading drawn on it."""
    drawn = image.copy()
    if reading._sketch:
        _draw_board(drawn, reading._sketch, reading.doubts)
    banner = _BANNERS.get(reading.status, _BAD_BANNER)
    if not with_words:
        drawn[: max(1, drawn.shape[0] // 80)] = banner
        return drawn
    text = f"{reading.status.value}{'' if reading.still else ', moving'}  {reading.message}"
    size = drawn.shape[1] / max(1600, 1.05 * cv2.getTextSize(text, _FONT, 1, 1)[0][0])
    drawn[: round(40 * size)] = banner
    corner = round(10 * size), round(29 * size)
    cv2.putText(drawn, text, corner, _FONT, size, (255, 255, 255), round(size) + 1, cv2.LINE_AA)
    return drawn


def _draw_board(image: Image, sketch: Sketch, doubts: tuple[str, ...]) -> None:
    px_per_mm = sketch.pose.px_per_mm * sketch.shrink
    thin = max(1, round(px_per_mm / 3))

    def pixels(points_mm: Floats) -> Ints:
        return np.rint((sketch.pose.to_px(points_mm) + 0.5) * sketch.shrink - 0.5).astype(np.int32)

    centres = np.array([geometry.centre(square) for square in SQUARES])
    tiles = pixels(centres[:, None] + _CORNERS * geometry.TILE_MM / 2)
    cv2.polylines(image, list(tiles), True, _GRID, thin, cv2.LINE_AA)
    for name, colour, outline_mm in sketch.outlines_mm():
        outline = pixels(outline_mm)
        cv2.polylines(image, [outline], True, _INKS[colour], thin + 1, cv2.LINE_AA)
        corner = (outline.mean(axis=0) + np.array([-8, 2]) * px_per_mm).astype(int).tolist()
        for ink, weight in (((0, 0, 0), thin + 2), ((255, 255, 255), thin)):
            cv2.putText(image, name, corner, _FONT, px_per_mm / 4, ink, weight, cv2.LINE_AA)
    for place in doubts:
        centre = pixels(np.array(geometry.centre(parse_place(place)))).tolist()
        cv2.circle(image, centre, round(17 * px_per_mm), _DOUBT, 2 * thin, cv2.LINE_AA)
