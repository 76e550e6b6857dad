"""The board's picture, in the table's own millimetres.

It is all grey. So any printer can print it, and whatever has a colour in the camera's picture is
a piece.
"""

from quoridor_core import RACK_SLOTS, SQUARES, Colour, Position, Square, geometry
from quoridor_core.geometry import BOARD_MM, GROOVE_MM, TILE_MM
from quoridor_kit.pen import BLACK, SOFT, WHITE, Pen, grey

_GROOVES, _EDGES = grey(0.3), grey(0.75)
_MARKER_MM = 18.0
# OpenCV's DICT_4X4_50, by id: the white cells inside the black border, from the top row down.
MARKER_CELLS = {
    0: ("1011", "0101", "0011", "0010"),
    1: ("0000", "1111", "1001", "1010"),
    2: ("0011", "0011", "0010", "1101"),
    3: ("1001", "1001", "0100", "0110"),
}
_SIDE_NAMES = {Colour.RED: "RED  ·  ROUGE  ·  ROT", Colour.BLUE: "BLUE  ·  BLEU  ·  BLAU"}
_MIDDLE = BOARD_MM / 2
_FILES_Y_MM, _RANKS_X_MM, _SIDES_X_MM = (-27.0, 292.0), (-12.0, 276.0), (-67.0, 331.0)


def draw_board(pen: Pen) -> None:
    _draw_squares(pen)
    _draw_labels(pen)
    _draw_border(pen)
    for slot in RACK_SLOTS:
        size = geometry.WALL_LENGTH_MM + 2, GROOVE_MM + 1
        pen.box(geometry.centre(slot), size, edge=grey(0.45), radius=1.5, line_mm=0.3)
    for marker, centre in geometry.MARKER_CENTRES.items():
        _draw_marker(pen, marker, centre)


def _draw_squares(pen: Pen) -> None:
    pen.box((_MIDDLE, _MIDDLE), (BOARD_MM + 2.4, BOARD_MM + 2.4), _GROOVES, radius=2.5)
    for square in SQUARES:
        x, y = geometry.centre(square)
        pen.box((x, y), (TILE_MM, TILE_MM), WHITE, _EDGES, radius=1.8, line_mm=0.7)
        pen.label((x, y), str(square), 3.4, grey(0.28))
    for side in Colour:
        pen.disc(geometry.centre(Position().pawn(side)), 14, None, grey(0.35))


def _draw_labels(pen: Pen) -> None:
    for index in range(9):
        name, (x, y) = str(Square(index, index)), geometry.centre(Square(index, index))
        for edge in _FILES_Y_MM:
            pen.label((x, edge), name[0], 6.5)
        for edge in _RANKS_X_MM:
            pen.label((edge, y), name[1], 6.5)
    for side, x in zip(Colour, _SIDES_X_MM, strict=True):
        with pen.at(x, _MIDDLE + 30, 90 if side is Colour.RED else -90):
            pen.label((0, 0), _SIDE_NAMES[side], 4.5)


def _draw_border(pen: Pen) -> None:
    def diamond(x: float, y: float, half: float) -> list[tuple[float, float]]:
        return [(x - half, y), (x, y + half), (x + half, y), (x, y - half)]

    rows = [(x, y) for y in geometry.DIAMOND_ROWS_Y_MM for x in geometry.DIAMONDS_X_MM]
    pen.shapes([diamond(x, y, 4.8) for x, y in rows], grey(0.7))
    # Small ones run on round the racks, up to the sides' names.
    sides = [(x, y) for x in _SIDES_X_MM for y in range(-27, 294, 10) if not 118 < y < 200]
    corners = [
        (x + along, y) for x in (-67, 271) for along in range(10, 60, 10) for y in (-27, 293)
    ]
    pen.shapes([diamond(x, y, 2.2) for x, y in sides + corners], SOFT)


def _draw_marker(pen: Pen, marker: int, centre: geometry.Point) -> None:
    cell = _MARKER_MM / 6
    rows = ["0" * 6, *(f"0{row}0" for row in MARKER_CELLS[marker]), "0" * 6]
    corners = [
        (centre.x_mm + (column - 3) * cell, centre.y_mm + (3 - row) * cell)
        for row, cells in enumerate(rows)
        for column, white in enumerate(cells)
        if white == "0"
    ]
    pen.shapes(
        [[(x, y), (x + cell, y), (x + cell, y - cell), (x, y - cell)] for x, y in corners], BLACK
    )
