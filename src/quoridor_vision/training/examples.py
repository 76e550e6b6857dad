"""One example for the detector: two pictures of a part of a table, and what differs in them."""

import math
from dataclasses import dataclass

import cv2
import numpy as np
from lighting import Sensor, dimmed, lasting_light, passing_light
from tables import GantryLayer, Table
from things import Random, any_colour, arm, clutter, lay, smooth_noise

from quoridor_vision.arrays import Flags, Floats, Image
from quoridor_vision.guard.detector import gantry_inputs, picture_inputs
from quoridor_vision.guard.view import (
    PIXELS_MM,
    SHAPE,
    TABLE_MM,
    Picture,
    grown,
    to_cells,
    to_px,
    within,
)

SIZE_PX = 96
IGNORED = -1.0
_OFF_TABLE = ~within(PIXELS_MM, *TABLE_MM)
_OFF_BOARD = ~within(PIXELS_MM, -10, -10, 274, 274)
_STEPS = np.indices((SIZE_PX, SIZE_PX), np.float32)[::-1].transpose(1, 2, 0)
_WOOD = np.array([134, 150, 176], np.float32)
_NOTHING: Floats = np.zeros((SIZE_PX, SIZE_PX), np.float32)
Part = tuple[slice, slice]


@dataclass(frozen=True)
class Example:
    pictures: Floats
    gantry: Floats
    answers: Floats  # For each cell: covered, moved piece, intruder. From 0 to 1, or IGNORED.


def random_example(rng: Random, table: Table) -> Example:
    gantry = table.gantries[rng.integers(len(table.gantries))] if rng.random() < 0.55 else None
    part = _any_part(rng, table, gantry)
    long_ago = rng.random() < 0.55  # The accepted table, rather than the start of this move.
    knocked = long_ago and rng.random() < 0.5
    first = table.arrangements[0]
    later = table.arrangements[rng.choice(3, p=(0.25, 0.15, 0.6) if long_ago else (0.4, 0.6, 0))]
    seen = _seen(rng, (table.seen & table.knocked_seen if knocked else table.seen)[part], part)
    bare = [(table.knocked if knocked else first.image)[part], later.image[part]]
    before, now, wood = _furnished(rng, bare, part)
    now_light = lasting_light(rng, SIZE_PX)
    before_light = lasting_light(rng, SIZE_PX) if long_ago else now_light
    before_light, now_light = passing_light(rng, before_light), passing_light(rng, now_light)

    intruder, gantry_cover, outline = _NOTHING, _NOTHING, np.zeros_like(seen)
    if rng.random() < 0.55:
        layer = _any_intruder(rng, seen, wood, gantry.cover[part] if gantry else None)
        now, intruder = lay(_shaded(rng, now, layer[..., 3], 10, 4), layer), layer[..., 3]
    if gantry:
        gantry_cover = gantry.cover[part].astype(np.float32) / 255
        now = _with_gantry(rng, now, gantry, part)
        intruder = intruder * (1 - gantry_cover)
        outline = gantry.outline[part] if rng.random() < 0.93 else outline
    elif rng.random() < 0.25:  # An outline with nothing in it.
        outline = table.gantries[0].outline[part]
    if rng.random() < 0.15:  # The shadow that the resting gantry cast.
        before = _shaded(rng, before, table.gantries[1].cover[part].astype(np.float32) / 255, 25, 9)
    if rng.random() < 0.2:  # One that something out of view casts along the edge of the picture.
        now = _shaded(rng, now, (seen == 0).astype(np.float32), 14, 9)

    sensor = Sensor.any(rng)
    before = _misaligned(rng, sensor.graded(before), part, knocked)
    old = sensor.develop(rng, before, before_light)
    if rng.random() < 0.15:
        other = sensor.develop(rng, before, lasting_light(rng, SIZE_PX))
        hidden = table.gantries[2].outline[part]
        old = Picture(old, seen).filled_in(hidden, Picture(other, seen)).image
    new = sensor.develop(rng, sensor.graded(now), now_light)
    gain = np.log(now_light[::8, ::8] / before_light[::8, ::8]).mean(axis=(0, 1))
    gain += rng.normal(0, 0.1) + rng.normal(0, 0.02, 3)

    moved = cv2.absdiff(first.pieces[part], later.pieces[part]).astype(np.float32) / 255
    outline_planes = gantry_inputs(np.ascontiguousarray(outline))
    answers = _answers(seen, intruder, gantry_cover, moved, outline_planes)
    answers[1] = IGNORED if knocked else answers[1]
    return Example(picture_inputs(new, old, seen, gain), outline_planes, answers)


