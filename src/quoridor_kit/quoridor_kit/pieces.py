"""Pawns and walls to cut out: some that fold and stand, and some that lie flat."""

import cmath
import math

from quoridor_core.geometry import GROOVE_MM, WALL_LENGTH_MM
from quoridor_core.notation import WALLS_EACH
from quoridor_kit.pen import BLUE, RED, SOFT, WHITE, Ink, Pen

# Low walls hide little from a camera that looks at a slant.
WALL_HEIGHT_MM = 10.0
PAWN_BASE_MM, PAWN_HEIGHT_MM = 16.0, 24.0
COUNTER_MM = 19.0
_WALL_FACE_MM = math.hypot(WALL_HEIGHT_MM, GROOVE_MM / 2)
_WALL_PANELS_MM = (GROOVE_MM, _WALL_FACE_MM, _WALL_FACE_MM, GROOVE_MM - 0.5)
_PAWN_EDGE_MM = math.hypot(PAWN_HEIGHT_MM, PAWN_BASE_MM / math.sqrt(2))
_TAB_MM = 5.0
_COLUMNS, _ROWS = 3, 7  # Of walls. The one place that is left over holds nothing.
STANDING_HEIGHT_MM = _ROWS * sum(_WALL_PANELS_MM)


def draw_standing(pen: Pen, left: float, top: float) -> None:
    """The walls share their edges, so that one cut serves two."""
    for number in range(2 * WALLS_EACH):
        column, row = divmod(number, _ROWS)
        with pen.at(left + column * WALL_LENGTH_MM, top - (row + 1) * sum(_WALL_PANELS_MM)):
            _draw_wall(pen, RED if number < WALLS_EACH else BLUE)
    for number, ink in enumerate((RED, BLUE)):
        with pen.at(left + _COLUMNS * WALL_LENGTH_MM + 4, top - 34 - 62 * number, -90):
            _draw_pawn(pen, ink)


def draw_flat(pen: Pen, left: float, top: float) -> None:
    for column, ink in enumerate((RED, BLUE)):
        x = left + column * (WALL_LENGTH_MM + COUNTER_MM + 18)
        pen.box(
            (x + WALL_LENGTH_MM / 2, top - 5 * GROOVE_MM), (WALL_LENGTH_MM, 10 * GROOVE_MM), ink
        )
        for number in range(1, WALLS_EACH):
            y = top - number * GROOVE_MM
            pen.line((x, y), (x + WALL_LENGTH_MM, y), WHITE)
        pen.disc((x + WALL_LENGTH_MM + 6 + COUNTER_MM / 2, top - COUNTER_MM / 2), COUNTER_MM, ink)


def draw_folded(pen: Pen, left: float, bottom: float) -> None:
    """How a wall and a pawn look when they are done, the wall from its end."""
    pen.shapes(
        [
            [
                (left, bottom),
                (left + GROOVE_MM / 2, bottom + WALL_HEIGHT_MM),
                (left + GROOVE_MM, bottom),
            ]
        ],
        None,
        SOFT,
    )
    pen.line((left + 0.6, bottom - 0.6), (left + GROOVE_MM, bottom - 0.6), SOFT)
    x = left + 10
    peak, near = (x + 9, bottom + PAWN_HEIGHT_MM), (x + 12, bottom - 1)
    pen.shapes([[(x, bottom + 1), peak, near], [near, peak, (x + 18, bottom + 3)]], None, SOFT)


def _draw_wall(pen: Pen, ink: Ink) -> None:
    """It folds into a tube with three sides. The two white strips overlap as its foot."""
    foot, face, _, _ = _WALL_PANELS_MM
    height = sum(_WALL_PANELS_MM)
    pen.box((WALL_LENGTH_MM / 2, foot + face), (WALL_LENGTH_MM, 2 * face), ink)
    for y, line in ((foot, SOFT), (foot + face, WHITE), (foot + 2 * face, SOFT)):
        pen.line((0, y), (WALL_LENGTH_MM, y), line, dashed=True)
    pen.box((WALL_LENGTH_MM / 2, height / 2), (WALL_LENGTH_MM, height), edge=SOFT)


def _draw_pawn(pen: Pen, ink: Ink) -> None:
    """Four faces round the origin fold into a pyramid, which stands on its open foot."""
    step = 2 * math.asin(PAWN_BASE_MM / 2 / _PAWN_EDGE_MM)
    rim = [cmath.rect(_PAWN_EDGE_MM, math.pi / 2 + (n - 2) * step) for n in range(5)]
    aside = cmath.rect(_TAB_MM, cmath.phase(rim[-1]) + math.pi / 2)
    tab = [0j, rim[-1], 0.8 * rim[-1] + aside, 0.45 * rim[-1] + aside]
    pen.shapes([[(point.real, point.imag) for point in tab]], None, SOFT)
    pen.shapes([[(point.real, point.imag) for point in (0j, *rim)]], ink)
    for corner in rim[1:]:
        pen.line((0, 0), (corner.real, corner.imag), WHITE, dashed=True)
