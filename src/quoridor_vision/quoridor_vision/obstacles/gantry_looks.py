"""Where the gantry appears at each commanded place, as set-up has learned it.

Nothing is assumed of its looks but that it is rigid, give or take its cables. Being above the
table, it crosses the top view faster than it crosses the board: by a factor called its growth.
"""

import base64
import json
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import cv2
import numpy as np

from quoridor_core import QuoridorError
from quoridor_core.geometry import BOARD_MM
from quoridor_core.user_files import write_whole
from quoridor_vision.arrays import Floats, Image, Ints
from quoridor_vision.obstacles.changes import ClearView
from quoridor_vision.pose.top_view import HALF_MM_PER_PX, HALF_SHAPE, to_view

FORMAT = 1
GROWTHS = (1.0, 2.4)  # from a gantry flat on the table to one more than half way to the camera
_LARGEST_FILE_BYTES = 1_000_000  # set-up's are about 120,000

_TRAVEL_MM = BOARD_MM / 2 + 70  # from the board's middle: beyond the racks and the rest
_REST_MM = (-40.0, -18.0)
_STRAY_MM = 30  # from where it should be: a camera knocked since the sweep, or a late report
_PULL_PX_PER_MM = 16.0  # against straying, or a hand beside it could pass for a part of it
_LEAST_VOTES = 2  # what one picture alone shows may be a flicker or a cable
_EDGE_PX = 5  # the outermost columns were in view too seldom to go by
_BRIDGE_SHARE = 0.3  # of a row. No carriage is that long
_CORE_SHARE = 0.25  # of the pictures in which a part was in view, it showed in so many
_NEAR_PICTURES = 3  # whose outlines add what changes with the place: parallax and hanging cables
_LOOSE_PARTS = np.ones((25, 25), np.uint8)  # what is more than 36 mm from its body is the light
_SLACK = cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (7, 7))  # 9 mm all round
_GRIPPER_WIDTH_PX = 13  # 39 mm: what hangs below the carriage, and goes up and down


@dataclass(frozen=True, eq=False)
class Outline:
    """What the gantry covered of one glimpse."""

    x_mm: float
    y_mm: float
    mask: Image


@dataclass(frozen=True, eq=False)
class Fit:
    place_mm: Floats
    in_view_mm2: float  # how much of the gantry should show there
    filled: float  # the share of that which does


