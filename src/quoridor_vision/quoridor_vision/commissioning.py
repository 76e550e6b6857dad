"""For setting a machine up: what a camera's view is like, the pieces' colours, and markers."""

import math
from dataclasses import dataclass

import cv2
import numpy as np

from quoridor_core import Colour, QuoridorError
from quoridor_core.geometry import BOARD_MM, RACK_X_MM
from quoridor_vision.arrays import Image
from quoridor_vision.layout import PLACE_CENTRES_MM
from quoridor_vision.pieces.colours import (
    MIN_HUE_GAP_DEG,
    PIECE,
    PieceColours,
    classify,
    hue_gap,
    hues_deg,
)
from quoridor_vision.pieces.light import Balance
from quoridor_vision.pieces.light_doubts import MIN_LEVEL
from quoridor_vision.pose.board_pose import NoBoardError
from quoridor_vision.pose.markers import MARKER_IDS, detect_markers, marker_image
from quoridor_vision.pose.orientation import marker_likeness
from quoridor_vision.pose.top_view import MM2_PER_PX, board_zone, flat_index, tiles_zone, zone
from quoridor_vision.printed.paint import find_paint
from quoridor_vision.printed.reader import PrintedReader
from quoridor_vision.reader import is_dark, locate, unread, working_copy

_MARKER_SIDE_MM = 21
_MARKER_PLACES = ("beyond a9", "beyond i9", "beyond i1", "beyond a1")
_MIN_PX_PER_MM = 0.9
_PALEST_GROOVE, _PALEST_PRINTED_GROOVE = 200, 240  # levels, out of 255
_MOST_SLANT_DEG = 38.0  # The reader is made for 35, and this is only an estimate.
_MIN_RACK_MM2 = 500  # two walls' tops


@dataclass(frozen=True)
class Survey:
    """What a picture shows of the camera's set-up. Each problem says how to put it right."""

    markers: tuple[int, ...]  # those in view
    light: float  # the tiles' level, 0 to 255; without a board, that of the picture's bright part
    px_per_mm: float | None  # None if the board was not found
    camera_mm: tuple[float, ...] | None  # x, y and, only loosely, height
    problems: tuple[str, ...]
    codes: tuple[str, ...] = ()  # of each problem, as CameraAim has them
    slant_deg: float = 0.0


def survey(image: Image) -> Survey:
    """Checks a BGR picture's markers, light, slant, scale and framing."""
    frame, shrink = working_copy(image)
    markers = {marker for marker, _ in detect_markers(frame)}
    try:
        table = locate(frame, shrink)
    except NoBoardError as error:
        light = float(np.percentile(frame[::8, ::8], 95))
        code, problem = "dark" if is_dark(frame) else "board", unread(frame, error).message
        return Survey(tuple(sorted(markers)), light, None, None, (problem,), (code,))
    likeness = marker_likeness(cv2.cvtColor(frame, cv2.COLOR_BGR2GRAY), table.pose.mm_to_px)
    markers |= set(np.flatnonzero(likeness > 0.7).tolist())
    view, seen = table.top_view.of(frame), table.top_view.seen
    light, scale = Balance(view, seen).level, table.pose.px_per_mm * shrink
    *aside_mm, up_mm = table.pose.camera_mm - (BOARD_MM / 2, BOARD_MM / 2, 0)
    slant_deg = math.degrees(math.atan2(math.hypot(*aside_mm), up_mm))
    is_printed = isinstance(table, PrintedReader)
    found = [
        (
            "markers",
            f"Marker {marker}, {_MARKER_PLACES[marker]}, is not in view: uncover or replace it.",
        )
        for marker in MARKER_IDS
        if marker not in markers
    ]
    if light < 2 * MIN_LEVEL:
        found.append(("dark", "The picture is dark: add a lamp or raise the exposure."))
    grooves = np.median(view[board_zone(0) & ~tiles_zone(-1.5) > 0].min(axis=1))
    if grooves > (_PALEST_PRINTED_GROOVE if is_printed else _PALEST_GROOVE):
        found.append(("glare", "The picture is washed out: lower the exposure."))
    if slant_deg > _MOST_SLANT_DEG:
        found.append(
            ("slant", "The camera looks at too much of a slant: put it more over the board.")
        )
    if scale < _MIN_PX_PER_MM:
        found.append(
            ("size", "The board is small in the picture: move closer or raise the resolution.")
        )
    if not seen.ravel()[flat_index(*PLACE_CENTRES_MM.T)].all():
        found.append(
            ("board", "Part of the board or a rack is out of the picture: move the camera.")
        )
    camera = tuple(table.pose.camera_mm.tolist())
    codes, problems = (tuple(each[part] for each in found) for part in (0, 1))
    return Survey(tuple(sorted(markers)), light, scale, camera, problems, codes, slant_deg)