def _any_part(rng: Random, table: Table, gantry: GantryLayer | None) -> Part:
    centre_mm = rng.uniform((-120, -40), (380, 310))
    if gantry and rng.random() < 0.8:
        centre_mm = np.add(gantry.place_mm, rng.normal(0, 70, 2))
    last = np.array(SHAPE[::-1]) - SIZE_PX
    left, top = (to_px(centre_mm) - SIZE_PX / 2).clip(0, last).astype(int).tolist()
    return np.s_[top : top + SIZE_PX, left : left + SIZE_PX]


def _seen(rng: Random, seen: Image, part: Part) -> Image:
    """Some cameras show little more than the board and the racks."""
    if rng.random() < 0.3:
        bounds_mm = rng.uniform((-110, -70, 315, 288), (-50, -25, 380, 330))
        seen = seen * within(PIXELS_MM[part], *bounds_mm)
    return np.ascontiguousarray(seen)


def _furnished(rng: Random, images: list[Image], part: Part) -> tuple[Floats, Floats, Floats]:
    """Both pictures with the same other wood, floor and clutter; and the colour of that wood."""
    tint = np.exp(rng.normal(0, 0.06, 3) + rng.normal(0, 0.15)).astype(np.float32)
    grain = 1 + rng.uniform(0, 0.04) * smooth_noise(rng, SIZE_PX, int(rng.integers(4, 60)))
    layers = []
    if _OFF_TABLE[part].any() and rng.random() < 0.5:
        pattern = rng.uniform(0, 0.2) * smooth_noise(rng, SIZE_PX, int(rng.integers(3, 50)))
        floor = np.dstack([any_colour(rng, 0.6) * (1 + pattern[..., None]), _NOTHING + 1])
        layers.append(cv2.copyTo(floor, _OFF_TABLE[part].astype(np.uint8)))
    for _ in range(rng.choice((0, 1, 3, 6))):
        layer = clutter(rng, SIZE_PX, rng.uniform(0, SIZE_PX, 2))
        layers.append(cv2.copyTo(layer, _OFF_BOARD[part].astype(np.uint8)))
    furnished = []
    for image in images:
        apart = cv2.subtract(image, (*_WOOD.tolist(), 0), dtype=cv2.CV_32F)
        is_wood = np.exp(-cv2.transform(apart**2, np.ones((1, 3))) / 2500)
        surface = image * cv2.merge([grain * (1 + is_wood * (gain - 1)) for gain in tint])
        for layer in layers:
            surface = lay(surface, layer)
        furnished.append(surface.astype(np.float32))
    return furnished[0], furnished[1], _WOOD * tint


