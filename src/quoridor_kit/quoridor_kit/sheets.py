"""How the board is shared out among sheets of each size."""

from dataclasses import dataclass
from itertools import pairwise

from quoridor_core.geometry import PITCH_MM, PRINT_CORNERS_MM, Point

# The seams run along the edge of a row of squares, where they show least.
SEAM_MM = 4 * PITCH_MM
OVERLAP_MM = 10.0


@dataclass(frozen=True)
class Paper:
    board_mm: tuple[float, float]  # The width and height of a page of the board.
    columns: int
    rows: int
    pieces_mm: tuple[float, float]  # The pieces go on ordinary card, whatever the board is on.


_A4 = (210.0, 297.0)
PAPERS = {
    "a4": Paper((297.0, 210.0), 2, 2, _A4),
    "letter": Paper((279.4, 215.9), 2, 2, (215.9, 279.4)),
    "a3": Paper((297.0, 420.0), 2, 1, _A4),
    "a2": Paper((594.0, 420.0), 1, 1, _A4),
}


@dataclass(frozen=True)
class Sheet:
    """Its part of the board is in the page's middle. It is cut along any seam at its left or its
    foot, and goes on under any at its right or its top."""

    low: Point
    high: Point
    page_mm: tuple[float, float]

    @property
    def origin(self) -> Point:
        """Where the table's origin is on the page."""
        x, y = (
            page - low - high
            for page, low, high in zip(self.page_mm, self.low, self.high, strict=True)
        )
        return Point(x / 2, y / 2)


def sheets_of(paper: Paper) -> list[Sheet]:
    """In the order in which they are laid down."""
    low, high = PRINT_CORNERS_MM
    xs = [low.x_mm, *[SEAM_MM] * (paper.columns - 1), high.x_mm]
    ys = [low.y_mm, *[SEAM_MM] * (paper.rows - 1), high.y_mm]
    return [
        Sheet(Point(left, bottom), Point(right, top), paper.board_mm)
        for bottom, top in pairwise(ys)
        for left, right in pairwise(xs)
    ]