def learn_colours(image: Image) -> PieceColours:
    """Each side's hue, from the walls in its rack. Raises QuoridorError, saying what is wrong."""
    frame, shrink = working_copy(image)
    try:
        table = locate(frame, shrink)
    except NoBoardError as error:
        raise QuoridorError(unread(frame, error).message) from None
    view = table.top_view.of(frame)
    if isinstance(table, PrintedReader):
        paint = find_paint(view, table.top_view.seen, PieceColours())
        vivid, all_hues = paint.kinds > 0, paint.hues_deg
    else:
        lit = Balance(view, table.top_view.seen).even_out(view)
        vivid = classify(lit, PieceColours()) & PIECE > 0
        all_hues = hues_deg(lit.balanced.reshape(-1, 3)).reshape(vivid.shape)
    hues = []
    for side in Colour:
        rack = zone(RACK_X_MM[side] - 25, -10, RACK_X_MM[side] + 25, BOARD_MM + 15) > 0
        seen = all_hues[vivid & rack]
        if len(seen) * MM2_PER_PX < _MIN_RACK_MM2:
            raise QuoridorError(
                f"No strongly coloured walls in the {side} rack: set up the starting position. "
                "White, grey, black and brown pieces cannot be told from the table."
            )
        # The median of angles, taken about their mean so that it does not matter where 0 is.
        mean = np.angle(np.exp(1j * np.radians(seen)).sum(), deg=True)
        hues.append(float(round(mean + np.median((seen - mean + 180) % 360 - 180)) % 360))
    if hue_gap(hues[0], hues[1]) < MIN_HUE_GAP_DEG:
        raise QuoridorError("The two racks hold walls of nearly the same colour: use two colours.")
    return PieceColours(*hues)


def marker_sheet() -> str:
    """An SVG page of the four markers at true size. It fits both A4 and Letter."""
    cell = _MARKER_SIDE_MM / 6
    parts = [
        '<svg xmlns="http://www.w3.org/2000/svg" width="180mm" height="110mm" '
        'viewBox="0 0 180 110" font-family="sans-serif" font-size="4">',
        '<rect width="180" height="110" fill="white"/>',
        '<text x="10" y="12">Print at 100%. Cut along the grey lines.</text>',
        '<text x="10" y="18">Stick each one upright: its top edge away from rank 1.</text>',
        '<path d="M10 92v4h100v-4" fill="none" stroke="black" stroke-width="0.3"/>',
        '<text x="10" y="102">This line must measure 100 mm.</text>',
    ]
    for marker in MARKER_IDS:
        left, top, cut = 12 + 42 * marker, 40, _MARKER_SIDE_MM + 4
        black = "".join(
            f"M{left + column * cell} {top + row * cell}h{cell}v{cell}h-{cell}z"
            for row, column in np.argwhere(marker_image(marker, 6) == 0).tolist()
        )
        parts += [
            f'<path d="{black}"/>',
            f'<rect x="{left - 2}" y="{top - 2}" width="{cut}" height="{cut}" fill="none" '
            'stroke="#bbb" stroke-width="0.2"/>',
            f'<text x="{left - 2}" y="{top + cut + 4}">{marker}: {_MARKER_PLACES[marker]}</text>',
        ]
    return "\n".join([*parts, "</svg>\n"])