@dataclass(frozen=True, eq=False)
class GantryLooks:
    growth: float
    outlines: Sequence[Outline]
    at_rest: Image  # what it covers there
    table: ClearView  # with the gantry at rest

    def mask(self, place_mm: Floats, nadir_mm: Floats) -> Image:
        """What it may cover of a glimpse. `nadir_mm` is the point straight under the camera."""
        places_mm, pictures = self._pictures
        nearest = np.argsort(np.hypot(*(places_mm - place_mm).T))[:_NEAR_PICTURES]
        window = self._window(place_mm)
        mask = np.max([self._core[window], *(pictures[i][window] for i in nearest)], axis=0)
        ends_mm = np.array([place_mm, nadir_mm + (place_mm - nadir_mm) * self.growth])
        foot, top = np.rint(to_view(ends_mm) / 2).astype(int).tolist()
        return cv2.line(cv2.dilate(mask, _SLACK), foot, top, 255, _GRIPPER_WIDTH_PX)

    def best_fit(self, changed: Image, shown: Image, near_mm: Floats, within_mm: float) -> Fit:
        """Where it is most like what has changed: near one of those places, or a little further."""
        span_mm = within_mm + _STRAY_MM
        top, left = self._corner(near_mm.max(axis=0) + span_mm)
        bottom, right = self._corner(near_mm.min(axis=0) - span_mm)
        shares = self._shares[top : bottom + HALF_SHAPE[0], left : right + HALF_SHAPE[1]]
        found = cv2.matchTemplate(shares, (changed & shown & 1).astype(np.float32), cv2.TM_CCORR)
        expected = cv2.matchTemplate(shares**2, (shown & 1).astype(np.float32), cv2.TM_CCORR)
        corners = np.indices(found.shape)[::-1].reshape(2, -1).T + np.array([left, top])
        places_mm = BOARD_MM / 2 + (self._reach_px - corners) * HALF_MM_PER_PX / self.growth
        apart_mm = np.linalg.norm(places_mm[:, None] - near_mm, axis=2).min(axis=1)
        strays_mm = np.where(apart_mm < span_mm, (apart_mm - within_mm).clip(0), np.inf)
        likeness = (2 * found - expected).ravel()  # the squared difference, negated
        best = int((likeness - _PULL_PX_PER_MM * strays_mm).argmax())
        area_px = float(expected.flat[best])
        return Fit(places_mm[best], area_px * HALF_MM_PER_PX**2, found.flat[best] / max(area_px, 1))

    @cached_property
    def agreement(self) -> float:
        """How often a part that one outline holds is in another too, where both could show it."""
        return float(
            np.vdot(self._votes, self._votes - 1) / np.vdot(self._votes, self._chances - 1)
        )

    @cached_property
    def _reach_px(self) -> int:
        return round(_TRAVEL_MM * self.growth / HALF_MM_PER_PX)

    def _corner(self, place_mm: Floats) -> list[int]:
        """The row and column of the gantry's own picture at which a glimpse of it begins."""
        shift = (place_mm - BOARD_MM / 2) * self.growth / HALF_MM_PER_PX
        corner: Ints = self._reach_px - np.rint(shift.clip(-self._reach_px, self._reach_px))
        return [int(corner[1]), int(corner[0])]

    def _window(self, place_mm: Floats) -> tuple[slice, slice]:
        top, left = self._corner(place_mm)
        return np.s_[top : top + HALF_SHAPE[0], left : left + HALF_SHAPE[1]]

    def _align(self, mask: Image, outline: Outline) -> Image:
        picture = np.zeros(np.add(HALF_SHAPE, 2 * self._reach_px), np.uint8)
        picture[self._window(np.array([outline.x_mm, outline.y_mm]))] = mask
        return picture

    @cached_property
    def _pictures(self) -> tuple[Floats, list[Image]]:
        """Each place at which it has been seen, the rest included, and what it covered there."""
        rest, near = Outline(*_REST_MM, self.at_rest), cv2.dilate(self._core, _LOOSE_PARTS)
        pictures = [self._align(outline.mask, outline) & near for outline in self.outlines]
        places_mm = np.array([(outline.x_mm, outline.y_mm) for outline in (*self.outlines, rest)])
        return places_mm, [*pictures, self._align(rest.mask, rest)]

    @cached_property
    def _votes(self) -> Floats:
        """In the gantry's own picture, how many outlines hold each pixel."""
        return np.asarray(sum(self._align(o.mask & 1, o) for o in self.outlines), np.float32)

    @cached_property
    def _chances(self) -> Floats:
        """And how many could have."""
        seen = self.table.seen & ~self.at_rest & 1
        return np.asarray(sum(self._align(seen, outline) for outline in self.outlines), np.float32)

    @cached_property
    def _shares(self) -> Floats:
        """How often each pixel shows. The bridge goes on where the sweep never saw it."""
        shares = self._votes * (self._votes >= _LEAST_VOTES) / np.maximum(self._chances, 1)
        known = np.flatnonzero(self._chances.max(axis=0) > _LEAST_VOTES)
        columns = np.arange(shares.shape[1]).clip(known[0] + _EDGE_PX, known[-1] - _EDGE_PX)
        return np.ascontiguousarray(shares[:, columns])

    @cached_property
    def _core(self) -> Image:
        """A bridge of the table's own colour shows only here and there, so its rows are filled."""
        usual: Image = (self._shares >= _CORE_SHARE) * np.uint8(255)
        usual[usual.mean(axis=1) > 255 * _BRIDGE_SHARE] = 255
        return usual

    def save(self, path: Path) -> None:
        outlines = [{"x_mm": o.x_mm, "y_mm": o.y_mm, "mask": _pack(o.mask)} for o in self.outlines]
        contents = {
            "format": FORMAT,
            "growth": self.growth,
            "outlines": outlines,
            "at_rest": _pack(self.at_rest),
            "seen": _pack(self.table.seen),
            "pieces": _pack(self.table.pieces),
            "table": base64.b64encode(self.table.image.tobytes()).decode(),
        }
        write_whole(path, json.dumps(contents, indent=1) + "\n")

    @staticmethod
    def load(path: Path) -> "GantryLooks":
        """Raises QuoridorError, saying what is wrong."""
        try:
            with path.open("rb") as file:
                contents = json.loads(file.read(_LARGEST_FILE_BYTES))
            if contents["format"] > FORMAT:
                raise QuoridorError(f"{path} is from a later version: upgrade, or sweep again.")
            image = np.frombuffer(base64.b64decode(contents["table"]), np.uint8)
            masks = (_unpack(contents[name]) for name in ("seen", "pieces"))
            looks = GantryLooks(
                float(np.clip(contents["growth"], *GROWTHS)),
                [
                    Outline(float(o["x_mm"]), float(o["y_mm"]), _unpack(o["mask"]))
                    for o in contents["outlines"]
                ],
                _unpack(contents["at_rest"]),
                ClearView(image.reshape(*HALF_SHAPE, 3), *masks),
            )
            _ = looks._core
        except QuoridorError:
            raise
        except OSError as error:
            raise QuoridorError(f"{path}: {error.strerror}.") from None
        except (ValueError, LookupError, TypeError, RecursionError):
            raise QuoridorError(f"{path} is damaged, or is not from a sweep.") from None
        return looks


def _pack(mask: Image) -> str:
    return base64.b64encode(np.packbits(mask).tobytes()).decode()


def _unpack(text: str) -> Image:
    bits = np.unpackbits(np.frombuffer(base64.b64decode(text), np.uint8))
    return bits.reshape(HALF_SHAPE) * np.uint8(255)
