"""How well the camera watches each side of the machine, in words and as a drawing."""

from dataclasses import dataclass

import cv2
import numpy as np

from quoridor_core import QuoridorError
from quoridor_core.hazards import SIDES, WELL_WATCHED
from quoridor_driver.settings import DriverSettings
from quoridor_vision import GantryLooks, VisionSettings
from quoridor_vision.arrays import Image
from quoridor_vision.board_lock import BoardLock
from quoridor_vision.guard.coverage import CARRIAGE_MM, Coverage, coverage_of
from quoridor_vision.guard.view import Picture, Viewer, to_px
from quoridor_vision.guard.zones import Zones
from quoridor_vision.pose.board_pose import NoBoardError
from quoridor_vision.reader import locate, unread, working_copy

_ZOOM = 4
_SEEN, _UNSEEN, _CLOSED, _INK = (70, 170, 40), (40, 40, 230), (150, 150, 150), (255, 255, 255)
_LABELS_MM = {"robot": (70, -135), "person": (70, 360), "red": (-220, 300), "blue": (350, 300)}


@dataclass(frozen=True)
class Sides:
    picture: Picture
    coverage: Coverage
    screened: tuple[str, ...]
    curtain: bool

    @staticmethod
    def in_picture(
        image: Image, looks: GantryLooks | None, driver: DriverSettings, vision: VisionSettings
    ) -> "Sides":
        """Raises QuoridorError if it shows no board."""
        frame, shrink = working_copy(image)
        try:
            lock = BoardLock(locate(frame, shrink), frame)
        except NoBoardError as error:
            raise QuoridorError(unread(frame, error).message) from None
        picture = Viewer(lock, frame.shape).picture(frame)
        screened = tuple(side for side in SIDES if side in driver.screened_sides)
        seen = picture.seen & looks.table.seen if looks else picture.seen
        zones = Zones(not vision.watch_margin, screened)
        return Sides(
            picture, coverage_of(lock.table.pose, seen, zones, looks), screened, driver.curtain
        )

    @property
    def open(self) -> list[str]:
        """Those that keep the gantry from moving on an open day."""
        shares = self.coverage.shares()
        poor = (side for side in SIDES if shares[side] < WELL_WATCHED)
        return [] if self.curtain else [side for side in poor if side not in self.screened]

    def describe(self) -> str:
        shares = ", ".join(f"{side} {self._state(side)}" for side in SIDES)
        words = f"Reaches that the camera sees in time, by side: {shares}."
        if not self.open:
            why = "The curtain guards every side" if self.curtain else "Every side is guarded"
            return f"{words} {why}, so the gantry may move on an open day."
        advice = " ".join(map(self._advice, self.open))
        return f"{words} An open day needs {WELL_WATCHED:.0%}, a panel or a curtain. {advice}"

    def drawing(self) -> bytes:
        """A JPEG of the table from above, with a dot for the fingertips of each reach."""
        seen = cv2.copyTo(self.picture.image, self.picture.seen)[::-1]  # Rank 9 is at the top.
        image = cv2.resize(seen, None, fx=_ZOOM, fy=_ZOOM)

        def place(point_mm: object) -> tuple[int, int]:
            column, row = (_ZOOM * (to_px(np.asarray(point_mm)) + 0.5)).tolist()
            return round(column), len(image) - round(row)

        for side in SIDES:
            for tip_mm, is_seen in zip(*self.coverage.sightings(side), strict=True):
                colour = _CLOSED if side in self.screened else _SEEN if is_seen else _UNSEEN
                cv2.circle(image, place(tip_mm), 3, colour, cv2.FILLED, cv2.LINE_AA)
        for side, at_mm in _LABELS_MM.items():
            for colour, thickness in (((0, 0, 0), 5), (_INK, 2)):
                text = f"{side} {self._state(side)}"
                cv2.putText(image, text, place(at_mm), 0, 0.7, colour, thickness, cv2.LINE_AA)
        return bytes(cv2.imencode(".jpg", image)[1].tobytes())

    def _state(self, side: str) -> str:
        """Rounded down, so that a side which falls short never reads as enough."""
        share = self.coverage.sightings(side)[1].mean()
        return "screened" if side in self.screened else f"{int(100 * share + 1e-6)}%"

    def _advice(self, side: str) -> str:
        if (raised := self.coverage.raise_needed(side)) is None:
            return f"Screen the {side} side."
        # The picture hardly tells the camera's height, but the gantry's growth does.
        height_mm = raised * CARRIAGE_MM / (1 - 1 / max(self.coverage.growth, 1.1))
        how = f"by {raised - 1:.0%}, to about {round(height_mm, -1):.0f} mm"
        return f"Screen the {side} side, or raise the camera {how}."
