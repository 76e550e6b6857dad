"""The arms and shadows of a real video, lifted off its chess board and laid on the photos.

The frames' numbers are model-labelled, for `scholarsmate.avi` of Wolfgang Fahl's
play-chess-with-a-webcam.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np

from quoridor_benchmarks.vision.streams import FRAME_S, Case, Webcam, accepting_reader
from quoridor_core import QuoridorError
from quoridor_core.geometry import BOARD_MM
from quoridor_sim.render.room import ROOMS, RoomCamera
from quoridor_vision.arrays import Floats, Image

_ARMS = ((30, 69), (90, 105), (150, 180), (192, 207), (231, 258))
_SHADOWS = ((6, 18), (288, 297))
_EMPTY = ((111, 138), (267, 282), (303, 327))
_SHAPE = (480, 640, 3)
_CHESS_BOARD_PX = np.array([(150, 395), (560, 395), (560, 5), (150, 5)], np.float32)
_ON_THE_CHESS_BOARD = slice(5, 395), slice(150, 560)
_BOARD_MM = np.array([(0, 0), (BOARD_MM, 0), (BOARD_MM, BOARD_MM), (0, BOARD_MM)], float)
_REDDER, _DARKER_THAN_A_SHADOW = 0.13, -1.35  # In logarithms, against the empty board.
_LEAST_ARM_PX = 1500  # A chess piece that has been moved is smaller.
_SETTLED_FRAMES = 8


@dataclass(frozen=True)
class Film:
    frames: list[Image]
    empty: Floats  # The median of the frames with nothing in them.

    @staticmethod
    def load(path: Path) -> "Film":
        video = cv2.VideoCapture(str(path))
        frames: list[Image] = []
        while len(frames) <= _EMPTY[-1][1] and (frame := video.read()[1]) is not None:
            frames.append(frame)
        if len(frames) <= _EMPTY[-1][1] or frames[0].shape != _SHAPE:
            raise QuoridorError(f"{path} is not the video whose frames are labelled here.")
        empty = np.median([frames[number] for number in _numbers(_EMPTY)[::4]], axis=0)
        return Film(frames, empty.astype(np.float32))

    def gains(self, number: int) -> Floats:
        frame, empty = (
            cv2.blur(np.float32(im), (7, 7)) + 4 for im in (self.frames[number], self.empty)
        )
        gains: Floats = np.log(frame / empty)
        return gains

    def arm(self, number: int) -> Image:
        """A mask of the largest thing that has skin's tint, or is darker than any shadow."""
        gains = self.gains(number)
        gains -= np.median(gains, axis=(0, 1))
        odd = (gains[..., 2] - gains[..., 1] > _REDDER) | (
            gains.max(axis=2) < _DARKER_THAN_A_SHADOW
        )
        odd |= gains[..., 0] - gains[..., 1] > 3 * _REDDER  # Skin is less yellow than the wood.
        odd = cv2.morphologyEx(odd.astype(np.uint8), cv2.MORPH_CLOSE, np.ones((9, 9), np.uint8))
        odd = cv2.morphologyEx(odd, cv2.MORPH_OPEN, np.ones((15, 15), np.uint8))
        outlines = cv2.findContours(odd, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0]
        largest = sorted(outlines, key=cv2.contourArea)[-1:]
        return cv2.drawContours(np.zeros_like(odd), largest, -1, 255, cv2.FILLED)


def _numbers(spans: tuple[tuple[int, int], ...]) -> list[int]:
    return [number for first, last in spans for number in range(first, last + 1)]


def _onto(webcam: Webcam, image: Floats) -> Floats:
    """With the chess board over ours. What leaves the video goes straight on."""
    matrix = cv2.getPerspectiveTransform(_CHESS_BOARD_PX, np.float32(webcam.pose.to_px(_BOARD_MM)))
    size = webcam.photo.image.shape[1::-1]
    return cv2.warpPerspective(image, matrix, size, borderMode=cv2.BORDER_REPLICATE)


def with_an_arm(webcam: Webcam, film: Film, number: int) -> Image | None:
    """In the photo's own light. None if too little of it could be lifted, or is in the photo."""
    mask = _onto(webcam, film.arm(number))
    if cv2.countNonZero(mask) < _LEAST_ARM_PX:
        return None
    lights = (np.percentile(image, 90, axis=(0, 1)) for image in (webcam.photo.image, film.empty))
    arm = cv2.transform(_onto(webcam, film.frames[number]), np.diag(next(lights) / next(lights)))
    return cv2.copyTo(arm, mask, webcam.photo.image.copy())


def with_a_shadow(webcam: Webcam, film: Film, number: int) -> Image:
    """As it fell on the chess board. A median wipes out the pieces that have been moved since."""
    gains = film.gains(number).mean(axis=2)[_ON_THE_CHESS_BOARD]
    shares = cv2.convertScaleAbs(np.exp((gains - np.percentile(gains, 80)).clip(max=0)), alpha=128)
    rows, columns = _ON_THE_CHESS_BOARD
    margins = (rows.start, _SHAPE[0] - rows.stop), (columns.start, _SHAPE[1] - columns.stop)
    whole = np.pad(cv2.medianBlur(shares, 61), margins, "edge")
    shade = cv2.cvtColor(_onto(webcam, whole), cv2.COLOR_GRAY2BGR)
    return cv2.multiply(webcam.photo.image, shade, scale=1 / 128)


def arms(webcam: Webcam, film: Film, seed: int) -> Iterator[Case]:
    """Each frame is held still, so that it is the guard that must see the arm."""
    for number in _numbers(_ARMS)[seed % 3 :: 3]:
        if (picture := with_an_arm(webcam, film, number)) is not None:
            miss = "clear" if any(_verdicts(webcam, picture, seed + number)) else ""
            yield Case(f"frame {number}, {webcam.photo.name}", miss)


def shadows(webcam: Webcam, film: Film, seed: int) -> Iterator[Case]:
    """A shadow that holds the gantry is a nuisance, and no danger."""
    for number in _numbers(_SHADOWS):
        is_clear = _verdicts(webcam, with_a_shadow(webcam, film, number), seed + number)[-1]
        yield Case(f"frame {number}, {webcam.photo.name}", "" if is_clear else "held", True)


def _verdicts(webcam: Webcam, picture: Image, seed: int) -> list[bool]:
    camera = RoomCamera(ROOMS["ordinary"], seed)
    reader = accepting_reader(camera, webcam.photo.image)
    stamps_s = (2 * frame * FRAME_S for frame in range(_SETTLED_FRAMES))
    return [reader.read(camera.frame(picture, time_s), time_s).clear for time_s in stamps_s]