def _any_intruder(rng: Random, seen: Image, wood: Floats, gantry: Image | None) -> Floats:
    """Most are hands, and many of those barely show, at the edge of the picture."""
    if rng.random() < 0.12:
        return clutter(rng, SIZE_PX, rng.uniform(10, SIZE_PX - 10, 2), most_saturation=0.55)
    bearing, tip_px = rng.uniform(0, math.tau), rng.uniform(0, SIZE_PX, 2)
    back = np.array([math.cos(bearing), math.sin(bearing)])
    choice = rng.random()
    if choice < 0.4:
        shows = seen if gantry is None or choice < 0.25 else seen & ~gantry
        while (tip_px >= 0).all() and (tip_px < SIZE_PX).all() and shows[*tip_px[::-1].astype(int)]:
            tip_px = tip_px + 2 * back
        tip_px = tip_px - back * (3 + 19 * rng.random() ** 1.5)
    elif choice < 0.6:  # The hand is elsewhere, and only the arm is here.
        tip_px = tip_px - back * rng.uniform(50, 120)
    layer = arm(rng, SIZE_PX, tip_px, bearing, wood)
    if rng.random() < 0.3:  # It is moving.
        layer = cv2.blur(layer, tuple(rng.integers(1, 6, 2).tolist()))
    return layer


def _shaded(rng: Random, image: Floats, cover: Floats, reach_px: float, blur_px: float) -> Floats:
    if rng.random() < 0.35:
        return image
    shift = np.column_stack([np.eye(2), rng.uniform(-reach_px, reach_px, 2)])
    moved = cv2.warpAffine(cover, shift, (SIZE_PX, SIZE_PX), borderMode=cv2.BORDER_REPLICATE)
    box = (int(rng.uniform(2, blur_px + 1)),) * 2
    return dimmed(image, rng.uniform(0.05, 0.38) * cv2.blur(cv2.blur(moved, box), box), rng)


def _with_gantry(rng: Random, image: Floats, gantry: GantryLayer, part: Part) -> Floats:
    cover = gantry.cover[part].astype(np.float32) / 255
    solid = cv2.morphologyEx(cover, cv2.MORPH_OPEN, np.ones((5, 5), np.uint8))
    detail = 1 + rng.choice((0, 0.06)) * smooth_noise(rng, SIZE_PX, int(rng.integers(8, 50)))
    layer = np.dstack([gantry.image[part] * detail[..., None], cover]).astype(np.float32)
    return lay(_shaded(rng, image, solid, 32, 12), layer)


def _misaligned(rng: Random, image: Floats, part: Part, knocked: bool) -> Floats:
    """The board's pose is less sure, and parallax greater, the further a pixel is from it."""
    beyond_mm = (np.abs(PIXELS_MM[part] - 132).max(axis=2) - 132).clip(0)
    error_px = rng.uniform(0, 0.25) + beyond_mm * rng.uniform(0, 0.009 if knocked else 0.004)
    shift = np.dstack([smooth_noise(rng, SIZE_PX, 2) * error_px for _ in "xy"])
    places = (_STEPS + shift).astype(np.float32)
    return cv2.remap(image, places, None, cv2.INTER_LINEAR, None, cv2.BORDER_REPLICATE)


def _answers(
    seen: Image, intruder: Floats, gantry: Floats, moved: Floats, outline: Floats
) -> Floats:
    """A cell next to something is left open: the answer need not be that exact."""
    shown = seen.astype(np.float32)
    intruder, gantry, moved = (to_cells(cover * shown) for cover in (intruder, gantry, moved))
    covered = np.minimum(intruder + gantry, 1)
    # The gantry is an intruder too where it is far from its outline, or has none.
    astray = gantry * (outline[1] == 0)
    unsure = (gantry > 0.1) & (outline[1] < 0.2)
    intruders = _marked(intruder + astray, 0.3, unsure | (outline[0] == 1))
    pieces = _marked(moved, 0.3, covered > 0.02)
    pieces[(covered > 0.02) & ~grown(moved > 0.02, 1)] = 0
    answers: Floats = np.where(to_cells(seen) > 0, [covered, pieces, intruders], IGNORED)
    return answers.astype(np.float32)


def _marked(shares: Floats, least: float, ignored: Flags) -> Floats:
    marked = np.where(grown(shares > 0.03, 1), IGNORED, 0.0)
    marked[shares >= least] = 1
    marked[ignored] = IGNORED
    return marked
