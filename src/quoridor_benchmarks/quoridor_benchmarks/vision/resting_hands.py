"""Real hands at rest on real photos, on the board or just beside it, in light down to a tenth."""

import math
import random
from dataclasses import dataclass

import cv2
import numpy as np

from quoridor_benchmarks.vision.retouch import gained
from quoridor_benchmarks.vision.streams import Case, Webcam, accepting_reader
from quoridor_core.geometry import BOARD_MM
from quoridor_sim.render.real_hands import RealHand
from quoridor_sim.render.room import ROOMS, RoomCamera
from quoridor_vision import StreamReader
from quoridor_vision.arrays import Image

NEAR_MM = 30.0
CLEAR_WITHIN_S = 1.5
_PLAYABLE_LIGHT = 0.3
_LEAST_IN_PICTURE_MM2 = 150  # a fingertip. Some photos end 30 mm from the board
_KNOCK_MM = 3.0
_STEP_S = 0.125  # 8 frames a second: the slowest that is tested, and the cheapest


@dataclass(frozen=True)
class Outcome:
    noticed: Case  # no frame with the hand in it was clear
    cleared: Case | None  # soon after it had left. None in light too dim to play by


def rest_a_hand(webcams: list[Webcam], hands: list[RealHand], seed: int) -> Outcome:
    """On a table with clutter. Every other hand is there from the first frame after a restart,
    when the light has changed and the camera has been knocked since the table was accepted."""
    rng = random.Random(seed)
    webcam = rng.choice(webcams).with_clutter(seed)
    room, cold = rng.choice(list(ROOMS)), bool(seed % 2)
    light = rng.choice((1.0, 1.0, 0.7, 0.5, 0.35, 0.25, 0.18, 0.1))
    covered, where = with_a_hand(webcam, hands, rng)
    bare, covered = (cv2.convertScaleAbs(im, alpha=light) for im in (webcam.photo.image, covered))
    camera, reader = RoomCamera(ROOMS[room], seed), StreamReader()
    accepted = _on_another_day(webcam, rng) if cold or light < _PLAYABLE_LIGHT else bare
    reader.guard.table = accepting_reader(camera, accepted).guard.table
    frames = iter(range(1000))

    def clear(picture: Image) -> bool:
        time_s = next(frames) * _STEP_S
        return reader.read(camera.frame(picture, time_s), time_s).clear

    for _ in range(0 if cold else 5):
        clear(bare)
    missed = sum(clear(covered) for _ in range(7)) > 0
    name = f"seed {seed}, {webcam.photo.name}, {where}, {room}, light {light}"
    noticed = Case(name, "clear" if missed else "" if reader.guard.table else "never accepted")
    if light < _PLAYABLE_LIGHT:
        return Outcome(noticed, None)
    cleared = any(clear(bare) for _ in range(round(CLEAR_WITHIN_S / _STEP_S)))
    return Outcome(noticed, Case(name, "" if cleared else f"not within {CLEAR_WITHIN_S} s"))


def _on_another_day(webcam: Webcam, rng: random.Random) -> Image:
    """A photo ends where it ends, so a knock brings its edge nearer and shows nothing new."""
    image, warmth, level = webcam.photo.image, rng.uniform(-0.12, 0.12), rng.uniform(0.6, 0.95)
    height, width = image.shape[:2]
    knock = cv2.getRotationMatrix2D((width / 2, height / 2), rng.uniform(-1, 1), 1)
    knock[:, 2] += [rng.uniform(-_KNOCK_MM, _KNOCK_MM) * webcam.pose.px_per_mm for _ in "xy"]
    knocked = cv2.warpAffine(image, knock, (width, height), borderMode=cv2.BORDER_REPLICATE)
    return gained((level * (1 - warmth), level, level * (1 + warmth)), knocked)


def with_a_hand(webcam: Webcam, hands: list[RealHand], rng: random.Random) -> tuple[Image, str]:
    """A third are on the board, a third have their fingertips on its edge, and a third are off."""
    pose = webcam.pose
    while True:
        side, along_mm = rng.randrange(4), rng.uniform(-BOARD_MM / 2, BOARD_MM / 2)
        out_mm = rng.uniform(*rng.choice(((-200, -20), (-20, 0), (0, NEAR_MM))))
        outwards = 1j**side
        tip = (BOARD_MM / 2 + out_mm + 1j * along_mm) * outwards + BOARD_MM / 2 * (1 + 1j)
        elbow = tip + 20 * outwards * np.exp(1j * math.radians(rng.uniform(-50, 50)))
        tip_px, elbow_px = (webcam.to_px(point.real, point.imag) for point in (tip, elbow))
        right, down = elbow_px - tip_px
        sleeve = (rng.uniform(20, 240), rng.uniform(20, 240), rng.uniform(20, 240))
        number = rng.randrange(len(hands))
        picture, mask = hands[number].lay(
            webcam.photo.image,
            (tip_px[0], tip_px[1]),
            math.degrees(math.atan2(-down, right)),
            pose.px_per_mm * rng.uniform(0.75, 1.15),  # a child's, or one that is held high
            rng.choice((None, sleeve)),
        )
        if mask.sum() / pose.px_per_mm**2 >= _LEAST_IN_PICTURE_MM2:
            return picture, f"hand {number + 1} at ({tip.real:.0f}, {tip.imag:.0f}) mm"
