"""The game for RViz, in metres in the frame `board`. Each id is always sent, so none lingers."""

from __future__ import annotations

import textwrap
from collections.abc import Iterable

from geometry_msgs.msg import Point, Vector3
from std_msgs.msg import ColorRGBA
from visualization_msgs.msg import Marker, MarkerArray

from quoridor_core import RACK_SLOTS, SQUARES, Colour, Place, RackSlot, Square, geometry
from quoridor_game.referee.view import View
from quoridor_game.wording.sentence import written

_Rgba = tuple[float, float, float, float]
_COLOURS: dict[str, _Rgba] = {
    "red": (0.85, 0.15, 0.15, 1.0),
    "blue": (0.1, 0.3, 0.8, 1.0),
    "other": (0.95, 0.8, 0.2, 1.0),
}
_WOOD, _WHITE, _DARK = (0.66, 0.52, 0.38, 1.0), (0.95, 0.95, 0.93, 1.0), (0.2, 0.2, 0.2, 1.0)
_PLANNED = (0.1, 0.8, 0.3, 0.6)
_SPACE_MM = 8  # RViz takes the width of a space from scale.x.
_LINE_CHARACTERS = 48
_MIDDLE_MM = geometry.BOARD_MM / 2
_WALL_MM = (geometry.WALL_LENGTH_MM, geometry.WALL_THICKNESS_MM, geometry.WALL_PEAK_MM)
_PAWN_MM = (geometry.PAWN_BASE_MM, geometry.PAWN_BASE_MM, geometry.PAWN_HEIGHT_MM)


def game_markers(view: View, language: str = "en") -> list[Marker]:
    tile_mm, floor_mm = geometry.TILE_HEIGHT_MM, -geometry.TILE_HEIGHT_MM
    base = _marker("board", 0, Marker.CUBE, (400, 320, 4), _WOOD)
    base.pose.position = _point(_MIDDLE_MM, _MIDDLE_MM, floor_mm - 2)
    tiles = _marker("board", 1, Marker.CUBE_LIST, (geometry.TILE_MM,) * 2 + (tile_mm,), _WHITE)
    slots = _marker("racks", 0, Marker.CUBE_LIST, (58, geometry.GROOVE_MM, 0.4), _DARK)
    words = _marker("instruction", 0, Marker.TEXT_VIEW_FACING, (_SPACE_MM, 0, 12), _WHITE)
    words.text = textwrap.fill(written(view.prompt.sentences, language), _LINE_CHARACTERS)
    words.pose.position = _point(_MIDDLE_MM, 320, 40)
    markers = [base, _at(tiles, SQUARES, floor_mm / 2), _at(slots, RACK_SLOTS, floor_mm), words]
    for number, colour in enumerate(Colour):
        pawn, rgba = view.position.pawn(colour), _COLOURS[colour]
        racked = [RackSlot(colour, index) for index in sorted(view.board.rack(colour))]
        rack = _marker("racks", 1 + number, Marker.CUBE_LIST, _WALL_MM, rgba)
        path = _marker("paths", number, Marker.LINE_STRIP, (2, 0, 0), rgba)
        markers += [
            _piece("pawns", number, pawn, rgba),
            _at(rack, racked, _WALL_MM[2] / 2),
            _at(path, [pawn, *view.position.shortest_path(colour)], 1 + 2 * number, fewest=2),
        ]
    walls = sorted(view.board.walls.items())
    for number in range(len(RACK_SLOTS)):
        wall, name = walls[number] if number < len(walls) else (None, "other")
        markers.append(_piece("walls", number, wall, _COLOURS[name]))
    return [*markers, _piece("planned_move", 0, view.planned_move, _PLANNED)]


def marker_array(game: list[Marker], gripper: geometry.Point | None) -> MarkerArray:
    head = _marker("gripper", 0, Marker.CUBE, (22, 14, 30), _DARK)
    if gripper:
        head.pose.position = _point(*gripper, 75)
    else:
        head.action = Marker.DELETE
    return MarkerArray(markers=[*game, head])


def _piece(namespace: str, number: int, place: Place | None, rgba: _Rgba) -> Marker:
    if isinstance(place, Square):
        marker = _marker(namespace, number, Marker.CYLINDER, _PAWN_MM, rgba)
    else:
        length, thickness, height = _WALL_MM
        size = (thickness, length, height) if place and geometry.angle_deg(place) else _WALL_MM
        marker = _marker(namespace, number, Marker.CUBE, size, rgba)
    if place:
        marker.pose.position = _point(*geometry.centre(place), marker.scale.z * 1000 / 2)
    else:
        marker.action = Marker.DELETE
    return marker


def _at(marker: Marker, places: Iterable[Place], z_mm: float, fewest: int = 1) -> Marker:
    """RViz shows an error for a list or a line with too few points."""
    marker.points = [_point(*geometry.centre(place), z_mm) for place in places]
    if len(marker.points) < fewest:
        marker.action = Marker.DELETE
    return marker


def _marker(
    namespace: str, number: int, shape: int, size_mm: tuple[float, ...], rgba: _Rgba
) -> Marker:
    x, y, z = (mm / 1000 for mm in size_mm)
    r, g, b, a = rgba
    marker = Marker(ns=namespace, id=number, type=shape, action=Marker.ADD)
    marker.header.frame_id = "board"
    marker.scale, marker.color = Vector3(x=x, y=y, z=z), ColorRGBA(r=r, g=g, b=b, a=a)
    return marker


def _point(x_mm: float, y_mm: float, z_mm: float) -> Point:
    return Point(x=x_mm / 1000, y=y_mm / 1000, z=z_mm / 1000)
