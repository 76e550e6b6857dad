"""A position as an SVG picture, in millimetres, with rank 9 at the top."""

from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING

from quoridor_core import geometry
from quoridor_core.notation import SIZE, SQUARES, Colour, Place, Square, Wall

if TYPE_CHECKING:
    from quoridor_core.position import Position

_INKS = {"red": "#cf3a27", "blue": "#1f63d6", "other": "#e0a93b"}
_FRAME, _TILE, _LABEL = "#4a382b", "#f6efe2", "#e8dcc8"
_MARGIN_MM, _CAPTION_MM = 16, 14


def svg_of(position: Position, wall_colours: Mapping[Wall, str] | None = None) -> str:
    width = geometry.BOARD_MM + 2 * _MARGIN_MM
    height = width + _CAPTION_MM
    parts = [
        f'<rect x="{-_MARGIN_MM}" y="{-_MARGIN_MM}" width="{width}" height="{height}" rx="8"/>'
    ]
    parts += [_box(square, geometry.TILE_MM, geometry.TILE_MM, _TILE) for square in SQUARES]
    for index in range(SIZE):
        name, (x, y) = str(Square(index, index)), _at(Square(index, index))
        parts += [_text(x, geometry.BOARD_MM + 8, name[0]), _text(-8, y, name[1])]
    for wall in sorted(position.walls):
        across, up = (54, 6) if wall.horizontal else (6, 54)
        parts.append(_box(wall, across, up, _INKS[(wall_colours or {}).get(wall, "other")]))
    for colour in Colour:
        x, y = _at(position.pawn(colour))
        parts.append(f'<circle cx="{x:g}" cy="{y:g}" r="9.5" fill="{_INKS[colour]}"/>')
        parts.append(_text(x, y, colour[0].upper(), "#fff"))
    state = f"{position.winner} has won" if position.winner else f"{position.to_move} to move"
    left = f"Walls left: red {position.red_walls_left}, blue {position.blue_walls_left}"
    caption = f"{state.capitalize()}. {left}."
    parts.append(_text(geometry.BOARD_MM / 2, geometry.BOARD_MM + 21, caption))
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="360" height="{360 * height / width:.0f}" '
        f'viewBox="{-_MARGIN_MM} {-_MARGIN_MM} {width:g} {height:g}" fill="{_FRAME}" '
        f'font-family="sans-serif" font-size="9" text-anchor="middle">{"".join(parts)}</svg>'
    )


def _at(place: Place) -> tuple[float, float]:
    x_mm, y_mm = geometry.centre(place)
    return x_mm, geometry.BOARD_MM - y_mm


def _box(place: Place, width: float, height: float, ink: str) -> str:
    x, y = _at(place)
    corner = f'x="{x - width / 2:g}" y="{y - height / 2:g}"'
    return f'<rect {corner} width="{width:g}" height="{height:g}" rx="2" fill="{ink}"/>'


def _text(x: float, y: float, words: str, ink: str = _LABEL) -> str:
    return f'<text x="{x:g}" y="{y + 3:g}" fill="{ink}">{words}</text>'
