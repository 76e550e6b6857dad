"""Real photos as a webcam would stream them from a real room, with and without things moving."""

import math
import random
from collections.abc import Iterator
from dataclasses import dataclass

import cv2
import numpy as np

from quoridor_benchmarks.vision.clutter import cluttered
from quoridor_benchmarks.vision.trials import Trial
from quoridor_core import SQUARES
from quoridor_core.geometry import BOARD_MM
from quoridor_sim.render.room import ROOMS, Room, RoomCamera
from quoridor_vision import Status, StreamReader, read_board
from quoridor_vision.arrays import Floats, Image
from quoridor_vision.pose.board_pose import BoardPose
from quoridor_vision.reader import locate

FRAME_S = 1 / 15
SETTLED_WITHIN_S = 2.0
_HARSH = ROOMS["harsh"]
DISTURBANCES = {
    "shake": Room(tremor_px=_HARSH.tremor_px, noise=2.0),
    "shadow": Room(shadow=_HARSH.shadow, noise=2.0),
    "flicker": Room(flicker=_HARSH.flicker, noise=2.0),
    "focus": Room(focus_px=_HARSH.focus_px, noise=2.0),
    "all": _HARSH,
}
_REST_S, _SLIDE_S = 8.0, 4.0
_SLIDE_MM_S = 10.0
_PAWN_RIM_MM = 2.0


@dataclass(frozen=True)
class Case:
    name: str
    miss: str = ""  # what went wrong, if anything
    excused: bool = False  # the reader could not tell, and said why


@dataclass(frozen=True)
class Webcam:
    """A photo at a webcam's height of 720 pixels."""

    photo: Trial
    pose: BoardPose

    @staticmethod
    def of(photo: Trial) -> "Webcam":
        factor = min(720 / photo.image.shape[0], 1400 / photo.image.shape[1])
        method = cv2.INTER_AREA if factor < 1 else cv2.INTER_CUBIC
        image = cv2.resize(photo.image, None, fx=factor, fy=factor, interpolation=method)
        return Webcam(Trial(photo.name, image, photo.truth), locate(image, 1).pose)

    def with_clutter(self, seed: int) -> "Webcam":
        image = cluttered(self.photo.image, self.pose, random.Random(f"clutter {seed}"))
        return Webcam(Trial(self.photo.name, image, self.photo.truth), self.pose)

    def to_px(self, x_mm: float, y_mm: float) -> Floats:
        return self.pose.to_px(np.array([x_mm, y_mm]))


def accepting_reader(camera: RoomCamera, picture: Image) -> StreamReader:
    """One whose operator accepted that table a minute ago, once the picture had come to rest."""
    reader = StreamReader()
    for time_s in np.arange(-60, -55, 2 * FRAME_S).tolist():
        if reader.read(camera.frame(picture, time_s), time_s).still and reader.accept_table():
            break
    return reader


def _stamps(duration_s: float) -> Iterator[float]:
    return (frame * FRAME_S for frame in range(round(duration_s / FRAME_S)))


def at_rest(webcam: Webcam, room: Room, seed: int, duration_s: float = _REST_S) -> Case:
    """A stream of the untouched table must be exact, still and clear once it is accepted."""
    name = f"seed {seed}, {webcam.photo.name}"
    camera, reader = RoomCamera(room, seed), StreamReader()
    for time_s in _stamps(duration_s):
        reading = reader.read(camera.frame(webcam.photo.image, time_s), time_s)
        if reading.still and reader.guard.table is None:
            reader.accept_table()
        exact = reading.status is Status.OK and reading.board == webcam.photo.truth
        if time_s >= SETTLED_WITHIN_S and not (exact and reading.still and reading.clear):
            why = reading.message or reading.reason or "A wrong board."
            return Case(name, f"at {time_s:.1f} s: {why}")
    return Case(name)


def sliding(webcam: Webcam, room: Room, seed: int, duration_s: float = _SLIDE_S) -> Case | None:
    """A pawn that slides at 10 mm/s must never pass for still. None if the photo has no pawn."""
    name = f"seed {seed}, {webcam.photo.name}"
    rng, image = random.Random(seed), webcam.photo.image
    sketch = read_board(image)._sketch
    squares = {str(square) for square in SQUARES}
    outlines = [mm for at, _, mm in (sketch.outlines_mm() if sketch else ()) if at in squares]
    if not outlines:
        return None
    outline_mm = rng.choice(outlines)
    hole = np.zeros(image.shape[:2], np.uint8)
    corners = np.rint(webcam.pose.to_px(outline_mm)).astype(np.int32)
    cv2.fillConvexPoly(hole, corners, 255)
    cv2.polylines(hole, [corners], True, 255, round(2 * _PAWN_RIM_MM * webcam.pose.px_per_mm))
    without = cv2.inpaint(image, hole, 3, cv2.INPAINT_TELEA)
    start_mm = outline_mm.mean(axis=0)
    bearing = math.atan2(*(BOARD_MM / 2 - start_mm)[::-1]) + rng.uniform(-0.8, 0.8)
    step_mm = _SLIDE_MM_S * np.array([math.cos(bearing), math.sin(bearing)])
    cutout = np.dstack([image, hole])
    camera, reader = RoomCamera(room, seed), StreamReader()
    for time_s in _stamps(duration_s):
        by_px = webcam.to_px(*start_mm + step_mm * time_s) - webcam.to_px(*start_mm)
        pawn = cv2.warpAffine(cutout, np.column_stack([np.eye(2), by_px]), hole.shape[::-1])
        picture = cv2.copyTo(pawn[..., :3], (pawn[..., 3] > 127).view(np.uint8), without.copy())
        if reader.read(camera.frame(picture, time_s), time_s).still:
            return Case(name, f"still at {time_s:.1f} s")
    return Case(name)
