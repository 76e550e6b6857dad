"""Says when the things on the table are at rest, whatever the light and the focus do."""

import math

import cv2
import numpy as np

from quoridor_core import timing
from quoridor_core.geometry import BOARD_MM
from quoridor_vision.arrays import Image
from quoridor_vision.pieces.cover import above
from quoridor_vision.pose.top_view import board_zone, halved, zone

# Where things can move, as masks over a thumbnail. The gantry rests by the red rack's first slot.
EVERYWHERE = above(halved(board_zone(999)), 127)
BOARD = above(halved(board_zone(3)), 127)
BOARD_AND_RACKS = above(halved(zone(-66, -12, BOARD_MM + 66, 285) & ~zone(-99, -99, -8, 15)), 127)


# Sizes are in pixels of a thumbnail, which are 3 mm.
_LIGHT_WINDOW = (7, 7)  # light is even over this, even in a band of flicker or a shadow's edge
_SMALLEST_CHANGE = (2, 2)  # the edge of a pawn that has moved
_DARK_LEVELS = 12  # added to every pixel, since the very dark is mostly noise
_CHANGE_PERCENT = 7.0  # of the light. A pawn that moves 2.5 mm makes 12 or more
_NOISE_MARGIN = 2.5  # times the usual difference between two thumbnails
_LEEWAY_AT_REST = 1.4  # so that one freak frame does not unsettle a scene that had come to rest
_RESTLESS_GAIN = 1.04  # between the parts of the board that have brightened most and least
_RESTLESS_FOR_S = 10.0  # a bystander who stands still for a moment is still there
_ON_THE_BOARD = np.s_[24:-24:4, 28:-28:4, 0]


class Thumbnail:
    """A small copy of the top view or, while the board is not found, of the whole frame."""

    def __init__(self, image: Image) -> None:
        self.image = halved(image)
        lifted = cv2.convertScaleAbs(self.image, alpha=1 - _DARK_LEVELS / 255, beta=_DARK_LEVELS)
        # Each pixel in percent of the light round it, and its range as the focus softens.
        light = cv2.blur(lifted, _LIGHT_WINDOW)
        self._sharp, self._light = cv2.divide(lifted, light, scale=100), light[_ON_THE_BOARD]
        soft = cv2.GaussianBlur(self._sharp, (3, 3), 0)
        self._low, self._high = cv2.min(self._sharp, soft), cv2.max(self._sharp, soft)

    def changes(self, other: "Thumbnail") -> Image:
        """How much each pixel differs in a way that neither light nor focus explains, in percent
        of what shows that something has moved."""
        blue, green, red = cv2.split(cv2.min(self._beyond(other), other._beyond(self)))
        percents = cv2.blur(cv2.max(cv2.max(blue, green), red), _SMALLEST_CHANGE)
        # Noise raises every pixel, and a moving hand or piece only some.
        noise = np.sort(cv2.absdiff(self._sharp[_ON_THE_BOARD], other._sharp[_ON_THE_BOARD]), None)
        limit = _CHANGE_PERCENT + _NOISE_MARGIN * float(noise[: len(noise) * 3 // 4].mean())
        return cv2.convertScaleAbs(percents, alpha=100 / limit)

    def light_differs(self, other: "Thumbnail") -> bool:
        """From place to place: a change of exposure alone does no harm."""
        gains = np.sort(self._light / other._light, None)
        return bool(gains[-len(gains) // 20] > _RESTLESS_GAIN * gains[len(gains) // 20])

    def _beyond(self, other: "Thumbnail") -> Image:
        return cv2.max(
            cv2.subtract(other._low, self._sharp), cv2.subtract(self._sharp, other._high)
        )


class Stillness:
    """The scene is still once it has looked the same for the settling time, by frame stamps."""

    def __init__(self) -> None:
        self.still = False
        self.begins = True  # the latest frame begins a scene: after a change, or after a gap
        self.steady_light = True
        self.scene: Thumbnail | None = None
        self.changed_s = -math.inf  # unlike the scene's beginning, a gap leaves this alone
        self.since_s = self._last_s = self._restless_s = -math.inf

    def moved(self, thumbnail: Thumbnail, watched: Image) -> Image:
        """A mask of what differs from the scene, where `watched` is set."""
        if self.scene is None:
            return watched
        return watched & above(
            thumbnail.changes(self.scene), 100 * (_LEEWAY_AT_REST if self.still else 1)
        )

    def take(self, thumbnail: Thumbnail, watched: Image, stamp_s: float, settle_s: float) -> None:
        """Slow drift counts too: frames are compared with the first of their scene."""
        changed = cv2.countNonZero(self.moved(thumbnail, watched)) > 0
        self.begins = changed or not 0 <= stamp_s - self._last_s <= timing.LONGEST_FRAME_GAP_S
        if changed or stamp_s < self._last_s:
            self.changed_s = stamp_s
        if self.begins:
            self.scene, self.since_s = thumbnail, stamp_s
        elif self.scene and thumbnail.light_differs(self.scene):
            self._restless_s = stamp_s
        self._last_s = stamp_s
        self.steady_light = not 0 <= stamp_s - self._restless_s < _RESTLESS_FOR_S
        self.still = stamp_s - self.since_s >= settle_s
